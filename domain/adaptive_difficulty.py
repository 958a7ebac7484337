"""The grade of a deal whose difficulty neither the player nor the guild chose."""

from typing import NamedTuple

from engine.grades import Grade, get_grades
from engine.variants import Variant

DEFAULT_CHALLENGE_GRADE = Grade.MEDIUM  # every variant has it


class AdaptiveResult(NamedTuple):
    """The result of a ranked game on a graded deal, for which nobody chose a difficulty."""

    grade: Grade  # as dealt
    is_clean_win: bool


def get_adaptive_grades(variant: Variant) -> list[Grade]:
    """Return the grades of `variant` that are dealt without being requested, easiest first."""
    return [grade for grade in get_grades(variant) if grade is not Grade.EXPERT]


def get_next_grade(variant: Variant, last_result: AdaptiveResult | None) -> Grade:
    """Return the grade after `last_result`: one level harder after a clean win, else one level easier.

    Return the easiest grade of `variant` if `last_result` is None.
    """
    grades = get_adaptive_grades(variant)
    if last_result is None:
        return grades[0]
    if last_result.is_clean_win:
        return next((grade for grade in grades if grade.level > last_result.grade.level), grades[-1])
    return next((grade for grade in reversed(grades) if grade.level < last_result.grade.level), grades[0])


def list_nearest_grades(variant: Variant, target_grade: Grade) -> list[Grade]:
    """List the adaptive grades of `variant` by distance from `target_grade`, the easier first in a tie."""
    return sorted(get_adaptive_grades(variant), key=lambda grade: abs(grade.level - target_grade.level))
