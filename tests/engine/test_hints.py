import pytest

from engine.coach import hints
from engine.coach.hints import compute_hint, compute_rewind, is_loss_check_due, is_new_proof, prove_loss
from engine.game import Game, Hint, LossProof, RewindAction
from engine.moves import DRAW, REDEAL, make_removal

from ..support import find_winnable_deal, parametrize_variants
from .brute_force import generate_small_games, make_game_from_ranks


def test_hint_is_shortest_win_or_minimum_undo_count():
    kinds = set()
    for game, pars in generate_small_games():
        hint = compute_hint(game)
        if pars[-1] is not None:
            assert len(hint.line) == pars[-1] and game.table.apply_line(hint.line).is_won
        else:
            assert hint == Hint(undo_count=pars.count(None) if pars[0] else None)
        kinds.add((bool(hint.line), bool(hint.undo_count)))
    assert len(kinds) == 3


@pytest.mark.parametrize("budget", [0, 5, 20])
def test_hint_with_exhausted_budget_reports_only_proven_results(monkeypatch, budget):
    monkeypatch.setattr(hints, "HINT_BUDGET", budget)
    inconclusive_count = 0
    for game, pars in generate_small_games():
        if (hint := compute_hint(game)) and not hint.line and not game.table.is_won:
            assert pars[-1] is None
            assert hint.undo_count is None or pars[-1 - hint.undo_count] is not None
            assert not hint.certain or hint.undo_count == (pars.count(None) if pars[0] else None)
        inconclusive_count += hint is None or not hint.certain
    assert inconclusive_count


@parametrize_variants
def test_following_hints_wins_the_game(variant):
    for seed in range(3):
        game = Game.from_deck(variant, find_winnable_deal(variant.id, seed).deck)
        while not game.table.is_won:
            hint = compute_hint(game)
            game = game.apply_action(hint).play_moves(hint.line[0])
        assert len(game.plans) == 1


def test_loss_proof_finds_losing_move_without_leaking_unseen_cards():
    kinds = set()
    for game, pars in generate_small_games():
        lost, may_disclose = pars[-1] is None, game.seen_count == len(game.table.deck) or game.is_known_lost
        proof = prove_loss(game)
        assert (proof and proof.tap_index) == (pars.index(None) if lost and may_disclose else None)
        if proof and proof.tap_index:
            losing_move = game.apply_action(proof).losing_move
            assert game.initial_table.apply_line(losing_move.before + losing_move.win).is_won
            assert losing_move.move == game.taps[proof.tap_index][0] and not is_loss_check_due(
                game.apply_action(proof)
            )
        kinds.add((lost, may_disclose))
    assert len(kinds) == 4


def test_loss_check_is_due_before_each_choice_once_all_cards_are_seen():
    game, due = make_game_from_ranks([9, 4, 12, 4], pyramids=(1,)), []
    for move in (*[DRAW] * 3, REDEAL, *[DRAW] * 3):
        game = game.play_moves(move)
        due += [game.move_count] * is_loss_check_due(game)
    assert due == [3, 5, 7]


def test_stale_or_duplicate_loss_proof_is_ignored():
    checked, proof = (
        make_game_from_ranks([9, 4, 12, 1], pyramids=(1,)).play_moves(DRAW).play_moves(DRAW),
        LossProof(2),
    )
    assert is_new_proof(proof, checked, checked.play_moves(DRAW))
    assert not is_new_proof(proof, checked, checked.undo_tap()) and not is_new_proof(
        proof, checked, checked.apply_action(proof)
    )


def test_rewind_restores_last_winnable_table_with_a_known_win():
    rewind_count = 0
    for game, pars in generate_small_games():
        if pars[-1] is None and pars[0]:
            rewound_game = game.apply_action(compute_rewind(game))
            assert (
                len(rewound_game.taps) == pars.index(None)
                and rewound_game.table.apply_line(rewound_game.known_win).is_won
            )
            assert rewound_game.rewound.move == game.taps[len(rewound_game.taps)][0]
            rewind_count += 1
    assert rewind_count


def test_losing_move_keeps_its_number_after_rewind():
    #  8
    # 8 5   and the stock is 5, 6, 7
    game = (
        make_game_from_ranks([8, 8, 5, 5, 6, 7], pyramids=(2,))
        .play_moves(DRAW)
        .undo_tap()
        .play_moves(DRAW)
        .play_moves(make_removal(1, 3))
    )
    rewound_game = game.play_moves(DRAW).apply_action(
        RewindAction(2, (make_removal(1, 2), make_removal(0, 3)))
    )
    assert rewound_game.rewound.number == 3 and not rewound_game.losing_move
    assert rewound_game.play_moves(make_removal(1, 2)).losing_moves == (rewound_game.rewound,)


def test_free_undo_clears_losing_moves():
    game = (
        make_game_from_ranks([8, 8, 5, 6, 7, 5], pyramids=(2, 1, 1))
        .play_moves(DRAW)
        .play_moves(make_removal(1, 5))
    )
    lost_game = game.apply_action(prove_loss(game))
    assert lost_game.losing_move and not lost_game.is_known_lost and not lost_game.undo_tap().losing_moves
