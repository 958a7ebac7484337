"""The stored text format, which released databases contain verbatim."""

import pytest

from data import notation
from engine.cards import PACK
from engine.deals import Solution
from engine.game import Game, Hint, LossProof, PlayAction, RewindAction, UndoAction
from engine.moves import DRAW, REDEAL, make_removal
from engine.variants import DEFAULT_VARIANT, VARIANTS


@pytest.mark.parametrize(
    ("action", "text"),
    [
        (PlayAction((DRAW, REDEAL, make_removal(30, 21), make_removal(5))), "d,r,21+30,5"),
        (UndoAction(), "undo"),
        (RewindAction(2), "rewind=2"),
        (RewindAction(2, (DRAW, make_removal(5))), "rewind=2/d,5"),
        (LossProof(31), "doomed=31"),
        (LossProof(31, (DRAW, make_removal(5))), "doomed=31/d,5"),
        (Hint((DRAW,)), "hint="),
        (Hint((make_removal(25), DRAW)), "hint=25,d"),
        (Hint(undo_count=3), "lost=3"),
        (Hint(certain=False), "lost?="),
    ],
)
def test_an_action_round_trips(action, text):
    game = Game.from_deck(DEFAULT_VARIANT, PACK, plan=(DRAW,))
    assert notation.serialize_action(action, game) == text
    assert notation.parse_action(text, game) == action


@pytest.mark.parametrize(
    ("solution", "text"),
    [
        (Solution(True, (DRAW,), exact=True), "exact d"),
        (Solution(True, (DRAW,)), "win d"),
        (Solution(False), "lost"),
        (Solution(), "unknown"),
    ],
)
def test_a_solution_round_trips(solution, text):
    assert notation.serialize_solution(solution) == text
    assert notation.parse_solution(text) == solution


def test_an_undo_reverts_every_move_of_an_entry_that_predates_quick_play():
    initial_game = Game.from_deck(VARIANTS["standard"], PACK)
    game, _entries = notation.replay_log(initial_game, " 1:d,d,24+26 2:undo")
    assert (game.table, game.move_count, game.undo_count) == (initial_game.table, 3, 1)
