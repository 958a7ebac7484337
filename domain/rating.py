"""Player ratings in Glickman's Glicko system, with each deal as an opponent of known rating."""

from enum import StrEnum
from math import exp, log, sqrt
from typing import NamedTuple

GLICKO_SCALE = 400 / log(10)  # A lead of 400 points means odds of ten to one.
MIN_DEVIATION = 65  # This floor keeps a rating responsive when a player improves.
TARGET_RATING_OFFSET = 120  # A player wins two games in three against deals rated this much lower.
MIN_RATING = 400  # This floor keeps recovery from a losing streak short.
DEAL_RATING_RANGE = range(700, 2101)  # Few deals are rated outside this range.
PLACEMENT_GAME_COUNT = 5  # A rating is hidden until this many games, as it varies by hundreds.


class RatingKind(StrEnum):
    """The kinds of rating, which are tracked separately for each player."""

    GAMES = "games"
    PUZZLES = "puzzles"


class Rating(NamedTuple):
    value: float = 1100  # near a casual player's rating, so that stopping early gains little
    deviation: float = 350  # the uncertainty of `value`; the larger it is, the more one game changes it
    game_count: int = 0

    @property
    def rounded_value(self) -> int:
        return round(self.value)

    @property
    def target_deal_rating(self) -> int:
        """The deal rating at which this player wins two games in three, clamped to `DEAL_RATING_RANGE`."""
        return min(
            max(self.rounded_value - TARGET_RATING_OFFSET, DEAL_RATING_RANGE[0]), DEAL_RATING_RANGE[-1]
        )

    def apply_result(self, opponent: float, won: bool) -> Rating:
        """Return the rating after one game, with outcome `won`, against the rating `opponent`."""
        expected_score = 1 / (1 + exp((opponent - self.value) / GLICKO_SCALE))
        variance = 1 / (self.deviation**-2 + expected_score * (1 - expected_score) / GLICKO_SCALE**2)
        value = self.value + variance / GLICKO_SCALE * (won - expected_score)
        return Rating(max(MIN_RATING, value), max(MIN_DEVIATION, sqrt(variance)), self.game_count + 1)


class RatingChange(NamedTuple):
    """The change in a player's rating from one game."""

    before: int
    after: int
    game_number: int  # the game's 1-based index among the player's rated games

    @property
    def is_placement_complete(self) -> bool:
        return self.game_number >= PLACEMENT_GAME_COUNT
