"""Scenes shared by the renderer's tests."""

import random
from collections.abc import Iterator
from copy import replace
from itertools import product

from engine.cards import shuffle_deck
from engine.game import Game, get_quick_draw_moves
from engine.variants import Variant
from renderer.options import THEMES, RenderOptions
from renderer.scene import Scene

from ..playout import build_scene_from_game

ALL_RENDER_OPTIONS = [RenderOptions(*choices) for choices in product(THEMES, (False, True), (False, True))]


def iter_dense_scenes(game: Game, rng: random.Random, max_count: int) -> Iterator[Scene]:
    """Yield up to `max_count` scenes from random play of `game`, each with as many elements as possible."""
    for _ in range(max_count):
        table = game.table
        hint = rng.choice(table.legal_moves) if table.legal_moves else None
        scene = replace(
            build_scene_from_game(game, 188, show_pairs=True),
            undone=rng.random() < 0.1,
            hint=hint,
            exact=False,
        )
        if table.is_won or table.is_stuck:
            yield replace(scene, ending="won" if table.is_won else "stuck", hint=None)
            return
        yield scene
        game = game.play_moves(*(table.removals[:1] or get_quick_draw_moves(table)))


def build_seeded_scenes(variant: Variant, seed: int, max_count: int = 60) -> list[Scene]:
    rng = random.Random(seed)
    return list(iter_dense_scenes(Game.from_deck(variant, shuffle_deck(variant.packs, rng)), rng, max_count))
