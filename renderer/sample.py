"""Deterministic early-game scenes that illustrate each variant."""

import random
from functools import cache
from itertools import count

from engine.cards import SUIT_SYMBOLS, shuffle_deck
from engine.game import Game
from engine.variants import Variant

from .scene import Scene

SAMPLE_DRAW_COUNT, SAMPLE_REMOVAL_COUNT = 3, 2


@cache
def build_sample_scene(variant: Variant) -> Scene:
    """Return the initial scene of the first seeded `variant` deal that shows every suit and has a removal."""
    game = next(filter(_is_representative, (_play_opening(variant, seed) for seed in count())))
    return Scene(
        game.table,
        last_moves=game.taps[-1],
        previous_table=game.previous_table,
        moves=game.move_count,
        show_pairs=True,
        sample=True,
    )


def _play_opening(variant: Variant, seed: int) -> Game:
    game = Game.from_deck(variant, shuffle_deck(variant.packs, random.Random(seed)))
    for _ in range(SAMPLE_DRAW_COUNT):
        if turn := game.table.stock_move:
            game = game.play_moves(turn)
    for _ in range(SAMPLE_REMOVAL_COUNT):
        if removals := game.table.removals:
            game = game.play_moves(removals[0])
    return game


def _is_representative(game: Game) -> bool:
    table = game.table
    suits = {table.deck[position].suit for position in table.playable_positions}
    removed_pairs = len(table.discard) == 2 * SAMPLE_REMOVAL_COUNT and len(game.taps[-1][-1].positions) == 2
    return removed_pairs and suits == set(SUIT_SYMBOLS) and bool(table.removals)
