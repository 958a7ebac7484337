"""Conversion of search steps to moves. They are applied to a `Table`, so no illegal line is ever returned."""

from engine.moves import Move, make_removal
from engine.table import Table
from engine.variants import Variant

from .records import PILE_LOCATION_OFFSET


def is_single_draw(variant: Variant) -> bool:
    """Return whether `variant` draws one card onto one waste, so that removals don't alter later draws."""
    return variant.draw == variant.wastes == 1


def has_eager_kings(variant: Variant, shortest: bool) -> bool:
    """Return whether the solver removes each playable stock or waste King immediately in `variant`.

    This is true if the rules require immediate removal, or if it can't worsen the result of the search.
    `shortest` is whether the search must find the shortest solution.
    """
    return variant.automatic_kings or (is_single_draw(variant) and (variant.clear_all or not shortest))


class SolutionReplayer:
    """A builder of a winning line, which inserts the King removals that are implicit in search steps."""

    def __init__(self, table: Table, shortest: bool) -> None:
        self.table, self.line = table, list[Move]()
        self._eager_kings = has_eager_kings(table.variant, shortest)
        self._clear_kings()

    def turn_stock(self) -> None:
        table = self.table
        if (
            is_single_draw(table.variant)
            and table.stock
            and table.is_legal(king := make_removal(table.stock[0]))
        ):
            self._apply_move(king)
        elif table.stock_move:
            self._apply_move(table.stock_move)

    def remove_cards(self, locations: list[int], position_of_bit: list[int]) -> None:
        piles = (*self.table.wastes, self.table.stock[:1])
        if cards := [
            position_of_bit[location]
            if location < PILE_LOCATION_OFFSET
            else piles[location - PILE_LOCATION_OFFSET][-1]
            for location in locations
        ]:
            self._apply_move(make_removal(*cards))

    def _apply_move(self, move: Move) -> None:
        self.table = self.table.apply_move(move)
        self.line.append(move)
        self._clear_kings()

    def _clear_kings(self) -> None:
        table = self.table
        for card in table.playable_positions:
            if table.is_king(card) and (self._eager_kings or table.pyramid >> card & 1) and not table.is_won:
                self._apply_move(make_removal(card))
                return
