"""The ranking rule of each leaderboard.

A rule uses only attributes and operators, so its operands can be Python values or SQL expressions. That lets
the database sort a million results without a second implementation of the rule.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from .rating import PLACEMENT_GAME_COUNT
from .standings import MIN_GAMES_FOR_WIN_RATE, LeaderboardKind


class ResultOperands(NamedTuple):
    """The operands of a rule that ranks single games."""

    won: Any
    clean: Any
    move_count: Any
    moves_to_win: Any
    cleared_count: Any = None
    points: Any = None


class AggregateOperands(NamedTuple):
    """The operands of a rule that ranks aggregates of games."""

    game_count: Any
    points: Any
    win_count: Any = None
    clean_win_count: Any = None
    fewest_moves: Any = None


class RatingOperands(NamedTuple):
    """The operands of `RATING_RANKING`."""

    rounded_value: Any
    game_count: Any


class RankingRule(NamedTuple):
    get_sort_key: Callable[[Any], tuple[Any, ...]]  # compared lexicographically; greater ranks higher
    # Returns a `LeaderboardRow`'s `value` and `secondary_value`, and optionally `won` and `clean`.
    get_display_values: Callable[[Any], tuple[Any, ...]]
    is_eligible: Callable[[Any], Any] = lambda _: True


# These two rank one game per player. Moves break ties only between wins, or an early resignation would win.
SINGLE_DEAL_RANKING = RankingRule(
    get_sort_key=lambda result: (result.clean, result.cleared_count, -result.moves_to_win),
    get_display_values=lambda result: (result.cleared_count, result.move_count, result.won, result.clean),
)
DAILY_RANKING = RankingRule(
    get_sort_key=lambda result: (result.points, -result.moves_to_win),
    get_display_values=lambda result: (result.points, result.move_count, result.won, result.clean),
)

WEEKLY_RANKING = RankingRule(
    get_sort_key=lambda total: (total.points,),
    get_display_values=lambda total: (total.points, total.game_count),
    is_eligible=lambda total: total.points > 0,
)

STREAK_RANKING = RankingRule(
    get_sort_key=lambda streak: (streak.days,),
    get_display_values=lambda streak: (streak.days, 0),
    is_eligible=lambda streak: streak.days > 0,
)

RATING_RANKING = RankingRule(
    get_sort_key=lambda rating: (rating.rounded_value,),
    get_display_values=lambda rating: (rating.rounded_value, rating.game_count),
    is_eligible=lambda rating: rating.game_count >= PLACEMENT_GAME_COUNT,
)

# These rank each player's totals over the games that match a `LeaderboardFilter`.
AGGREGATE_RANKINGS = {
    LeaderboardKind.POINTS: RankingRule(
        get_sort_key=lambda total: (total.points,),
        get_display_values=lambda total: (total.points, total.game_count),
        is_eligible=lambda total: total.points > 0,
    ),
    LeaderboardKind.WINS: RankingRule(
        get_sort_key=lambda total: (total.win_count,),
        get_display_values=lambda total: (total.win_count, total.game_count),
        is_eligible=lambda total: total.win_count > 0,
    ),
    LeaderboardKind.WIN_RATE: RankingRule(
        get_sort_key=lambda total: (total.clean_win_count / total.game_count,),
        get_display_values=lambda total: (total.clean_win_count / total.game_count, total.game_count),
        is_eligible=lambda total: total.game_count >= MIN_GAMES_FOR_WIN_RATE,
    ),
    LeaderboardKind.FEWEST_MOVES: RankingRule(
        get_sort_key=lambda total: (total.clean_win_count > 0, -total.fewest_moves),
        get_display_values=lambda total: (
            total.fewest_moves,
            total.win_count,
            True,
            total.clean_win_count > 0,
        ),
        is_eligible=lambda total: total.win_count > 0,
    ),
}
