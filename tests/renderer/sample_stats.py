"""Player statistics shared by the renderer's tests."""

from datetime import date

from domain.stats import DailyResult, GradeStats, HeadToHeadStats, PlayerStats, RatingStats, VariantStats
from engine.grades import Grade
from engine.variants import DAILY_VARIANT, VARIANTS

EMPTY_STATS = PlayerStats(0, 0, 0, 0, 0, (), (), HeadToHeadStats(), (), date(2027, 2, 28))
TYPICAL_STATS = PlayerStats(
    game_count=4,
    win_count=3,
    clean_win_count=1,
    streak=1,
    best_streak=2,
    variants=(VariantStats(DAILY_VARIANT, 4, 3),),
    grades=(GradeStats(Grade.HARD, 4, 3, 1),),
    head_to_head=HeadToHeadStats(2, 1),
    dailies=tuple(DailyResult(date(2026, 3, day), day != 2, day == 3) for day in (1, 2, 3)),
    today=date(2026, 3, 3),
    rating=RatingStats(7, (1250, 1380, 1412)),
    puzzle_rating=RatingStats(5, (1100,)),
)
LARGE_COUNT, SMALLER_COUNT = 9_876_543, 2_345_678
MAXIMAL_STATS = PlayerStats(
    *[LARGE_COUNT] * 5,
    variants=tuple(VariantStats(variant, LARGE_COUNT, SMALLER_COUNT) for variant in VARIANTS.values()),
    grades=tuple(GradeStats(grade, LARGE_COUNT, SMALLER_COUNT, SMALLER_COUNT) for grade in Grade),
    head_to_head=HeadToHeadStats(LARGE_COUNT, LARGE_COUNT, LARGE_COUNT),
    dailies=tuple(DailyResult(date(2026, 3, day), day % 3 > 0, day % 3 > 1) for day in range(1, 32)),
    today=date(2026, 3, 31),
    rating=RatingStats(LARGE_COUNT, (1250, *range(500, 2600, 21))),
    puzzle_rating=RatingStats(LARGE_COUNT, (2888,)),
)
