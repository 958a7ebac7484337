"""Generation of candidate removals. Each omitted removal is dominated by a listed one."""

from engine.cards import KING

from .jit import compile_inline, get_lowest_bit_index
from .matching import get_matching_index
from .play import is_playable
from .records import (
    NO_LOCATION,
    PILE_LOCATION_OFFSET,
    RANK_PAIR_INDEX_BY_RANK,
    RANK_PAIR_INDEX_COUNT,
    Array,
    Progress,
    Rules,
    State,
)
from .talon import get_top_rank


@compile_inline
def get_pyramid_candidates(rules: Rules, pyramid: int) -> tuple[int, int]:
    """Return two bit masks of `pyramid`: the cards to consider removing, and the idle cards.

    An idle card is playable and blocks no other card. It is considered for removal only if no other card of
    its rank is, because removing it uncovers nothing.
    """
    playable = blocking = 0
    cards = pyramid
    while cards:
        bit = get_lowest_bit_index(cards)
        cards &= cards - 1
        free = is_playable(rules, pyramid, bit)
        playable |= free << bit
        blocking |= 0 if free else rules.cover_bits[bit]
    choices, idle = playable & blocking, playable & ~blocking
    cards = idle
    while cards:
        bit = get_lowest_bit_index(cards)
        cards &= cards - 1
        if not choices & rules.rank_masks[rules.rank[bit]]:
            choices |= 1 << bit
    return choices, idle


@compile_inline
def list_pyramid_pairs(
    rules: Rules, matchings: Array, state: State, choices: int, idle: int, progress: Progress
) -> bool:
    """Append the pairs among the pyramid cards `choices` to `progress.removals`.

    If a pair is forced, so that no other move needs to be searched, store only that pair and return True.
    `idle` is the mask of the playable cards that block no other card.
    """
    # Removing two idle cards uncovers nothing, so such a pair is deferred to the end. Automatic Kings are the
    # exception: with them, the choice of the last move can change the length of the win.
    deferred = 0 if rules.automatic_kings or _has_only_idle_pairs(rules, matchings, state, idle) else idle
    while choices:
        bit = get_lowest_bit_index(choices)
        choices &= choices - 1
        partners = choices & rules.partners[bit]
        if partners and state.family_counts[RANK_PAIR_INDEX_BY_RANK[rules.rank[bit]]] == 1:
            return _set_forced_removal(progress, bit, get_lowest_bit_index(partners))
        _append_removals(progress, bit, partners & ~deferred if deferred >> bit & 1 else partners)
    return False


@compile_inline
def list_talon_removals(rules: Rules, state: State, choices: int, turned: bool, progress: Progress) -> bool:
    """Append the removals that use a stock or waste card of `state` to `progress.removals`.

    If a removal is forced, so that no other move needs to be searched, store only that removal and return
    True. `choices` is the mask of the candidate pyramid cards. `turned` is true if `state` follows a draw or
    a redeal.
    """
    # The last two cards of a family can only pair with each other. Removing them immediately is safe, unless
    # it changes which cards a draw of three exposes, or uncovers an automatic King on an open stock.
    is_order_safe = rules.single_draw and not (rules.automatic_kings and rules.open_stock)
    for pile in range(rules.wastes + rules.open_stock):
        rank = get_top_rank(rules, state, pile)
        if rank == KING and not (rules.single_draw and pile == rules.wastes):  # see `turn_stock`
            _append_removal(progress, PILE_LOCATION_OFFSET + pile, NO_LOCATION)
        if rank == KING or rank == 0:
            continue
        is_last_pair = is_order_safe and state.family_counts[RANK_PAIR_INDEX_BY_RANK[rank]] == 1
        partners = choices & rules.rank_masks[KING - rank]
        if partners and is_last_pair:
            return _set_forced_removal(progress, PILE_LOCATION_OFFSET + pile, get_lowest_bit_index(partners))
        # A card drawn from an open stock could have been taken a move earlier.
        if not (turned and rules.open_stock and rules.single_draw and pile == 0):
            _append_removals(progress, PILE_LOCATION_OFFSET + pile, partners)
        for other in range(pile + 1, rules.wastes + rules.open_stock):
            if get_top_rank(rules, state, other) == KING - rank:
                if is_last_pair and (rules.clear_all or not rules.shortest):
                    return _set_forced_removal(
                        progress, PILE_LOCATION_OFFSET + pile, PILE_LOCATION_OFFSET + other
                    )
                _append_removal(progress, PILE_LOCATION_OFFSET + pile, PILE_LOCATION_OFFSET + other)
    return False


@compile_inline
def _has_only_idle_pairs(rules: Rules, matchings: Array, state: State, idle: int) -> bool:
    if idle != state.pyramid:
        return False
    needed = 0
    for family in range(RANK_PAIR_INDEX_COUNT):
        needed |= matchings[get_matching_index(rules, idle, family)].needed
    return needed == 0


@compile_inline
def _append_removal(progress: Progress, first: int, second: int) -> None:
    progress.removals[progress.removal_count] = first << 8 | second
    progress.removal_count += 1


@compile_inline
def _append_removals(progress: Progress, first: int, partners: int) -> None:
    while partners:
        _append_removal(progress, first, get_lowest_bit_index(partners))
        partners &= partners - 1


@compile_inline
def _set_forced_removal(progress: Progress, first: int, second: int) -> bool:
    progress.removal_count = 0
    _append_removal(progress, first, second)
    return True
