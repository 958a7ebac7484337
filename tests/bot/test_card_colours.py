"""A card has the same colour on its button as in the board image."""

from dataclasses import replace

import pytest

from bot.ui import custom_ids
from bot.ui.attachments import get_render_options
from bot.ui.custom_id_codec import parse_custom_id
from engine.game import Game
from engine.variants import DEFAULT_VARIANT
from renderer.emoji import render_emoji_set
from renderer.graphics.palette import resolve_colours
from renderer.graphics.palette_indexes import SUIT_COLOURS

from ..support import build_deck, open_image
from .boards import build_cached_game, get_button_rows


@pytest.mark.parametrize("four_colour", [False, True])
def test_a_button_has_the_colour_of_its_card(four_colour):
    deck, emoji_images = build_deck("2c 3d 4h 5s 6c 7d 8h"), render_emoji_set()
    cached_game = build_cached_game(Game.from_deck(DEFAULT_VARIANT, deck))
    cached_game = replace(cached_game, preferences=cached_game.preferences._replace(four_colour=four_colour))
    colours, suits = resolve_colours(get_render_options(cached_game.preferences)), set()
    for button in (button for row in get_button_rows(cached_game) for button in row):
        if isinstance(custom_id := parse_custom_id(button["custom_id"]), custom_ids.CardButton):
            suits.add(suit := deck[custom_id.position].suit)
            image_colours = open_image(emoji_images[button["emoji"]["name"]]).convert("RGB").getcolors()
            assert colours[SUIT_COLOURS[suit]] in [colour for _count, colour in image_colours]
    assert len(suits) == 4
