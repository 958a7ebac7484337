import random
import re

import pytest
from hypothesis import given, settings
from hypothesis.strategies import text

from engine.cards import shuffle_deck
from engine.decks.text import InvalidDeckError, format_deck, parse_deck
from engine.variants import DEFAULT_VARIANT, VARIANTS
from services.game_start.deck_errors import format_deck_error

DECK = shuffle_deck(rng=random.Random(1))
DECK_TEXT = format_deck(DECK)
SYMBOL_DECK_TEXT = " ".join(map(str, DECK))
TWO_PACK_DECK_TEXT = format_deck(shuffle_deck(2, random.Random(1)))


@pytest.mark.parametrize(
    "input_text",
    [
        DECK_TEXT,
        DECK_TEXT.upper(),
        DECK_TEXT.replace("T", "10"),
        DECK_TEXT.replace(" ", ", "),
        DECK_TEXT.replace(" ", "\t"),
        DECK_TEXT.replace(" ", "\u00a0"),
        DECK_TEXT.replace(" ", ""),
        "\ufeff" + DECK_TEXT.replace(" ", "\r\n\r\n  ", 7),
        SYMBOL_DECK_TEXT,
        "".join(chr(ord(letter) + 0xFEE0) for letter in DECK_TEXT.replace(" ", ",")),
        " ".join(f"{card}\ufe0f" for card in DECK),
        str(DECK_TEXT.split()),
        *(
            DECK_TEXT.replace(" ", separator)
            for separator in ("-", " - ", "/", "|", " | ", "–", ".", "、", "`")
        ),
    ],
)
def test_every_notation_parses_to_the_same_deck(input_text):
    assert parse_deck(input_text, DEFAULT_VARIANT) == DECK


@pytest.mark.parametrize(
    ("input_text", "variant_id", "expected_message"),
    [
        (DECK_TEXT.replace("Th", "1h"), "classic", "'1h' is not a card"),
        (DECK_TEXT.replace("Th", "110h"), "classic", "'110h' is not a card"),
        (DECK_TEXT.replace("Th", "Ts"), "classic", "Repeated: Ts. Missing: Th."),
        (DECK_TEXT + " Ah", "classic", "Repeated: Ah. Classic takes 52 cards, not 53."),
        (DECK_TEXT.replace(" ", "").replace("Th", "Tx"), "classic", "'Tx' is not a card. It comes after "),
        ("6d5hAh1sQc", "classic", "'1s' is not a card. It comes after Ah."),
        ("Classic " + DECK_TEXT, "classic", "'Classic' is not a card. Write"),
        (SYMBOL_DECK_TEXT.replace("10♥", "10♠"), "classic", "Repeated: 10♠. Missing: 10♥."),
        (DECK_TEXT.upper().replace("TH", "TS"), "classic", "Repeated: TS. Missing: TH."),
        (DECK_TEXT[:30], "classic", "Missing: .* and 34 more. Classic takes 52 cards, not 10.$"),
        (DECK_TEXT, "double", "Double takes 104 cards, not 52. If this is a deck for Relaxed"),
        (TWO_PACK_DECK_TEXT, "classic", "Classic takes 52 cards, not 104. If this is a deck for Double"),
        (TWO_PACK_DECK_TEXT[3:], "classic", "Classic takes 52 cards, not 103. If this is a deck for Double"),
        (TWO_PACK_DECK_TEXT[3:], "double", "Missing: ... Double takes 104 cards, not 103.$"),
        (DECK_TEXT.encode("utf-16-le").decode(), "classic", ".*Save it as UTF-8"),
        (
            DECK_TEXT.replace(" ", "\xa0").encode("cp1252").decode(errors="replace"),
            "classic",
            ".*Save it as UTF-8",
        ),
    ],
)
def test_invalid_deck_error_names_the_cause(input_text, variant_id, expected_message):
    with pytest.raises(InvalidDeckError) as raised:
        parse_deck(input_text, VARIANTS[variant_id])
    assert re.match(expected_message, format_deck_error(raised.value))


@settings(derandomize=True)
@given(text("`7hT1 0♥\n\u202eİſ{}x", max_size=60) | text(max_size=60))
def test_error_for_arbitrary_input_is_one_short_line_without_backticks(input_text):
    with pytest.raises(InvalidDeckError) as raised:
        parse_deck(input_text, DEFAULT_VARIANT)
    message = format_deck_error(raised.value)
    assert "`" not in message and message.isprintable() and len(message) < 400
