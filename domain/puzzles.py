"""Rated puzzles, and the three tutorial puzzles."""

from hashlib import blake2b
from typing import NamedTuple

from engine.cards import Deck
from engine.deals import Deal, Solution
from engine.decks.text import format_deck, parse_cards
from engine.puzzles.search import get_puzzle_search

INITIAL_PUZZLE_DEVIATION = 150  # lower than a new player's, since a puzzle's rating is estimated


class Puzzle(NamedTuple):
    deck: Deck
    rating: int

    @property
    def id(self) -> int:
        """A 56-bit hash of `deck`, too small to collide with the id of a game or a challenge."""
        return int.from_bytes(blake2b(format_deck(self.deck).encode(), digest_size=7).digest())

    @property
    def deal(self) -> Deal:
        search = get_puzzle_search(self.deck)
        start = search.start
        return Deal(start.variant, self.deck, Solution(True, search.find_win(start)), rating=self.rating)


# One for each of the motifs KEEP, FREE and WAIT.
TUTORIAL_PUZZLES = (
    Puzzle(parse_cards("Tc 3h 5s 5c Td 6s 3c 7h 6h 7s 3d Ts 8d 8h"), 700),
    Puzzle(parse_cards("3d 7c 6h 6d 7s 3h 7h Th 6c Td 3s Tc 9c 4d 3c Ts"), 850),
    Puzzle(parse_cards("Th 7h 3d Qh 6d 6s 7d As 6h 7c Ac Qs Td Tc 3h"), 800),
)
