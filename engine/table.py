"""The card layout and its legal moves.

A card is identified by its position: its index in the deck, which distinguishes duplicates with two packs.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import chain, combinations

from .cards import KING, Deck
from .moves import DRAW, REDEAL, IllegalMoveError, Line, Move, make_removal
from .variants import Variant

type Pile = tuple[int, ...]


@dataclass(frozen=True)
class Table:
    """An immutable card layout. `apply_move` returns the next one.

    >>> from engine.cards import PACK
    >>> from engine.variants import VARIANTS
    >>> table = Table.from_deck(VARIANTS["standard"], PACK)
    >>> {position: str(table.deck[position]) for position in table.playable_positions}
    {21: '9♦', 22: '10♦', 23: 'J♦', 24: 'Q♦', 25: 'K♦', 26: 'A♥', 27: '2♥'}
    >>> [move.positions for move in table.removals]
    [(25,), (23, 27), (24, 26)]
    >>> table.apply_move(make_removal(24, 26)).remaining_count, table.remaining_count
    (26, 28)
    >>> table.is_legal(make_removal(21, 22))
    False

    A draw turns up the 3♥, which pairs with the 10♦:

    >>> table.apply_move(DRAW).get_partners(22)
    (28,)
    """

    variant: Variant
    deck: Deck
    pyramid: int  # bit mask of the pyramid positions that still hold a card
    stock: Pile  # top first
    wastes: tuple[Pile, ...]  # top last
    discard: Pile = ()  # top last
    redeals: int = 0

    @classmethod
    def from_deck(cls, variant: Variant, deck: Deck) -> Table:
        size = len(variant.coordinates)
        return cls(variant, deck, (1 << size) - 1, tuple(range(size, len(deck))), ((),) * variant.wastes)

    @property
    def is_won(self) -> bool:
        return not self.pyramid and not (self.variant.clear_all and (self.stock or any(self.wastes)))

    @property
    def remaining_redeal_count(self) -> int | None:
        """The number of redeals remaining, or None if unlimited."""
        passes = self.variant.passes
        return None if passes is None else passes - 1 - self.redeals

    @property
    def shown_count(self) -> int:
        """The number of cards that have been face up. They are always a prefix of the deck."""
        if self.redeals or not self.stock or self.variant.face_up:
            return len(self.deck)
        return self.stock[0] + self.variant.open_stock

    @property
    def remaining_count(self) -> int:
        """The number of cards that must still be removed to win."""
        return len(self.deck) - len(self.discard) if self.variant.clear_all else self.pyramid.bit_count()

    @property
    def cleared_count(self) -> int:
        return self.variant.clear_target_count - self.remaining_count

    @cached_property
    def playable_positions(self) -> Pile:
        """The playable positions, in order: the pyramid from its apex, an open stock, then each waste."""
        remaining, either_cover = self.pyramid, self.variant.either_cover
        uncovered = [
            position
            for position, covers in enumerate(self.variant.cover_masks)
            if remaining >> position & 1
            and (not remaining & covers or (either_cover and remaining & covers != covers))
        ]
        stock = self.stock[:1] if self.variant.open_stock else ()
        return (*uncovered, *stock, *(waste[-1] for waste in self.wastes if waste))

    def get_partners(self, position: int) -> Pile:
        """Return the playable positions whose rank sums to 13 with the rank at `position`."""
        partner_rank = KING - self.deck[position].rank
        return tuple(other for other in self.playable_positions if self.deck[other].rank == partner_rank)

    def is_king(self, position: int) -> bool:
        return self.deck[position].rank == KING

    @property
    def stock_move(self) -> Move | None:
        """The stock move available: `DRAW`, `REDEAL` or None."""
        if self.stock:
            return DRAW
        return REDEAL if self.remaining_redeal_count != 0 and any(self.wastes) else None

    @property
    def automatic_move(self) -> Move | None:
        """The automatic King removal that must precede any other move, if any."""
        if not self.variant.automatic_kings or self.is_won:
            return None
        return next(
            (make_removal(position) for position in self.playable_positions if self.is_king(position)), None
        )

    @cached_property
    def removals(self) -> Line:
        deck = self.deck
        kings = (make_removal(position) for position in self.playable_positions if self.is_king(position))
        pairs = (
            make_removal(a, b)
            for a, b in combinations(self.playable_positions, 2)
            if deck[a].rank + deck[b].rank == KING
        )
        return (*kings, *pairs)

    @property
    def legal_moves(self) -> Line:
        return tuple(move for move in (*self.removals, DRAW, REDEAL) if self.is_legal(move))

    def is_legal(self, move: Move) -> bool:
        if self.is_won:
            return False
        if automatic := self.automatic_move:
            return move == automatic
        if move.kind != "remove":
            return move == self.stock_move
        cards = move.positions
        return (
            len(cards) <= 2
            and all(position in self.playable_positions for position in cards)
            and sum(self.deck[position].rank for position in cards) == KING
        )

    @cached_property
    def is_stuck(self) -> bool:
        """Whether no sequence of draws and redeals leads to a removal, so that the game is lost."""
        table, visited = self, set[tuple[Pile, tuple[Pile, ...]]]()
        while not table.is_won and not table._has_removal():
            piles = (table.stock, table.wastes)
            if table.stock_move is None or piles in visited:
                return True
            visited.add(piles)
            table = table.apply_move(table.stock_move)
        return False

    def _has_removal(self) -> bool:
        # 0 is a King's partner.
        ranks = {0, *[self.deck[position].rank for position in self.playable_positions]}
        return any(KING - rank in ranks for rank in ranks)

    def apply_move(self, move: Move) -> Table:
        """Return the table after `move`, without applying any automatic King removal that follows."""
        if not self.is_legal(move):
            raise IllegalMoveError(f"Illegal move: {move.kind} {move.positions}")
        if move.kind == "remove":
            return self.discard_cards(move.positions)
        variant, stock, wastes = self.variant, self.stock, self.wastes
        if move == DRAW:
            drawn, stock = stock[: variant.draw], stock[variant.draw :]
            wastes = tuple(waste + drawn[pile :: variant.wastes] for pile, waste in enumerate(wastes))
        else:
            stock = tuple(chain(*wastes))[:: -1 if variant.reversed_redeal else 1]
            wastes = ((),) * variant.wastes
        return Table(
            variant, self.deck, self.pyramid, stock, wastes, self.discard, self.redeals + (move == REDEAL)
        )

    def discard_cards(self, cards: Pile) -> Table:
        """Return the table with the playable `cards` discarded, without checking legality."""
        pyramid = self.pyramid & ~sum(1 << position for position in cards)
        stock = self.stock[1:] if self.stock and self.stock[0] in cards else self.stock
        wastes = tuple(waste[:-1] if waste and waste[-1] in cards else waste for waste in self.wastes)
        return Table(self.variant, self.deck, pyramid, stock, wastes, self.discard + cards, self.redeals)

    def get_freed_positions(self, cards: Pile) -> Pile:
        """Return the pyramid positions that become playable when `cards` are removed."""
        next_table = self.discard_cards(cards)
        return tuple(
            card
            for card in next_table.playable_positions
            if next_table.pyramid >> card & 1 and card not in self.playable_positions
        )

    def apply_line(self, line: Line) -> Table:
        return reduce(Table.apply_move, line, self)

    def apply_automatic_moves(self) -> tuple[Table, Line]:
        """Apply all pending automatic King removals. Return the resulting table and those moves."""
        table, kings = self, list[Move]()
        while king := table.automatic_move:
            table = table.apply_move(king)
            kings.append(king)
        return table, tuple(kings)
