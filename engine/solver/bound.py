"""An admissible lower bound on the moves needed to win from a state; infinite if it is provably lost.

Suppose that the pyramid holds 5, 8 and Q, the waste is A, 8 (the 8 on top), and the stock is 3, 10, 2.

The matchings give 2 *removals*: 5+8, an *inner* pair, and the Queen with a *needed* Ace. That Ace is
covered, and `_estimate_access_moves` takes the cheaper of two options:

- `_estimate_draw_moves` keeps the waste: 3 draws, the redeal and 1 more draw make 5 moves.
- The waste's 8 is paired with the pyramid's 5. That splits the inner pair, so it costs 1 extra move, and
  the pyramid's 8 now needs a 5 from the talon. With none there, the cost is infinite. With a 5 instead of
  the 3, it is that extra move and 1 draw.

So the bound is 2 + 5 moves, or 2 + 2 with that 5. It ignores covering, so it never overestimates.
"""

from engine.cards import KING

from .jit import compile_inline
from .matching import get_matching_index, has_rank, to_packed_rank_count
from .records import INFINITE_MOVE_COUNT, RANK_PAIR_INDEX_BY_RANK, RANK_PAIR_INDEX_COUNT, Array, Rules, State
from .talon import get_cursor, get_rank


@compile_inline
def estimate_remaining_moves(rules: Rules, matchings: Array, state: State) -> int:
    removals = needed = inner = 0
    for family in range(RANK_PAIR_INDEX_COUNT):
        matching = matchings[get_matching_index(rules, state.pyramid, family)]
        if matching.removals > state.family_counts[family]:
            return INFINITE_MOVE_COUNT
        removals += matching.removals
        needed += matching.needed
        inner += matching.inner
    if rules.wastes == 1 and not rules.open_stock:
        moves = removals + _estimate_access_moves(rules, state, needed, inner)
    else:
        moves = removals + _estimate_open_talon_moves(rules, state, needed, inner)
    return max(moves, _estimate_clear_all_moves(rules, state)) if rules.clear_all else moves


