"""A player's statistics, as displayed on the stats card."""

from datetime import date
from typing import NamedTuple

from engine.grades import Grade
from engine.variants import VARIANTS, Variant

from .rating import PLACEMENT_GAME_COUNT

RATING_HISTORY_LENGTH = 100


class ResultGroup(NamedTuple):
    """The count of a player's finished games with the same variant, grade and outcome."""

    variant: Variant
    grade: Grade | None
    won: bool
    clean: bool
    game_count: int


class VariantStats(NamedTuple):
    variant: Variant
    game_count: int
    win_count: int


class GradeStats(NamedTuple):
    grade: Grade
    game_count: int
    win_count: int
    clean_win_count: int


class HeadToHeadStats(NamedTuple):
    won: int = 0
    lost: int = 0
    tied: int = 0


class DailyResult(NamedTuple):
    day: date
    won: bool
    clean: bool


class RatingStats(NamedTuple):
    game_count: int = 0
    history: tuple[int, ...] = ()  # the rating after each recent game; empty during placement

    @property
    def remaining_placement_games(self) -> int:
        return max(0, PLACEMENT_GAME_COUNT - self.game_count)


class PlayerStats(NamedTuple):
    game_count: int
    win_count: int
    clean_win_count: int
    streak: int  # dailies won in the current streak
    best_streak: int
    variants: tuple[VariantStats, ...]
    grades: tuple[GradeStats, ...]  # only grades with a game, easiest first
    head_to_head: HeadToHeadStats
    dailies: tuple[DailyResult, ...]  # finished in the current month
    today: date
    rating: RatingStats = RatingStats()
    puzzle_rating: RatingStats = RatingStats()

    @classmethod
    def from_result_groups(
        cls,
        groups: list[ResultGroup],
        streak: int,
        best_streak: int,
        head_to_head: HeadToHeadStats,
        dailies: list[DailyResult],
        today: date,
    ) -> PlayerStats:
        variants = (
            VariantStats(
                variant, *_count_results([group for group in groups if group.variant == variant])[:2]
            )
            for variant in VARIANTS.values()
        )
        grades = (
            GradeStats(grade, *_count_results([group for group in groups if group.grade == grade]))
            for grade in Grade
        )
        return cls(
            *_count_results(groups),
            # A streak is global, but is hidden in a guild where the player has no results.
            streak=streak if groups else 0,
            best_streak=best_streak if groups else 0,
            variants=tuple(
                sorted((stats for stats in variants if stats.game_count), key=lambda stats: -stats.game_count)
            ),
            grades=tuple(stats for stats in grades if stats.game_count),
            head_to_head=head_to_head,
            dailies=tuple(sorted(dailies)),
            today=today,
        )


def _count_results(groups: list[ResultGroup]) -> tuple[int, int, int]:
    """Return the game count, win count and clean win count of `groups`."""
    return (
        sum(group.game_count for group in groups),
        sum(group.game_count for group in groups if group.won),
        sum(group.game_count for group in groups if group.clean),
    )
