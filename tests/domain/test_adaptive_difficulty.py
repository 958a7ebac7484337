import pytest

from domain.adaptive_difficulty import (
    DEFAULT_CHALLENGE_GRADE,
    AdaptiveResult,
    get_next_grade,
    list_nearest_grades,
)
from engine.grades import Grade, get_grades
from engine.variants import DEFAULT_VARIANT, VARIANTS


@pytest.mark.parametrize(("variant_id", "expected_grade"), [("half-open", "easy"), ("classic", "medium")])
def test_the_first_deal_has_the_variants_easiest_grade(variant_id, expected_grade):
    assert get_next_grade(VARIANTS[variant_id], None) == expected_grade


@pytest.mark.parametrize(
    ("variant_id", "last_grade", "after_clean_win", "after_other_result"),
    [
        ("half-open", "easy", "medium", "easy"),
        ("half-open", "medium", "hard", "easy"),
        ("half-open", "hard", "hard", "medium"),
        ("half-open", "expert", "hard", "hard"),
        ("standard", "medium", "medium", "easy"),
        ("classic", "medium", "hard", "medium"),
        ("tuts-tomb", "medium", "medium", "medium"),
    ],
)
def test_the_next_grade_is_one_step_away(variant_id, last_grade, after_clean_win, after_other_result):
    assert [
        get_next_grade(VARIANTS[variant_id], AdaptiveResult(Grade(last_grade), is_clean_win))
        for is_clean_win in (True, False)
    ] == [after_clean_win, after_other_result]


def test_the_nearest_grades_prefer_easier_and_exclude_expert():
    assert list_nearest_grades(DEFAULT_VARIANT, Grade.MEDIUM) == ["medium", "easy", "hard"]
    assert list_nearest_grades(DEFAULT_VARIANT, Grade.HARD) == ["hard", "medium", "easy"]


def test_every_variant_has_the_default_challenge_grade():
    assert all(DEFAULT_CHALLENGE_GRADE in get_grades(variant) for variant in VARIANTS.values())