@compile_inline
def count_draws(rules: Rules, card_count: int) -> int:
    return card_count if rules.draw <= 1 else int((card_count + rules.draw - 1) // rules.draw)


@compile_inline
def _scan_for_ranks(state: State, needed: int, start: int, stop: int, step: int) -> tuple[int, int]:
    """Scan the stock and waste cards from index `start` to `stop` for the packed rank counts `needed`.

    Return the rank counts that were not found, and the index at which the scan stopped. `step` is 1 to scan
    `state` forwards, or -1 to scan it backwards.
    """
    while needed and start != stop:
        rank = get_rank(state, start)
        needed -= to_packed_rank_count(rank) if has_rank(needed, rank) else 0
        start += step
    return needed, start


@compile_inline
def _pair_talon_card(rank: int, needed: int, inner: int) -> tuple[int, int, int]:
    """Pair a stock or waste card of `rank` with a pyramid card.

    `needed` counts the ranks required from the stock or waste, and `inner` counts the pairs within the
    pyramid. Return the number of extra moves, and the updated `needed` and `inner`.
    """
    if has_rank(needed, rank):
        return 0, needed - to_packed_rank_count(rank), inner
    if has_rank(inner, RANK_PAIR_INDEX_BY_RANK[rank]):
        # This splits an inner pair, whose other card then needs a talon card.
        return (
            1,
            needed + to_packed_rank_count(KING - rank),
            inner - to_packed_rank_count(RANK_PAIR_INDEX_BY_RANK[rank]),
        )
    return 1 if rank == KING else INFINITE_MOVE_COUNT, needed, inner


@compile_inline
def _count_unpaired_cards(state: State, start: int, stop: int, needed: int, inner: int) -> int:
    """Count the stock and waste cards from `start` to `stop` that can't be paired without an extra move.

    `needed` and `inner` are the counts that `_pair_talon_card` takes.
    """
    card_count = 0
    for index in range(start, stop):
        extra, needed, inner = _pair_talon_card(get_rank(state, index), needed, inner)
        card_count += min(extra, 1)
    return card_count


@compile_inline
def _estimate_access_moves(rules: Rules, state: State, needed: int, inner: int) -> int:
    """Return a lower bound on the moves required to make the `needed` ranks playable in `state`.

    `needed` counts the ranks required from the stock or waste, and `inner` counts the pairs within the
    pyramid. A card below the top of the waste becomes playable after a redeal, or after the cards above it
    are removed; the lower cost is used. This requires one waste pile and `rules.open_stock` to be false.
    """
    depth, removal_cost = get_cursor(rules, state), 0
    best = _estimate_draw_moves(rules, state, needed, inner, depth)
    while depth and removal_cost < best:
        depth -= 1
        extra, needed, inner = _pair_talon_card(get_rank(state, depth), needed, inner)
        removal_cost += extra
        if not extra or (rules.reversed_redeal and removal_cost < best):
            best = min(best, removal_cost + _estimate_draw_moves(rules, state, needed, inner, depth))
    return best


@compile_inline
def _estimate_draw_moves(rules: Rules, state: State, needed: int, inner: int, waste_depth: int) -> int:
    """Count the draws, redeals and King removals that make the `needed` ranks playable in `state`.

    Assume that only the bottom `waste_depth` cards of the waste remain in it. `needed` and `inner` are the
    counts that `_pair_talon_card` takes.
    """
    start, kings = get_cursor(rules, state), 0
    buried, stop = _scan_for_ranks(state, needed, start, state.length, 1)
    if rules.eager_kings and rules.single_draw and state.family_counts[0]:
        for index in range(start, stop):
            kings += get_rank(state, index) == KING
    moves = count_draws(rules, stop - start) + kings
    if not buried:
        return moves
    if not state.redeals_left:
        return INFINITE_MOVE_COUNT
    if rules.reversed_redeal:  # the remaining stock comes first
        missing, stop = _scan_for_ranks(state, buried, waste_depth - 1, -1, -1)
        next_pass_count = (
            _count_unpaired_cards(state, start, state.length, needed, inner) - kings + waste_depth - 1 - stop
        )
    else:
        missing, next_pass_count = _scan_for_ranks(state, buried, 0, waste_depth, 1)
    return INFINITE_MOVE_COUNT if missing else moves + 1 + count_draws(rules, next_pass_count)


@compile_inline
def _estimate_open_talon_moves(rules: Rules, state: State, needed: int, inner: int) -> int:
    """Return a lower bound on the draws required to make the `needed` ranks playable in `state`.

    This applies if stock and waste cards can pair with each other, so every waste card is assumed to be
    reachable. `needed` and `inner` are the counts that `_pair_talon_card` takes.
    """
    start = get_cursor(rules, state)
    _, stop = _scan_for_ranks(state, needed, 0, state.length, 1)
    if rules.open_stock:  # a stock card that pairs with the pyramid needs no draw
        return count_draws(rules, _count_unpaired_cards(state, start, stop, needed, inner))
    return count_draws(rules, max(0, stop - start))


@compile_inline
def _estimate_clear_all_moves(rules: Rules, state: State) -> int:
    """Return the `clear_all` bound for `state`: a move per pair or King, plus the remaining draws."""
    removals = available = 0
    for family in range(RANK_PAIR_INDEX_COUNT):
        removals += state.family_counts[family]
        available += to_packed_rank_count(family) * state.family_counts[family] * rules.open_stock
    drawn_count = 0
    for index in range(get_cursor(rules, state), state.length):
        family = RANK_PAIR_INDEX_BY_RANK[get_rank(state, index)]
        if has_rank(available, family):
            available -= to_packed_rank_count(family)
        else:
            drawn_count += 1
    return removals + count_draws(rules, drawn_count)
