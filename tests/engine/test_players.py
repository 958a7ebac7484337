import random
from itertools import islice

import pytest

from engine.cards import shuffle_deck
from engine.dead_ends import causes_partner_shortage
from engine.game import Game
from engine.moves import DRAW, make_removal
from engine.players.sphinx import choose_sphinx_move, simulate_sphinx_game
from engine.players.strategies import (
    choose_careful_move,
    choose_greedy_move,
    make_random_strategy,
    simulate_game,
)
from engine.solver import solve_table
from engine.variants import DAILY_VARIANT

from ..support import parametrize_variants
from .brute_force import (
    apply_random_moves,
    compute_par,
    make_game_from_ranks,
    make_random_variant,
    make_small_table,
)
from .random_play import play_random_game, shuffle_unseen_cards


@parametrize_variants
def test_strategies_are_independent_of_unseen_cards(variant):
    rng = random.Random(variant.id)
    strategies = (
        lambda game: make_random_strategy(random.Random(1))(game),
        choose_greedy_move,
        choose_careful_move,
        choose_sphinx_move,
    )
    for _ in range(3):
        for game in play_random_game(Game.from_deck(variant, shuffle_deck(variant.packs, rng)), rng)[:-1][
            :36:6
        ]:
            reshuffled = shuffle_unseen_cards(game, rng)
            assert [strategy(reshuffled) for strategy in strategies] == [
                strategy(game) for strategy in strategies
            ]


@parametrize_variants
def test_sphinx_game_terminates_and_is_deterministic(variant):
    deck = shuffle_deck(variant.packs, random.Random(variant.id))
    game = simulate_sphinx_game(variant, deck)
    assert (game.table.is_won or game.table.is_stuck) and not game.helped
    assert game == simulate_sphinx_game(variant, deck)


def test_win_rate_increases_with_strength_and_sphinx_reaches_90_percent():
    rng = random.Random(0)
    games = (Game.from_deck(DAILY_VARIANT, shuffle_deck(1, rng)) for _ in range(1_000))
    winnable = list(islice((game for game in games if solve_table(game.table, shortest=False).winnable), 60))
    greedy_wins, careful_wins = (
        sum(simulate_game(game, strategy).table.is_won for game in winnable)
        for strategy in (choose_greedy_move, choose_careful_move)
    )
    sphinx_wins = sum(simulate_sphinx_game(DAILY_VARIANT, game.table.deck).table.is_won for game in winnable)
    assert greedy_wins < careful_wins < sphinx_wins and sphinx_wins >= 54


def test_greedy_strategy_removes_pair_with_highest_gain():
    #   1
    #  2 2
    # 7 6 4   and a 7 on the waste
    game = make_game_from_ranks([1, 2, 2, 7, 6, 4, 7], pyramids=(3,)).play_moves(DRAW)
    assert choose_greedy_move(game) == make_removal(3, 4)


def test_careful_strategy_keeps_last_partner_of_a_covered_card():
    #  8
    # 8 5   and a 5 in the stock, which the upper 8 needs
    game = make_game_from_ranks([8, 8, 5, 5], pyramids=(2,)).play_moves(DRAW)
    assert causes_partner_shortage(game.table, make_removal(1, 3)) and not causes_partner_shortage(
        game.table, make_removal(1, 2)
    )
    assert choose_careful_move(game) == make_removal(1, 2)


def test_move_causing_partner_shortage_is_losing():
    rng, shortage_count = random.Random(0), 0
    for _ in range(300):
        table = apply_random_moves(make_small_table(make_random_variant(rng), rng, max_stock_size=4), 3, rng)
        for move in table.legal_moves:
            if causes_partner_shortage(table, move):
                assert compute_par(table.apply_move(move)) is None
                shortage_count += 1
    assert shortage_count > 10


@pytest.mark.parametrize("passes", [2, None])
def test_simulation_terminates_for_draw_only_strategy(passes):
    game = make_game_from_ranks([6, 7], pyramids=(1,), passes=passes)
    assert simulate_game(game, lambda game: game.table.stock_move or game.table.removals[0]).table.is_won
