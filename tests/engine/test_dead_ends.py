"""Loss proofs by card counting, and when they may be disclosed to the player."""

import random

from engine.dead_ends import has_partner_shortage, is_dead_end
from engine.game import Game, Hint, LossProof, RewindAction
from engine.moves import DRAW, make_removal
from engine.solver import solve_table

from ..support import find_winnable_deal, parametrize_variants
from .brute_force import (
    apply_random_moves,
    compute_par,
    make_game_from_ranks,
    make_random_variant,
    make_small_table,
)
from .random_play import play_random_game, shuffle_unseen_cards


def make_single_partner_game(**rules):
    """Return a game with the apex's only partner drawn; the other 5 covers the apex.

     8
    8 5      and the stock is 5, 6, 7
    """
    return make_game_from_ranks([8, 8, 5, 5, 6, 7], pyramids=(2,), **rules).play_moves(DRAW)


def make_multi_pyramid_game():
    """Return the single-partner game plus extra pairs, so that legal moves remain after `LOSING_PAIR`."""
    return make_game_from_ranks([8, 8, 5, 6, 7, 2, 11, 5], pyramids=(2, 1, 1, 1, 1)).play_moves(DRAW)


LOSING_PAIR, SIX_SEVEN_PAIR = make_removal(1, 7), make_removal(3, 4)


def test_partner_shortage_when_last_partner_covers_the_card():
    assert not is_dead_end(make_single_partner_game().table) and has_partner_shortage(
        make_single_partner_game().play_moves(make_removal(1, 3)).table
    )


def test_either_cover_allows_pairing_with_a_covering_card():
    assert not is_dead_end(make_single_partner_game(either_cover=True).play_moves(make_removal(1, 3)).table)


def test_partner_shortage_when_two_cards_share_one_partner():
    #   K
    #  9 9
    # K 4 K   and the stock is 4, 9
    table = make_game_from_ranks([13, 9, 9, 13, 4, 13, 4, 9], pyramids=(3,)).table
    assert has_partner_shortage(table)


def test_deadlock_when_two_cards_cover_each_others_partners():
    #  4     A
    # Q K   9 K
    table = make_game_from_ranks([4, 12, 13, 1, 9, 13], pyramids=(2, 2)).table
    assert is_dead_end(table) and not has_partner_shortage(table)


def test_buried_partner_is_unreachable_only_in_last_pass():
    last, earlier = (
        make_game_from_ranks([9, 4, 12, 1], pyramids=(1,), passes=n).play_moves(DRAW, DRAW) for n in (1, 2)
    )
    assert is_dead_end(last.table) and not is_dead_end(earlier.table)


def test_dead_end_is_unwinnable_in_random_variants():
    rng, kinds = random.Random(0), set()
    for _ in range(1500):
        table = apply_random_moves(
            make_small_table(make_random_variant(rng), rng, max_stock_size=6), rng.randrange(12), rng
        )
        if is_dead_end(table):
            assert compute_par(table) is None
            kinds.add(has_partner_shortage(table))
    assert kinds == {True, False}


@parametrize_variants
def test_dead_end_is_sound_and_independent_of_unseen_order(variant):
    rng = random.Random(variant.id)
    for _ in range(4):
        games = play_random_game(Game.from_deck(variant, find_winnable_deal(variant.id).deck), rng)[:200]
        for game in games:
            assert is_dead_end(game.table) == is_dead_end(shuffle_unseen_cards(game, rng).table)
        if first := next((game for game in games if is_dead_end(game.table)), None):
            assert solve_table(first.table, shortest=False).winnable is False


def test_loss_is_not_disclosed_while_losing_move_has_free_undo():
    game = make_multi_pyramid_game().play_moves(LOSING_PAIR)
    assert is_dead_end(game.table) and not game.is_known_lost
    assert not game.undo_tap().helped


def test_loss_is_disclosed_after_next_move_and_survives_free_undo():
    disclosed = make_multi_pyramid_game().play_moves(LOSING_PAIR).play_moves(SIX_SEVEN_PAIR)
    assert disclosed.is_known_lost
    assert not disclosed.undo_tap().helped and disclosed.undo_tap().is_known_lost
    assert disclosed.undo_tap().undo_tap().helped and not disclosed.undo_tap().undo_tap().is_known_lost


def test_loss_is_disclosed_immediately_in_helped_game():
    assert (
        make_multi_pyramid_game().apply_action(Hint((SIX_SEVEN_PAIR,))).play_moves(LOSING_PAIR).is_known_lost
    )


def test_free_undos_never_lead_from_disclosed_loss_to_winnable_table():
    rng, disclosed_count = random.Random(1), 0
    for _ in range(300):
        table = make_small_table(make_random_variant(rng), rng, max_stock_size=4)
        game, disclosed = Game.from_deck(table.variant, table.deck), False
        for _ in range(25):
            if game.is_undo_exempt and rng.random() < 0.4:
                game = game.undo_tap()
            elif game.table.legal_moves:
                game = game.play_moves(rng.choice(game.table.legal_moves))
            if compute_par(game.table) is None:
                game = game.apply_action(LossProof(len(game.taps) - 1))
            else:
                assert not disclosed and not game.is_known_lost
            disclosed = disclosed or game.is_known_lost
            assert not game.helped
        disclosed_count += disclosed
    assert disclosed_count


def test_loss_proof_is_not_help_and_persists_until_its_tap_is_undone():
    game = (
        make_game_from_ranks([9, 12, 1, 4, 6, 7], pyramids=(1,))
        .play_moves(DRAW)
        .play_moves(DRAW)
        .apply_action(LossProof(2))
    )
    assert game.is_known_lost and not game.helped and (game.hint_count, game.move_count) == (0, 2)
    assert game.play_moves(DRAW).is_known_lost and game.play_moves(DRAW).undo_tap().is_known_lost
    assert (
        not game.undo_tap().is_known_lost
        and not game.play_moves(DRAW).apply_action(RewindAction(2)).is_known_lost
    )


def test_loss_found_by_hint_persists_after_next_move():
    assert (
        make_game_from_ranks([9, 12, 1, 4], pyramids=(1,)).apply_action(Hint()).play_moves(DRAW).is_known_lost
    )
