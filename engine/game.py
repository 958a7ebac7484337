"""A game: a deal and the history of the player's actions."""

from copy import replace
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from .cards import Deck
from .dead_ends import is_dead_end
from .moves import IllegalMoveError, Line, Move
from .table import Table
from .variants import Variant


class PlayAction(NamedTuple):
    """The moves chosen by one tap, excluding the automatic King removals that follow."""

    moves: Line


@dataclass(frozen=True)
class UndoAction:
    """An undo of the last tap.

    It is a dataclass because an empty tuple is falsy, like the absence of an action.
    """


class RewindAction(NamedTuple):
    tap_count: int
    line: Line = ()  # a win from the restored table, if the tap made there is proven to lose


class Hint(NamedTuple):
    """A hint result: a winning line from the current table, or no line if the table is lost."""

    line: Line = ()
    undo_count: int | None = None  # if `line` is empty: the undo count that restores a win, if known
    certain: bool = True  # if `line` is empty: False if the search of an earlier table was inconclusive


@dataclass(frozen=True)
class LossProof:
    """The solver's unrequested proof that no win exists after a tap. It counts as neither help nor a tap."""

    tap_index: int  # index in `Game.taps`
    win: Line = ()  # from the preceding table, if this tap is the losing one


type Action = PlayAction | UndoAction | RewindAction | Hint | LossProof


class LosingMove(NamedTuple):
    """A move from a winnable table to a lost one."""

    number: int  # as shown by the board's move counter
    seen_count: int  # `Game.seen_count` before the move
    before: Line  # the moves from the deal to the move's table
    move: Move
    win: Line  # from that table


class TapSnapshot(NamedTuple):
    """The game's counters immediately before a tap."""

    move_count: int  # the board's move counter; the tap's first move has the next number
    seen_count: int
    hinted: bool  # True if a hint highlighted a move


