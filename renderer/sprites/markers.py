"""Sprites that annotate cards: hint and played-move markers, highlights, tags and empty piles."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.moves import Move

from ..graphics.canvas import SHADOW_MARGIN, Canvas
from ..graphics.font import text_sprite_cache
from ..graphics.geometry import BoundingBox, flip_path, transform_path
from ..graphics.palette_indexes import PaletteIndex, apply_shade
from ..graphics.sprite import Layer, Sprite
from ..scene import Scene
from . import icons
from .cards import CARD_BOX, CORNER_RADIUS, create_card_canvas
from .icons import IconDrawFunction
from .layout import CardSlot

RING_WIDTH, CORNER_MARK_LENGTH, STRIP_RING_WIDTH = 6, 30, 7
BADGE_RADIUS = 23
ARROW_RADIUS = 46
ARROW_PATH = ((-1, -0.46), (0.2, -0.46), (0.2, -0.8), (1, 0), (0.2, 0.8), (0.2, 0.46), (-1, 0.46))
TAG_HEIGHT, TAG_TEXT_HEIGHT, TAG_PADDING = 28, 19, 8
BRACKET_LINE_WIDTH, BRACKET_HEIGHT = 3, 13
STOCK_ICON_RADIUS = 36
# Badge anchors, as fractions of a card's width and height.
LEFT_BADGE_X, RIGHT_BADGE_X = 0.25, 0.75
BADGE_Y_FRACTIONS = (0.55, 0.85)  # two badges stack vertically when only half of the card is visible


class MarkerStyle(NamedTuple):
    """The appearance of a marker. Each has a distinct icon and outline, so none relies on colour."""

    draw_icon: IconDrawFunction
    fill: PaletteIndex
    outline: PaletteIndex  # also the icon's colour
    is_square: bool


HINT_MARKER = MarkerStyle(icons.draw_star, PaletteIndex.HINT, PaletteIndex.DARK, is_square=False)
MISTAKE_MARKER = MarkerStyle(icons.draw_cross, PaletteIndex.ALERT, PaletteIndex.WHITE, is_square=True)
UNCLASSIFIED_MARKER = MarkerStyle(icons.draw_cross, PaletteIndex.WHITE, PaletteIndex.DARK, is_square=False)
BAD_LUCK_MARKER = MarkerStyle(icons.draw_die, PaletteIndex.WHITE, PaletteIndex.DARK, is_square=True)
BADGE_ANCHORS = {HINT_MARKER: (0.85, 0.87), MISTAKE_MARKER: (0.15, 0.87)}


def get_marked_moves(scene: Scene) -> list[tuple[MarkerStyle, Move]]:
    return [
        (style, move) for style, move in ((HINT_MARKER, scene.hint), (MISTAKE_MARKER, scene.played)) if move
    ]


def iter_marker_layers(
    scene: Scene, position: int, slot: CardSlot, badge_x: float | None = None
) -> Iterator[Layer]:
    """Yield the rings and badges that `scene` puts on the card at `position`, drawn in `slot`.

    If the card is partly covered, `badge_x` is the badges' x coordinate, as a fraction of the card's width.
    """
    if position not in scene.marked_positions:
        return
    styles = [style for style, move in get_marked_moves(scene) if position in move.positions]
    if not styles:
        yield render_highlight_ring(slot.scale).create_layer_at(*slot.top_left)
    for style in styles:
        yield render_ring(style, slot.scale).create_layer_at(*slot.top_left)
    for style, y_fraction in zip(styles, BADGE_Y_FRACTIONS, strict=False):
        anchor = (badge_x, y_fraction) if badge_x else BADGE_ANCHORS[style]
        yield render_badge(style, slot.scale).create_centred_layer(*slot.get_point(*anchor))


@cache
def render_ring(style: MarkerStyle, scale: float) -> Sprite:
    """Render the ring around a marked card.

    A square `style` draws only the corners, so that a second ring stays visible between them.
    """
    canvas = create_card_canvas(scale)
    for spread, colour in (
        (RING_WIDTH + 1, style.outline),
        (RING_WIDTH, style.fill),
        (0, PaletteIndex.DARK),
        (-1, PaletteIndex.TRANSPARENT),
    ):
        canvas.draw_box(CARD_BOX.inflate(spread), colour, CORNER_RADIUS + spread)
    if style.is_square:
        inner, outer = CARD_BOX.inflate(-CORNER_MARK_LENGTH), CARD_BOX.inflate(SHADOW_MARGIN)
        canvas.draw_box(
            BoundingBox(inner.left, outer.top, inner.width, outer.height), PaletteIndex.TRANSPARENT
        )
        canvas.draw_box(
            BoundingBox(outer.left, inner.top, outer.width, inner.height), PaletteIndex.TRANSPARENT
        )
    return canvas.to_sprite()


@cache
def render_highlight_ring(scale: float) -> Sprite:
    """Render the ring around a card that the coach's explanation refers to."""
    canvas = create_card_canvas(scale)
    for spread, colour in (
        (RING_WIDTH + 2, PaletteIndex.DARK),
        (RING_WIDTH + 1, PaletteIndex.GOLD),
        (-2, PaletteIndex.DARK),
        (-3, PaletteIndex.TRANSPARENT),
    ):
        canvas.draw_box(CARD_BOX.inflate(spread), colour, CORNER_RADIUS + spread)
    return canvas.to_sprite()


