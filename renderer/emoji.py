"""Application emoji images for the board's buttons. Discord displays them about 20 points wide."""

import io
from collections.abc import Callable
from enum import StrEnum
from functools import partial

from engine.cards import PACK, Card

from .graphics.canvas import Canvas
from .graphics.geometry import BoundingBox
from .graphics.palette import apply_palette
from .graphics.palette_indexes import SHADE_OPACITIES, SUIT_COLOURS, PaletteIndex, apply_shade
from .options import RenderOptions
from .sprites import icons
from .sprites.suits import draw_suit

EMOJI_BOX = BoundingBox(0, 0, 128, 128)  # the size that Discord stores
CORNER_RADIUS = 16
RANK_HEIGHT, RANK_MAX_WIDTH, SUIT_RADIUS = 80, 72, 22
RANK_TEN_HEIGHT, RANK_TEN_MAX_WIDTH = 70, 84
_RANK_NAMES = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
_SUIT_NAMES = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
_FOUR_COLOUR_PREFIXES = {"c": "green_", "d": "blue_"}


class Icon(StrEnum):
    """A non-card emoji. The value is its name, which is all that a screen reader announces for its button."""

    DRAW = "draw_a_card"
    REDEAL = "redeal_the_waste"
    BLANK = "no_card"


def get_emoji_name(card: Card, four_colour: bool = False) -> str:
    """Return the emoji name of `card`: `ten_of_clubs`, or `green_ten_of_clubs` if `four_colour` is set."""
    prefix = _FOUR_COLOUR_PREFIXES.get(card.suit, "") if four_colour else ""
    return f"{prefix}{_RANK_NAMES[card.rank - 1]}_of_{_SUIT_NAMES[card.suit]}"


def render_emoji_set() -> dict[str, bytes]:
    """Render every emoji, and return the PNG data by emoji name."""
    cards = {
        get_emoji_name(card, four_colour): (card, RenderOptions(four_colour=four_colour))
        for four_colour in (False, True)
        for card in PACK
    }
    images = {
        name: _render_png(partial(_draw_card, card=card), options) for name, (card, options) in cards.items()
    }
    icon_draw_functions: dict[Icon, Callable[[Canvas], None]] = {
        Icon.DRAW: partial(_draw_card_back, draw_icon=icons.draw_arrow),
        Icon.REDEAL: partial(_draw_card_back, draw_icon=icons.draw_loop_arrow),
        Icon.BLANK: lambda canvas: None,
    }
    return images | {
        str(icon): _render_png(draw_content, RenderOptions())
        for icon, draw_content in icon_draw_functions.items()
    }


def _draw_card(canvas: Canvas, card: Card) -> None:
    """Draw `card` with an enlarged rank, since only the rank affects play."""
    canvas.draw_box(EMOJI_BOX, PaletteIndex.WHITE, CORNER_RADIUS)
    colour = SUIT_COLOURS[card.suit]
    if len(card.rank_name) == 1:
        canvas.draw_text(
            EMOJI_BOX.get_point(0.34, 0.48), card.rank_name, RANK_HEIGHT, colour, max_width=RANK_MAX_WIDTH
        )
    else:
        canvas.draw_text(
            EMOJI_BOX.get_point(0.38, 0.38),
            card.rank_name,
            RANK_TEN_HEIGHT,
            colour,
            max_width=RANK_TEN_MAX_WIDTH,
        )
    draw_suit(canvas, card.suit, EMOJI_BOX.get_point(0.79, 0.77), SUIT_RADIUS)


def _draw_card_back(canvas: Canvas, draw_icon: icons.IconDrawFunction) -> None:
    canvas.draw_box(EMOJI_BOX, PaletteIndex.WHITE, CORNER_RADIUS)
    canvas.draw_box(EMOJI_BOX.inflate(-9), PaletteIndex.CARD_BACK, CORNER_RADIUS / 2)
    draw_icon(canvas, EMOJI_BOX.centre, 42, PaletteIndex.WHITE)


def _render_png(draw_content: Callable[[Canvas], None], options: RenderOptions) -> bytes:
    canvas = Canvas(EMOJI_BOX.width, EMOJI_BOX.height)
    draw_content(canvas)
    opacity = bytearray([255] * 256)
    for level, fraction in enumerate(SHADE_OPACITIES):
        opacity[apply_shade(PaletteIndex.TRANSPARENT, level)] = round(255 * fraction)
    buffer = io.BytesIO()
    apply_palette(canvas.to_sprite().pixels, options).save(buffer, "PNG", transparency=bytes(opacity))
    return buffer.getvalue()
