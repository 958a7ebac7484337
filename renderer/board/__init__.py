"""Rendering of a game's board as an image."""

from copy import replace
from itertools import product

from engine.cards import PACK
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT

from ..graphics.font import use_supported_language
from ..graphics.palette import encode_png
from ..graphics.sprite import Pixels, composite_layers
from ..options import RenderOptions
from ..sample import build_sample_scene
from ..scene import Scene
from ..sprites.background import render_board_background
from ..sprites.cards import FAN_DIRECTION_LEFT, FAN_DIRECTION_RIGHT, FaceStyle, render_face, render_strip
from ..sprites.layout import get_layout
from .layers import REMOVED_CARD_SCALE, iter_layers
from .tray import STRIP_WIDTHS


def render_board(scene: Scene, options: RenderOptions) -> bytes:
    """Render `scene` as a PNG. This takes about a millisecond, so it may run on the event loop."""
    return encode_png(render_board_pixels(scene), options)


def render_board_pixels(scene: Scene) -> Pixels:
    with use_supported_language():
        return composite_layers(render_board_background(get_layout(scene.table.variant)), iter_layers(scene))


def warm_sprite_cache() -> None:
    """Pre-render the card sprites of the most played variants, to avoid cache misses during moves."""
    for variant in (DEFAULT_VARIANT, DAILY_VARIANT):
        for ending in (None, "won", "stuck", "lost"):
            render_board(replace(build_sample_scene(variant), ending=ending), RenderOptions())
        layout = get_layout(variant)
        for card in PACK:
            for face_style in FaceStyle:
                render_face(card, face_style, layout.scale)
            for face_style in (FaceStyle.FULL, FaceStyle.COVERED):
                render_face(card, face_style, layout.tray_slot.scale)
            for direction, width in product((FAN_DIRECTION_LEFT, FAN_DIRECTION_RIGHT), STRIP_WIDTHS):
                render_strip(card, False, direction, width, layout.tray_slot.scale)
            render_face(card, FaceStyle.FULL, REMOVED_CARD_SCALE)
