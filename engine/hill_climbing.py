"""Hill climbing over the order of a deck, for puzzles and arranged deals."""

import random
from collections.abc import Callable
from math import inf

from .cards import Deck

# Takes a deck and a limit. Any result above the limit rejects the deck, so it may stop measuring there.
type DistanceFunction = Callable[[Deck, float], float]


def climb_to_target(
    deck: Deck, compute_distance: DistanceFunction, max_swaps: int, rng: random.Random, tolerance: float = 0
) -> Deck | None:
    """Swap random cards of `deck` until `compute_distance` returns 0. Return None after `max_swaps`.

    A swap is accepted unless it increases the distance by more than `tolerance`. A swap with an infinite
    distance is always rejected.
    """
    distance = inf
    for _swap in range(max_swaps):
        cards, (first, second) = list(deck), rng.sample(range(len(deck)), 2)
        cards[first], cards[second] = cards[second], cards[first]
        new_distance = compute_distance(tuple(cards), distance + tolerance)
        if new_distance == 0:
            return tuple(cards)
        if new_distance < inf and new_distance <= distance + tolerance:
            deck, distance = tuple(cards), new_distance
    return None
