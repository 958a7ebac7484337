"""Sprites for card faces and the card back."""

from enum import Enum, auto
from functools import cache

from engine.cards import Card

from ..graphics.canvas import SHADOW_MARGIN, Canvas
from ..graphics.geometry import BoundingBox, build_star_path, build_symmetric_path, flip_path, transform_path
from ..graphics.palette_indexes import SUIT_COLOURS, PaletteIndex, apply_shade
from ..graphics.sprite import Sprite
from .courts import COURT_DRAW_FUNCTIONS, draw_court
from .suits import draw_suit

CARD_BOX = BoundingBox(0, 0, 112, 144)
CORNER_RADIUS = 9
# The card's index (rank and suit), which is the only visible part of a covered card.
RANK_BOX = BoundingBox(5, 9, 54, 38)
SUIT_BOX = BoundingBox(63, 9, 38, 38)
BODY_CENTRE = (CARD_BOX.width / 2, 96)
PIP_RADIUS = 33
ACE_PIP_RADIUS, ACE_RING_RADIUS, ACE_SUN_RADIUS = 21, 31, 42
BACK_BORDER_INSET, BACK_FRAME_INSET = 6, 11
# Fanned cards.
FAN_DIRECTION_LEFT, FAN_DIRECTION_RIGHT = -1, 1  # the direction in which a fan extends
COLLAPSED_CARD_WIDTH, FAN_OVERLAP = (
    3,
    18,
)  # in pixels: a collapsed card's visible width, and overlap with the next
STRIP_SUIT_OFFSET_Y, STRIP_SUIT_RADIUS = 1.2, 0.39  # as fractions of the rank's height
# The digits of "10" are condensed to these offsets from the centre.
TEN_DIGIT_OFFSETS, TEN_DIGIT_SCALE = (("1", -0.26), ("0", 0.21)), 0.9


class FaceStyle(Enum):
    FULL = auto()
    OVERLAPPED = auto()  # playable, with a blank body so that no partial pip is visible
    COVERED = auto()  # blank body, dimmed


def create_card_canvas(scale: float) -> Canvas:
    return Canvas(CARD_BOX.width, CARD_BOX.height, scale, SHADOW_MARGIN)


def _create_blank_card(scale: float, fill: PaletteIndex) -> Canvas:
    canvas = create_card_canvas(scale)
    canvas.draw_shadowed_box(CARD_BOX, fill, CORNER_RADIUS)
    return canvas


@cache
def render_face(card: Card, face_style: FaceStyle, scale: float) -> Sprite:
    fill = PaletteIndex.DIMMED if face_style is FaceStyle.COVERED else PaletteIndex.WHITE
    canvas = _create_blank_card(scale, fill)
    canvas.draw_text(
        RANK_BOX.centre, card.rank_name, RANK_BOX.height, SUIT_COLOURS[card.suit], max_width=RANK_BOX.width
    )
    draw_suit(canvas, card.suit, SUIT_BOX.centre, SUIT_BOX.width / 2)
    if face_style is FaceStyle.FULL:
        _draw_body(canvas, card)
    return canvas.to_sprite()


def _draw_body(canvas: Canvas, card: Card) -> None:
    if card.rank in COURT_DRAW_FUNCTIONS:
        draw_court(canvas, card.rank, BODY_CENTRE, SUIT_COLOURS[card.suit])
    elif card.rank == 1:
        canvas.draw_polygon(
            transform_path(build_star_path(ACE_SUN_RADIUS, point_count=16, inner_ratio=0.8), BODY_CENTRE),
            PaletteIndex.GOLD,
        )
        canvas.draw_circle(BODY_CENTRE, ACE_RING_RADIUS, PaletteIndex.WHITE)
        draw_suit(canvas, card.suit, BODY_CENTRE, ACE_PIP_RADIUS)
    else:
        draw_suit(canvas, card.suit, BODY_CENTRE, PIP_RADIUS)


