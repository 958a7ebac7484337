"""Puzzle motifs: how a win uses the two cards of a trap, which is a legal pair that loses.

Removing a pair early is never harmful in itself, so a trap loses only because one of its cards is needed for
another pair.
"""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import accumulate

from ..dead_ends import has_partner_shortage
from ..moves import DRAW, Line, Move
from ..table import Pile, Table
from ..variants import ENDGAME_VARIANT, LONG_ENDGAME_VARIANT, Variant
from .search import PuzzleSearch, to_bitboard

MOTIF_COUNTS: dict[Variant, int] = {ENDGAME_VARIANT: 1, LONG_ENDGAME_VARIANT: 2}


class Motif(Enum):
    """A tactical theme, rarest first. A trap that matches several is labelled with the first."""

    FREE = auto()  # partners suffice, but a trap card must pair with another one, to free a card
    DIG = auto()  # the waste's card is covered by a draw, and played later
    CLEAR = auto()  # a trap card removes the top waste card, to expose a card under it
    WAIT = auto()  # only a draw wins
    KEEP = auto()  # a trap card is reserved for a card that needs it


def find_motifs(search: PuzzleSearch, start: Table, win: Line) -> list[Motif]:
    """Return the motifs (tactical patterns) of the winning moves `win` from `start`, hardest first.

    A losing pair that stays available for several moves is counted once.
    """
    tables, traps = list(accumulate(win, Table.apply_move, initial=start)), dict[Move, tuple[int, Pile]]()
    for move_index, table in enumerate(tables):
        for pair, successor in search.get_successors(to_bitboard(table)).items():
            if pair != DRAW and pair not in traps and not search.is_winnable(successor):
                traps[pair] = move_index, search.find_unsolvable_core(successor)
    motifs = list[Motif]()
    for pair, (move_index, core) in sorted(traps.items(), key=lambda trap: -len(trap[1][1])):
        matching = set(_iter_trap_motifs(search, pair, core, tables[move_index:], win[move_index:]))
        motifs += [motif for motif in Motif if motif in matching][:1]
    return list(dict.fromkeys(motifs))[: MOTIF_COUNTS[start.variant]]


def _iter_trap_motifs(
    search: PuzzleSearch, pair: Move, core: Pile, tables: list[Table], win: Line
) -> Iterator[Motif]:
    table, played = tables[0], {card for move in win for card in move.positions}
    core_pyramid_cards = [card for card in core if table.pyramid >> card & 1]
    if list(search.get_winning_moves(table)) == [DRAW]:
        yield Motif.WAIT
    for move, later_table in zip(win, tables, strict=False):
        if len(others := {*move.positions} - {*pair.positions}) != 1:
            continue
        (partner,), (card,) = others, {*move.positions} - others
        if card in table.wastes[0] and later_table.stock != table.stock:
            yield Motif.DIG
        if partner in later_table.wastes[0] and played.intersection(later_table.wastes[0][-2:-1], core):
            yield Motif.CLEAR
        if partner not in table.playable_positions:
            yield Motif.KEEP
        elif any(table.variant.blocker_masks[position] >> partner & 1 for position in core_pyramid_cards):
            yield Motif.KEEP if has_partner_shortage(table.apply_move(pair)) else Motif.FREE
