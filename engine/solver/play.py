"""Moves on a search state. `SolutionReplayer` applies the same moves to a `Table`."""

from engine.cards import KING

from .jit import compile_inline, get_lowest_bit_index
from .records import NO_LOCATION, PILE_LOCATION_OFFSET, RANK_PAIR_INDEX_BY_RANK, Rules, State
from .talon import draw_cards, get_cursor, get_top_rank, pop_top_card, redeal_stock


@compile_inline
def is_won(rules: Rules, state: State) -> bool:
    return state.pyramid == 0 and not (rules.clear_all and state.length > 0)


@compile_inline
def is_playable(rules: Rules, pyramid: int, bit: int) -> bool:
    covers = pyramid & rules.cover_bits[bit]
    return bool((covers == 0) | (rules.either_cover & (covers != rules.cover_bits[bit])))


@compile_inline
def remove_cards(rules: Rules, state: State, first: int, second: int) -> None:
    state.family_counts[RANK_PAIR_INDEX_BY_RANK[_remove_card(rules, state, first)]] -= 1
    if second != NO_LOCATION:
        _remove_card(rules, state, second)
    state.moves += 1


@compile_inline
def turn_stock(rules: Rules, state: State) -> bool:
    """Apply a draw or a redeal to `state`. Return False if neither is legal."""
    if get_cursor(rules, state) == state.length:
        if state.length == 0 or state.redeals_left == 0:
            return False
        redeal_stock(rules, state)
    elif rules.single_draw and get_top_rank(rules, state, 1) == KING:
        # Removing a King from an open stock costs one move, as drawing it would, and also discards it.
        pop_top_card(rules, state, 1)
        state.family_counts[0] -= 1
    elif rules.draw:
        draw_cards(rules, state)
    else:
        return False
    state.moves += 1
    return True


@compile_inline
def clear_pyramid_kings(rules: Rules, state: State) -> None:
    """Remove every playable pyramid King from `state`. Doing so never lengthens the shortest solution.

    The bits are ordered from the bottom row up, so one iteration also finds Kings uncovered by other Kings.
    """
    kings = state.pyramid & rules.rank_masks[KING]
    while kings:
        bit = get_lowest_bit_index(kings)
        kings &= kings - 1
        if is_playable(rules, state.pyramid, bit):
            state.pyramid ^= 1 << bit
            state.family_counts[0] -= 1
            state.moves += 1


@compile_inline
def clear_talon_kings(rules: Rules, state: State) -> None:
    if rules.eager_kings and state.family_counts[0] and not is_won(rules, state):
        for pile in range(rules.wastes + 1):
            while get_top_rank(rules, state, pile) == KING:
                pop_top_card(rules, state, pile)
                state.family_counts[0] -= 1
                state.moves += 1


@compile_inline
def _remove_card(rules: Rules, state: State, location: int) -> int:
    if location >= PILE_LOCATION_OFFSET:
        return pop_top_card(rules, state, location - PILE_LOCATION_OFFSET)
    state.pyramid ^= 1 << location
    return int(rules.rank[location])
