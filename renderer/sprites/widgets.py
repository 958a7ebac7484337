"""Panel widgets: counters, the pass indicator and notices."""

from collections.abc import Iterator
from functools import cache

from engine.cards import KING, RANK_NAMES

from ..graphics.canvas import SHADOW_MARGIN, Canvas
from ..graphics.font import text_sprite_cache
from ..graphics.geometry import BoundingBox
from ..graphics.palette_indexes import PaletteIndex, apply_shade
from ..graphics.sprite import Layer, Sprite
from ..scene import RANK_PAIRS

NOTICE_BOX = BoundingBox(0, 0, 172, 150)  # the space available beside a pyramid's apex
COUNTER_BOX = BoundingBox(0, 0, 206, 50)
PASS_COUNTER_BOX = NOTICE_BOX._replace(height=COUNTER_BOX.height)
PANEL_RADIUS, WIDGET_PADDING, PANEL_BORDER_WIDTH = 12, 14, 2
PANEL_BORDER_COLOUR, MUTED_COLOUR, TRACK_COLOUR = (
    apply_shade(PaletteIndex.GOLD, 2),
    apply_shade(PaletteIndex.WHITE, 1),
    apply_shade(PaletteIndex.DIMMED, 3),
)
WIDGET_LABEL_TEXT_HEIGHT, NUMBER_TEXT_HEIGHT, RANK_PAIR_TEXT_HEIGHT = 22, 27, 23
DIGIT_WIDTH, DIGIT_HEIGHT, MIN_DIGIT_COUNT = 19, 32, 2


def create_panel(
    box: BoundingBox, colour: int = PaletteIndex.DARK, border_colour: int = PANEL_BORDER_COLOUR
) -> Canvas:
    canvas = Canvas(box.width, box.height, bleed=SHADOW_MARGIN)
    canvas.draw_shadowed_box(box, border_colour, PANEL_RADIUS)
    canvas.draw_box(box.inflate(-1 - PANEL_BORDER_WIDTH), colour, PANEL_RADIUS - PANEL_BORDER_WIDTH)
    return canvas


def create_flat_panel(box: BoundingBox) -> Canvas:
    """Return a canvas the size of `box` with a shadowless panel, for charts and statistics."""
    canvas = Canvas(box.width, box.height, background=PaletteIndex.BACKGROUND)
    canvas.draw_box(canvas.bounds, PANEL_BORDER_COLOUR, PANEL_RADIUS)
    canvas.draw_box(
        canvas.bounds.inflate(-PANEL_BORDER_WIDTH), PaletteIndex.DARK, PANEL_RADIUS - PANEL_BORDER_WIDTH
    )
    return canvas


def iter_counter_layers(label: str, value: int, left: int, top: int) -> Iterator[Layer]:
    """Yield the layers of a counter that shows `label` and `value` at (`left`, `top`).

    The value is composed of cached digit sprites, so that a move never rasterizes text.
    """
    digits = str(value)
    yield _render_counter_panel(label, max(MIN_DIGIT_COUNT, len(digits))).create_layer_at(left, top)
    right, top = (
        left + round(COUNTER_BOX.width) - WIDGET_PADDING,
        top + round(COUNTER_BOX.height - DIGIT_HEIGHT) // 2,
    )
    for index, digit in enumerate(reversed(digits), 1):
        yield _render_digit(digit).create_layer_at(right - index * DIGIT_WIDTH, top)


@text_sprite_cache
def _render_counter_panel(label: str, digit_count: int) -> Sprite:
    canvas, content_box = create_panel(COUNTER_BOX), COUNTER_BOX.inflate(-WIDGET_PADDING)
    max_width = content_box.width - digit_count * DIGIT_WIDTH - WIDGET_PADDING / 2
    canvas.draw_text(
        content_box.get_point(0, 0.5), label, WIDGET_LABEL_TEXT_HEIGHT, PaletteIndex.GOLD, "l", max_width
    )
    return canvas.to_sprite()


@cache
def _render_digit(digit: str) -> Sprite:
    canvas = Canvas(DIGIT_WIDTH, DIGIT_HEIGHT, background=PaletteIndex.DARK)
    canvas.draw_text(canvas.bounds.centre, digit, NUMBER_TEXT_HEIGHT, PaletteIndex.WHITE)
    return canvas.to_sprite()


@text_sprite_cache
def render_pass_panel(text: str, is_new_pass: bool) -> Sprite:
    canvas = (
        create_panel(PASS_COUNTER_BOX, PaletteIndex.GOLD, PaletteIndex.GOLD)
        if is_new_pass
        else create_panel(PASS_COUNTER_BOX)
    )
    colour = PaletteIndex.DARK if is_new_pass else PaletteIndex.GOLD
    canvas.draw_text(
        PASS_COUNTER_BOX.centre,
        text,
        WIDGET_LABEL_TEXT_HEIGHT,
        colour,
        max_width=PASS_COUNTER_BOX.width - 1.5 * WIDGET_PADDING,
    )
    return canvas.to_sprite()


@cache
def render_pairs_notice() -> Sprite:
    canvas, y_fractions = create_panel(NOTICE_BOX), (0.17, 0.39, 0.61, 0.83)
    cells = [
        NOTICE_BOX.get_point(x_fraction, y_fraction)
        for y_fraction in y_fractions
        for x_fraction in (0.28, 0.74)
    ]
    for cell, label in zip(cells, (*map("+".join, RANK_PAIRS), RANK_NAMES[KING - 1]), strict=False):
        canvas.draw_text(cell, label, RANK_PAIR_TEXT_HEIGHT, PaletteIndex.WHITE)
    canvas.draw_text(cells[-1], f"= {KING}", RANK_PAIR_TEXT_HEIGHT, PaletteIndex.GOLD)
    return canvas.to_sprite()


@text_sprite_cache
def render_alert_notice(text: str) -> Sprite:
    """Render `text` as a notice beside the pyramid, so that it doesn't cover any card."""
    canvas = create_panel(NOTICE_BOX, PaletteIndex.ALERT, PaletteIndex.WHITE)
    canvas.draw_paragraph(
        NOTICE_BOX.inflate(-WIDGET_PADDING), text.upper(), 1.2 * NUMBER_TEXT_HEIGHT, PaletteIndex.WHITE
    )
    return canvas.to_sprite()
