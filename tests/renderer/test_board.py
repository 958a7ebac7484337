import random
from copy import replace

import numpy as np
import pytest

from engine.cards import PACK, Deck, shuffle_deck
from engine.game import Game
from engine.moves import DRAW, REDEAL, make_removal
from engine.table import Table
from engine.variants import DEFAULT_VARIANT, VARIANTS, Variant
from renderer.board import render_board, render_board_pixels, warm_sprite_cache
from renderer.graphics.palette_indexes import COLOUR_MASK, COLOUR_RAMPS, PaletteIndex
from renderer.options import RenderOptions
from renderer.sample import build_sample_scene
from renderer.scene import Scene
from renderer.sprites.cards import render_face, render_strip
from renderer.sprites.layout import BOARD_MARGIN, get_layout

from ..support import hash_pixels, open_image, parametrize_variants
from .scenes import ALL_RENDER_OPTIONS, build_seeded_scenes, iter_dense_scenes


def build_worst_case_deck(variant: Variant, seed: int) -> Deck:
    """Return a deck with courts and aces in every fully visible slot: the worst case for compression."""
    cards = sorted(shuffle_deck(variant.packs, random.Random(seed)), key=lambda card: 1 < card.rank < 11)
    covered = [*map(bool, variant.cover_masks), *[False] * variant.stock_size]
    positions = sorted(range(variant.deck_size), key=covered.__getitem__)
    return tuple(card for _, card in sorted(zip(positions, cards, strict=True)))


@parametrize_variants
def test_png_decodes_to_the_rendered_pixels(variant: Variant) -> None:
    for scene in build_seeded_scenes(variant, seed=1, max_count=5):
        image = open_image(render_board(scene, RenderOptions()))
        assert image.format == "PNG"
        assert np.array_equal(np.asarray(image), render_board_pixels(scene))


@parametrize_variants
def test_image_dimensions_are_constant_and_file_size_is_bounded(variant: Variant) -> None:
    scenes = build_seeded_scenes(variant, seed=2)
    for seed in range(8):
        scenes += iter_dense_scenes(
            Game.from_deck(variant, build_worst_case_deck(variant, seed)), random.Random(seed), max_count=4
        )
    scenes += [replace(scene, ending="lost") for scene in scenes[-4:]]
    scenes.append(replace(scenes[0], table=replace(scenes[0].table, pyramid=0), ending="won"))
    images = [
        render_board(scene, options)
        for scene, options in zip(scenes, ALL_RENDER_OPTIONS * len(scenes), strict=False)
    ]
    [(width, height)] = {open_image(image).size for image in images}
    assert width >= 900
    assert 1 <= width / height <= 11 / 7
    assert max(map(len, images)) <= 60_000


def test_each_scene_field_changes_the_image() -> None:
    base_scene = replace(
        build_sample_scene(DEFAULT_VARIANT),
        last_moves=(),
        previous_table=None,
        show_pairs=False,
        par=30,
        sample=False,
    )
    pair, drawn = base_scene.table.removals[0], base_scene.table.apply_line((DRAW, DRAW))
    changes = [
        {},
        {"last_moves": build_sample_scene(DEFAULT_VARIANT).last_moves},
        *(
            {
                "table": drawn,
                "last_moves": (DRAW,) * n,
                "previous_table": base_scene.table.apply_line((DRAW,) * (2 - n)),
            }
            for n in range(3)
        ),
        {"last_moves": (REDEAL,)},
        {"seen": base_scene.table.shown_count + 1},
        {"undone": True},
        *({"hint": move} for move in (pair, DRAW, REDEAL)),
        *({"played": move} for move in (pair, DRAW)),
        {"hint": pair, "played": pair},
        {"sample": True},
        *({"moves": moves} for moves in (50, 123_456)),
        *({"par": par} for par in (31, None)),
        {"exact": False},
        {"show_pairs": True},
        *({"ending": ending} for ending in ("stuck", "lost", "won")),
        *({"ending": "won", "par": 20, "moves": moves} for moves in (20, 40)),
    ]
    assert len({render_board(replace(base_scene, **change), RenderOptions()) for change in changes}) == len(
        changes
    )


def test_selection_does_not_change_the_image() -> None:
    scene = build_sample_scene(DEFAULT_VARIANT)
    assert render_board(
        replace(scene, selected=scene.table.playable_positions[0]), RenderOptions()
    ) == render_board(scene, RenderOptions())


def test_draw_hint_does_not_ring_the_open_stock_card() -> None:
    table = Table.from_deck(VARIANTS["open-stock"], PACK)
    top = get_layout(table.variant).tray_slot.top
    assert PaletteIndex.HINT in render_board_pixels(Scene(table, hint=DRAW))[top:]
    assert PaletteIndex.HINT not in render_board_pixels(Scene(table, hint=DRAW))[top]
    assert PaletteIndex.HINT in render_board_pixels(Scene(table, hint=make_removal(22, table.stock[0])))[top]


def test_played_and_hint_markers_differ_in_shape() -> None:
    base_scene = Scene(Table.from_deck(DEFAULT_VARIANT, PACK))
    for move in (make_removal(25), DRAW):
        hinted, played = (
            render_board_pixels(replace(base_scene, **{field: move})) for field in ("hint", "played")
        )
        hint_mask, played_mask = hinted == PaletteIndex.HINT, played == PaletteIndex.ALERT
        assert (hint_mask ^ played_mask).sum() > 0.1 * (hint_mask | played_mask).sum()


def test_each_option_combination_renders_a_distinct_image() -> None:
    scene = build_sample_scene(DEFAULT_VARIANT)
    assert len({hash_pixels(render_board(scene, options)) for options in ALL_RENDER_OPTIONS}) == len(
        ALL_RENDER_OPTIONS
    )


@pytest.mark.parametrize(("redeals", "offered"), [(0, True), (1, False)])
def test_redeal_placeholder_is_shown_only_while_a_redeal_remains(redeals: int, offered: bool) -> None:
    dealt = Table.from_deck(DEFAULT_VARIANT, shuffle_deck(rng=random.Random(0)))
    table = replace(dealt.apply_line((DRAW,) * len(dealt.stock)), redeals=redeals)
    slot = get_layout(DEFAULT_VARIANT).tray_slot
    assert (
        PaletteIndex.GOLD
        in render_board_pixels(Scene(table))[slot.top : slot.get_point(0, 1)[1], -BOARD_MARGIN - slot.width :]
    ) == offered


def test_warmed_sprite_cache_has_no_card_misses() -> None:
    render_face.cache_clear()
    render_strip.cache_clear()
    warm_sprite_cache()
    miss_counts = render_face.cache_info().misses, render_strip.cache_info().misses
    for scene, options in zip(
        build_seeded_scenes(DEFAULT_VARIANT, seed=5), ALL_RENDER_OPTIONS * 4, strict=False
    ):
        render_board(scene, options)
    assert (render_face.cache_info().misses, render_strip.cache_info().misses) == miss_counts


def test_blend_indexes_do_not_use_the_shade_bits() -> None:
    assert max(map(max, COLOUR_RAMPS.values())) <= COLOUR_MASK
