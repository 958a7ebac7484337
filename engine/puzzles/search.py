"""Exhaustive puzzle search: the winning moves, and the unsolvable core behind each losing move.

Puzzles are searched in the bot's process, between two taps. `Table` is too slow for that, so the search
represents a table as a bitboard: one integer, with a bit for each remaining card.
"""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import combinations

from ..cards import KING, Deck
from ..coach.loss_reasons import LossReason, find_loss_reason, select_simplest_win
from ..game import Game
from ..moves import DRAW, Line, Move, make_removal
from ..players.strategies import get_max_gain_move
from ..table import Pile, Table
from ..variants import ENDGAME_VARIANT, LONG_ENDGAME_VARIANT, Variant

STOCK_SIZES: dict[Variant, tuple[int, ...]] = {ENDGAME_VARIANT: (4, 5, 6, 6), LONG_ENDGAME_VARIANT: (7, 8)}
SEARCH_CACHE_SIZE = 100
STOCK_BIT_OFFSET = 32  # a card's bit index is its position, plus this offset while it is in the stock

type Bitboard = int


class PuzzleSearch:
    def __init__(self, deck: Deck) -> None:
        variant = (
            ENDGAME_VARIANT
            if len(deck) <= len(ENDGAME_VARIANT.coordinates) + max(STOCK_SIZES[ENDGAME_VARIANT])
            else LONG_ENDGAME_VARIANT
        )
        self.start = Table.from_deck(variant, deck)
        # The cards that must be removed before each card. In the waste, those are the ones drawn later.
        blocker_masks = (
            *variant.blocker_masks,
            *((1 << len(deck)) - (2 << card) for card in self.start.stock),
        )
        self._pairs = [
            (make_removal(first, second), cards, cards | blocker_masks[first] | blocker_masks[second])
            for first, second in combinations(range(len(deck)), 2)
            if deck[first].rank + deck[second].rank == KING
            and not (cards := 1 << first | 1 << second) & (blocker_masks[first] | blocker_masks[second])
        ]
        self._winnable_cache = dict[Bitboard, bool]()

    def get_successors(self, bitboard: Bitboard) -> dict[Move, Bitboard]:
        """Map each legal move from `bitboard` to the resulting bitboard, with the draw last."""
        moves = {
            move: bitboard ^ cards
            for move, cards, relevant_mask in self._pairs
            if bitboard & relevant_mask == cards
        }
        if stock := bitboard >> STOCK_BIT_OFFSET:
            top = stock & -stock
            moves[DRAW] = bitboard ^ top << STOCK_BIT_OFFSET | top
        return moves

    def is_won(self, bitboard: Bitboard) -> bool:
        return not bitboard & self.start.pyramid

    def is_winnable(self, bitboard: Bitboard) -> bool:
        if bitboard not in self._winnable_cache:
            self._winnable_cache[bitboard] = self.is_won(bitboard) or any(
                map(self.is_winnable, self.get_successors(bitboard).values())
            )
        return self._winnable_cache[bitboard]

    def can_win(self, table: Table) -> bool:
        return self.is_winnable(to_bitboard(table))

    def get_winning_moves(self, table: Table) -> dict[Move, Table]:
        """Map each move that keeps `table` winnable to the resulting table."""
        moves = {} if table.is_won else self.get_successors(to_bitboard(table))
        return {move: table.apply_move(move) for move, after in moves.items() if self.is_winnable(after)}

    def find_win(self, table: Table) -> Line:
        """Return a win from `table` that prefers the greedy move, then any pair; empty if there is none."""
        if not (winning_moves := self.get_winning_moves(table)):
            return ()
        move = (
            greedy_move
            if (greedy_move := get_max_gain_move(table)) in winning_moves
            else next(iter(winning_moves))
        )
        return move, *self.find_win(winning_moves[move])

    def is_win_guaranteed(self, table: Table) -> bool:
        @cache
        def is_guaranteed_win(bitboard: Bitboard) -> bool:
            successors = self.get_successors(bitboard).values()
            return self.is_won(bitboard) or (bool(successors) and all(map(is_guaranteed_win, successors)))

        return is_guaranteed_win(to_bitboard(table))

    def iter_traps(self) -> Iterator[tuple[Table, Move]]:
        """Yield each table along the result of `find_win` where the greedy move loses, with that move."""
        table = self.start
        for move in self.find_win(table):
            if move != (greedy_move := get_max_gain_move(table)):
                yield table, greedy_move
            table = table.apply_move(move)

    def find_unsolvable_core(self, lost_bitboard: Bitboard) -> Pile:
        """Return the smallest subset of the cards in `lost_bitboard` that is unwinnable by itself.

        Each subset consists of whole rank families, a family being two ranks that sum to 13. The subset's
        size measures how hard the loss is to detect, and doesn't depend on unrelated cards.
        """
        subsets = sorted((lost_bitboard & ranks for ranks in self._family_subset_masks), key=int.bit_count)
        subset = next(subset for subset in subsets if not self.is_winnable(subset))
        return tuple(
            card for card in range(STOCK_BIT_OFFSET) if (subset | subset >> STOCK_BIT_OFFSET) >> card & 1
        )

    @cached_property
    def _family_subset_masks(self) -> list[Bitboard]:
        deck, sets = self.start.deck, [0]
        for low in {min(card.rank, KING - card.rank) for card in deck}:
            cards = sum(1 << position for position, card in enumerate(deck) if card.rank in (low, KING - low))
            sets += [others | cards | cards << STOCK_BIT_OFFSET for others in sets]
        return sets

    def explain_losing_move(self, table: Table, move: Move) -> LossReason | None:
        """Return the reason why `move` loses at `table`, or None if no concise reason applies."""
        wins = (
            (first, *self.find_win(next_table)) for first, next_table in self.get_winning_moves(table).items()
        )
        return find_loss_reason(table, move, select_simplest_win(table, move, wins))


get_puzzle_search = lru_cache(SEARCH_CACHE_SIZE)(PuzzleSearch)


def to_bitboard(table: Table) -> Bitboard:
    in_stock = sum(1 << card for card in table.stock)
    return table.pyramid | sum(1 << card for card in table.wastes[0]) | in_stock << STOCK_BIT_OFFSET


def is_lost(game: Game) -> bool:
    return not get_puzzle_search(game.table.deck).can_win(game.table)


def append_guaranteed_win(table: Table, moves: Line) -> Line:
    """Return `moves`, extended to a win if every continuation after playing `moves` on `table` wins."""
    search, next_table = get_puzzle_search(table.deck), table.apply_line(moves)
    return moves + search.find_win(next_table) if search.is_win_guaranteed(next_table) else moves
