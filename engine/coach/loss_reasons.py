"""Explanations of losing moves: the consumed card, its dependent card, and why other partners are blocked.

A reason starts from a win that existed before the move. That win's pairs are replayed after the move,
substituting each other partner for the consumed card, to find what fails. The move is already proven to lose,
so no other play can recover. A reason about draw order is kept only if `timing` proves it for every line.
Cards are identified by position.
"""

from collections.abc import Iterable, Iterator
from copy import replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import chain, pairwise, starmap, takewhile
from math import inf
from typing import NamedTuple

from ..cards import KING
from ..dead_ends import has_partner_shortage
from ..moves import Line, Move
from ..table import Pile, Table
from .timing import is_always_drawn_before, is_pair_required

EXTRA_PASS_COUNT = 3  # added to test whether the pass limit is the only cause of a loss
REASON_CACHE_SIZE = 200  # a lost board is re-rendered at every tap

type Pair = tuple[int, int]
type PartnerMap = dict[int, int]  # maps each position to its partner's


class BlockReason(Enum):
    """Why an alternative partner can't pair with the dependent card, simplest first.

    `BlockedPartner.cause` holds the other positions involved.
    """

    ON_TOP = auto()  # the partner covers the dependent card
    UNDER = auto()  # the dependent card covers the partner
    NEEDED = auto()  # `cause[0]` needs the partner
    # `cause[0]` covers the partner, and the dependent card covers `cause[1]`, the partner of `cause[0]`. The
    # rest of `cause` lists the other partners of `cause[0]`, each followed by the card that needs it.
    DEADLOCK = auto()
    REVERSE_DEADLOCK = auto()  # the same, with the partner and the dependent card swapped
    BURIED = auto()  # the partner is covered in the waste, in the last pass
    # The partner's last draw comes before the dependent card is playable. If every line needs the same
    # pair to free that card, `cause` is that pair.
    EARLY = auto()
    LATE = auto()  # waiting for the partner keeps `cause[0]` blocked until after the last draw of `cause[1]`
    MISSED = auto()  # with this partner, `cause[0]` never reaches its own partner, `cause[1]`
    COVERED = auto()  # the partner's covers, `cause`, outlast the replay; the least informative reason


class BlockedPartner(NamedTuple):
    card: int
    block_reason: BlockReason
    cause: Pile = ()
    is_proven: bool = True  # False if only the replay, not every line, is known to fail this way

    @property
    def positions(self) -> Pile:
        return self.card, *self.cause


class LossReason(NamedTuple):
    consumed: int  # removed by the move, or buried by it if it is a stock move
    dependent: int
    # If the dependent card is in the pyramid: its remaining partners, except the unproven ones.
    blocked_partners: tuple[BlockedPartner, ...] = ()
    blocked: Pile = ()  # otherwise: the waste card that it will cover, and that card's partner
    alternative: Pile = ()  # the move's other card and its partner in the win
    is_partial: bool = False  # `blocked_partners` omits an unproven partner

    @property
    def referenced_positions(self) -> Pile:
        """The positions that the reason references, excluding `alternative`."""
        others = chain(*(other.positions for other in self.blocked_partners))
        return tuple(dict.fromkeys((self.consumed, self.dependent, *self.blocked, *others)))


@lru_cache(REASON_CACHE_SIZE)
def find_loss_reason(table: Table, move: Move, win: Line) -> LossReason | None:
    """Explain why `move` loses at `table`, by comparison with `win`.

    Return None if no concise reason applies.
    """
    return min(_LossAnalyzer(table, move, win).iter_reasons(), key=_compute_complexity, default=None)


def select_simplest_win(table: Table, move: Move, wins: Iterable[Line]) -> Line:
    """Return the line in `wins` that gives the simplest explanation of why `move` loses at `table`."""
    return min(wins, key=lambda win: _compute_complexity(find_loss_reason(table, move, win)))


def _compute_complexity(reason: LossReason | None) -> tuple[bool, bool, bool, float]:
    """Return a sort key: whether `reason` is partial or uninformative, then its card and sentence count."""
    if not reason:
        return True, True, True, inf
    block_reasons = {other.block_reason for other in reason.blocked_partners}
    size = len(reason.referenced_positions) + len(block_reasons)
    return reason.is_partial, BlockReason.COVERED in block_reasons, BlockReason.MISSED in block_reasons, size


