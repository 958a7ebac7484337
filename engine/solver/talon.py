"""The stock and the wastes of a state, packed at four bits per card."""

from .jit import compile_inline
from .records import Rules, State

_LOW_60_BITS_MASK = (1 << 60) - 1  # every card of a word but the last


@compile_inline
def get_rank(state: State, index: int) -> int:
    return int(state.talon[index >> 4] >> 4 * (index & 15) & 15)


@compile_inline
def set_rank(state: State, index: int, rank: int) -> None:
    state.talon[index >> 4] ^= (get_rank(state, index) ^ rank) << 4 * (index & 15)


@compile_inline
def get_cursor(rules: Rules, state: State) -> int:
    """Return the index at which the stock starts in the combined waste and stock cards of `state`."""
    return int(state.ends[rules.wastes])


@compile_inline
def get_top_rank(rules: Rules, state: State, pile: int) -> int:
    """Return the rank of the playable card of `pile`, or 0. The stock is the pile after the last waste."""
    if pile < rules.wastes:
        return get_rank(state, state.ends[pile + 1] - 1) if state.ends[pile + 1] > state.ends[pile] else 0
    return get_rank(state, get_cursor(rules, state)) if rules.open_stock else 0


@compile_inline
def pop_top_card(rules: Rules, state: State, pile: int) -> int:
    for later_pile in range(pile + 1, rules.wastes + 1):
        state.ends[later_pile] -= 1
    state.length -= 1
    return _delete_card(rules, state, state.ends[min(pile + 1, rules.wastes)])


@compile_inline
def draw_cards(rules: Rules, state: State) -> None:
    cards = min(rules.draw, state.length - get_cursor(rules, state))
    if rules.wastes == 1:
        state.ends[1] += cards
        return
    for card in range(cards):
        pile = card % rules.wastes
        _insert_card(rules, state, state.ends[pile + 1], _delete_card(rules, state, get_cursor(rules, state)))
        for later_pile in range(pile + 1, rules.wastes + 1):
            state.ends[later_pile] += 1


@compile_inline
def redeal_stock(rules: Rules, state: State) -> None:
    for pile in range(rules.wastes):
        state.ends[pile + 1] = 0
    if not rules.unlimited:
        state.redeals_left -= 1
    if rules.reversed_redeal:
        for low in range(state.length // 2):
            high = state.length - 1 - low
            rank = get_rank(state, low)
            set_rank(state, low, get_rank(state, high))
            set_rank(state, high, rank)


@compile_inline
def has_same_order(rules: Rules, state: State, other: State) -> bool:
    """Return whether `state` and `other` have the same sequence of waste and stock cards.

    The index at which the stock starts may differ.
    """
    difference = 0
    for word in range(rules.word_count):
        difference |= state.talon[word] ^ other.talon[word]
    for pile in range(1, rules.wastes):
        difference |= state.ends[pile] ^ other.ends[pile]
    return difference == 0


@compile_inline
def _delete_card(rules: Rules, state: State, index: int) -> int:
    """Delete the stock or waste card at `index` from `state`, shift the later cards, and return its rank."""
    rank, low_mask = get_rank(state, index), (1 << 4 * (index & 15)) - 1
    for word in range(index >> 4, rules.word_count):
        cards = state.talon[word]
        carry = state.talon[word + 1] << 60 if word + 1 < rules.word_count else 0
        state.talon[word] = cards & low_mask | cards >> 4 & _LOW_60_BITS_MASK & ~low_mask | carry
        low_mask = 0
    return rank


@compile_inline
def _insert_card(rules: Rules, state: State, index: int, rank: int) -> None:
    low_mask, carry = (1 << 4 * (index & 15)) - 1, rank << 4 * (index & 15)
    for word in range(index >> 4, rules.word_count):
        cards = state.talon[word]
        state.talon[word] = cards & low_mask | carry | (cards & ~low_mask) << 4
        low_mask, carry = 0, cards >> 60 & 15
