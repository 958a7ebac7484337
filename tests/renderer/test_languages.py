"""Images and text in pseudo-languages whose strings are longer than English."""

import gc
import random
from collections.abc import Iterator
from copy import replace
from itertools import combinations

import numpy as np
import pytest

from bot.views.stats import to_stats_summary
from docs.gallery.__main__ import build_example_chart_points, build_example_stats
from engine.cards import shuffle_deck
from engine.game import Game
from engine.moves import DRAW
from engine.variants import DAILY_VARIANT, Variant
from locales import use_language
from renderer.board import render_board
from renderer.chart import render_win_chart
from renderer.graphics.canvas import Canvas
from renderer.graphics.font import TEXT_CACHE_SIZE, replace_missing_glyphs
from renderer.graphics.geometry import BoundingBox
from renderer.graphics.palette_indexes import PaletteIndex
from renderer.graphics.sprite import Sprite
from renderer.options import RenderOptions
from renderer.sample import build_sample_scene
from renderer.scene import Scene
from renderer.sprites import background
from renderer.stats_card import render_stats_card
from renderer.text import board as board_text
from renderer.text.stats import render_stats_alt_text

from ..support import parametrize_variants
from .sample_stats import MAXIMAL_STATS
from .scenes import build_seeded_scenes


def render_all_images() -> Iterator[bytes]:
    """Yield images that together contain every string that the renderer can draw."""
    base_scene = Scene(
        Game.from_deck(DAILY_VARIANT, build_sample_scene(DAILY_VARIANT).table.deck).initial_table,
        moves=123,
        par=45,
    )
    yield render_board(replace(base_scene, sample=True, undone=True, exact=False), RenderOptions())
    for ending in ("stuck", "lost", "won"):
        yield render_board(replace(base_scene, ending=ending), RenderOptions())
    yield render_win_chart(build_example_chart_points(), RenderOptions())
    yield from (
        render_stats_card(to_stats_summary(stats), RenderOptions())
        for stats in (build_example_stats(), MAXIMAL_STATS)
    )


def test_images_are_translated_if_the_font_supports_the_script(set_pseudo_language) -> None:
    english = list(render_all_images())
    set_pseudo_language("uk", "ж")
    for translated, original in zip(render_all_images(), english, strict=True):
        assert translated != original
        assert len(translated) <= 60_000
    with use_language("en"):
        assert list(render_all_images()) == english


def test_images_fall_back_to_english_if_the_font_lacks_the_script(set_pseudo_language) -> None:
    english = list(render_all_images())
    set_pseudo_language("ko", "한")
    assert list(render_all_images()) == english
    assert "한" in board_text.render_alt_text(build_sample_scene(DAILY_VARIANT))


def test_missing_glyphs_are_replaced_with_spaces() -> None:
    assert replace_missing_glyphs("Ça ж★日") == "Ça ж  "


@pytest.mark.parametrize("expansion", [0.4, 3])
def test_text_stays_inside_its_canvas_and_does_not_overlap(
    set_pseudo_language, monkeypatch, expansion: float
) -> None:
    text_boxes, draw_text = dict[Canvas, list[tuple[str, BoundingBox]]](), Canvas.draw_text

    def record_text(canvas: Canvas, anchor, text: str, height: float, colour: int, *args, **kwargs) -> None:
        padding = 100
        scratch_canvas = Canvas(canvas.bounds.width + 2 * padding, 3 * height)
        draw_text(
            scratch_canvas,
            (anchor[0] + padding, 1.5 * height),
            text,
            height,
            PaletteIndex.WHITE,
            *args,
            **kwargs,
        )
        if (columns := np.flatnonzero(scratch_canvas.to_sprite().pixels.any(0))).size:
            box = BoundingBox(columns[0] - padding, anchor[1] - height / 2, np.ptp(columns), height)
            text_boxes.setdefault(canvas, []).append((text, box))
        draw_text(canvas, anchor, text, height, colour, *args, **kwargs)

    set_pseudo_language("bg", "ш", expansion)
    monkeypatch.setattr(Canvas, "draw_text", record_text)
    list(render_all_images())
    assert sum("ш" in text.lower() for texts in text_boxes.values() for text, _ in texts) > 40
    for canvas, texts in text_boxes.items():
        for text, box in texts:
            assert box.left >= -1 and box.right <= canvas.bounds.width, text
        for (first_text, a), (second_text, b) in combinations(texts, 2):
            is_disjoint = (
                a.right < b.left or b.right < a.left or abs(a.centre[1] - b.centre[1]) >= a.height / 2
            )
            assert is_disjoint, (first_text, second_text)


def test_text_sprite_cache_is_bounded(monkeypatch) -> None:
    def count_sprites() -> int:
        return sum(isinstance(instance, Sprite) for instance in gc.get_objects())

    table = build_sample_scene(DAILY_VARIANT).table
    render_board(Scene(table), RenderOptions())
    background.render_title.cache_clear()
    initial_count = count_sprites()
    for name in range(2 * TEXT_CACHE_SIZE):
        monkeypatch.setattr("renderer.board.layers.get_variant_name", lambda _, name=name: f"Variant {name}")
        render_board(Scene(table), RenderOptions())
    assert count_sprites() - initial_count <= TEXT_CACHE_SIZE


def iter_longest_text_scenes(variant: Variant) -> Iterator[Scene]:
    for seed in range(8):
        scenes = build_seeded_scenes(variant, seed, max_count=25)
        if variant.wastes:  # one tap that draws all the stock
            game = Game.from_deck(variant, shuffle_deck(variant.packs, random.Random(seed)))
            game = game.play_moves(*[DRAW] * (variant.stock_size // variant.draw))
            scenes.append(
                replace(
                    scenes[0],
                    table=game.table,
                    last_moves=game.taps[-1],
                    previous_table=game.previous_table,
                    undone=False,
                )
            )
        yield from (
            replace(scene, selected=max(scene.table.playable_positions, default=None)) for scene in scenes
        )


@parametrize_variants
def test_alt_text_includes_the_whole_board_at_40_percent_expansion(
    set_pseudo_language, monkeypatch, variant
) -> None:
    set_pseudo_language("uk", "ж")
    scenes = list(iter_longest_text_scenes(variant))
    texts = [board_text.render_alt_text(scene) for scene in scenes]
    monkeypatch.setattr(board_text, "MAX_ALT_TEXT_LENGTH", 10_000)
    for text, scene in zip(texts, scenes, strict=True):
        board, *_repeated = board_text.render_alt_text(replace(scene, show_pairs=False)).split(
            " After a redeal"
        )
        assert text.startswith(board)


def test_stats_alt_text_fits_the_limit_in_a_longer_language(set_pseudo_language) -> None:
    set_pseudo_language("uk", "ж")
    assert "this month" in render_stats_alt_text(to_stats_summary(build_example_stats()))
    assert len(render_stats_alt_text(to_stats_summary(MAXIMAL_STATS))) <= 1024
