"""The search's inner loop, which generates the next layer of states from the current one.

A *step* is some turns of the stock, one removal, and the Kings that follow. States that differ only by
turning are never stored, and as every step removes a card, no state recurs in a later layer.

With 6, 7 and 9 playable in the pyramid, a 4 on top of the waste, and a stock of 2, 7, the children are:

    turns  waste top  removal
    0      4          6+7 within the pyramid; listed here only, as turning first would change nothing
    0      4          9+4
    1      2          none
    2      7          6 and that 7
    3      none       the redeal
    4      4          the parent's own talon again, with one redeal fewer, so turning stops

Had 6+7 been the last pair of its family, it would be *forced*: the only child.

With a draw of three, turning may never bring the parent's talon back: its waste may hold one card, while a
new pass stops at 3, 6 and 9. So turning also stops when the talon is as it was at the start of the last pass.
"""

from .jit import compile_entry_point, compile_inline
from .layer import try_insert_state
from .play import clear_pyramid_kings, clear_talon_kings, is_won, remove_cards, turn_stock
from .records import NO_LOCATION, Array, Progress, Rules, State
from .removals import get_pyramid_candidates, list_pyramid_pairs, list_talon_removals
from .talon import get_cursor, has_same_order

_NO_REMOVAL = NO_LOCATION << 8 | NO_LOCATION


@compile_inline
def pack_step(parent: int, turns: int, removal: int) -> int:
    """Encode the `parent` state index, the draw and redeal count `turns`, and `removal` as one integer."""
    return parent << 32 | turns << 16 | removal


def unpack_step(step: int) -> tuple[int, int, list[int]]:
    """Decode `step` into the parent's index in its layer's order, the turn count and the card locations."""
    locations = [location for location in (step >> 8 & 255, step & 255) if location != NO_LOCATION]
    return step >> 32, step >> 16 & 0xFFFF, locations


@compile_entry_point
def expand_layer(
    rules: Rules,
    matchings: Array,
    parents: Array,
    order: Array,
    layer: Array,
    buckets: Array,
    scratch: Array,
    progress: Progress,
) -> None:
    """Fill `layer` with the child states of `parents`, taken in `order`, until `progress.quota` is 0.

    `matchings` is the lookup table for the lower bound, `buckets` is the hash table of `layer`, and `scratch`
    holds temporary states.
    """
    state, pass_start = scratch[0], scratch[1]
    for index in range(len(order)):
        parent = parents[order[index]]
        if parent.estimate >= progress.limit:
            continue
        if progress.quota == 0:
            progress.lower_bound = min(progress.lower_bound, parent.estimate)
            continue
        progress.expanded = index + 1
        scratch[0], pass_start.length, progress.removal_count, turns = parent, 0, 0, 0
        choices, idle = get_pyramid_candidates(rules, parent.pyramid)
        # Pairs within the pyramid don't depend on the stock, so they come before any turn.
        forced = list_pyramid_pairs(rules, matchings, state, choices, idle, progress)
        while True:
            forced = forced or list_talon_removals(rules, state, choices, turns > 0, progress)
            if is_won(rules, state):  # the last turn exposed the last King
                progress.removals[0], progress.removal_count = _NO_REMOVAL, 1
            for removal in progress.removals[: progress.removal_count]:
                if progress.quota == 0:
                    progress.lower_bound = min(progress.lower_bound, parent.estimate)
                    break
                progress.quota -= 1
                layer[progress.size] = state
                _finish_step(rules, layer[progress.size], pack_step(index, turns, removal))
                try_insert_state(rules, matchings, layer, buckets, progress)
            if forced or state.moves >= progress.limit or not turn_stock(rules, state):
                break
            clear_talon_kings(rules, state)
            progress.removal_count, turns = 0, turns + 1
            if _is_same_talon(rules, state, parent) or (
                pass_start.length and _is_same_talon(rules, state, pass_start)
            ):
                break
            if get_cursor(rules, state) == 0 and state.length != pass_start.length:
                scratch[1] = state  # this sets `pass_start`


@compile_inline
def _finish_step(rules: Rules, child: State, step: int) -> None:
    child.step = step
    if step & 0xFFFF != _NO_REMOVAL:
        remove_cards(rules, child, step >> 8 & 255, step & 255)
    clear_pyramid_kings(rules, child)
    clear_talon_kings(rules, child)


@compile_inline
def _is_same_talon(rules: Rules, state: State, other: State) -> bool:
    return get_cursor(rules, state) == get_cursor(rules, other) and has_same_order(rules, state, other)