class _LossAnalyzer:
    """A replay of a win's pairs after the losing move, to find what blocks them."""

    def __init__(self, table: Table, move: Move, win: Line) -> None:
        self._table, self._move, self._win, self._lost_table = table, move, win, table.apply_move(move)
        pairs = (win_move.positions for win_move in win if len(win_move.positions) == 2)
        self._pairs = {card: other for pair in pairs for card, other in (pair, pair[::-1])}
        self._intact_pairs = _remove_pairs(self._pairs, *move.positions)
        self._has_shortage = has_partner_shortage(self._lost_table)
        # With multi-card draws each removal changes which cards come up, and no short reason applies.
        self._has_fixed_draw_order = table.variant.draw <= 1 and table.variant.passes is not None

    @cached_property
    def _winning_tables(self) -> list[Table]:
        return _replay_pairs(self._table, self._pairs)

    def iter_reasons(self) -> Iterator[LossReason]:
        for consumed in self._move.positions or self._list_buried_cards():
            dependent = self._pairs.get(consumed)
            if dependent is None or dependent in self._move.positions:
                continue
            explain = (
                self._explain_missing_partner
                if self._table.pyramid >> dependent & 1
                else self._explain_waste_blocker
            )
            if reason := explain(consumed, dependent):
                alternative = (
                    (card, self._pairs[card])
                    for card in self._move.positions
                    if card != consumed and card in self._pairs
                )
                yield reason._replace(alternative=next(alternative, ()))

    def _list_buried_cards(self) -> list[int]:
        """List the covered waste cards that the winning line removes before its first stock move."""
        removed_before_draw = chain(*takewhile(bool, (move.positions for move in self._win)))
        waste = set(chain(*self._table.wastes)) - set(self._lost_table.playable_positions)
        return [card for card in removed_before_draw if card in waste]

    def _explain_missing_partner(self, consumed: int, dependent: int) -> LossReason | None:
        unrecoverable = consumed if self._table.remaining_redeal_count == 0 else None
        classified = [
            self._classify_partner(dependent, card)
            for card in self._list_remaining_partners(dependent)
            if card != unrecoverable
        ]
        if None in classified:
            return None
        proven = [other for other in classified if other and other.is_proven]
        proven.sort(key=lambda other: other.block_reason.value)
        return LossReason(consumed, dependent, tuple(proven), is_partial=len(proven) < len(classified))

    def _classify_partner(self, dependent: int, card: int) -> BlockedPartner | None:
        lost_table, competitor = self._lost_table, self._pairs.get(card, dependent)
        if self._is_covering(card, dependent):
            return BlockedPartner(card, BlockReason.ON_TOP)
        if self._is_covering(dependent, card):
            return BlockedPartner(card, BlockReason.UNDER)
        if self._has_shortage and competitor != dependent and lost_table.pyramid >> competitor & 1:
            return BlockedPartner(card, BlockReason.NEEDED, (competitor,))
        if _is_buried(self._table, card) and _is_buried(lost_table, card):
            return BlockedPartner(card, BlockReason.BURIED)
        pairs = _assign_pair(self._intact_pairs, dependent, card)
        return self._simulate_partner(dependent, card, pairs) if self._has_fixed_draw_order else None

    def _simulate_partner(self, dependent: int, card: int, pairs: PartnerMap) -> BlockedPartner | None:
        """Replay `pairs`, in which `dependent` is paired with `card`, and classify the failure."""
        tables = _replay_pairs(self._lost_table, pairs)
        final_table = tables[-1]
        uncovered = [
            position for position in final_table.playable_positions if final_table.pyramid >> position & 1
        ]
        unplayed_pairs = [(position, pairs[position]) for position in uncovered if position in pairs]
        for cover, partner in unplayed_pairs:
            for block_reason, lower, upper in (
                (BlockReason.DEADLOCK, card, dependent),
                (BlockReason.REVERSE_DEADLOCK, dependent, card),
            ):
                if not (self._is_covering(cover, lower) and self._is_covering(upper, partner)):
                    continue
                others = (
                    position
                    for position in self._list_remaining_partners(cover)
                    if position not in (dependent, card)
                )
                reachable = [position for position in others if self._is_reachable(position, cover, upper)]
                unassigned = next(
                    (position for position in reachable if not self._is_needed(position, pairs)), None
                )
                if unassigned is None:
                    taken = chain(*((position, pairs[position]) for position in reachable))
                    return BlockedPartner(card, block_reason, (cover, partner, *taken))
                if partner == self._pairs.get(cover):  # Retry at most once per covering card.
                    return self._simulate_partner(dependent, card, _assign_pair(pairs, cover, unassigned))
        if dependent in uncovered and _is_drawn_too_early(tables, card, dependent):
            return BlockedPartner(card, BlockReason.EARLY, _find_enabling_pair(tables, card, dependent))
        if (competitor := self._pairs.get(card)) in uncovered:
            return BlockedPartner(card, BlockReason.NEEDED, (competitor,))
        if dependent in uncovered and final_table.pyramid >> card & 1:
            covers = final_table.variant.cover_masks[card] & final_table.pyramid
            cause = tuple(position for position in range(covers.bit_length()) if covers >> position & 1)
            return BlockedPartner(card, BlockReason.COVERED, cause)
        return self._classify_missed_pair(dependent, card, tables, unplayed_pairs, pairs)

    def _classify_missed_pair(
        self, dependent: int, card: int, tables: list[Table], unplayed_pairs: list[Pair], pairs: PartnerMap
    ) -> BlockedPartner | None:
        """Return the failure for a pair in `unplayed_pairs` that the replay `tables` did not remove.

        Return None unless the pass limit is the only reason that the replay lost. The replay tests `card` as
        the partner of `dependent`, and `pairs` maps each card to its partner.
        """
        final_table = tables[-1]
        missed_pairs = [pair for pair in unplayed_pairs if not final_table.pyramid >> pair[1] & 1]
        if not (
            missed_pairs
            and dependent in final_table.discard
            and _is_won_with_extra_passes(final_table, pairs)
        ):
            return None
        # Prefer a card that `dependent` visibly delays, then the card with the fewest partners left.
        missed_pairs.sort(
            key=lambda pair: (
                not self._is_delaying(dependent, pair[0]),
                len(self._list_remaining_partners(pair[0])),
            )
        )
        is_waiting = _count_stock_moves_while_playable(tables, dependent) > _count_stock_moves_while_playable(
            self._winning_tables, dependent
        )
        for delayed, partner in missed_pairs:
            if is_always_drawn_before(self._lost_table, partner, (delayed,), (dependent, card)):
                is_upcoming = self._table.remaining_redeal_count or partner in self._table.stock
                is_late = is_waiting and is_upcoming and self._is_delaying(dependent, delayed)
                block_reason = BlockReason.LATE if is_late else BlockReason.MISSED
                return BlockedPartner(card, block_reason, (delayed, partner))
        return BlockedPartner(card, BlockReason.MISSED, is_proven=False)

    def _is_reachable(self, card: int, cover: int, upper: int) -> bool:
        """Return whether `cover` can pair with `card` while `upper` is still in the pyramid."""
        return not any(starmap(self._is_covering, ((upper, card), (cover, card), (card, cover))))

    def _is_needed(self, card: int, pairs: PartnerMap) -> bool:
        return card in pairs and bool(self._lost_table.pyramid >> pairs[card] & 1)

    def _list_remaining_partners(self, card: int) -> list[int]:
        deck, discarded = self._table.deck, self._lost_table.discard
        partner_rank = KING - deck[card].rank
        return [
            other for other in range(len(deck)) if deck[other].rank == partner_rank and other not in discarded
        ]

    def _explain_waste_blocker(self, consumed: int, dependent: int) -> LossReason | None:
        """Explain how a `dependent` card outside the pyramid blocks the pairs of the winning line.

        Return None unless those pairs can be removed only once `dependent` is discarded. The intended partner
        of the move's other card may block in the same way, so that partner is treated as removed. `consumed`
        is the intended partner of `dependent`, which the losing move made unavailable.
        """
        if not (self._has_fixed_draw_order and self._move.positions):
            return None
        pairs, intended_partners = (
            self._intact_pairs,
            {self._pairs.get(card) for card in self._move.positions},
        )
        tables = _replay_pairs(_remove_from_talon(self._lost_table, intended_partners - {dependent}), pairs)
        if tables[-1].is_won or not _is_won_with_extra_passes(tables[-1], pairs):
            return None
        for table in tables:
            for lower, upper in (waste[-2:] for waste in table.wastes if len(waste) > 1):
                is_waiting = upper == dependent and pairs.get(lower) in table.playable_positions
                if is_waiting and _replay_pairs(table.discard_cards((dependent,)), pairs)[-1].is_won:
                    return LossReason(consumed, dependent, blocked=(lower, pairs[lower]))
        return None

    def _is_delaying(self, upper: int, lower: int) -> bool:
        """Return whether `upper` visibly keeps `lower` blocked, even if either cover would free it."""
        is_direct_cover = self._table.variant.cover_masks[lower] >> upper & 1
        is_blocked = lower not in self._lost_table.playable_positions
        return is_blocked and bool(is_direct_cover or self._is_covering(upper, lower))

    def _is_covering(self, upper: int, lower: int) -> bool:
        return bool(
            self._table.pyramid >> lower & 1 and self._table.variant.blocker_masks[lower] >> upper & 1
        )