@cache
def render_strip_ring(width: int, scale: float) -> Sprite:
    """Render the ring around a marked card's visible strip in a fan, `width` pixels wide."""
    canvas = Canvas(width, round(CARD_BOX.height * scale), bleed=STRIP_RING_WIDTH)
    for spread, colour in (
        (STRIP_RING_WIDTH, PaletteIndex.DARK),
        (STRIP_RING_WIDTH - 1, PaletteIndex.GOLD),
        (1, PaletteIndex.DARK),
        (0, PaletteIndex.TRANSPARENT),
    ):
        canvas.draw_box(canvas.bounds.inflate(spread), colour, CORNER_RADIUS / 2 + spread)
    return canvas.to_sprite()


@cache
def render_badge(style: MarkerStyle, scale: float) -> Sprite:
    canvas = Canvas(2 * BADGE_RADIUS, 2 * BADGE_RADIUS, scale, SHADOW_MARGIN)
    radius = CORNER_RADIUS if style.is_square else BADGE_RADIUS
    canvas.draw_shadowed_box(canvas.bounds, style.outline, radius)
    canvas.draw_box(canvas.bounds.inflate(-3), style.fill, radius - 3)
    style.draw_icon(canvas, canvas.bounds.centre, 0.68 * BADGE_RADIUS, style.outline)
    return canvas.to_sprite()


@cache
def render_arrow(style: MarkerStyle, leftward: bool, scale: float) -> Sprite:
    """Render the arrow that marks a draw or a redeal. A ring would wrongly indicate a stock card removal."""
    canvas = Canvas(2 * ARROW_RADIUS, 2 * ARROW_RADIUS, scale, SHADOW_MARGIN)
    outline = transform_path(
        flip_path(ARROW_PATH) if leftward else ARROW_PATH, canvas.bounds.centre, ARROW_RADIUS
    )
    canvas.draw_polygon(outline, style.fill)
    canvas.draw_line([*outline, *outline[:2]], style.outline, 3)
    style.draw_icon(canvas, canvas.bounds.centre, 0.68 * BADGE_RADIUS, style.outline)
    return canvas.to_sprite()


@text_sprite_cache
def render_tag(text: str, max_width: int) -> Sprite:
    """Render `text` as a gold label of at most `max_width` pixels, such as the last tap's action."""
    text, max_width = text.upper(), max_width - 2 * TAG_PADDING
    text_width = min(max_width, round(Canvas(1, 1).measure_text(text, TAG_TEXT_HEIGHT)))
    canvas = Canvas(text_width + 2 * TAG_PADDING, TAG_HEIGHT)
    canvas.draw_box(canvas.bounds, PaletteIndex.GOLD, CORNER_RADIUS)
    canvas.draw_text(canvas.bounds.centre, text, TAG_TEXT_HEIGHT, PaletteIndex.DARK, max_width=max_width)
    return canvas.to_sprite()


def render_bracket(width: int) -> Sprite:
    """Render a line `width` pixels long that extends left from a tag to the first drawn card."""
    pixels = np.full((BRACKET_HEIGHT, width), PaletteIndex.TRANSPARENT, np.uint8)
    pixels[:BRACKET_LINE_WIDTH] = pixels[:, :BRACKET_LINE_WIDTH] = PaletteIndex.GOLD
    return Sprite(pixels)


@cache
def render_empty_pile(scale: float) -> Sprite:
    canvas = create_card_canvas(scale)
    canvas.draw_box(CARD_BOX, apply_shade(PaletteIndex.TRANSPARENT, 2), CORNER_RADIUS)
    return canvas.to_sprite()


@cache
def render_redeal_placeholder(scale: float) -> Sprite:
    """Render the placeholder shown in the stock's slot while a redeal is available."""
    canvas = create_card_canvas(scale)
    for inset, colour in ((0, PaletteIndex.DARK), (1, PaletteIndex.GOLD), (4, PaletteIndex.DARK)):
        canvas.draw_box(CARD_BOX.inflate(-inset), colour, CORNER_RADIUS - inset)
    icons.draw_loop_arrow(canvas, CARD_BOX.get_point(0.5, 0.4), STOCK_ICON_RADIUS, PaletteIndex.GOLD)
    return canvas.to_sprite()
