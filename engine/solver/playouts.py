"""Compiled playouts of simple strategies, about a thousand times faster than games on a `Table`.

They only steer the search for arranged deals, which the ordinary simulated players then grade. So they
support just those variants: one pack, one card per draw, a closed stock, and no stock card left to clear.
A set of cards is a bit mask of deck positions.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from engine.cards import KING, Deck
from engine.variants import Variant

from .jit import compile_entry_point, compile_inline, get_lowest_bit_index
from .records import Array, Rules

_DECK_SIZE = 52
_REMOVAL_BUFFER_SIZE = 100  # 16 pairs in each of 6 families, and 4 Kings
_REMOVALS_PER_RANDOM_CHOICE = 10  # a strategy with lookahead still picks 1 removal in this many at random
_PLAYOUT_DTYPE = np.dtype(
    [
        ("pyramid_size", "i8"),
        ("passes", "i8"),
        ("either_cover", "?"),
        ("reversed_redeal", "?"),
        ("cover_masks", "i8", _DECK_SIZE),  # the cards that cover each card
        ("covered_masks", "i8", _DECK_SIZE),  # the cards that each card covers
        ("rank_masks", "i8", KING + 1),
        ("talon", "i8", _DECK_SIZE),  # the waste from its bottom, a gap, then the stock from its top
        ("removals", "i8", (2, _REMOVAL_BUFFER_SIZE)),  # buffers for the current move and the next
        ("random_state", "i8"),
    ],
    align=True,
)


class PlayoutStats(NamedTuple):
    """Means over the playouts of one deck."""

    win_rate: float
    move_count: float
    remaining_count: float  # pyramid cards at the end


def run_playouts(variant: Variant, deck: Deck, lookahead: int, game_count: int, seed: int) -> PlayoutStats:
    """Play `deck` `game_count` times, drawing only when nothing can be removed.

    With a `lookahead` of 0, each removal is random. With 1 or 2, the removal is usually chosen to maximize
    the pyramid cards removed or uncovered within `lookahead` removals.
    """
    ranks = np.array([card.rank for card in deck], np.int64)
    totals = _run_playouts(_build_rules(variant).copy(), ranks, lookahead, game_count, seed)
    return PlayoutStats(*(total / game_count for total in totals))


@cache
def _build_rules(variant: Variant) -> Rules:
    rules, masks = np.zeros(1, _PLAYOUT_DTYPE)[0], variant.cover_masks
    rules["pyramid_size"], rules["passes"] = len(masks), variant.passes
    rules["either_cover"], rules["reversed_redeal"] = variant.either_cover, variant.reversed_redeal
    for cover, mask in enumerate(masks):
        rules["cover_masks"][cover] = mask
        rules["covered_masks"][cover] = sum((other >> cover & 1) << card for card, other in enumerate(masks))
    return rules


@compile_entry_point
def _run_playouts(
    rules: Rules, ranks: Array, lookahead: int, game_count: int, seed: int
) -> tuple[int, int, int]:
    rules.random_state = seed
    for position in range(_DECK_SIZE):
        rules.rank_masks[ranks[position]] |= 1 << position
    win_count = total_move_count = remaining_count = 0
    for _game in range(game_count):
        pyramid, move_count = _play_game(rules, lookahead)
        win_count += pyramid == 0
        total_move_count += move_count
        remaining_count += _count_cards(pyramid)
    return win_count, total_move_count, remaining_count


@compile_inline
def _play_game(rules: Rules, lookahead: int) -> tuple[int, int]:
    """Simulate one game with `lookahead`. Return the remaining pyramid cards and the number of moves."""
    talon, stock_end = rules.talon, _DECK_SIZE - rules.pyramid_size
    pyramid, free = (1 << rules.pyramid_size) - 1, 0
    for position in range(rules.pyramid_size):
        free |= (rules.cover_masks[position] == 0) << position
    for index in range(stock_end):
        talon[index] = 1 << (rules.pyramid_size + index)
    waste_end = stock_start = redeal_count = move_count = 0
    while pyramid:
        waste_top = talon[waste_end - 1] if waste_end else 0
        under_top = talon[waste_end - 2] if waste_end > 1 else 0
        removal = _choose_removal(rules, lookahead, pyramid, free, waste_top, under_top)
        if removal:
            pyramid &= ~removal
            free = _update_free_cards(rules, pyramid, free, removal)
            waste_end -= (removal & waste_top) != 0
        elif stock_start < stock_end:
            talon[waste_end] = talon[stock_start]
            waste_end, stock_start = waste_end + 1, stock_start + 1
        elif redeal_count + 1 < rules.passes:
            for index in range(waste_end // 2 if rules.reversed_redeal else 0):
                talon[index], talon[waste_end - 1 - index] = talon[waste_end - 1 - index], talon[index]
            stock_end, stock_start, waste_end, redeal_count = waste_end, 0, 0, redeal_count + 1
        else:
            break
        move_count += 1
    return pyramid, move_count


@compile_inline
def _choose_removal(
    rules: Rules, lookahead: int, pyramid: int, free: int, waste_top: int, under_top: int
) -> int:
    """Return the bit mask of the cards to remove, or 0 if no removal is available.

    `free` is the mask of the playable cards in `pyramid`. `waste_top` and `under_top` are the masks of the
    top two waste cards. `lookahead` is the number of consecutive removals to evaluate.
    """
    removal_count = _list_removals(rules, free | waste_top, 0)
    if removal_count <= 1:
        return int(rules.removals[0, 0]) if removal_count else 0
    is_random = lookahead == 0 or _draw_random_bits(rules) % _REMOVALS_PER_RANDOM_CHOICE == 0
    best_removal, best_score = 0, -1
    for index in range(removal_count):
        removal = rules.removals[0, index]
        gain, next_gain = 0 if is_random else _count_removed_or_freed_cards(rules, pyramid, free, removal), 0
        if lookahead > 1 and not is_random:
            next_free = _update_free_cards(rules, pyramid & ~removal, free, removal)
            next_top = under_top if removal & waste_top else waste_top
            for next_index in range(_list_removals(rules, next_free | next_top, 1)):
                next_removal = rules.removals[1, next_index]
                next_gain = max(
                    next_gain,
                    _count_removed_or_freed_cards(rules, pyramid & ~removal, next_free, next_removal),
                )
        score = (gain + next_gain) << 40 | gain << 32 | _draw_random_bits(rules)  # ties are broken at random
        if score > best_score:
            best_removal, best_score = removal, score
    return best_removal


@compile_inline
def _list_removals(rules: Rules, playable: int, buffer_index: int) -> int:
    """Write every removal among `playable` to the buffer at `buffer_index`, and return the count."""
    removal_count = 0
    for rank in range(KING // 2 + 1, KING + 1):
        cards = playable & rules.rank_masks[rank]
        while cards:
            card = cards & -cards
            partners = card if rank == KING else playable & rules.rank_masks[KING - rank]
            while partners:
                rules.removals[buffer_index, removal_count] = card | partners & -partners
                removal_count += 1
                partners &= partners - 1
            cards ^= card
    return removal_count


@compile_inline
def _update_free_cards(rules: Rules, pyramid: int, free: int, removal: int) -> int:
    """Return the playable cards of `pyramid`, which already excludes the cards of `removal`.

    `free` holds the cards that were playable before `removal`.
    """
    candidates = 0
    while removal:
        candidates |= rules.covered_masks[get_lowest_bit_index(removal)]
        removal &= removal - 1
    while candidates and not rules.either_cover:
        card = get_lowest_bit_index(candidates)
        free |= (pyramid & rules.cover_masks[card] == 0) << card
        candidates &= candidates - 1
    return (free | candidates) & pyramid


@compile_inline
def _count_removed_or_freed_cards(rules: Rules, pyramid: int, free: int, removal: int) -> int:
    """Count the cards of `pyramid` that `removal` removes or makes playable.

    `free` is the mask of the cards that are playable before `removal`.
    """
    freed = _update_free_cards(rules, pyramid & ~removal, free, removal) & ~free
    return _count_cards(pyramid & removal | freed)


@compile_inline
def _count_cards(cards: int) -> int:
    count = 0
    while cards:
        cards, count = cards & (cards - 1), count + 1
    return count


@compile_inline
def _draw_random_bits(rules: Rules) -> int:
    """Return 31 bits from a linear congruential generator, since numba's RNG requires the numba runtime."""
    rules.random_state = rules.random_state * 6364136223846793005 + 1442695040888963407
    return int(rules.random_state >> 33 & 0x7FFFFFFF)
