"""The input of the board renderers, both image and text."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

from engine.cards import KING, RANK_NAMES
from engine.moves import DRAW, Line, Move
from engine.table import Pile, Table

RANK_PAIRS = tuple((RANK_NAMES[rank - 1], RANK_NAMES[KING - rank - 1]) for rank in range(1, KING // 2 + 1))


@dataclass(frozen=True)
class Scene:
    table: Table
    last_moves: Line = ()  # the moves of the last tap
    previous_table: Table | None = field(default=None, kw_only=True)  # the table before `last_moves`
    undone: bool = False  # the last tap was an undo
    hint: Move | None = None
    moves: int = 0
    par: int | None = None
    exact: bool = True  # False if par is only the best known
    ending: Literal["won", "stuck", "lost"] | None = None  # a stuck game can still be undone
    show_pairs: bool = False  # show the table of rank pairs, for new players
    selected: int | None = field(default=None, compare=False)  # not drawn, so a selection needs no upload
    played: Move | None = None  # in a review, the move that was played; `hint` is then a better one
    highlighted: frozenset[int] = frozenset()  # positions that the coach's explanation refers to
    upcoming: bool = False  # `moves` is the marked move's number, not a count of moves played
    sample: bool = False  # an example board, not a real game
    seen: int = 0  # positions below this have been seen, in addition to those that `table` has revealed

    @property
    def is_over(self) -> bool:
        return self.ending in ("won", "lost")

    @property
    def shown_moves(self) -> Line:
        return () if self.undone else self.last_moves

    @cached_property
    def drawn_cards(self) -> tuple[Pile, ...]:
        """The positions revealed by each draw of the last tap."""
        if not self.previous_table or DRAW not in self.shown_moves:
            return ()
        tables = accumulate(self.last_moves[:-1], Table.apply_move, initial=self.previous_table)
        steps = zip(self.last_moves, tables, strict=True)
        return tuple(table.stock[: table.variant.draw] for move, table in steps if move == DRAW)

    @cached_property
    def marked_positions(self) -> frozenset[int]:
        return self.highlighted.union(*(move.positions for move in (self.hint, self.played) if move))

    @cached_property
    def first_unseen_position(self) -> int:
        """The lowest position whose card the player has not seen. All higher positions are also unseen."""
        return max(self.seen, self.table.shown_count)
