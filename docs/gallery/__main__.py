"""Regenerate the gallery's images: `python -m docs.gallery`."""

import random
from collections.abc import Iterator
from copy import replace
from datetime import date
from pathlib import Path

from bot.views.stats import to_stats_summary
from domain.rating import Rating
from domain.stats import DailyResult, GradeStats, HeadToHeadStats, PlayerStats, RatingStats, VariantStats
from engine.game import Game
from engine.grades import Grade
from engine.moves import DRAW, REDEAL
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS
from renderer.board import render_board
from renderer.chart import ChartPoint, render_win_chart
from renderer.options import THEMES, RenderOptions
from renderer.replay import render_replay
from renderer.sample import build_sample_scene
from renderer.scene import Scene
from renderer.stats_card import render_stats_card
from tests.playout import build_scene_from_game, iter_random_playout

EXAMPLE_PAR = 28  # for illustration: these deals are not solved


def build_example_scenes(won_game: Game) -> dict[str, Scene]:
    sample = replace(build_sample_scene(DEFAULT_VARIANT), par=EXAMPLE_PAR, show_pairs=False, sample=False)
    open_stock = replace(build_sample_scene(VARIANTS["open-stock"]), show_pairs=False, sample=False)
    games = [game for seed in range(10) for game in iter_random_playout(DAILY_VARIANT, random.Random(seed))]
    stuck = build_scene_from_game(next(game for game in games if game.table.is_stuck))
    before_redeal = next(game for game in games if len(game.table.stock) == 1 and not game.table.removals)
    return {
        "hint": replace(sample, hint=sample.table.removals[-1]),
        "draw-hint": replace(open_stock, hint=DRAW),
        "turning-point": replace(
            sample, last_moves=(), played=sample.table.removals[0], hint=sample.table.removals[1]
        ),
        "redeal": build_scene_from_game(before_redeal.play_moves(DRAW, REDEAL, *[DRAW] * 4), EXAMPLE_PAR),
        "undo": replace(sample, undone=True, exact=False),
        "stuck": replace(stuck, ending="stuck"),
        "lost": replace(stuck, ending="lost"),
        "won": replace(build_scene_from_game(won_game, EXAMPLE_PAR), ending="won"),
    }


def build_example_stats() -> PlayerStats:
    wins = dict(zip(VARIANTS.values(), (61, 34, 3, 12, 5, 9, 4, 1, 6), strict=False))
    records = tuple(VariantStats(variant, won + 4, won) for variant, won in wins.items())
    grades = tuple(map(GradeStats, Grade, (80, 46, 30, 15), (78, 36, 16, 5), (62, 19, 6, 1), strict=True))
    today = date(2026, 3, 24)
    dailies = tuple(
        DailyResult(today.replace(day=day), won=day not in (4, 12), clean=day % 4 > 0)
        for day in range(1, today.day + 1)
        if day not in (7, 8)
    )
    totals = 171, sum(wins.values()), 88, 12, 27
    rating, curve, rng = Rating(), [], random.Random(3)
    while rating.game_count < 60:
        rating = rating.apply_result(rating.target_deal_rating, won=rng.random() < 0.72)
        curve.append(rating.rounded_value)
    panels = records, grades, HeadToHeadStats(7, 4, 1), dailies, today
    return PlayerStats(
        *totals, *panels, RatingStats(rating.game_count, tuple(curve[4:])), RatingStats(5, (1385,))
    )


def build_example_chart_points() -> list[ChartPoint]:
    probabilities = {0: 0.7, 5: 0.75, 9: 0.85, 10: 0.55, 15: 0.6, 20: 0.8, 26: 0.85, 27: 0.25, 32: 0.3, 38: 0}
    markers = {10: "unlucky", 20: "hinted", 27: "mistake"}
    return [ChartPoint(move, probability, markers.get(move)) for move, probability in probabilities.items()]


def render_gallery_images() -> Iterator[tuple[str, bytes]]:
    for variant in VARIANTS.values():
        yield f"{variant.id}.png", render_board(build_sample_scene(variant), RenderOptions())
    options_by_name = {theme: RenderOptions(theme) for theme in THEMES}
    options_by_name |= {
        "four-colour": RenderOptions(four_colour=True),
        "high-contrast": RenderOptions(high_contrast=True),
    }
    for name, options in options_by_name.items():
        yield (
            f"look-{name}.png",
            render_board(replace(build_sample_scene(DAILY_VARIANT), show_pairs=False, sample=False), options),
        )
    *_, won_game = iter_random_playout(DEFAULT_VARIANT, random.Random(0))
    for name, scene in build_example_scenes(won_game).items():
        yield f"{name}.png", render_board(scene, RenderOptions())
    yield "chances.png", render_win_chart(build_example_chart_points(), RenderOptions())
    yield "stats.png", render_stats_card(to_stats_summary(build_example_stats()), RenderOptions())
    yield "replay.gif", render_replay(won_game, RenderOptions(), EXAMPLE_PAR, exact=True)


if __name__ == "__main__":
    for name, image in render_gallery_images():
        Path(__file__).with_name(name).write_bytes(image)
