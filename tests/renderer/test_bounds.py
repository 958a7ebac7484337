"""Every reachable game state renders with all sprites inside the image bounds."""

import random
from copy import replace
from itertools import product

import numpy as np
import pytest

from engine.cards import PACK
from engine.moves import DRAW, REDEAL, make_removal
from engine.puzzles.search import PuzzleSearch
from engine.table import Table
from engine.variants import STORED_VARIANTS
from renderer.board import render_board_pixels
from renderer.board.layers import iter_layers
from renderer.graphics.sprite import Sprite, composite_layers
from renderer.scene import Scene
from renderer.text.board import render_text_board

from ..engine.puzzle_factory import make_puzzle

PUZZLE_STOCK = 8


def assert_layers_in_bounds(scene):
    height, width = render_board_pixels(scene).shape
    for sprite, left, top in iter_layers(scene):
        assert 0 <= left <= width - sprite.width, scene
        assert 0 <= top <= height - sprite.height, scene


@pytest.mark.parametrize("level", [900, 1300, 1400])
def test_every_puzzle_state_renders_in_bounds_with_each_move_marked(level):
    search = PuzzleSearch(make_puzzle(random.Random(level), level)[0])
    pending, visited, losing_move_count = [Scene(search.start)], set(), 0
    while pending:
        table = (scene := pending.pop()).table
        if (state := (table.pyramid, table.stock, table.wastes)) in visited:
            continue
        visited.add(state)
        assert_layers_in_bounds(scene)
        assert render_text_board(scene)
        for move in table.legal_moves:
            pending.append(Scene(table.apply_move(move), (move,), previous_table=table))
            if search.can_win(table) and move not in search.get_winning_moves(table):
                losing_move_count += 1
                remaining = frozenset(range(len(table.deck))).difference(table.discard)
                assert_layers_in_bounds(
                    Scene(table, played=move, hint=search.find_win(table)[0], highlighted=remaining)
                )
                assert_layers_in_bounds(replace(pending[-1], highlighted=remaining))
    assert losing_move_count


@pytest.mark.parametrize("variant", STORED_VARIANTS.values(), ids=STORED_VARIANTS)
def test_markers_stay_in_bounds_at_every_position(variant):
    size = len(variant.coordinates) + PUZZLE_STOCK if variant.face_up else variant.deck_size
    tables = [Table.from_deck(variant, (PACK * variant.packs)[:size]).apply_automatic_moves()[0]]
    while turn := tables[-1].stock_move if tables[-1].redeals == 0 else None:
        tables.append(tables[-1].apply_move(turn).apply_automatic_moves()[0])
    remove_all = make_removal(*range(size))
    for table, move in product(tables, (remove_all, DRAW, REDEAL)):
        assert_layers_in_bounds(Scene(table, hint=move, played=remove_all, seen=size))
        assert_layers_in_bounds(Scene(table, played=move, highlighted=frozenset(range(size)), seen=size))


@pytest.mark.parametrize(("left", "top"), list(product((-9, -2, 1, 4, 9), repeat=2)))
def test_compositing_clips_sprites_to_the_background(left, top):
    sprite = Sprite(np.arange(1, 13, dtype=np.uint8).reshape(3, 4))
    small = composite_layers(Sprite(np.zeros((5, 6), np.uint8)), [sprite.create_layer_at(left, top)])
    large = composite_layers(
        Sprite(np.zeros((25, 26), np.uint8)), [sprite.create_layer_at(left + 10, top + 10)]
    )
    assert np.array_equal(small, large[10:15, 10:16])
