"""Splitting of taps into single choices. In a log that predates quick play, one tap may hold several."""

from copy import replace
from typing import NamedTuple

from ..game import Game, TapSnapshot
from ..moves import DRAW, Line


class MoveLocation(NamedTuple):
    """The location of a move in a game's history."""

    tap_index: int  # index in `Game.taps`
    draws: int  # draws made earlier in the same tap


def split_into_choices(game: Game) -> tuple[Game, list[MoveLocation]]:
    """Return a copy of `game` whose taps are split so that each tap contains one player decision.

    Also return the location of each new tap in the original `game`.
    """
    taps, snapshots, locations = list[Line](game.taps[:1]), list(game.snapshots[:1]), [MoveLocation(0, 0)]
    table = game.initial_table.apply_line(game.taps[0])
    for tap_index, (moves, snapshot) in enumerate(zip(game.taps[1:], game.snapshots[1:], strict=True), 1):
        for move_index, move in enumerate(moves):
            if move_index and len(table.legal_moves) == 1:
                taps[-1] += (move,)
            else:
                taps.append((move,))
                snapshots.append(
                    TapSnapshot(
                        snapshot.move_count + move_index,
                        max(snapshot.seen_count, table.shown_count),
                        snapshot.hinted,
                    )
                )
                locations.append(MoveLocation(tap_index, moves[:move_index].count(DRAW)))
            table = table.apply_move(move)
    return replace(game, taps=tuple(taps), snapshots=tuple(snapshots), lost_from=None), locations
