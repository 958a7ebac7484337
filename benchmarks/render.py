"""Benchmark of the board renderer's CPU time against a baseline renderer, on the same tables."""

import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import mean

import typer

from engine.variants import VARIANTS, Variant
from renderer.board import render_board
from renderer.options import THEMES, RenderOptions
from renderer.scene import Scene
from tests.playout import build_scene_from_game, iter_random_playout

from .harness.baseline_renderer import render_baseline_image
from .harness.reporting import print_header, print_row
from .harness.simulation import VariantsOption

PLACEHOLDER_PAR = 45  # the value doesn't affect rendering time
BASELINE_STRIDE = 4  # the baseline is slow and has low variance, so it renders every nth scene


def measure_renderer(render: Callable[[Scene], bytes], scenes: Sequence[Scene]) -> tuple[float, list[int]]:
    """Return the mean CPU milliseconds of `render` per scene, and each image's size in bytes."""
    start = time.process_time()
    sizes = [len(render(scene)) for scene in scenes]
    return 1000 * (time.process_time() - start) / len(scenes), sizes


def compare_renderers(variant: Variant, scenes: Sequence[Scene]) -> None:
    def render_baseline(scene: Scene) -> bytes:
        return render_baseline_image(scene.table)

    # Warm up the sprite caches of both renderers.
    measure_renderer(partial(render_board, options=RenderOptions()), scenes)
    measure_renderer(render_baseline, scenes[::BASELINE_STRIDE])

    baseline_ms, _ = measure_renderer(render_baseline, scenes[::BASELINE_STRIDE])
    runs = [measure_renderer(partial(render_board, options=RenderOptions(theme)), scenes) for theme in THEMES]
    renderer_ms = max(ms for ms, _ in runs)
    sizes = [size for _, run in runs for size in run]
    times = baseline_ms, f"{renderer_ms:.2f}", f"{baseline_ms / renderer_ms:.0f}×"
    print_row(f"`{variant.id}`", len(scenes), *times, round(mean(sizes) / 1000), max(sizes) / 1000)


def main(games: int = 8, variant: VariantsOption = None, seed: int = 0) -> None:
    rng = random.Random(seed)
    print_header("variant", "boards", "usual ms", "ours ms", "faster", "mean KB", "max KB")
    for selected_variant in (VARIANTS[variant_id] for variant_id in variant or VARIANTS):
        scenes = [
            build_scene_from_game(game, PLACEHOLDER_PAR, show_pairs=index % 2 == 0)
            for index in range(games)
            for game in iter_random_playout(selected_variant, rng)
        ]
        compare_renderers(selected_variant, scenes)


if __name__ == "__main__":
    typer.run(main)
