"""Overlays for won and lost games."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from engine.cards import Card
from locales import ngettext, pgettext

from ..graphics.canvas import Canvas
from ..graphics.font import text_sprite_cache
from ..graphics.geometry import BoundingBox, build_star_path, transform_path
from ..graphics.palette_indexes import PaletteIndex, apply_shade
from ..graphics.sprite import Layer, Sprite
from ..scene import Scene
from .cards import CARD_BOX, FaceStyle, render_face
from .layout import BOARD_MARGIN, COLUMN_PITCH, IMAGE_WIDTH, BoardLayout
from .widgets import NOTICE_BOX, create_panel, render_alert_notice

BANNER_BOX = BoundingBox(0, 0, 620, 170)
MAX_TEXT_WIDTH, LINE_HEIGHT_RATIO = 560, 1.7  # the ratio is to cap height, and fits accents and descenders
HEADLINE_TEXT_HEIGHT, HEADLINE_OFFSET_Y, DETAIL_TEXT_HEIGHT, DETAIL_OFFSET_Y = 54, 30, 25, 29
SUN_RADIUS, SUN_RAY_COUNT, SUN_OFFSET_Y = 215, 24, 130
BANNER_OFFSET_Y = 110  # below the centre, to leave space for the court cards
COURT_CARDS = (Card(11, "c"), Card(12, "d"), Card(13, "s"), Card(12, "h"), Card(11, "s"))
COURT_STEP_Y = 7  # how much lower each card is than its inner neighbour


def iter_ending_layers(scene: Scene, layout: BoardLayout) -> Iterator[Layer]:
    centre = IMAGE_WIDTH // 2, layout.tray_top // 2 + BANNER_OFFSET_Y
    if scene.ending == "won":
        yield from _iter_victory_layers(scene, *centre)
    elif scene.ending == "lost":
        yield _render_dimming_overlay(layout.height).create_layer_at(0, 0)
        # The notice goes in the corner so that the remaining cards stay visible.
        yield render_alert_notice(pgettext("picture", "Game over")).create_layer_at(
            IMAGE_WIDTH - BOARD_MARGIN - round(NOTICE_BOX.width), BOARD_MARGIN
        )


def _iter_victory_layers(scene: Scene, x: int, y: int) -> Iterator[Layer]:
    """Yield the layers of the win overlay at (`x`, `y`): sun, court cards and banner."""
    yield _render_sun().create_centred_layer(x, y - SUN_OFFSET_Y)
    for column, card in enumerate(COURT_CARDS, -(len(COURT_CARDS) // 2)):
        y_offset = round(BANNER_BOX.height + CARD_BOX.height) // 2 - COURT_STEP_Y * abs(column)
        yield render_face(card, FaceStyle.FULL, 1.0).create_centred_layer(
            x + column * COLUMN_PITCH, y - y_offset
        )
    detail = ngettext("Cleared in {n} move", "Cleared in {n} moves", scene.moves)
    yield from _iter_banner_layers(pgettext("picture", "You win!"), detail, x, y)


def _iter_banner_layers(headline: str, detail: str, x: int, y: int) -> Iterator[Layer]:
    yield _render_banner_panel().create_centred_layer(x, y)
    yield _render_headline(headline).create_centred_layer(x, y - HEADLINE_OFFSET_Y)
    yield _render_text_line(detail, DETAIL_TEXT_HEIGHT, PaletteIndex.WHITE).create_centred_layer(
        x, y + DETAIL_OFFSET_Y
    )


@cache
def _render_banner_panel() -> Sprite:
    return create_panel(BANNER_BOX, border_colour=PaletteIndex.GOLD).to_sprite()


@text_sprite_cache
def _render_headline(text: str) -> Sprite:
    return _render_text_line(text.upper(), HEADLINE_TEXT_HEIGHT, PaletteIndex.GOLD)


def _render_text_line(text: str, height: int, colour: PaletteIndex) -> Sprite:
    canvas = Canvas(MAX_TEXT_WIDTH, round(LINE_HEIGHT_RATIO * height), background=PaletteIndex.DARK)
    canvas.draw_text(canvas.bounds.centre, text, height, colour, max_width=MAX_TEXT_WIDTH)
    return canvas.to_sprite()


@cache
def _render_sun() -> Sprite:
    canvas = Canvas(2 * SUN_RADIUS, 2 * SUN_RADIUS)
    centre = canvas.bounds.centre
    canvas.draw_polygon(
        transform_path(build_star_path(SUN_RADIUS, SUN_RAY_COUNT, inner_ratio=0.72), centre),
        apply_shade(PaletteIndex.GOLD, 1),
        outlined=True,
    )
    canvas.draw_circle(centre, 0.7 * SUN_RADIUS, PaletteIndex.GOLD, outlined=True)
    return canvas.to_sprite()


def _render_dimming_overlay(height: int) -> Sprite:
    return Sprite(np.full((height, IMAGE_WIDTH), apply_shade(PaletteIndex.TRANSPARENT, 1), np.uint8))
