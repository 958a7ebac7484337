"""The table background, and text drawn directly on it."""

from functools import cache

import numpy as np

from ..graphics.canvas import Canvas
from ..graphics.font import text_sprite_cache
from ..graphics.geometry import transform_path
from ..graphics.palette_indexes import COLOUR_RAMPS, PaletteIndex, apply_shade
from ..graphics.sprite import Pixels, Sprite, composite_layers
from .layout import IMAGE_WIDTH, BoardLayout

BORDER_WIDTH, BORDER_RADIUS = 10, 18
STRIPE_WIDTH = 2  # the width of one stripe of the border or its shadow
GRADIENT_Y_FRACTION = 0.66  # the gradient's centre, as a fraction of the distance to the tray
GRADIENT_RADIUS, GRADIENT_STEP = 400, 30
BACKGROUND_PYRAMIDS = ((0.31, 105), (0.68, 130), (0.48, 190))  # (x fraction, height) of each pyramid
LABEL_TEXT_HEIGHT = 20
LIT_FACE_PATH, SHADED_FACE_PATH = ((-1, 0), (0, -1), (0.3, 0)), ((0.3, 0), (0, -1), (1, 0))


@cache
def render_board_background(layout: BoardLayout) -> Sprite:
    """Render the background for `layout`. It contains no text, so all languages share the sprite."""
    canvas = Canvas(IMAGE_WIDTH, layout.height, background=PaletteIndex.BACKGROUND)
    _draw_gradient_and_pyramids(canvas, layout.tray_top)
    _draw_tray(canvas, layout)
    return _add_border(canvas.to_sprite().pixels)


def render_plain_background(height: int) -> Sprite:
    return _add_border(np.full((height, IMAGE_WIDTH), PaletteIndex.BACKGROUND, np.uint8))


@text_sprite_cache
def render_title(text: str, width: float, height: float, max_text_height: float) -> Sprite:
    """Render `text` for the background, wrapped and right-aligned in a `width` by `height` box."""
    canvas = Canvas(width, height, background=PaletteIndex.BACKGROUND)
    canvas.draw_paragraph(
        canvas.bounds.inflate(-STRIPE_WIDTH), text, max_text_height, PaletteIndex.LABEL, "r"
    )
    return _remove_background(canvas)


@text_sprite_cache
def render_label(text: str, max_width: int) -> Sprite:
    """Render `text` in upper case for the background, cropped to its width and at most `max_width`."""
    text_width = min(max_width, Canvas(1, 1).measure_text(text.upper(), LABEL_TEXT_HEIGHT))
    canvas = Canvas(text_width, 2 * LABEL_TEXT_HEIGHT, background=PaletteIndex.BACKGROUND)
    canvas.draw_text(
        canvas.bounds.centre, text.upper(), LABEL_TEXT_HEIGHT, PaletteIndex.LABEL, max_width=max_width
    )
    return _remove_background(canvas)


def _remove_background(canvas: Canvas) -> Sprite:
    """Convert `canvas` to a sprite whose background is transparent, keeping its anti-aliased edges."""
    pixels = canvas.to_sprite().pixels
    pixels[pixels == PaletteIndex.BACKGROUND] = PaletteIndex.TRANSPARENT
    return Sprite(pixels)


def _add_border(pixels: Pixels) -> Sprite:
    """Return `pixels` as a sprite with a bevelled border and the border's inner shadow."""
    border = _render_border_template()
    for axis, size in enumerate(pixels.shape):
        middle = border.shape[axis] // 2
        border = np.repeat(border, [*[1] * middle, size - 2 * middle, *[1] * middle], axis)
    return Sprite(composite_layers(Sprite(pixels), [Sprite(border).create_layer_at(0, 0)]))


@cache
def _render_border_template() -> Pixels:
    """Render a minimal border, which scales to any size by repeating its middle row and column."""
    size = 2 * (BORDER_WIDTH + BORDER_RADIUS + STRIPE_WIDTH) + 1
    border = Canvas(size, size, background=PaletteIndex.BORDER)
    bevel = (
        apply_shade(PaletteIndex.BORDER, 1),
        apply_shade(PaletteIndex.BORDER, 3),
        apply_shade(PaletteIndex.GOLD, 1),
        PaletteIndex.DARK,
    )
    shadow = (apply_shade(PaletteIndex.TRANSPARENT, depth) for depth in (2, 1, 0))
    for stripe, colour in enumerate((*bevel, *shadow), 1 - len(bevel)):
        border.draw_box(
            border.bounds.inflate(-BORDER_WIDTH - stripe * STRIPE_WIDTH),
            colour,
            BORDER_RADIUS - stripe * STRIPE_WIDTH,
        )
    return border.to_sprite().pixels


def _draw_gradient_and_pyramids(canvas: Canvas, horizon: int) -> None:
    """Draw a radial gradient and three pyramids on `horizon`, which are visible behind the cards."""
    tones = COLOUR_RAMPS[PaletteIndex.BACKGROUND, PaletteIndex.HIGHLIGHT]
    for ring, tone in enumerate(tones[1:]):
        canvas.draw_circle(
            (IMAGE_WIDTH / 2, GRADIENT_Y_FRACTION * horizon), GRADIENT_RADIUS - ring * GRADIENT_STEP, tone
        )
    for x_fraction, height in BACKGROUND_PYRAMIDS:
        base_centre = (x_fraction * IMAGE_WIDTH, horizon)
        canvas.draw_polygon(transform_path(LIT_FACE_PATH, base_centre, height), tones[2])
        canvas.draw_polygon(
            transform_path(SHADED_FACE_PATH, base_centre, height), apply_shade(PaletteIndex.BACKGROUND, 1)
        )


def _draw_tray(canvas: Canvas, layout: BoardLayout) -> None:
    """Draw the tray of `layout` as a recessed area with a gold top edge."""
    stripe_colours = (
        apply_shade(PaletteIndex.GOLD, 2),
        apply_shade(PaletteIndex.BACKGROUND, 3),
        apply_shade(PaletteIndex.BACKGROUND, 2),
        apply_shade(PaletteIndex.BACKGROUND, 2),
        apply_shade(PaletteIndex.BACKGROUND, 1),
    )
    for stripe, colour in enumerate(stripe_colours):
        canvas.draw_box(canvas.bounds.translate(0, layout.tray_top + stripe * STRIPE_WIDTH), colour)
