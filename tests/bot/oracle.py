"""A test oracle that computes a guild's expected recaps from its game results and the documented rules."""

from datetime import date, timedelta
from typing import NamedTuple

from .guild_helpers import SHORT_DEAL_PAR

DAY = timedelta(days=1)
POINTS_BY_GRADE = {"easy": 30, "medium": 50, "hard": 85, "expert": 120}


class ExpectedGame(NamedTuple):
    name: str
    day: date
    grade: str
    won: bool
    moves: int
    hinted: bool

    @property
    def is_clean(self):
        return self.won and not self.hinted

    @property
    def points(self):
        if not self.is_clean:
            return 10 if self.won else 0
        return max(10, POINTS_BY_GRADE[self.grade] - (self.moves - SHORT_DEAL_PAR))

    @property
    def recap_text(self):
        return f"{self.points} · {'✨' if self.is_clean else '💡'} {self.moves} moves" if self.won else "Lost"


def format_ranking(games, sort_key, format_score):
    """Format `games` as ranked rows. Games with an equal `sort_key` share a rank and are sorted by name."""
    ranks = ((1 + sum(sort_key(other) > sort_key(game) for other in games), game) for game in games)
    return [f"{rank} {game.name} {format_score(game)}" for rank, game in sorted(ranks)]


def count_streak(day, days):
    """Count the `days` up to `day`, back to the first two consecutive days that it lacks."""
    return (day in days) + count_streak(day - DAY, days) if {day, day - DAY} & days else 0


class ResultOracle:
    def __init__(self, hidden_player):
        self.hidden_player, self.dailies = hidden_player, []

    def filter_visible_games(self, games):
        return [game for game in games if game.name != self.hidden_player]

    def compute_recap(self, day):
        """Return the ranking, the win and player counts, the milestones and the guild's streak for `day`."""
        games = [game for game in self.filter_visible_games(self.dailies) if game.day == day]
        wins = [game for game in self.filter_visible_games(self.dailies) if game.won]
        streaks = {
            game.name: count_streak(day, {win.day for win in wins if win.name == game.name})
            for game in games
            if game.won
        }
        rows = format_ranking(
            games, lambda game: (game.points, -game.moves * game.won), lambda game: game.recap_text
        )
        return (
            rows[:4],
            (sum(game.won for game in games), len(games)),
            {name: streak for name, streak in streaks.items() if streak in (3, 7, 14, 30)},
            count_streak(day, {win.day for win in wins}),
        )

    def compute_champions(self, sunday):
        week_games = [
            game for game in self.filter_visible_games(self.dailies) if sunday - 6 * DAY <= game.day <= sunday
        ]
        points = {
            name: sum(sorted(game.points for game in week_games if game.name == name)[-5:])
            for name in {game.name for game in week_games}
        }
        return {name: total for name, total in points.items() if total == max(1, *points.values())}