def _draw_fanned_card(canvas: Canvas, left: int, width: int, fill: PaletteIndex, scale: float) -> None:
    box = BoundingBox(left, 0, width + FAN_OVERLAP, canvas.bounds.height)
    canvas.draw_box(box, PaletteIndex.DARK, CORNER_RADIUS * scale)
    canvas.draw_box(box.inflate(-1), fill, CORNER_RADIUS * scale - 1)


@cache
def render_strip(card: Card, is_highlighted: bool, direction: int, width: int, scale: float) -> Sprite:
    """Render the visible strip of a fanned `card`, `width` pixels wide, with its rank above its suit.

    The fan extends in `direction`. The strip is dimmed unless `is_highlighted` is true.
    """
    canvas, colour = Canvas(width + FAN_OVERLAP, round(CARD_BOX.height * scale)), SUIT_COLOURS[card.suit]
    _draw_fanned_card(canvas, 0, width, PaletteIndex.WHITE if is_highlighted else PaletteIndex.DIMMED, scale)
    height = min(width - 1, RANK_BOX.height * scale)
    x, y = (
        (width - direction) / 2 + FAN_OVERLAP * (direction == FAN_DIRECTION_RIGHT),
        RANK_BOX.top * scale + height / 2,
    )
    if len(card.rank_name) == 1 or width > 1.5 * height:
        canvas.draw_text((x, y), card.rank_name, height, colour)
    else:
        for digit, offset in TEN_DIGIT_OFFSETS:
            canvas.draw_text((x + offset * height, y), digit, TEN_DIGIT_SCALE * height, colour)
    draw_suit(canvas, card.suit, (x, y + STRIP_SUIT_OFFSET_Y * height), STRIP_SUIT_RADIUS * height)
    return canvas.to_sprite()


@cache
def render_edges(card_count: int, direction: int, scale: float) -> Sprite:
    """Render the edges of `card_count` collapsed cards in a fan that extends in `direction`."""
    canvas = Canvas(card_count * COLLAPSED_CARD_WIDTH + FAN_OVERLAP, round(CARD_BOX.height * scale))
    for left in range(0, card_count * COLLAPSED_CARD_WIDTH, COLLAPSED_CARD_WIDTH)[::-direction]:
        _draw_fanned_card(canvas, left, COLLAPSED_CARD_WIDTH, PaletteIndex.DIMMED, scale)
    return canvas.to_sprite()


@cache
def render_back(scale: float) -> Sprite:
    """Render the card back, a winged sun above a pyramid, at `scale`."""
    canvas = _create_blank_card(scale, PaletteIndex.WHITE)
    for inset, colour in (
        (BACK_BORDER_INSET, PaletteIndex.CARD_BACK),
        (BACK_FRAME_INSET, PaletteIndex.GOLD),
        (BACK_FRAME_INSET + 2, PaletteIndex.CARD_BACK),
    ):
        canvas.draw_box(CARD_BOX.inflate(-inset), colour, CORNER_RADIUS / 2)
    sun, apex = CARD_BOX.get_point(0.5, 0.26), CARD_BOX.get_point(0.5, 0.42)
    canvas.draw_circle(sun, 9, PaletteIndex.GOLD)
    for top, extent in ((-7, 38), (-1, 32), (5, 25)):
        feather = ((12, top), (extent, top), (extent - 4, top + 4), (12, top + 4))
        canvas.draw_polygon(transform_path(feather, sun), PaletteIndex.GOLD)
        canvas.draw_polygon(transform_path(flip_path(feather), sun), PaletteIndex.GOLD)
    canvas.draw_polygon(transform_path(build_symmetric_path((0, 0), (36, 46)), apex), PaletteIndex.GOLD)
    canvas.draw_polygon(transform_path(((0, 0), (36, 46), (10, 46)), apex), apply_shade(PaletteIndex.GOLD, 2))
    for top, extent in ((51, 30), (58, 18)):
        canvas.draw_polygon(
            transform_path(build_symmetric_path((extent, top), (extent, top + 2)), apex), PaletteIndex.GOLD
        )
    return canvas.to_sprite()
