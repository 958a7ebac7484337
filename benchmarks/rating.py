"""Benchmark of whether ratings correlate with skill, and of how much an exploit can raise one.

Each player attempts every new deal several times, and game histories are sampled from those results. With few
deals, each rating band has so few of them that their variance is mistaken for skill.
"""

import random
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from statistics import fmean, mean, pstdev
from typing import Annotated, NamedTuple

import typer

from domain.deal_rating import get_rating_band, rate_deal
from domain.rating import PLACEMENT_GAME_COUNT, Rating
from engine.game import Game
from engine.grades import Grade
from engine.players.strategies import simulate_game
from engine.variants import DAILY_VARIANT
from services.game_start.deal_pool import DEALS_PER_RATING_BAND

from .harness.reporting import print_header, print_row
from .harness.simulation import PLAYER_FACTORIES, generate_deal, run_parallel_trials

ATTEMPTS_PER_DEAL = 3
PLAYERS_BY_SKILL = ("greedy", "counter", "thinker")
EARLY_GAME_COUNT, TOTAL_GAME_COUNT = 20, 300


class DealSample(NamedTuple):
    rating: int
    grade: Grade
    wins: dict[str, list[bool]]


class PlayerPolicy(NamedTuple):
    """When a player resigns or stops. The predicates get only the rating history and the deal's grade."""

    should_resign: Callable[[list[int], Grade], bool] = lambda ratings, grade: False
    should_stop: Callable[[list[int]], bool] = lambda ratings: False
    abandon_losses_after: int = TOTAL_GAME_COUNT


def _has_rising_streak(ratings: list[int], length: int) -> bool:
    return len(ratings) > length and all(low < high for low, high in pairwise(ratings[-length - 1 :]))


BASELINE_POLICY = PlayerPolicy()
EXPLOIT_POLICIES = {
    "giving up every expert deal": PlayerPolicy(should_resign=lambda ratings, grade: grade is Grade.EXPERT),
    "throwing the placing games": PlayerPolicy(
        should_resign=lambda ratings, grade: len(ratings) < PLACEMENT_GAME_COUNT
    ),
    "never finishing the first loss after placing": PlayerPolicy(abandon_losses_after=PLACEMENT_GAME_COUNT),
    f"never finishing the first loss after {EARLY_GAME_COUNT} games": PlayerPolicy(
        abandon_losses_after=EARLY_GAME_COUNT
    ),
    "stopping after 5 wins in a row": PlayerPolicy(
        should_stop=lambda ratings: _has_rising_streak(ratings, 5)
    ),
    "stopping at the first new best after 50 games": PlayerPolicy(
        should_stop=lambda ratings: len(ratings) > 50 and ratings[-1] > max(ratings[EARLY_GAME_COUNT:-1])
    ),
    "stopping 60 above their average, after 50 games": PlayerPolicy(
        should_stop=lambda ratings: len(ratings) > 50 and ratings[-1] > fmean(ratings[EARLY_GAME_COUNT:]) + 60
    ),
}


def sample_deal(rng: random.Random) -> DealSample:
    deal = rate_deal(generate_deal(DAILY_VARIANT, rng))
    game = Game.from_deck(deal.variant, deal.deck)
    wins = {
        name: [simulate_game(game, create_strategy(rng)).is_clean_win for _ in range(ATTEMPTS_PER_DEAL)]
        for name, create_strategy in PLAYER_FACTORIES.items()
    }
    return DealSample(deal.rating, deal.grade, wins)


class RatingSimulator:
    """A simulator of rated games, which selects deals as the deal pool does."""

    def __init__(self, samples: list[DealSample], rng: random.Random) -> None:
        self.rng, self.bands = rng, defaultdict[int, list[DealSample]](list)
        for sample in samples:
            self.bands[get_rating_band(sample.rating)].append(sample)

    def choose_deal(self, level: int) -> DealSample:
        band = min(self.bands, key=lambda band: abs(band - level))
        candidates = self.rng.choices(self.bands[band], k=DEALS_PER_RATING_BAND)
        return min(candidates, key=lambda sample: abs(sample.rating - level))

    def simulate_rating(self, name: str, game_count: int, policy: PlayerPolicy = BASELINE_POLICY) -> int:
        """Return the final rating of player `name` after at most `game_count` games under `policy`."""
        rating, ratings = Rating(), list[int]()
        while len(ratings) < game_count and not policy.should_stop(ratings):
            deal = self.choose_deal(rating.target_deal_rating)
            won = self.rng.choice(deal.wins[name]) and not policy.should_resign(ratings, deal.grade)
            if not won and len(ratings) >= policy.abandon_losses_after:
                break
            rating = rating.apply_result(deal.rating, won)
            ratings.append(rating.rounded_value)
        return rating.rounded_value


def print_report(simulator: RatingSimulator, trials: int) -> None:
    def simulate_ratings(name: str, game_count: int, policy: PlayerPolicy = BASELINE_POLICY) -> list[int]:
        return [simulator.simulate_rating(name, game_count, policy) for _ in range(trials)]

    early = {name: simulate_ratings(name, EARLY_GAME_COUNT) for name in PLAYER_FACTORIES}
    late = {name: simulate_ratings(name, TOTAL_GAME_COUNT) for name in PLAYER_FACTORIES}
    print_header("player", f"after {EARLY_GAME_COUNT} games", f"after {TOTAL_GAME_COUNT}")
    for name in PLAYER_FACTORIES:
        print_row(
            name, *(f"{mean(ratings[name]):.0f} ± {pstdev(ratings[name]):.0f}" for ratings in (early, late))
        )
    rating_triples = zip(*(early[name] for name in PLAYERS_BY_SKILL), strict=True)
    accuracy = mean(low < middle < high for low, middle, high in rating_triples)
    print(f"\nAfter {EARLY_GAME_COUNT} games, {' < '.join(PLAYERS_BY_SKILL)} in {accuracy:.1%} of trials.")
    print_header("gained by", *PLAYER_FACTORIES)
    for description, policy in EXPLOIT_POLICIES.items():
        gains = (mean(simulate_ratings(name, TOTAL_GAME_COUNT, policy)) - mean(late[name]) for name in late)
        print_row(description, *(f"{gain:+.0f}" for gain in gains))


def main(
    deals: Annotated[int, typer.Option(min=1)] = 1500,
    trials: Annotated[int, typer.Option(min=1)] = 1000,
    seed: int = 0,
) -> None:
    print_report(RatingSimulator(run_parallel_trials(sample_deal, deals, seed), random.Random(seed)), trials)


if __name__ == "__main__":
    typer.run(main)