def _is_buried(table: Table, card: int) -> bool:
    """Return whether `card` is covered in a waste of `table`, in the last pass."""
    return table.remaining_redeal_count == 0 and any(card in waste[:-1] for waste in table.wastes)


def _is_drawn_too_early(tables: list[Table], card: int, blocked: int) -> bool:
    """Return whether `card` is covered before `blocked` is playable, in `tables` and every other line."""
    freed = next(table for table in tables if blocked in table.playable_positions)
    return (
        freed is not tables[0]
        and _is_buried(freed, card)
        and is_always_drawn_before(tables[0], card, (blocked,))
    )


def _find_enabling_pair(tables: list[Table], card: int, blocked: int) -> Pile:
    """Return the first removal after the last stock move before `blocked` becomes playable in `tables`.

    Return an empty pile unless every line requires that pair to unblock `blocked`, and draws `card` before
    removing the pair.
    """
    pair: Pile = ()
    has_drawn = False
    for before, after in pairwise(tables):
        if blocked in before.playable_positions:
            break
        removed = after.discard[len(before.discard) :]
        if not removed:
            has_drawn = True
        elif has_drawn and len(removed) == 2:
            pair, has_drawn = removed, False
    is_proven = is_pair_required(tables[0], pair, blocked) and is_always_drawn_before(tables[0], card, pair)
    return pair if is_proven else ()


