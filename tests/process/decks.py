from engine.cards import PACK
from engine.decks.text import format_deck, parse_cards

BASE_ROW = "6c 7c Kc Ac Qc 6s 7s"  # A six or a seven has two partners, so a tap only selects it.

_BASE_CARDS = parse_cards(BASE_ROW)
_OTHER_CARDS = tuple(card for card in PACK if card not in _BASE_CARDS)
DECK = format_deck(_OTHER_CARDS[:21] + _BASE_CARDS + _OTHER_CARDS[21:])
