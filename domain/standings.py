"""Leaderboard kinds, filters and rows."""

from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

from engine.grades import Grade
from engine.variants import Variant

from .rating import RatingKind

PAGE_SIZE = 10
MIN_GAMES_FOR_WIN_RATE = 5
SCORED_DAILIES_PER_WEEK = 5  # a player's best dailies that count in the weekly standings
# A player with no rated game in this window is omitted from the rating leaderboards.
RATING_ACTIVITY_WINDOW = timedelta(days=30)


class LeaderboardKind(StrEnum):
    WEEKLY = "race"  # decides the weekly champions
    POINTS = "points"
    DAILY = "daily"
    RATING = "rating"
    PUZZLES = "puzzles"
    WINS = "wins"
    WIN_RATE = "win-rate"
    STREAK = "streak"
    FEWEST_MOVES = "fewest-moves"
    CHAMPIONS = "champions"

    @property
    def has_filters(self) -> bool:
        """Whether this leaderboard accepts a `LeaderboardFilter`."""
        return self in (
            LeaderboardKind.POINTS,
            LeaderboardKind.WINS,
            LeaderboardKind.WIN_RATE,
            LeaderboardKind.FEWEST_MOVES,
        )

    @property
    def rating_kind(self) -> RatingKind | None:
        kinds = {LeaderboardKind.RATING: RatingKind.GAMES, LeaderboardKind.PUZZLES: RatingKind.PUZZLES}
        return kinds.get(self)


class LeaderboardFilter(NamedTuple):
    """The filter on the games that a leaderboard counts. A None field matches every game."""

    season: int | None = None
    first_day: date | None = None
    variant: Variant | None = None
    grade: Grade | None = None


class LeaderboardRow(NamedTuple):
    rank: int
    player_id: int
    name: str
    value: float
    secondary_value: int  # the move count on a single-deal leaderboard, otherwise the game count
    won: bool  # this and `clean` apply only to a row that represents one game
    clean: bool


class Standings(NamedTuple):
    rows: list[LeaderboardRow]
    requester_row: LeaderboardRow | None  # set even if the row is on another page
    player_count: int
    winner_count: int


class WeeklyChampion(NamedTuple):
    week_start: date  # its Monday
    player_id: int
    name: str
    points: int
