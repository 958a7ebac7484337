import json
import random
import re

import pytest
from typer.testing import CliRunner

from engine.cards import PACK, shuffle_deck
from engine.decks.stream import read_decks
from engine.decks.text import InvalidDeckError, format_deck, parse_deck
from engine.variants import VARIANTS
from runtime.cli import app
from services.game_start.deck_errors import format_deck_error

from ..support import parametrize_variants

DECK = shuffle_deck(rng=random.Random(1))


def format_ranks(deck, separator=" ", ten="T"):
    return separator.join(card.code[0] for card in deck).replace("T", ten)


def get_ranks(deck):
    return [card.rank for card in deck]


@parametrize_variants
def test_rank_only_text_parses_to_a_complete_deck_with_those_ranks(variant):
    expected = shuffle_deck(variant.packs, random.Random(1))
    for separator in ("", " ", ",", "\r\n"):
        for ten in ("T", "X", "0", "10"):
            text = format_ranks(expected, separator, ten)
            deck = parse_deck(text, variant)
            assert get_ranks(deck) == get_ranks(expected)
            assert sorted(deck) == sorted(PACK * variant.packs)
            assert parse_deck(text.lower(), variant) == deck


@pytest.mark.parametrize(
    ("text", "variant_id", "message"),
    [
        (format_ranks(DECK, "", "X").replace("7", "X", 1), "classic", "Repeated: X. Missing: 7.$"),
        (format_ranks(DECK).replace("Q", "", 1), "classic", "Missing: Q. Classic takes 52 cards, not 51.$"),
        (format_ranks(DECK, "") + "A", "classic", "Repeated: A. Classic takes 52 cards, not 53.$"),
        (format_ranks(DECK), "double", "Double takes 104 cards, not 52. If this is a deck for Relaxed"),
        (format_ranks(DECK * 2), "classic", "Classic takes 52 cards, not 104. If this is a deck for Double"),
        ("A23Z5", "classic", "'Z' is not a card. It comes after 3."),
        ("A 2 3 4h 5", "classic", "'4h' is not a card. It comes after 3."),
        (format_deck(DECK).replace("7h", "7"), "classic", "'7' is not a card"),
    ],
)
def test_error_names_the_invalid_rank(text, variant_id, message):
    with pytest.raises(InvalidDeckError) as raised:
        parse_deck(text, VARIANTS[variant_id])
    assert re.match(message, format_deck_error(raised.value))


def test_stream_accepts_multiline_rank_only_decks_among_others():
    ranks = format_ranks(DECK, "")
    rows = [*(ranks[row * (row + 1) // 2 :][: row + 1] for row in range(7)), ranks[28:]]
    *decks, failure = read_decks([*rows, format_deck(DECK), ranks, ranks[1:]], VARIANTS["standard"])
    assert [get_ranks(deck) for deck in decks] == [get_ranks(DECK)] * 3
    assert (failure.line, failure.cause.missing) == (11, (ranks[0],))


def test_solve_command_finds_the_same_par_without_suits():
    result = CliRunner().invoke(app, ["solve", "--json"], input=f"{format_deck(DECK)}\n{format_ranks(DECK)}")
    with_suits, without_suits = map(json.loads, result.stdout.splitlines())
    assert with_suits["par"] and without_suits["par"] == with_suits["par"]


def test_render_command_accepts_a_rank_only_deck(tmp_path):
    output = tmp_path / "board.png"
    result = CliRunner().invoke(app, ["render", "--deck", format_ranks(DECK, "", "0"), "-o", str(output)])
    assert result.exit_code == 0 and output.read_bytes().startswith(b"\x89PNG")
