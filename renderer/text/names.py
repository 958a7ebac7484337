"""Localized display names for variants, grades, themes and cards."""

from collections.abc import Callable
from functools import partial

from engine.cards import Card, Deck
from engine.grades import RATED, Difficulty, Grade
from engine.moves import Move
from engine.table import Table
from engine.variants import Variant
from locales import N_, _

_VARIANT_NAMES = {
    "half-open": N_("Relaxed (Half-Open)"),
    "three-pass": N_("Relaxed (Three Passes)"),
    "standard": N_("Standard"),
    "open-stock": N_("Open Stock"),
    "classic": N_("Classic"),
    "tuts-tomb": N_("Tut's Tomb"),
    "apophis": N_("Apophis"),
    "pharaohs": N_("Pharaohs"),
    "double": N_("Double"),
    "endgame": N_("Puzzle"),
    "long-endgame": N_("Puzzle"),
}
_GRADE_NAMES: dict[Difficulty, str] = {
    Grade.EASY: N_("Easy"),
    Grade.MEDIUM: N_("Medium"),
    Grade.HARD: N_("Hard"),
    Grade.EXPERT: N_("Expert"),
    RATED: N_("Rated"),
}
_THEME_NAMES = {
    "green": N_("Green Baize"),
    "midnight": N_("Midnight Nile"),
    "desert": N_("Desert Dusk"),
    "royal": N_("Royal Velvet"),
}


def get_variant_name(variant: Variant) -> str:
    return _(_VARIANT_NAMES[variant.id])


def get_grade_name(grade: Difficulty) -> str:
    return _(_GRADE_NAMES[grade])


def get_theme_name(theme_id: str) -> str:
    return _(_THEME_NAMES[theme_id])


def get_card_name(table: Table, position: int) -> str:
    return str(table.deck[position])


def format_move_cards(
    deck: Deck, move: Move, separator: str = " + ", format_card: Callable[[Card], str] = str
) -> str:
    """Format the cards that `move` removes from `deck`, such as `10♦ + 3♠`; empty for a draw or a redeal.

    `format_card` formats each card, and `separator` joins the results.
    """
    return separator.join(format_card(deck[position]) for position in move.positions)


def get_card_label(table: Table, position: int) -> str:
    """Return the name of the card at `position`, with a suffix that is unique among playable cards."""
    card = get_card_name(table, position)
    if position < len(table.variant.coordinates):
        duplicate = _find_playable_duplicate(table, position)
        if duplicate is None:
            return card
        is_left = _get_horizontal_sort_key(table.variant, position) < _get_horizontal_sort_key(
            table.variant, duplicate
        )
        return _("{card} left", card=card) if is_left else _("{card} right", card=card)
    for pile, waste in enumerate(table.wastes, 1):
        if position in waste:
            if len(table.wastes) == 1:
                return _("{card} waste", card=card)
            return _("{card} waste {pile}", card=card, pile=pile)
    return _("{card} stock", card=card) if position in table.stock else card


def sort_playable_positions(table: Table) -> list[int]:
    """Return the playable positions of `table` in display order: pyramid left to right, then piles."""
    pyramid = [position for position in table.playable_positions if position < len(table.variant.coordinates)]
    return [
        *sorted(pyramid, key=partial(_get_horizontal_sort_key, table.variant)),
        *table.playable_positions[len(pyramid) :],
    ]


def _find_playable_duplicate(table: Table, position: int) -> int | None:
    if table.variant.packs == 1:
        return None
    others = (
        other
        for other in table.playable_positions
        if other != position and other < len(table.variant.coordinates)
    )
    return next((other for other in others if table.deck[other] == table.deck[position]), None)


def _get_horizontal_sort_key(variant: Variant, position: int) -> tuple[int, int]:
    pyramid, row, column = variant.coordinates[position]
    return pyramid, 2 * column - row
