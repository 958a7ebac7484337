"""Difficulty grades of deals."""

from enum import StrEnum

from .variants import Variant


class Grade(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"

    @property
    def level(self) -> int:
        """The grade's index in ascending order of difficulty."""
        return list(Grade).index(self)


class RatedDifficulty(StrEnum):
    """The alternative to a grade: a deal matched to the player's rating."""

    RATED = "rated"


RATED = RatedDifficulty.RATED
type Difficulty = Grade | RatedDifficulty  # the options that a player can request
DIFFICULTIES: dict[str, Difficulty] = {
    difficulty.value: difficulty for difficulty in (*Grade, *RatedDifficulty)
}

# A grade is excluded if under 5% of fair deals have it, as measured by `python -m benchmarks.grades`. The
# hard deals of `double` are slightly rarer, but stay because players could already request them.
_EXCLUDED_GRADES = {
    "standard": {Grade.HARD},  # not rare, but with one pass greedy play wins many of them
    "classic": {Grade.EASY},
    "tuts-tomb": {Grade.EASY, Grade.HARD},
}
# Shuffles almost never have these grades either, but `engine.arranging` can produce them.
_ARRANGED_GRADES = {
    "half-open": {Grade.MEDIUM, Grade.HARD, Grade.EXPERT},
    "pharaohs": {Grade.EASY, Grade.MEDIUM},
}


def get_grades(variant: Variant) -> tuple[Grade, ...]:
    """Return the grades dealt in `variant`, easiest first."""
    return tuple(grade for grade in Grade if grade not in _EXCLUDED_GRADES.get(variant.id, ()))


def is_arranged_grade(variant: Variant, grade: Grade) -> bool:
    return grade in _ARRANGED_GRADES.get(variant.id, ())


def get_difficulties(variant: Variant) -> tuple[Difficulty, ...]:
    return (*get_grades(variant), RATED) if variant.rated else get_grades(variant)
