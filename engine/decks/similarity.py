"""Detection of a deck that copies another deal's pyramid, even after mirroring or relabelling.

The two pyramids are aligned at every possible offset, and their ranks are compared from the apex down. A deck
is a copy if the number of matching ranks is statistically significant.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import accumulate
from math import comb, factorial
from typing import NamedTuple

from ..cards import KING, Deck
from ..variants import VARIANTS, Variant

MAX_FALSE_POSITIVE_RATE = (
    1e-9  # the maximum probability that one comparison of unrelated cards reports a copy
)
MIN_ROW_COUNT = 4  # smaller triangles match too often by chance
RANK_PAIR_COUNT = KING // 2  # pairs of ranks that sum to 13

type Ranks = tuple[int, ...]  # the ranks of a triangle of cards, row by row from its apex


def is_similar_deck(deck: Deck, other: Deck, variant: Variant) -> bool:
    """Return whether `deck`, which may be for any variant, copies the pyramid of `other` in `variant`.

    The stock of `other` is never read.
    """
    max_row_count = max(row_count for _, row_count in _get_pyramids_for_size(len(deck)))
    for start, row_count in _iter_pyramids(variant):
        for positions in _list_triangles(start, row_count, min(row_count, max_row_count)):
            target = tuple([other[position].rank for position in positions])
            for mapping, candidates in zip(_RANK_MAPPINGS, _list_candidate_triangles(deck), strict=True):
                target_fingerprint = mapping.to_fingerprint(target)
                for source, fingerprint, min_shared_bits, min_matches in candidates:
                    if (
                        (target_fingerprint & fingerprint).bit_count() >= min_shared_bits
                        and len(source) <= len(target)
                        and mapping.count_matches(zip(source, target, strict=False)) >= min_matches
                    ):
                        return True
    return False


class _RankMapping(NamedTuple):
    """A class of rank permutations. The larger the class, the more cards must match to prove a copy."""

    permutation_count: int
    count_matches: Callable[[Iterable[tuple[int, int]]], int]  # matches under the best permutation
    # A cheap filter that rejects most comparisons. `to_fingerprint` returns bits that are invariant under the
    # permutations; `get_min_shared_bits` returns how many two triangles share for a given match count.
    to_fingerprint: Callable[[Ranks], int]
    get_min_shared_bits: Callable[[int], int]


def _get_rank_pair_index(rank: int) -> int:
    return min(rank, KING - rank)


def _count_mapped_matches(links: Iterable[tuple[int, int, bool]]) -> int:
    """Map the source labels of `links` one-to-one onto the target labels, and count the matches.

    The mapping is greedy: the most frequent pairings are assigned first.
    """
    counts = Counter(links)
    conflicts = Counter(label for source, target, _ in counts for label in (source, ~target))
    mapped_labels, match_count = set[int](), 0
    for link in sorted(counts, key=lambda link: (-counts[link], conflicts[link[0]] + conflicts[~link[1]])):
        if mapped_labels.isdisjoint(labels := (link[0], ~link[1])):
            mapped_labels.update(labels)
            match_count += counts[link]
    return match_count


def _build_equality_mask(labels: Iterable[int]) -> int:
    """Return a mask with one bit set for each pair of indexes whose `labels` are equal."""
    label_masks, bits = [0] * (KING + 1), 0
    for index, label in enumerate(labels):
        bits |= label_masks[label] << index * (index - 1) // 2
        label_masks[label] |= 1 << index
    return bits


def _get_min_equal_pairs(card_count: int, label_count: int) -> int:
    return sum(index // label_count for index in range(card_count))


_RANK_MAPPINGS = (
    # The identity.
    _RankMapping(
        1,
        lambda pairs: sum(source == target for source, target in pairs),
        lambda ranks: sum([1 << KING * place + rank for place, rank in enumerate(ranks)]),
        lambda cards: cards,
    ),
    # Permutations that preserve the game: 3 and 10 for 4 and 9, or 3 for 10. Kings are fixed.
    _RankMapping(
        factorial(RANK_PAIR_COUNT) * 2**RANK_PAIR_COUNT,
        lambda pairs: _count_mapped_matches(
            (
                _get_rank_pair_index(source),
                _get_rank_pair_index(target),
                (source > RANK_PAIR_COUNT) == (target > RANK_PAIR_COUNT),
            )
            for source, target in pairs
            if (source == KING) == (target == KING)
        ),
        lambda ranks: _build_equality_mask(map(_get_rank_pair_index, ranks)),
        lambda cards: _get_min_equal_pairs(cards, RANK_PAIR_COUNT + 1),
    ),
    # Arbitrary permutations.
    _RankMapping(
        factorial(KING),
        lambda pairs: _count_mapped_matches((source, target, True) for source, target in pairs),
        _build_equality_mask,
        lambda cards: _get_min_equal_pairs(cards, KING),
    ),
)


@cache
def _get_match_threshold(card_count: int, permutation_count: int) -> int | None:
    """Return how many of `card_count` cards must match for a deck to count as a copy.

    Return None if even a complete match could occur by chance, given `permutation_count` rank mappings.
    """
    probabilities = (
        comb(card_count, n) * (KING - 1) ** (card_count - n) / KING**card_count
        for n in range(card_count, -1, -1)
    )
    significant_count = sum(
        tail * permutation_count <= MAX_FALSE_POSITIVE_RATE for tail in accumulate(probabilities)
    )
    return card_count + 1 - significant_count if significant_count else None


@lru_cache(maxsize=2)  # one deck is checked against many
def _list_candidate_triangles(deck: Deck) -> list[list[tuple[Ranks, int, int, int]]]:
    """List, for each rank mapping, the sub-pyramids of `deck` with their fingerprints and match thresholds.

    Each sub-pyramid is also listed without its lower rows, to match a partly cleared pyramid.
    """
    triangles = {
        tuple(deck[position].rank for position in positions[: comb(kept_row_count + 1, 2)])
        for start, row_count in _get_pyramids_for_size(len(deck))
        for mirrored in (False, True)
        for positions in _list_triangles(start, row_count, MIN_ROW_COUNT, mirrored)
        for kept_row_count in range(MIN_ROW_COUNT, row_count + 1)
    }
    return [
        [
            (ranks, mapping.to_fingerprint(ranks), mapping.get_min_shared_bits(min_matches), min_matches)
            for ranks in triangles
            if (min_matches := _get_match_threshold(len(ranks), mapping.permutation_count))
        ]
        for mapping in _RANK_MAPPINGS
    ]


def _iter_pyramids(variant: Variant) -> Iterator[tuple[int, int]]:
    """Return the first position and row count of each `variant` pyramid large enough to compare."""
    starts = accumulate((comb(row_count + 1, 2) for row_count in variant.pyramids), initial=0)
    return (
        (start, row_count)
        for start, row_count in zip(starts, variant.pyramids, strict=False)
        if row_count >= MIN_ROW_COUNT
    )


@cache
def _get_pyramids_for_size(deck_size: int) -> set[tuple[int, int]]:
    variants = (variant for variant in VARIANTS.values() if variant.deck_size == deck_size)
    return {pyramid for variant in variants for pyramid in _iter_pyramids(variant)}


@cache
def _list_triangles(
    start: int, row_count: int, min_row_count: int, mirrored: bool = False
) -> list[list[int]]:
    """List the positions of each sub-pyramid that ends in the bottom row of the pyramid at `start`.

    The pyramid has `row_count` rows, and each sub-pyramid has at least `min_row_count`. The complete pyramid
    is included. If `mirrored` is true, each row is listed from right to left.
    """
    return [
        [
            start + comb(top + row + 1, 2) + left + (row - column if mirrored else column)
            for row in range(row_count - top)
            for column in range(row + 1)
        ]
        for top in range(row_count - min_row_count + 1)
        for left in range(top + 1)
    ]
