"""Loss proofs by card counting, which a player could also find.

They use the pyramid, the waste, and the set of cards in the stock, but never the stock's order. Sets of cards
are bit masks of positions, because this code runs at every move.
"""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import chain, combinations
from operator import or_

from .cards import KING
from .moves import Move
from .table import Table
from .variants import Variant


def is_dead_end(table: Table) -> bool:
    """Return whether `table` has a partner shortage or a deadlock.

    A result of False doesn't imply that `table` is winnable.
    """
    reachability = _ReachabilityAnalysis(table)
    return reachability.has_shortage() or reachability.has_deadlock()


def has_partner_shortage(table: Table) -> bool:
    return _ReachabilityAnalysis(table).has_shortage()


def causes_partner_shortage(table: Table, move: Move) -> bool:
    """Return whether `move` leaves some card of `table` with no partner, by a simplified check.

    The check considers only the two ranks that `move` removes, and assumes that every card outside the
    pyramid is reachable. The simulated players use this check, so changing it would change deal grades.
    """
    if len(move.positions) != 2:
        return False
    variant, remaining, discarded = table.variant, table.pyramid, {*table.discard, *move.positions}
    lows, highs = (
        [card for card, face in enumerate(table.deck) if face.rank == rank and card not in discarded]
        for rank in (table.deck[card].rank for card in move.positions)
    )

    def get_partner_mask(card: int, partners: list[int]) -> int:
        return _build_mask(
            other for other in partners if not remaining >> other & 1 or variant.can_pair(card, other)
        )

    return any(
        _violates_hall_condition(
            [get_partner_mask(card, partners) for card in unpaired if remaining >> card & 1]
        )
        for unpaired, partners in ((lows, highs), (highs, lows))
    )


def _violates_hall_condition(partner_masks: list[int]) -> bool:
    """Return whether some subset of cards has fewer partners than cards, given their `partner_masks`."""
    sizes = range(min(map(int.bit_count, partner_masks), default=0) + 1, len(partner_masks) + 1)
    return any(
        reduce(or_, group).bit_count() < size for size in sizes for group in combinations(partner_masks, size)
    )


class _ReachabilityAnalysis:
    """The blockers and the possible partners of each card. Uncertain pairs are assumed to be possible."""

    def __init__(self, table: Table) -> None:
        variant, deck, pyramid = table.variant, table.deck, table.pyramid
        in_pyramid = [card for card in reversed(range(len(variant.coordinates))) if pyramid >> card & 1]
        self._deck, self._rank_masks = deck, [0] * (KING + 1)
        for card in chain(in_pyramid, table.stock, *table.wastes):
            self._rank_masks[deck[card].rank] |= 1 << card

        # The cards that must be removed before each card. A card that can still be drawn has no entry.
        dependent_masks = _get_dependent_masks(variant)
        self._blocker_masks = blockers = {card: variant.blocker_masks[card] & pyramid for card in in_pyramid}
        self._partner_masks = {
            card: self._rank_masks[KING - deck[card].rank] & ~(blockers[card] | dependent_masks[card])
            for card in in_pyramid
        }
        self._required_mask = -1 if variant.clear_all else pyramid
        if table.remaining_redeal_count == 0:
            self._add_waste_constraints(table)

    def _add_waste_constraints(self, table: Table) -> None:
        """Add the last-pass constraint: a waste card of `table` is blocked by every card above it."""
        variant = table.variant
        pairs_in_talon, buried = variant.open_stock or variant.wastes > 1, 0
        for waste in table.wastes:
            blockers, reachable = 0, ~_build_mask(waste) if pairs_in_talon else table.pyramid
            for card in reversed(waste):
                self._blocker_masks[card] = blockers
                self._partner_masks[card] = self._rank_masks[KING - self._deck[card].rank] & reachable
                blockers |= 1 << card
            for depth, card in reversed(list(enumerate(waste))):
                if not self._partner_masks[card] and self._deck[card].rank != KING:
                    buried |= _build_mask(waste[:depth])
                    break
        self._partner_masks = {card: partners & ~buried for card, partners in self._partner_masks.items()}

    def has_shortage(self) -> bool:
        """Return whether some cards of one rank have too few reachable partners in total."""
        constrained = _build_mask(self._blocker_masks)
        for rank in range(1, KING):
            unpaired = self._rank_masks[rank] & constrained & self._required_mask
            if unpaired.bit_count() <= (self._rank_masks[KING - rank] & ~constrained).bit_count():
                continue
            if _violates_hall_condition(
                [partners for card, partners in self._partner_masks.items() if unpaired >> card & 1]
            ):
                return True
        return False

    def has_deadlock(self) -> bool:
        """Return whether a required card stays blocked even if partners could be reused without limit."""
        blockers, partners, kings = self._blocker_masks, self._partner_masks, self._rank_masks[KING]
        remaining = covered = _build_mask(blockers)
        pending = list(blockers)
        while True:
            before, still_pending = (remaining, covered), list[int]()
            for card in pending:
                if not blockers[card] & remaining:
                    covered &= ~(1 << card)
                    if partners[card] & ~covered or kings >> card & 1:
                        remaining ^= 1 << card
                        continue
                still_pending.append(card)
            pending = still_pending
            if not remaining or (remaining, covered) == before:
                return bool(remaining & self._required_mask)


@cache
def _get_dependent_masks(variant: Variant) -> tuple[int, ...]:
    """Return, for each pyramid position of `variant`, the mask of the positions that it blocks."""
    positions = range(len(variant.coordinates))
    return tuple(
        _build_mask(other for other in positions if variant.blocker_masks[other] >> card & 1)
        for card in positions
    )


def _build_mask(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        mask |= 1 << card
    return mask
