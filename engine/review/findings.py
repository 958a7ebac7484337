"""The notable moves of a review, each with a better alternative."""

from enum import StrEnum
from typing import NamedTuple

from ..moves import Line, Move
from .choices import MoveLocation


class FindingKind(StrEnum):
    MISTAKE = "mistake"  # a better move was evident from the seen cards
    BAD_LUCK = "bad-luck"  # a losing move that was wrong only because of unseen cards
    UNSURE = "unsure"  # a losing move that sampling can't classify as either
    DETOUR = "detour"  # a move that lengthened a win
    GAVE_UP = "gave-up"  # the game ended on a winnable table


class Finding(NamedTuple):
    kind: FindingKind
    number: int  # as shown by the board's move counter
    location: MoveLocation | None  # None for an undone move
    before: Line  # the moves from the deal to the move's table
    played: Move | None  # None if the player gave up
    better: Move
    win: Line  # starts with the better move; empty if none was found
    fatal: bool = False  # True if the table is proven winnable before the move and lost after it
    cost: float = 0  # a mistake's loss of win probability, or a detour's extra move count
