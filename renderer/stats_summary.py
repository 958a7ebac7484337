"""The input of the stats card and its text equivalent."""

from datetime import date
from typing import NamedTuple

from engine.grades import Grade
from engine.variants import Variant


class VariantTotals(NamedTuple):
    variant: Variant
    game_count: int
    win_count: int


class GradeTotals(NamedTuple):
    grade: Grade
    game_count: int
    win_count: int
    clean_win_count: int


class ChallengeTotals(NamedTuple):
    won: int
    lost: int
    tied: int


class DailyOutcome(NamedTuple):
    day: date
    won: bool
    clean: bool


class RatingSummary(NamedTuple):
    game_count: int
    history: tuple[int, ...]  # the rating after each recent game; empty during placement
    remaining_placement_games: int


class StatsSummary(NamedTuple):
    game_count: int
    win_count: int
    clean_win_count: int
    streak: int
    best_streak: int
    variants: tuple[VariantTotals, ...]
    grades: tuple[GradeTotals, ...]
    head_to_head: ChallengeTotals
    dailies: tuple[DailyOutcome, ...]  # those finished in the month of `today`
    today: date
    rating: RatingSummary
    puzzle_rating: RatingSummary
