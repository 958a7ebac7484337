"""A baseline renderer that pastes cached card sprites on an RGB image and saves it as a default PNG.

It has the real renderer's size, background and card sprites, and omits its counters, highlights and seen
cards.
"""

from functools import cache
from io import BytesIO

from PIL import Image

from engine.cards import Card
from engine.table import Table
from engine.variants import Variant
from renderer.graphics.palette import apply_palette
from renderer.options import RenderOptions
from renderer.sprites.background import render_board_background
from renderer.sprites.cards import FaceStyle, render_back, render_face
from renderer.sprites.layout import COLUMN_PITCH, CardSlot, get_layout


@cache
def _render_background(variant: Variant) -> Image.Image:
    return apply_palette(render_board_background(get_layout(variant)).pixels, RenderOptions()).convert("RGB")


@cache
def _render_sprite(card: Card | None, scale: float) -> Image.Image:
    sprite = render_face(card, FaceStyle.FULL, scale) if card else render_back(scale)
    image = apply_palette(sprite.pixels, RenderOptions()).convert("RGBA")
    image.putalpha(Image.fromarray(~sprite.transparency_mask))
    return image.crop(image.getbbox())


def render_baseline_image(table: Table) -> bytes:
    layout, deck = get_layout(table.variant), table.deck
    cards: list[tuple[Card | None, CardSlot]] = [
        (deck[position], slot) for position, slot in enumerate(layout.slots) if table.pyramid >> position & 1
    ]
    tops = [deck[waste[-1]] for waste in table.wastes if waste]
    stock = [deck[top] if table.variant.open_stock else None for top in table.stock[:1]]
    cards += [
        (card, layout.tray_slot._replace(left=pile * COLUMN_PITCH))
        for pile, card in enumerate((*tops, *stock), 1)
    ]

    image = _render_background(table.variant).copy()
    for card, slot in cards:
        sprite = _render_sprite(card, slot.scale)
        image.paste(sprite, (slot.left, slot.top), sprite)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
