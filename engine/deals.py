"""A deck with its solution, grade and rating."""

from typing import NamedTuple

from .cards import Deck
from .grades import Grade
from .moves import Line
from .variants import Variant


class Solution(NamedTuple):
    winnable: bool | None = None  # None if the search was inconclusive
    line: Line = ()  # the moves of a win, automatic Kings included
    exact: bool = False  # True if no shorter win exists

    @property
    def par(self) -> int | None:
        return len(self.line) if self.winnable else None


class Deal(NamedTuple):
    variant: Variant
    deck: Deck
    best: Solution = Solution()
    grade: Grade | None = None
    rating: int | None = None  # the rating of a player with a 50% chance of winning the deal
