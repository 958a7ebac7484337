"""Arranged decks, for the grades that a variant's plain shuffles almost never have."""

import random
from typing import NamedTuple

from .cards import Deck, shuffle_deck
from .grades import Grade
from .hill_climbing import climb_to_target
from .variants import Variant

MAX_SWAPS_PER_ATTEMPT = 1000  # per attempt, which takes about 0.1 s at most
PLAYOUT_COUNT = 32  # per strategy and deck
DISTANCE_TOLERANCE = 0.02  # playouts are noisy, so a swap that measures slightly worse is kept


class WinRateTarget(NamedTuple):
    """The accepted win rates of the playout strategy with this `lookahead`."""

    lookahead: int
    minimum: float
    maximum: float


# Each range lies well inside its grade, so that the grade also holds for players other than the graders.
# The cheapest strategy comes first. An expert deck needs one random win as evidence that it is winnable.
_WIN_RATE_TARGETS = {
    Grade.EASY: (WinRateTarget(0, 0.9, 1),),
    Grade.MEDIUM: (WinRateTarget(0, 0.35, 0.6), WinRateTarget(1, 0.4, 0.8), WinRateTarget(2, 0.95, 1)),
    Grade.HARD: (WinRateTarget(0, 0, 0.12), WinRateTarget(1, 0, 0.3), WinRateTarget(2, 0.8, 1)),
    Grade.EXPERT: (WinRateTarget(0, 0.02, 0.07), WinRateTarget(1, 0, 0.1), WinRateTarget(2, 0, 0.2)),
}


def try_arrange_deck(variant: Variant, grade: Grade, rng: random.Random) -> Deck | None:
    """Swap the cards of a newly shuffled deck until the playout estimate matches `grade`.

    Return None if the attempt fails.
    """
    from .solver.playouts import run_playouts  # imports numba, which only worker processes should load

    def compute_distance(deck: Deck, limit: float) -> float:
        distance = 0.0
        for lookahead, minimum, maximum in _WIN_RATE_TARGETS[grade]:
            stats = run_playouts(variant, deck, lookahead, PLAYOUT_COUNT, rng.getrandbits(63))
            distance += max(minimum - stats.win_rate, stats.win_rate - maximum, 0)
            # The win rate is flat near 0 and 1, so there longer games or fewer cards left count as progress.
            if stats.win_rate > max(maximum, 0.9):
                distance += 1 - stats.move_count / 100
            elif stats.win_rate < min(minimum, 0.1):
                distance += stats.remaining_count / len(deck)
            if distance > limit:
                break
        return distance

    return climb_to_target(
        shuffle_deck(variant.packs, rng), compute_distance, MAX_SWAPS_PER_ATTEMPT, rng, DISTANCE_TOLERANCE
    )
