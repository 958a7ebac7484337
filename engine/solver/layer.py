"""Layers: the non-dominated states at one search depth."""

from .bound import count_draws, estimate_remaining_moves
from .jit import compile_inline
from .play import is_won
from .records import INFINITE_MOVE_COUNT, Array, Progress, Rules, State
from .talon import get_cursor, has_same_order

_HASH_MULTIPLIER = 0x2545F4914F6CDD1D
_MAX_PRIORITY_VALUE = 0xFFFF


@compile_inline
def try_insert_state(
    rules: Rules, matchings: Array, layer: Array, buckets: Array, progress: Progress
) -> None:
    """Add the candidate at `layer[progress.size]` to `layer`, if it may lead to a shorter win.

    `matchings` is the lookup table for the lower bound, and `buckets` is the hash table of `layer`.
    """
    state = layer[progress.size]
    if is_won(rules, state):
        if state.moves < progress.limit:
            progress.limit, progress.winning_step = state.moves, state.step
        return
    state.estimate = state.moves + estimate_remaining_moves(rules, matchings, state)
    if state.estimate >= progress.limit:
        return
    bucket = _hash_state(rules, state) & len(buckets) - 1
    index = buckets[bucket]
    while index >= 0:
        other = layer[index]
        if other.pyramid == state.pyramid and has_same_order(rules, other, state):
            if _is_dominating(rules, other, state):
                return
            if _is_dominating(rules, state, other):
                other.estimate, other.priority = INFINITE_MOVE_COUNT, _MAX_PRIORITY_VALUE
        index = other.next_index
    state.priority = _compute_priority(rules, state)
    state.next_index, buckets[bucket] = buckets[bucket], progress.size
    progress.size += 1


@compile_inline
def _compute_priority(rules: Rules, state: State) -> int:
    """Return the priority of `state`; lower is expanded first.

    States with a low move estimate come first, then states with fewer pyramid cards and more stock cards. The
    weights were tuned empirically.
    """
    priority = (
        4 * state.estimate + get_cursor(rules, state) + (rules.redeals - state.redeals_left) * state.length
    )
    cards = state.pyramid
    while cards:
        priority, cards = priority + 1, cards & cards - 1
    return int(min(priority, _MAX_PRIORITY_VALUE))


@compile_inline
def _hash_state(rules: Rules, state: State) -> int:
    mixed = state.pyramid * _HASH_MULTIPLIER
    for word in range(rules.word_count):
        mixed = (mixed ^ mixed >> 32 ^ state.talon[word]) * _HASH_MULTIPLIER
    return int((mixed ^ mixed >> 32) * _HASH_MULTIPLIER >> 32)


@compile_inline
def _is_dominating(rules: Rules, state: State, other: State) -> bool:
    """Return whether draws and redeals alone lead from `state` to `other`, making `other` redundant.

    If `rules.shortest` is set, the resulting move count must not exceed `other.moves`. Both states must have
    the same cards.
    """
    turns = _count_turns_between(rules, state, other)
    return bool(state.moves + turns <= other.moves if rules.shortest else turns < INFINITE_MOVE_COUNT)


@compile_inline
def _count_turns_between(rules: Rules, state: State, other: State) -> int:
    start, stop = get_cursor(rules, state), get_cursor(rules, other)
    if state.redeals_left < other.redeals_left:
        return INFINITE_MOVE_COUNT
    if start == stop:
        return 0
    if rules.wastes > 1 or (rules.automatic_kings and not rules.single_draw):
        return INFINITE_MOVE_COUNT  # turning would change the talon
    if start < stop and _can_draw_to(rules, state, start, stop):
        return count_draws(rules, stop - start)
    spare_redeal = rules.unlimited or state.redeals_left > other.redeals_left
    if spare_redeal and not rules.reversed_redeal and _can_draw_to(rules, state, 0, stop):
        return count_draws(rules, state.length - start) + 1 + count_draws(rules, stop)
    return INFINITE_MOVE_COUNT


@compile_inline
def _can_draw_to(rules: Rules, state: State, start: int, stop: int) -> bool:
    return bool(rules.single_draw or stop == state.length or (stop - start) % rules.draw == 0)
