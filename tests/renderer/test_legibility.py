"""Legibility at phone size, measured on rendered images."""

import random
from copy import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from engine.cards import PACK, SUIT_SYMBOLS, Card, shuffle_deck
from engine.table import Table
from engine.variants import DEFAULT_VARIANT, VARIANTS, Variant
from renderer.board import render_board, render_board_pixels
from renderer.graphics.geometry import BoundingBox
from renderer.graphics.palette import resolve_colours
from renderer.graphics.palette_indexes import COLOUR_MASK, SUIT_COLOURS, PaletteIndex
from renderer.options import RenderOptions
from renderer.scene import Scene
from renderer.sprites.cards import CARD_BOX, RANK_BOX, SUIT_BOX, FaceStyle, render_face
from renderer.sprites.layout import CardSlot, get_layout

from ..support import open_image, parametrize_variants
from .scenes import ALL_RENDER_OPTIONS, build_seeded_scenes

PHONE_DOWNSCALE_FACTOR = 3  # 900 pixels displayed at 300
WCAG_AA_CONTRAST, WCAG_AAA_CONTRAST = 4.5, 7
INDEX_BOX = replace(RANK_BOX, width=SUIT_BOX.right - RANK_BOX.left)


def get_pixel_slices(slot: CardSlot, box: BoundingBox) -> tuple[slice, slice]:
    left, top = slot.get_point(box.left / CARD_BOX.width, box.top / CARD_BOX.height)
    return slice(top, top + round(box.height * slot.scale)), slice(left, left + round(box.width * slot.scale))


def compute_contrast_ratio(*colours: tuple[int, ...]) -> float:
    channels = np.array(colours) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    luminances = linear @ (0.2126, 0.7152, 0.0722) + 0.05
    return float(luminances.max() / luminances.min())


def render_all_cards(options: RenderOptions) -> tuple[Image.Image, dict[Card, CardSlot]]:
    """Render a Pharaohs deal, which shows all 52 cards at the smallest scale of any variant."""
    variant = VARIANTS["pharaohs"]
    assert get_layout(variant).scale == min(get_layout(other).scale for other in VARIANTS.values())
    deck = shuffle_deck(rng=random.Random(0))
    image = open_image(render_board(Scene(Table.from_deck(variant, deck)), options))
    return image, dict(zip(deck, get_layout(variant).slots, strict=True))


@pytest.mark.parametrize("options", ALL_RENDER_OPTIONS, ids=str)
def test_every_rank_meets_wcag_contrast(options: RenderOptions) -> None:
    image, slots = render_all_cards(options)
    pixels = np.asarray(image.convert("RGB"))
    for card, slot in slots.items():
        counts = Image.fromarray(pixels[get_pixel_slices(slot, RANK_BOX)]).getcolors()
        (_, background_rgb), (_, colour), *_ = sorted(counts, reverse=True)
        assert compute_contrast_ratio(background_rgb, colour) >= (
            WCAG_AAA_CONTRAST if options.high_contrast else WCAG_AA_CONTRAST
        ), card


@pytest.mark.parametrize("options", ALL_RENDER_OPTIONS, ids=str)
def test_counters_and_notices_meet_wcag_contrast(options: RenderOptions) -> None:
    colours = resolve_colours(options)
    for colour, background in (
        (PaletteIndex.GOLD, PaletteIndex.DARK),
        (PaletteIndex.WHITE, PaletteIndex.ALERT),
        (PaletteIndex.HINT, PaletteIndex.DARK),
        (PaletteIndex.LABEL, PaletteIndex.BACKGROUND),
    ):
        assert compute_contrast_ratio(colours[colour], colours[background]) >= WCAG_AA_CONTRAST, colour


def test_cards_are_distinguishable_in_greyscale_at_phone_size() -> None:
    image, slots = render_all_cards(RenderOptions())
    grey = np.asarray(image.convert("L"))

    def extract_silhouette(card: Card, box: BoundingBox) -> np.ndarray:
        downscaled = np.asarray(
            Image.fromarray(grey[get_pixel_slices(slots[card], box)]).reduce(PHONE_DOWNSCALE_FACTOR), float
        )
        return (downscaled.max() - downscaled) / np.ptp(downscaled)

    for box, attribute in ((RANK_BOX, "rank"), (SUIT_BOX, "suit")):
        shapes = {card: extract_silhouette(card, box) for card in PACK}
        distances = {True: [], False: []}
        for a, b in combinations(PACK, 2):
            distances[getattr(a, attribute) == getattr(b, attribute)].append(
                np.abs(shapes[a] - shapes[b]).mean()
            )
        assert min(distances[False]) > 2 * max(distances[True]), attribute
        assert min((shape > 0.5).any(axis=1).sum() for shape in shapes.values()) >= 8, "pixels tall"


def test_four_colour_deck_has_distinct_suit_colours() -> None:
    colours = resolve_colours(RenderOptions(four_colour=True))
    assert len({colours[colour] for colour in SUIT_COLOURS.values()}) == len(SUIT_SYMBOLS)


@parametrize_variants
def test_card_indexes_are_unobscured_and_only_playable_cards_are_undimmed(variant: Variant) -> None:
    layout = get_layout(variant)
    scenes = list(build_seeded_scenes(variant, seed=6, max_count=30))
    for scene in (*scenes, *(replace(scene, ending="lost") for scene in scenes[::10])):
        table, indexes = scene.table, render_board_pixels(scene) & COLOUR_MASK
        slots = {
            position: slot for position, slot in enumerate(layout.slots) if table.pyramid >> position & 1
        }
        for position, slot in slots.items():
            face_style = FaceStyle.FULL if position in table.playable_positions else FaceStyle.COVERED
            sprite = render_face(table.deck[position], face_style, slot.scale)
            expected = sprite.pixels[
                get_pixel_slices(CardSlot(sprite.bleed, sprite.bleed, slot.scale), INDEX_BOX)
            ]
            assert np.array_equal(indexes[get_pixel_slices(slot, INDEX_BOX)], expected), table.deck[position]


@pytest.mark.parametrize("variant", [DEFAULT_VARIANT, VARIANTS["double"]], ids=lambda variant: variant.id)
def test_no_partial_pip_is_visible_between_cards(variant: Variant) -> None:
    layout = get_layout(variant)
    for scene in build_seeded_scenes(variant, seed=7, max_count=30):
        if scene.ending:
            continue
        indexes = (render_board_pixels(replace(scene, last_moves=())) & COLOUR_MASK)[: layout.tray_top]
        slots = [slot for position, slot in enumerate(layout.slots) if scene.table.pyramid >> position & 1]
        for slot in slots:
            overlapped = any(other.is_overlapping(slot) for other in slots)
            indexes[
                get_pixel_slices(
                    slot, replace(CARD_BOX, height=INDEX_BOX.bottom + 8) if overlapped else CARD_BOX
                )
            ] = PaletteIndex.TRANSPARENT
        assert not np.isin(indexes, list(SUIT_COLOURS.values())).any()