@dataclass(frozen=True)
class Game:
    """An immutable table with its history. Each action returns a new game.

    >>> from engine.cards import PACK
    >>> from engine.moves import DRAW, make_removal
    >>> from engine.variants import VARIANTS
    >>> game = Game.from_deck(VARIANTS["standard"], PACK).play_moves(make_removal(24, 26))
    >>> game.move_count, game.table.cleared_count
    (1, 2)

    An undone move still counts. Undoing a removal immediately is free, but undoing a draw counts as help,
    because the player has seen the card:

    >>> undone = game.undo_tap()
    >>> undone.move_count, undone.table.cleared_count, undone.helped
    (1, 0, False)
    >>> game.play_moves(DRAW).undo_tap().helped
    True
    """

    initial_table: Table
    table: Table
    taps: tuple[Line, ...]  # the moves not undone, per tap; index 0 holds the deal's automatic Kings
    snapshots: tuple[TapSnapshot, ...]  # one for each of `taps`
    move_count: int  # move count, including undone moves
    seen_count: int  # the player has seen every position below this, possibly before an undo
    plans: tuple[Line, ...] = ()  # winning lines known so far, each from the deal
    undo_count: int = 0
    hint_count: int = 0
    helped: bool = False  # set by a hint, a rewind, or an undo that was not exempt
    hint: Hint | None = None  # the hint given for the current table
    just_undone: bool = False
    lost_from: int | None = None  # index of the first tap after which the game is proven lost
    losing_moves: tuple[LosingMove, ...] = ()  # all found so far, including undone ones
    rewound: LosingMove | None = None  # the earliest move undone by a rewind; reset by the next move
    # The table before the last tap.
    previous_table: Table | None = field(default=None, compare=False, repr=False)

    @classmethod
    def from_deck(cls, variant: Variant, deck: Deck, plan: Line = ()) -> Game:
        dealt = Table.from_deck(variant, deck)
        table, kings = dealt.apply_automatic_moves()
        start = TapSnapshot(0, dealt.shown_count, hinted=False)
        return cls(dealt, table, (kings,), (start,), len(kings), table.shown_count, (plan,) if plan else ())

    @property
    def variant(self) -> Variant:
        return self.table.variant

    @property
    def line(self) -> Line:
        """The moves from the deal to the current table."""
        return tuple(chain(*self.taps))

    @property
    def tables(self) -> tuple[Table, ...]:
        """The table after each of `taps`."""
        return tuple(accumulate(self.taps, Table.apply_line, initial=self.initial_table))[1:]

    @property
    def can_undo(self) -> bool:
        return len(self.taps) > 1 and not self.table.is_won

    @property
    def is_undo_exempt(self) -> bool:
        """Whether an undo now would revert only the last removal, which revealed no information."""
        is_new_removal = self.can_undo and not self.just_undone and self.taps[-1][0].kind == "remove"
        return is_new_removal and self.snapshots[-1].seen_count == self.seen_count and not self.table.is_stuck

    @property
    def is_known_lost(self) -> bool:
        """Whether the game is proven lost and the board may disclose the loss."""
        if self.lost_from is not None and self.lost_from < len(self.taps) - self._has_free_undo:
            return True
        return self.table.is_stuck or self._is_disclosable_dead_end

    @cached_property
    def _is_disclosable_dead_end(self) -> bool:
        """Return whether `is_dead_end` proves the game lost and the board may report the loss.

        If the last move can be undone without a penalty, the previous table must also be a dead end.
        Otherwise a player could try each pair and undo the pairs that are reported as losing.
        """
        return is_dead_end(self.table) and (
            not self._has_free_undo or bool(self.previous_table and is_dead_end(self.previous_table))
        )

    @property
    def losing_move(self) -> LosingMove | None:
        """The losing move that has not been undone, or None until a search has identified the move."""
        number = self.lost_from and self.snapshots[self.lost_from].move_count + 1
        return next((losing_move for losing_move in self.losing_moves if losing_move.number == number), None)

    @property
    def _has_free_undo(self) -> bool:
        return not self.helped and self.is_undo_exempt

    @property
    def can_rewind(self) -> bool:
        """Whether the game is lost and can be rewound to a winnable table.

        This is False once a hint has proven that no earlier table is winnable.
        """
        return self.is_known_lost and self.can_undo and (not self.hint or bool(self.hint.undo_count))

    @property
    def is_clean_win(self) -> bool:
        return self.table.is_won and not self.helped

    @property
    def known_win(self) -> Line:
        """The shortest winning move sequence from the current table among `plans`; empty if there is none.

        Hints follow a stored sequence, so that consecutive hints lead to a win even if the search is inexact.
        """
        line = self.line
        return min(
            (plan[len(line) :] for plan in self.plans if plan[: len(line)] == line), key=len, default=()
        )

    def apply_action(self, action: Action) -> Game:
        match action:
            case PlayAction(moves):
                return self.play_moves(*moves)
            case UndoAction():
                return self.undo_tap()
            case RewindAction(tap_count, line):
                tap_index = len(self.taps) - tap_count
                lost_game = self.apply_action(LossProof(tap_index, line))
                return replace(
                    lost_game._revert_taps(tap_count, helped=True),
                    rewound=lost_game.losing_move or self._build_losing_move(tap_index, ()),
                )
            case Hint(line):
                game = self._add_solution(line) if line else self.apply_action(LossProof(len(self.taps) - 1))
                return replace(game, hint_count=self.hint_count + 1, helped=True, hint=action)
            case LossProof(tap_index, win):
                game = replace(
                    self, lost_from=tap_index if self.lost_from is None else min(tap_index, self.lost_from)
                )
                # In a log that predates quick play, a multi-draw tap may start with a winning move.
                if not win or win[0] == self.taps[tap_index][0] or game.losing_move:
                    return game
                losing_move = self._build_losing_move(tap_index, win)
                plans = (*self.plans, losing_move.before + win)
                return replace(game, plans=plans, losing_moves=(*self.losing_moves, losing_move))

    def _build_losing_move(self, tap_index: int, win: Line) -> LosingMove:
        moves, seen, _hinted = self.snapshots[tap_index]
        return LosingMove(moves + 1, seen, tuple(chain(*self.taps[:tap_index])), self.taps[tap_index][0], win)

    def _add_solution(self, win: Line) -> Game:
        return (
            self if not win or win == self.known_win else replace(self, plans=(*self.plans, self.line + win))
        )

    def play_moves(self, *moves: Move) -> Game:
        table, applied_moves = self.table, list[Move]()
        for move in moves:
            table, kings = table.apply_move(move).apply_automatic_moves()
            applied_moves += (move, *kings)
        return Game(
            self.initial_table,
            table,
            (*self.taps, tuple(applied_moves)),
            (
                *self.snapshots,
                TapSnapshot(self.move_count, self.seen_count, bool(self.hint and self.hint.line)),
            ),
            self.move_count + len(applied_moves),
            max(self.seen_count, table.shown_count),
            self.plans,
            self.undo_count,
            self.hint_count,
            self.helped,
            lost_from=self.lost_from,
            losing_moves=self.losing_moves,
            previous_table=self.table,
        )

    def undo_tap(self, previous_table: Table | None = None) -> Game:
        """Return the game with its last tap undone.

        Earlier tables aren't stored, so the game is replayed unless `previous_table` is given.
        """
        return self._revert_taps(1, self.helped or not self.is_undo_exempt, previous_table)

    def _revert_taps(self, tap_count: int, helped: bool, previous_table: Table | None = None) -> Game:
        if not self.can_undo or not 0 < tap_count < len(self.taps):
            raise IllegalMoveError(
                f"Cannot undo {tap_count} of {len(self.taps) - 1} taps (won: {self.table.is_won})"
            )
        still_lost = self.lost_from is not None and self.lost_from < len(self.taps) - tap_count
        game = replace(
            self,
            taps=self.taps[:-tap_count],
            snapshots=self.snapshots[:-tap_count],
            undo_count=self.undo_count + 1,
            helped=helped,
            hint=None,
            just_undone=True,
            lost_from=self.lost_from if still_lost else None,
            losing_moves=self.losing_moves if helped or still_lost else (),  # a free undo clears them
            rewound=None,
            previous_table=None,
        )
        return replace(game, table=previous_table or self.initial_table.apply_line(game.line))


def get_quick_draw_moves(table: Table) -> Line:
    """Return one stock move from `table`, then further stock moves while no removal is available."""
    stock_moves = list[Move]()
    while table.stock_move and not (table.is_won or table.is_stuck or (stock_moves and table.removals)):
        stock_moves.append(table.stock_move)
        table, _kings = table.apply_move(table.stock_move).apply_automatic_moves()
    return tuple(stock_moves)
