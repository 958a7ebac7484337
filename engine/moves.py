"""Moves: a draw, a redeal, or the removal of a pair or a King."""

from typing import Literal, NamedTuple


class Move(NamedTuple):
    kind: Literal["draw", "redeal", "remove"]
    positions: tuple[int, ...] = ()  # of the removed cards, in ascending order


type Line = tuple[Move, ...]

DRAW = Move("draw")
REDEAL = Move("redeal")


def make_removal(*positions: int) -> Move:
    return Move("remove", tuple(sorted(positions)))


class IllegalMoveError(ValueError):
    """The move or undo is not legal in the current state."""
