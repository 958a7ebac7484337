"""Golden-image tests against the gallery. After a design change, run `python -m docs.gallery`."""

from copy import replace
from pathlib import Path

import numpy as np
from PIL import ImageFilter

from docs.gallery.__main__ import render_gallery_images
from engine.variants import VARIANTS
from renderer.board import render_board
from renderer.options import RenderOptions
from renderer.sample import build_sample_scene

from ..support import open_image

GALLERY_DIRECTORY = Path(__file__).parents[2] / "docs" / "gallery"
# Tolerates subpixel shifts of glyph edges, but not a changed stroke.
BLUR_RADIUS, MAX_CHANNEL_DIFFERENCE = (3, 45)


def matches_reference_image(image: bytes, name: str) -> bool:
    actual, reference = (
        np.asarray(open_image(data).convert("RGB").filter(ImageFilter.BoxBlur(BLUR_RADIUS)), np.int16)
        for data in (image, (GALLERY_DIRECTORY / name).read_bytes())
    )
    return actual.shape == reference.shape and np.abs(actual - reference).max() <= MAX_CHANNEL_DIFFERENCE


def test_rendered_images_match_the_gallery() -> None:
    page = GALLERY_DIRECTORY.with_suffix(".md").read_text(encoding="utf-8")
    for name, image in render_gallery_images():
        assert matches_reference_image(image, name), name
        assert f"gallery/{name}" in page


def test_comparison_detects_a_changed_suit_on_a_covered_card() -> None:
    scene = build_sample_scene(VARIANTS["double"])
    apex, *rest = scene.table.deck
    same_colour = replace(apex, suit={"c": "s", "s": "c", "d": "h", "h": "d"}[apex.suit])
    changed_scene = replace(scene, table=replace(scene.table, deck=(same_colour, *rest)))
    assert not matches_reference_image(render_board(changed_scene, RenderOptions()), "double.png")
