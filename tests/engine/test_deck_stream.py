import random
import tracemalloc
from itertools import cycle, islice

import pytest

from engine.cards import Deck, shuffle_deck
from engine.decks.stream import ParseFailure, read_decks
from engine.variants import DEFAULT_VARIANT, VARIANTS, Variant
from services.game_start.deck_errors import format_deck_error


def get_single_line_layout(variant: Variant) -> list[int]:
    return [variant.deck_size]


def get_pyramid_layout(variant: Variant) -> list[int]:
    return [*(row + 1 for rows in variant.pyramids for row in range(rows)), variant.stock_size]


def get_thirteen_column_layout(variant: Variant) -> list[int]:
    return [13] * 4 * variant.packs


def get_single_column_layout(variant: Variant) -> list[int]:
    return [1] * variant.deck_size


def format_rows(deck: Deck, sizes: list[int]) -> list[str]:
    cards = (card.code for card in deck)
    return [" ".join(islice(cards, size)) for size in sizes]


def generate_decks(variant: Variant, count: int) -> list[Deck]:
    rng = random.Random(0)
    return [shuffle_deck(variant.packs, rng) for _ in range(count)]


parametrize_variants = pytest.mark.parametrize("variant_id", ["half-open", "pharaohs", "double"])
LAYOUTS = [get_single_line_layout, get_pyramid_layout, get_thirteen_column_layout]


@parametrize_variants
@pytest.mark.parametrize("gap", [[], [""]])
def test_layouts_can_be_mixed(variant_id, gap):
    variant, layouts = VARIANTS[variant_id], [*LAYOUTS, get_single_column_layout]
    order = [layout for first in layouts for second in layouts for layout in (first, second)]
    decks = generate_decks(variant, len(order))
    rows = [
        row for deck, layout in zip(decks, order, strict=True) for row in format_rows(deck, layout(variant))
    ]
    assert list(read_decks([line for row in rows for line in (row, *gap)], variant)) == decks


@parametrize_variants
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("next_layout", LAYOUTS)
@pytest.mark.parametrize("replacement", ["", "1x", "{card} {card}"], ids=["missing", "unknown", "repeated"])
def test_invalid_deck_is_reported_without_affecting_adjacent_decks(
    variant_id, layout, next_layout, replacement
):
    variant = VARIANTS[variant_id]
    first, invalid, last = generate_decks(variant, 3)
    before, rows = format_rows(first, layout(variant)), format_rows(invalid, layout(variant))
    card = invalid[20].code
    row = next(number for number, text in enumerate(rows) if card in text)
    rows[row] = rows[row].replace(card, replacement.format(card=card), 1)
    read_first, failure, read_last = read_decks(
        [*before, *rows, *format_rows(last, next_layout(variant))], variant
    )
    assert (read_first, read_last) == (first, last)
    assert failure.line == len(before) + 1 + (row if replacement == "1x" else 0)
    assert (replacement if replacement == "1x" else card) in format_deck_error(failure.cause)


@pytest.mark.parametrize("layout", [get_single_line_layout, get_pyramid_layout])
def test_title_line_does_not_invalidate_next_deck(layout):
    (deck,) = generate_decks(DEFAULT_VARIANT, 1)
    failure, read = read_decks(["My decks", *format_rows(deck, layout(DEFAULT_VARIANT))], DEFAULT_VARIANT)
    assert isinstance(failure, ParseFailure) and read == deck


def test_invalid_card_in_unspaced_row_does_not_invalidate_next_deck():
    invalid, valid = generate_decks(DEFAULT_VARIANT, 2)
    rows = [
        row.replace(" ", "")
        for deck in (invalid, valid)
        for row in format_rows(deck, get_thirteen_column_layout(DEFAULT_VARIANT))
    ]
    rows[1] = rows[1].replace(invalid[20].code, "1x")
    failure, read = read_decks(rows, DEFAULT_VARIANT)
    assert (failure.line, failure.cause.token, read) == (2, "1x", valid)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_pack_deck_is_detected_in_every_layout(layout):
    double = VARIANTS["double"]
    failure, *_ = read_decks(format_rows(generate_decks(double, 1)[0], layout(double)), DEFAULT_VARIANT)
    assert failure.cause.suggested_variant is double


def test_infinite_input_is_parsed_in_constant_memory():
    (deck,) = generate_decks(DEFAULT_VARIANT, 1)
    decks = read_decks(cycle(format_rows(deck, get_pyramid_layout(DEFAULT_VARIANT))), DEFAULT_VARIANT)
    tracemalloc.start()
    try:
        assert all(read == deck for read in islice(decks, 1_000))
        assert tracemalloc.get_traced_memory()[1] < 400_000
    finally:
        tracemalloc.stop()
