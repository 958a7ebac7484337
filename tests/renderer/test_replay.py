import random

import numpy as np
from PIL import ImageSequence

from engine.cards import PACK
from engine.game import Game
from engine.moves import DRAW
from engine.variants import DEFAULT_VARIANT, VARIANTS
from renderer.board import render_board
from renderer.options import RenderOptions
from renderer.replay import DRAW_FRAME_MS, FIRST_FRAME_MS, LAST_FRAME_MS, MAX_FRAMES, render_replay
from renderer.scene import Scene
from tests.playout import build_scene_from_game, iter_random_playout

from ..support import open_image


def test_frames_are_each_board_followed_by_the_ending() -> None:
    options, games = RenderOptions("midnight"), list(iter_random_playout(DEFAULT_VARIANT, random.Random(0)))
    won_game = games[-1]
    scenes = [build_scene_from_game(game, par=30) for game in games]
    scenes.append(Scene(won_game.table, moves=won_game.move_count, par=30, ending="won"))
    frames = ImageSequence.Iterator(open_image(render_replay(won_game, options, 30, True)))
    for frame, scene in zip(frames, scenes, strict=True):
        assert np.array_equal(frame.convert("RGB"), open_image(render_board(scene, options)).convert("RGB"))


def test_move_count_after_an_undo_matches_the_board() -> None:
    game = Game.from_deck(DEFAULT_VARIANT, PACK).play_moves(DRAW).play_moves(DRAW).undo_tap().play_moves(DRAW)
    replay = open_image(render_replay(game, RenderOptions(), None, True))
    replay.seek(2)
    assert game.move_count == 3
    assert np.array_equal(
        replay.convert("RGB"),
        open_image(render_board(build_scene_from_game(game), RenderOptions())).convert("RGB"),
    )


def test_replay_loops_with_longer_first_and_last_frames() -> None:
    replay = open_image(
        render_replay(Game.from_deck(DEFAULT_VARIANT, PACK).play_moves(DRAW), RenderOptions(), None, True)
    )
    assert replay.info["loop"] == 0
    assert [frame.info["duration"] for frame in ImageSequence.Iterator(replay)] == [
        FIRST_FRAME_MS,
        DRAW_FRAME_MS,
        LAST_FRAME_MS,
    ]


def test_frame_count_and_file_size_are_bounded_for_a_long_game() -> None:
    game = Game.from_deck(VARIANTS["tuts-tomb"], PACK)
    for _ in range(2000):
        game = game.play_moves(game.table.stock_move)
    replay = render_replay(game, RenderOptions(), None, True)
    assert open_image(replay).n_frames == MAX_FRAMES
    assert len(replay) < 4 * 2**20


def test_game_without_moves_has_two_frames() -> None:
    assert (
        open_image(render_replay(Game.from_deck(DEFAULT_VARIANT, PACK), RenderOptions(), None, True)).n_frames
        == 2
    )