def _remove_pairs(pairs: PartnerMap, *cards: int) -> PartnerMap:
    return {card: other for card, other in pairs.items() if card not in cards and other not in cards}


def _assign_pair(pairs: PartnerMap, one: int, other: int) -> PartnerMap:
    return _remove_pairs(pairs, one, other) | {one: other, other: one}


def _replay_pairs(table: Table, pairs: PartnerMap) -> list[Table]:
    """Remove each of `pairs` as early as possible, and return every table, starting with `table`.

    A pyramid card that is not in `pairs` pairs with any other unassigned card.
    """

    def is_planned(move: Move) -> bool:
        first, last = move.positions[0], move.positions[-1]
        unassigned = first not in pairs and last not in pairs and table.pyramid >> first & 1
        return first == last or pairs.get(first) == last or bool(unassigned)

    tables = [table]
    while not table.is_won and (move := next(filter(is_planned, table.removals), table.stock_move)):
        tables.append(table := table.apply_move(move))
    return tables


def _is_won_with_extra_passes(final_table: Table, pairs: PartnerMap) -> bool:
    return _replay_pairs(replace(final_table, redeals=final_table.redeals - EXTRA_PASS_COUNT), pairs)[
        -1
    ].is_won


def _remove_from_talon(table: Table, cards: set[int | None]) -> Table:
    """Return `table` with `cards` removed from the stock and the wastes."""
    stock, *wastes = (
        tuple(card for card in pile if card not in cards) for pile in (table.stock, *table.wastes)
    )
    return replace(table, stock=stock, wastes=tuple(wastes))


def _count_stock_moves_while_playable(tables: list[Table], card: int) -> int:
    """Count the stock moves in `tables` during which `card` is playable."""
    return sum(
        card in before.playable_positions and before.discard == after.discard
        for before, after in pairwise(tables)
    )
