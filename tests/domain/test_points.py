from dataclasses import replace
from datetime import date

import pytest

from domain.game_record import DM_GUILD_ID, GameRecord
from domain.modes import CHALLENGE_MODE, DAILY_MODE, PRACTICE_MODE, RANKED_MODE
from domain.points import count_moves_over_par
from domain.scoring_status import (
    NoPointsReason,
    assign_points_eligibility,
    finalize_result,
    get_scoring_status,
)
from engine.game import Hint, LossProof, RewindAction
from engine.grades import Grade
from engine.moves import DRAW

from ..support import find_winnable_deal


def build_record(grade=Grade.HARD, mode=RANKED_MODE, guild_id=9, scored_game_count=0, is_proven=True):
    record = GameRecord.from_deal(
        1, 7, guild_id, mode, date(2026, 3, 2), find_winnable_deal()._replace(grade=grade)
    )
    return assign_points_eligibility(replace(record, is_proven_winnable=is_proven), scored_game_count)


def calculate_points_after_win(record, game):
    return finalize_result(replace(record, game=game.play_moves(*game.known_win))).result.points


@pytest.mark.parametrize(("grade", "points"), [*zip(Grade, (30, 50, 85, 120), strict=True)])
def test_a_win_earns_its_grades_points_minus_one_per_move_over_par_and_at_least_ten(grade, points):
    record = build_record(grade)
    awarded_points = [
        calculate_points_after_win(record, replace(record.game, move_count=extra_moves))
        for extra_moves in (0, 1, 9, 200)
    ]
    assert awarded_points == [points, points - 1, points - 9, 10]


def test_a_win_with_any_help_earns_ten_and_a_loss_nothing():
    record = build_record()
    initial_game, drawn = record.game, record.game.play_moves(DRAW)
    for helped in (
        initial_game.apply_action(Hint(initial_game.known_win)),
        drawn.undo_tap(),
        drawn.apply_action(RewindAction(1)),
    ):
        assert calculate_points_after_win(record, helped) == 10
    assert (
        finalize_result(
            replace(record, game=initial_game.play_moves(*initial_game.known_win[:-1]))
        ).result.points
        == 0
    )


def test_max_points_excludes_undone_moves_and_moves_that_must_exceed_par():
    record = build_record()
    initial_game = undone_game = record.game
    removal_index = next(index for index, move in enumerate(initial_game.known_win) if move.positions)
    *draws, removal = initial_game.known_win[: removal_index + 1]
    for draw in draws:
        undone_game = undone_game.play_moves(draw)
    for _ in range(2):
        undone_game = undone_game.play_moves(removal).undo_tap()
    assert calculate_points_after_win(record, undone_game) == 83
    assert get_scoring_status(replace(record, game=undone_game)).max_points == 83

    drawn_game = initial_game.play_moves(*[DRAW] * 4)  # 28 cards remain, which take at least 14 moves
    assert [count_moves_over_par(drawn_game, par) for par in (19, 18, 17, 15)] == [0, 0, 1, 3]


def test_max_points_is_the_minimum_after_help_or_a_known_loss():
    record = build_record()
    initial_game = record.game
    games = [initial_game]
    games += initial_game.apply_action(Hint(initial_game.known_win)), initial_game.apply_action(LossProof(0))
    statuses = [get_scoring_status(replace(record, game=game)) for game in games]
    assert [status.max_points for status in statuses] == [85, 10, 10]
    assert [status.is_clean_win_eligible for status in statuses] == [True, False, False]


@pytest.mark.parametrize(
    ("options", "expected_reason"),
    [
        ({"scored_game_count": 2}, None),
        ({"scored_game_count": 3}, NoPointsReason.DAILY_LIMIT),
        ({"is_proven": False}, NoPointsReason.UNPROVEN_DEAL),
        ({"guild_id": DM_GUILD_ID}, NoPointsReason.DIRECT_MESSAGE),
        ({"guild_id": DM_GUILD_ID, "mode": DAILY_MODE}, None),
        ({"mode": PRACTICE_MODE}, NoPointsReason.PRACTICE),
        ({"mode": CHALLENGE_MODE}, NoPointsReason.CHALLENGE),
    ],
)
def test_a_game_earns_points_unless_it_has_a_no_points_reason(options, expected_reason):
    record = build_record(**options)
    assert get_scoring_status(record).no_points_reason is expected_reason
    assert (
        get_scoring_status(record).max_points
        == calculate_points_after_win(record, record.game)
        == (0 if expected_reason else 85)
    )
