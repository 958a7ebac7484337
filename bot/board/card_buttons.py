"""Builds a button for every playable card, in the order of the cards on the table."""

from functools import cache
from itertools import count
from math import ceil

from discord import ButtonStyle

from engine.moves import Move
from engine.table import Pile
from engine.variants import Variant
from renderer.emoji import Icon, get_emoji_name
from renderer.text.names import get_card_label, sort_playable_positions
from services.game_cache import CachedGame

from ..client.emoji_registry import EmojiIds
from ..ui import custom_ids
from ..ui.components import (
    MAX_BUTTONS_PER_ROW,
    Component,
    build_button,
    build_row,
    build_rows,
    get_custom_emoji,
)
from ..ui.symbols import SPACER_LABEL

SELECTED_STYLE, PARTNER_STYLE, HINTED_STYLE = ButtonStyle.primary, ButtonStyle.success, ButtonStyle.success

type GridCell = int | None  # a card's position, or None for a spacer


class CardButtonBuilder:
    """A builder of card buttons. A text board has no spacers, since a screen reader stops at each one."""

    def __init__(self, cached_game: CachedGame, hint: Move | None, emoji_ids: EmojiIds) -> None:
        self._game_id, self._table = cached_game.record.id, cached_game.record.game.table
        self._emoji_ids = emoji_ids
        self._has_spacers, self._spacer_counter = not cached_game.preferences.text_board, count()
        self._four_colour = cached_game.preferences.four_colour
        self._styles = dict.fromkeys(hint.positions if hint else (), HINTED_STYLE)
        if (selected_position := cached_game.input_state.selected_position) is not None:
            self._styles = dict.fromkeys(self._table.get_partners(selected_position), PARTNER_STYLE)
            self._styles[selected_position] = SELECTED_STYLE

    def build_grid(self) -> list[Component]:
        """Build the button rows for the pyramid's playable cards."""
        table = self._table
        pyramid_size = len(table.variant.coordinates)
        positions = [position for position in sort_playable_positions(table) if position < pyramid_size]
        if not self._has_spacers:
            return build_rows(map(self._build_card_button, positions), MAX_BUTTONS_PER_ROW)
        grid_rows = _assign_grid_rows(table.variant, positions)
        return [build_row(*map(self._build_card_button, row)) for row in grid_rows]

    def build_pile_buttons(self, draw_button: Component) -> list[Component]:
        """Build the top card of each waste, then `draw_button`, then the top card of an open stock."""
        table = self._table
        waste_buttons = self._build_top_card_buttons([waste[::-1] for waste in table.wastes])
        stock_buttons = self._build_top_card_buttons([table.stock] if table.variant.open_stock else [])
        return [*waste_buttons, draw_button, *stock_buttons]

    def _build_top_card_buttons(self, piles: list[Pile]) -> list[Component]:
        """Build a button for the first card of each of `piles`, or a spacer for an empty pile."""
        return [
            self._build_card_button(pile[0] if pile else None) for pile in piles if pile or self._has_spacers
        ]

    def _build_card_button(self, position: GridCell) -> Component:
        if position is None:
            custom_id = custom_ids.SpacerButton(self._game_id, next(self._spacer_counter))
            return build_button(
                SPACER_LABEL, custom_id, enabled=False, emoji=get_custom_emoji(Icon.BLANK, self._emoji_ids)
            )
        emoji_name = get_emoji_name(self._table.deck[position], self._four_colour)
        return build_button(
            get_card_label(self._table, position),
            custom_ids.CardButton(self._game_id, position),
            self._styles.get(position, ButtonStyle.secondary),
            emoji=get_custom_emoji(emoji_name, self._emoji_ids),
        )


def _assign_grid_rows(variant: Variant, positions: list[int]) -> list[list[GridCell]]:
    """Assign each of `positions` a grid cell, and return the non-empty rows.

    Each card is assigned its column from `_get_preferred_columns` if that cell is available, so that removing
    a card rarely moves other buttons. Every row gets a card while there are enough cards, so that the row
    count stays constant.
    """
    row_width, preferred_columns = MAX_BUTTONS_PER_ROW, _get_preferred_columns(variant)
    row_count = ceil(max(len(positions), sum(variant.pyramids)) / row_width)
    rows = [list[GridCell]() for _ in range(row_count)]
    cell_count, cell_index = row_count * row_width, -1
    for unassigned_count, position in zip(range(len(positions), 0, -1), positions, strict=True):
        min_index = (min(row_count, len(positions)) - unassigned_count) * row_width
        target_index = max(preferred_columns[position], min_index)
        end_of_next_row = (cell_index // row_width + 2) * row_width - 1
        cell_index = max(cell_index + 1, min(target_index, cell_count - unassigned_count, end_of_next_row))
        row = rows[cell_index // row_width]
        row += [*[None] * (cell_index % row_width - len(row)), position]
    return list(filter(None, rows))


@cache
def _get_preferred_columns(variant: Variant) -> tuple[int, ...]:
    """Return the preferred button column for each pyramid position of `variant`.

    The preferred column is the index of the bottom-row card below the position. If `variant.either_cover` is
    set, most moves add buttons and shift the existing buttons, so every position gets column 0.
    """
    if variant.either_cover:
        return (0,) * len(variant.coordinates)
    return tuple(
        sum(variant.pyramids[:pyramid]) + column + (variant.pyramids[pyramid] - row) // 2
        for pyramid, row, column in variant.coordinates
    )
