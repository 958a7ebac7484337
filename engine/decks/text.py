"""Parsing, validation and formatting of deck text."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from unicodedata import normalize

from ..cards import PACK, SUIT_SYMBOLS, Card, Deck
from ..variants import VARIANTS, Variant

_OUTLINE_SYMBOLS = dict(zip(SUIT_SYMBOLS, "♧♢♡♤", strict=True))
_CARDS_BY_TOKEN = {
    rank + suit: card
    for card in PACK
    for rank in (card.code[0], card.code[0].lower(), card.rank_name)
    for suit in (card.suit, card.suit.upper(), SUIT_SYMBOLS[card.suit], _OUTLINE_SYMBOLS[card.suit])
}
_RANKS_BY_TOKEN = {token[:-1]: card.rank for token, card in _CARDS_BY_TOKEN.items()} | dict.fromkeys(
    "Xx0", 10
)
_CARD_PATTERN = re.compile(f"(?:10|[2-9ATJQKatjqk])[{''.join({token[-1] for token in _CARDS_BY_TOKEN})}]")
_RANK_PATTERN = re.compile("|".join(_RANKS_BY_TOKEN))
# U+FE0F follows a suit symbol picked from an emoji keyboard; U+FEFF is a byte-order mark.
_SEPARATORS = r"""\s,;:.·•/\\|¦_+*\-‐‑‒–—−"'`‘’“”«»()\[\]{}、\ufe0e\ufe0f\ufeff\u200b"""
_WORD_PATTERN = re.compile(f"[^{_SEPARATORS}]+")
_MIN_TWO_PACK_DUPLICATES = 6  # this many duplicated cards suggest a second pack rather than typos


class InvalidDeckError(ValueError):
    """Base class of deck errors. Subclasses hold the values for a message, in the input's notation."""


@dataclass
class InvalidCardError(InvalidDeckError):
    token: str  # never contains a backtick, which is a separator
    previous_token: str  # the preceding token; empty if there is none


class DeckEncodingError(InvalidDeckError):
    pass


@dataclass
class CardCountError(InvalidDeckError):
    variant: Variant
    size: int
    repeated: tuple[str, ...]
    missing: tuple[str, ...]
    suggested_variant: Variant | None  # another variant, whose pack count matches the input better


def parse_cards(text: str) -> Deck:
    """Parse the cards in `text`. If it is rank-only, assign the suits of each rank in rotation."""
    tokens = text.split()
    if all(token in _CARDS_BY_TOKEN for token in tokens):  # fast path for stored decks
        return tuple([_CARDS_BY_TOKEN[token] for token in tokens])
    tokens = _tokenize_text(text)
    if not _is_rank_only(text):
        return tuple(_look_up_tokens(tokens, _CARDS_BY_TOKEN, text))
    suits = {rank: cycle(SUIT_SYMBOLS) for rank in _RANKS_BY_TOKEN.values()}
    return tuple(Card(rank, next(suits[rank])) for rank in _look_up_tokens(tokens, _RANKS_BY_TOKEN, text))


def count_cards(text: str) -> int:
    """Count the tokens in `text`, including invalid ones."""
    return len(_tokenize_text(text))


def _is_rank_only(text: str) -> bool:
    """Return whether most ranks in `text` lack a suit. The majority rule tolerates a single typo."""
    text = normalize("NFKC", text)
    return len(_RANK_PATTERN.findall(text)) > 2 * len(_CARD_PATTERN.findall(text))


def _tokenize_text(text: str) -> list[str]:
    """Split `text` into one token per card, valid or not."""
    pattern = _RANK_PATTERN if _is_rank_only(text) else _CARD_PATTERN
    words = _WORD_PATTERN.findall(normalize("NFKC", text))  # a Japanese keyboard types ７ｈ
    return [token for word in words for token in _split_word(word, pattern)]


def _split_word(word: str, pattern: re.Pattern[str]) -> list[str]:
    """Split `word` only if it consists of `pattern` matches, so that `110h` and `Classic` aren't split."""
    if len(pattern.findall(word)) <= 1:
        return [word]
    return [token for token in re.split(f"({pattern.pattern})", word) if token]


def _look_up_tokens[Value](tokens: list[str], values: dict[str, Value], text: str) -> list[Value]:
    """Map the `tokens` of `text` through `values`. Raise `InvalidDeckError` for an unknown token."""
    for index, token in enumerate(tokens):
        if token not in values:
            if "\0" in text or "\ufffd" in token:  # UTF-16 or a legacy code page, decoded as UTF-8
                raise DeckEncodingError
            raise InvalidCardError(token, tokens[index - 1] if index else "")
    return [values[token] for token in tokens]


def validate_deck(deck: Deck, variant: Variant, text: str = "") -> Deck:
    """Return `deck` if it has exactly the cards of `variant`. Errors use the notation of `text`."""
    actual, expected = Counter(deck), Counter(PACK * variant.packs)
    if actual == expected:
        return deck
    repeated, missing = (
        tuple(_format_card(card, text) for card in cards) for cards in (actual - expected, expected - actual)
    )
    pack_count = 2 if sum(copies == 2 for copies in actual.values()) >= _MIN_TWO_PACK_DUPLICATES else 1
    suggested = None
    if pack_count != variant.packs and len(deck) > len(PACK) // 2:
        suggested = next(other for other in VARIANTS.values() if other.packs == pack_count)
    raise CardCountError(variant, len(deck), repeated, missing, suggested)


def _format_card(card: Card, text: str) -> str:
    """Format `card` in the notation that `text` uses for that card, or else for its rank and suit."""
    tokens = _tokenize_text(text)
    if _is_rank_only(text):
        return next((token for token in tokens if _RANKS_BY_TOKEN[token] == card.rank), card.code[0])
    tokens.sort(key=lambda token: _CARDS_BY_TOKEN[token] != card)
    rank = next((token for token in tokens if _CARDS_BY_TOKEN[token].rank == card.rank), card.code)
    suit = next((token for token in tokens if _CARDS_BY_TOKEN[token].suit == card.suit), card.code)
    return rank[:-1] + suit[-1]


def parse_deck(text: str, variant: Variant) -> Deck:
    return validate_deck(parse_cards(text), variant, text)


def format_deck(deck: Deck) -> str:
    return " ".join(card.code for card in deck)
