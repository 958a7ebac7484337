"""The talon cards that the pyramid needs, precomputed for every subset of each family's cards.

A card can't pair with one that it blocks. The cards left unmatched by a maximum matching of the possible
pairs must be paired from the talon.
"""

import numpy as np

from engine.cards import KING

from .jit import compile_entry_point, compile_inline, get_lowest_bit_index
from .records import RANK_PAIR_INDEX_COUNT, Array, Rules

# A *tally* counts cards by rank, four bits each.
MATCHING_DTYPE = np.dtype(
    [
        ("removals", "i8"),  # the minimum number of removals that clear these cards
        ("needed", "i8"),  # tally of the talon cards that they need as partners
        ("inner", "i8"),  # tally, by family, of the pairs within the pyramid
    ]
)


@compile_inline
def to_packed_rank_count(rank: int) -> int:
    """Return the packed rank count that represents a single card of `rank`."""
    return 1 << 4 * rank


@compile_inline
def has_rank(tally: int, rank: int) -> bool:
    return tally >> 4 * rank & 15 != 0


@compile_inline
def get_matching_index(rules: Rules, pyramid: int, family: int) -> int:
    cards = pyramid & (1 << rules.first_bit[family + 1]) - 1
    return int(rules.first_row[family] + (cards >> rules.first_bit[family]))


@compile_entry_point
def fill_matchings(rules: Rules, matchings: Array) -> None:
    for family in range(RANK_PAIR_INDEX_COUNT):
        rows, first_bit = matchings[rules.first_row[family] :], rules.first_bit[family]
        for cards in range(1, rules.first_row[family + 1] - rules.first_row[family]):
            bit, others = first_bit + get_lowest_bit_index(cards), cards & cards - 1
            best, rest = rows[cards], rows[others]
            best.removals, best.inner = rest.removals + 1, rest.inner
            best.needed = rest.needed + (to_packed_rank_count(KING - rules.rank[bit]) if family else 0)
            partners = others & rules.partners[bit] >> first_bit
            while partners:
                rest = rows[others ^ 1 << get_lowest_bit_index(partners)]
                partners &= partners - 1
                if rest.removals + 1 < best.removals:
                    best.removals, best.needed = rest.removals + 1, rest.needed
                    best.inner = rest.inner + to_packed_rank_count(family)
