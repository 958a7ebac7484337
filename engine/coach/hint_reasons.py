"""Reasons for the first move of a winning line."""

from collections.abc import Iterator
from typing import NamedTuple

from ..moves import Line, Move
from ..table import Pile, Table


class HintReason(NamedTuple):
    frees_card: (
        bool  # True: the move makes the card playable. False: it keeps a card that another move consumes
    )
    cards: Pile  # the card, then optionally its partner in the win


def find_hint_reason(table: Table, win: Line, alternative: Move | None, seen_count: int) -> HintReason | None:
    """Explain why `win` starts with its first move rather than `alternative`.

    The reason references no position at or above `seen_count`.
    """
    return next(
        (reason for reason in _iter_hint_reasons(table, win, alternative) if max(reason.cards) < seen_count),
        None,
    )


def _iter_hint_reasons(table: Table, win: Line, alternative: Move | None) -> Iterator[HintReason]:
    """Yield the reasons to prefer the first move of `win` to `alternative`, most informative first."""
    consumed = alternative.positions if alternative else ()
    pairs = [move.positions for move in win[1:] if len(move.positions) == 2]
    ordered_pairs = [use for pair in pairs for use in (pair, pair[::-1])]
    for card, partner in ordered_pairs:
        if card in consumed and partner not in consumed and table.pyramid >> partner & 1:
            yield HintReason(False, (card, partner))
    if win[0].positions:
        freed = set(table.apply_move(win[0]).playable_positions) - {
            *table.playable_positions,
            *table.discard_cards(consumed).playable_positions,
        }
        for card, partner in ordered_pairs:
            if card in freed:
                yield from (HintReason(True, (card, partner)), HintReason(True, (card,)))
