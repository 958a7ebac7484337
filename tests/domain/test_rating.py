import pytest

from domain.rating import DEAL_RATING_RANGE, MIN_DEVIATION, MIN_RATING, Rating


def test_a_game_updates_a_rating_by_the_glicko_formulas():
    # With q = ln 10 / 400, the variance is 1 / (200^-2 + q^2 / 4), and the gain is q / 2 of it.
    assert Rating(1500, 200).apply_result(1500, won=True) == pytest.approx((1586.5, 173.3, 1), abs=0.1)


def test_winning_two_in_three_at_the_target_deal_rating_keeps_a_converged_rating_stable():
    rating = Rating(1500, MIN_DEVIATION)
    for won in (True, True, False) * 10:
        rating = rating.apply_result(Rating(1500).target_deal_rating, won)
    assert (rating.value, rating.deviation) == (pytest.approx(1500, abs=10), MIN_DEVIATION)


def test_a_rating_recovers_from_any_number_of_resignations():
    rating = Rating()
    for _ in range(100):
        rating = rating.apply_result(rating.target_deal_rating, False)
    assert (rating.value, rating.target_deal_rating) == (MIN_RATING, DEAL_RATING_RANGE[0])
    for _ in range(25):
        rating = rating.apply_result(rating.target_deal_rating, True)
    assert rating.value > 750
