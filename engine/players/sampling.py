"""Random orders of the unseen cards."""

import random

from ..cards import Deck

type RankOrder = list[int]  # the ranks of the deck's last positions


def sample_permutations(deck: Deck, seen_count: int, sample_count: int, seed: str) -> list[RankOrder]:
    """Return `sample_count` permutations of the ranks in `deck[seen_count:]`.

    The result depends only on `seed` and the seen cards. A larger `sample_count` extends the same list.
    """
    rng = random.Random(f"{seed}{[card.rank for card in deck[:seen_count]]}")
    unseen = sorted(card.rank for card in deck[seen_count:])
    return [rng.sample(unseen, len(unseen)) for _ in range(sample_count)]
