"""Winnability statistics of variants."""

import random
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, mean
from typing import NamedTuple

from ..cards import Deck, shuffle_deck
from ..game import Game
from ..solver import solve_table
from ..table import Table
from ..variants import Variant
from .sphinx import simulate_sphinx_game
from .strategies import choose_careful_move, make_casual_strategies, simulate_game

CONFIDENCE_LEVEL = 0.95


class WinRates(NamedTuple):
    """Win rates as fractions of all random deals, winnable or not; None if not measured."""

    casual: float | None = None
    careful: float | None = None
    sphinx: float | None = None


class WinnabilityEstimate(NamedTuple):
    winnable: int
    unsettled: int
    deals: int
    players: WinRates = WinRates()

    def add_win_rates(self, outcomes: Sequence[Sequence[bool]]) -> WinnabilityEstimate:
        """Return a copy with win rates from `outcomes`, the results of `simulate_players` on winnable deals.

        The rates are scaled to all deals, since no strategy wins an unwinnable one.
        """
        winnable_fraction = self.winnable / self.deals
        return self._replace(
            players=WinRates(*(winnable_fraction * mean(wins) for wins in zip(*outcomes, strict=True)))
        )

    @property
    def confidence_interval(self) -> tuple[float, float]:
        """The confidence interval of the winnable fraction, widened to allow for unresolved deals."""
        return _compute_wilson_interval(self.winnable, self.deals)[0], _compute_wilson_interval(
            self.winnable + self.unsettled, self.deals
        )[1]


def solve_sample(variant: Variant, seed: int, budget: int, index: int) -> bool | None:
    """Return whether shuffle `index` of `seed` is winnable, or None if `budget` is exhausted.

    Each shuffle has its own random generator, so any process can reproduce it.
    """
    return solve_table(
        Table.from_deck(variant, _generate_deck(variant, seed, index)), shortest=False, budget=budget
    ).winnable


def simulate_players(variant: Variant, seed: int, index: int) -> tuple[bool, ...]:
    """Return whether each strategy of `WinRates` wins shuffle `index` of `seed`."""
    game, casual_strategies = (
        Game.from_deck(variant, _generate_deck(variant, seed, index)),
        make_casual_strategies(),
    )
    games = [
        simulate_game(game, strategy)
        for strategy in (casual_strategies[index % len(casual_strategies)], choose_careful_move)
    ]
    return tuple(game.table.is_won for game in (*games, simulate_sphinx_game(variant, game.table.deck)))


def _generate_deck(variant: Variant, seed: int, index: int) -> Deck:
    return shuffle_deck(variant.packs, random.Random(f"{seed}/{index}"))


def _compute_wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf((1 + CONFIDENCE_LEVEL) / 2)
    centre, margin = successes + z * z / 2, z * sqrt(successes * (trials - successes) / trials + z * z / 4)
    return max(0, (centre - margin) / (trials + z * z)), min(1, (centre + margin) / (trials + z * z))


# From `pyramid odds --deals 10000 --seed 1`.
WINNABILITY_ESTIMATES: dict[str, WinnabilityEstimate] = {
    "half-open": WinnabilityEstimate(10_000, 0, 10_000, WinRates(1.0, 1.0, 1.0)),
    "three-pass": WinnabilityEstimate(6_615, 0, 10_000, WinRates(0.2977, 0.5325, 0.6383)),
    "standard": WinnabilityEstimate(399, 0, 10_000, WinRates(0.0048, 0.0096, 0.0162)),
    "open-stock": WinnabilityEstimate(6_707, 0, 10_000, WinRates(0.1844, 0.56, 0.664)),
    "classic": WinnabilityEstimate(6_663, 0, 10_000, WinRates(0.0933, 0.2099, 0.6363)),
    "tuts-tomb": WinnabilityEstimate(5_629, 0, 10_000, WinRates(0.0225, 0.0394, 0.5066)),
    "apophis": WinnabilityEstimate(6_734, 0, 10_000, WinRates(0.1481, 0.5421, 0.6734)),
    "pharaohs": WinnabilityEstimate(67, 0, 10_000, WinRates(0.0001, 0.0016, 0.0067)),
    "double": WinnabilityEstimate(9_958, 2, 10_000, WinRates(0.6622, 0.8464, 0.9858)),
}
