from math import sqrt

import pytest

from engine.players.odds import WINNABILITY_ESTIMATES, WinnabilityEstimate, simulate_players, solve_sample
from engine.solver import DEFAULT_MAX_STATES
from engine.variants import DAILY_VARIANT, VARIANTS


@pytest.mark.parametrize(
    ("odds", "interval"),
    [
        (WinnabilityEstimate(50, 0, 100), (0.4038, 0.5962)),
        (WinnabilityEstimate(0, 0, 20), (0, 0.1611)),
        (WinnabilityEstimate(20, 0, 20), (0.8389, 1)),
        (WinnabilityEstimate(50, 50, 100), (0.4038, 1)),
    ],
)
def test_wilson_interval_accounts_for_unresolved_deals(odds, interval):
    assert odds.confidence_interval == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize("name", WINNABILITY_ESTIMATES)
def test_recorded_odds_match_a_new_sample(name):
    winnable_fraction = WINNABILITY_ESTIMATES[name].winnable / WINNABILITY_ESTIMATES[name].deals
    # Enough to expect 30 wins, so that finding none can't pass.
    deal_count = max(100, round(30 / winnable_fraction))
    wins = [solve_sample(VARIANTS[name], 2, DEFAULT_MAX_STATES, index) for index in range(deal_count)].count(
        True
    )
    # The deviation of the difference between two samples, since the recorded fraction is also sampled.
    standard_deviation = deal_count * sqrt(
        winnable_fraction * (1 - winnable_fraction) * (1 / deal_count + 1 / WINNABILITY_ESTIMATES[name].deals)
    )
    assert wins == pytest.approx(deal_count * winnable_fraction, abs=3 * standard_deviation)


def test_win_rates_are_scaled_by_winnable_fraction():
    outcomes = [(False, False, True), (False, True, True)]
    assert WinnabilityEstimate(40, 0, 100).add_win_rates(outcomes).players == (0, 0.2, 0.4)
    assert WinnabilityEstimate(0, 0, 100).add_win_rates([]).players == (None, None, None)


def test_recorded_win_rates_match_a_new_sample():
    wins = zip(*(simulate_players(DAILY_VARIANT, 2, index) for index in range(60)), strict=True)
    assert [sum(won) / 60 for won in wins] == pytest.approx(
        WINNABILITY_ESTIMATES[DAILY_VARIANT.id].players, abs=0.15
    )


def test_every_variant_has_measured_odds():
    assert set(WINNABILITY_ESTIMATES) == set(VARIANTS)
