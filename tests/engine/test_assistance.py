"""Which actions count as help, and the snapshot that a game stores for each tap."""

import pytest

from engine.game import Game, Hint, RewindAction, TapSnapshot, UndoAction
from engine.moves import DRAW, REDEAL, IllegalMoveError, make_removal
from engine.table import Table
from engine.variants import VARIANTS

from ..support import build_deck
from .brute_force import make_game_from_ranks

BASE_ROW = "6d 7c 5h 8h 3d 3h 3s"
SIX_SEVEN_PAIR, FIVE_EIGHT_PAIR = make_removal(21, 22), make_removal(23, 24)


def make_game(variant_id="standard", stock="Td 2c"):
    return Game.from_deck(VARIANTS[variant_id], build_deck(BASE_ROW, stock, above="2d 2h 2s 4c 4d 4h"))


def test_undoing_last_removal_is_not_help():
    game = make_game().play_moves(SIX_SEVEN_PAIR)
    assert game.is_undo_exempt and not game.apply_action(UndoAction()).helped


def test_each_new_removal_has_a_free_undo():
    assert not make_game().play_moves(SIX_SEVEN_PAIR).undo_tap().play_moves(FIVE_EIGHT_PAIR).undo_tap().helped


def test_second_consecutive_undo_is_help():
    undone_game = make_game().play_moves(SIX_SEVEN_PAIR).play_moves(FIVE_EIGHT_PAIR).undo_tap()
    assert not undone_game.helped and not undone_game.is_undo_exempt and undone_game.undo_tap().helped


def test_undoing_a_draw_is_help():
    assert make_game().play_moves(DRAW).undo_tap().helped


def test_undoing_a_removal_that_revealed_a_card_is_help():
    game = make_game("open-stock")
    assert (
        game.play_moves(make_removal(25, 28)).undo_tap().helped
        and not game.play_moves(SIX_SEVEN_PAIR).undo_tap().helped
    )


def test_undoing_a_removal_that_left_the_table_stuck_is_help():
    game = make_game_from_ranks([1, 6, 7], pyramids=(2,), passes=1).play_moves(make_removal(1, 2))
    assert game.table.is_stuck and game.undo_tap().helped


def test_free_undo_does_not_reset_helped_flag():
    assert make_game().apply_action(Hint((DRAW,))).play_moves(SIX_SEVEN_PAIR).undo_tap().helped


def test_rewind_is_help_and_reverts_multiple_taps():
    earlier_game = make_game().play_moves(SIX_SEVEN_PAIR)
    game = earlier_game.play_moves(DRAW).play_moves(FIVE_EIGHT_PAIR).apply_action(RewindAction(2))
    assert (game.table, game.taps, game.snapshots) == (
        earlier_game.table,
        earlier_game.taps,
        earlier_game.snapshots,
    )
    assert (game.helped, game.undo_count, game.move_count) == (True, 1, 3)
    assert earlier_game.apply_action(RewindAction(1)).helped


@pytest.mark.parametrize("taps", [-1, 0, 2])
def test_rewind_rejects_out_of_range_tap_count(taps):
    with pytest.raises(IllegalMoveError):
        make_game().play_moves(DRAW).apply_action(RewindAction(taps))


def test_snapshots_record_move_count_seen_count_and_hint():
    game = (
        make_game()
        .play_moves(DRAW, DRAW)
        .undo_tap()
        .apply_action(Hint((SIX_SEVEN_PAIR,)))
        .play_moves(SIX_SEVEN_PAIR)
        .play_moves(DRAW)
    )
    assert game.snapshots == (TapSnapshot(0, 28, False), TapSnapshot(2, 30, True), TapSnapshot(3, 30, False))
    assert (game.seen_count, game.table.shown_count) == (30, 29)


def test_hint_without_a_win_does_not_mark_next_move_as_hinted():
    game = make_game().apply_action(Hint(undo_count=1)).play_moves(DRAW)
    assert game.helped and not game.snapshots[-1].hinted


@pytest.mark.parametrize(
    ("variant_id", "shown"),
    [("standard", [28, 29]), ("open-stock", [29, 30]), ("tuts-tomb", [28, 31]), ("apophis", [28, 31])],
)
def test_draw_increases_shown_count(variant_id, shown):
    table = Table.from_deck(VARIANTS[variant_id], build_deck())
    assert [table.shown_count, table.apply_move(DRAW).shown_count] == shown


def test_redeal_marks_every_card_as_shown():
    table = Table.from_deck(VARIANTS["half-open"], build_deck()).apply_line((DRAW,) * 24 + (REDEAL,))
    assert table.shown_count == 52
