"""Cards, packs and shuffling."""

import random
from typing import NamedTuple

KING = 13
RANK_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_SYMBOLS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
SYSTEM_RANDOM = random.SystemRandom()


class Card(NamedTuple):
    rank: int  # 1 to 13
    suit: str  # c, d, h or s

    @property
    def rank_name(self) -> str:
        return RANK_NAMES[self.rank - 1]

    @property
    def code(self) -> str:
        """Return the card's two-character code, such as `Ts` for the ten of spades."""
        return "A23456789TJQK"[self.rank - 1] + self.suit

    def __str__(self) -> str:
        """Return the card's display text, as in `10♠`."""
        return RANK_NAMES[self.rank - 1] + SUIT_SYMBOLS[self.suit]


type Deck = tuple[Card, ...]

PACK: Deck = tuple(Card(rank, suit) for suit in SUIT_SYMBOLS for rank in range(1, KING + 1))


def shuffle_deck(packs: int = 1, rng: random.Random = SYSTEM_RANDOM) -> Deck:
    cards = list(PACK * packs)
    rng.shuffle(cards)
    return tuple(cards)
