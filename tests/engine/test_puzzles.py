import random

import pytest

from engine.decks.text import parse_cards
from engine.game import Game
from engine.players.strategies import choose_greedy_move, simulate_game
from engine.puzzles.generator import MIN_LONG_ENDGAME_RATING, RATING_TOLERANCE
from engine.puzzles.motifs import Motif, find_motifs
from engine.puzzles.search import PuzzleSearch, to_bitboard

from .brute_force import compute_par
from .puzzle_factory import make_puzzle


def is_always_won(table):
    successors = [table.apply_move(move) for move in table.legal_moves]
    return table.is_won or (bool(successors) and all(map(is_always_won, successors)))


def get_motifs(search):
    return find_motifs(search, search.start, search.find_win(search.start))


@pytest.mark.parametrize("level", range(800, 1801, 200))
def test_greedy_play_loses_and_search_agrees_with_brute_force(level):
    deck, rating = make_puzzle(random.Random(level), level)
    search = PuzzleSearch(deck)
    table = search.start
    assert len(set(deck)) == len(deck)
    assert abs(rating - level) < RATING_TOLERANCE
    assert (table.remaining_count, len(get_motifs(search))) == (
        (15, 2) if level >= MIN_LONG_ENDGAME_RATING else (10, 1)
    )
    assert not simulate_game(Game.from_deck(table.variant, deck), choose_greedy_move).table.is_won
    while not table.is_won:
        winning = [move for move in table.legal_moves if compute_par(table.apply_move(move)) is not None]
        assert list(search.get_winning_moves(table)) == winning
        assert search.is_win_guaranteed(table) == is_always_won(table)
        table = table.apply_move(winning[-1])


@pytest.mark.parametrize(
    ("motif", "deck"),
    [
        # 10♣ + 3♠ loses. 10♥ takes 3♠ instead, which helps to free 10♦.
        (Motif.FREE, "As 3c Td 6h Ah Qd Th Qh Tc 3s 7h Ad 9h 3h Qs 4h"),
        # 4♣ + 9♦ loses. 9♦ is buried, and is later paired with 4♠.
        (Motif.DIG, "4s Qh 6s 7h 9c Ah 2c Ac Jd 4c 9d 6h Qc 7d 9s"),
        # 2♠ + J♣ loses. 2♠ takes J♥ off 9♥, which 4♠ needs.
        (Motif.CLEAR, "4s 2s Tc Td Js 2c 5c 3d Th 8s 3s Jc 2h 9h Jh 3h"),
        # A♣ + Q♣ loses. A♣ stays until Q♦ is free.
        (Motif.WAIT, "Qh Qd Ac 4c 5d 8s Qs 7d As 6c Qc 4d 9d Ah 9c"),
        # 6♣ + 7♥ loses. 7♥ is kept for 6♦.
        (Motif.KEEP, "9c 6d Ac 7d 6c 4d 5d 7c 6h 7h 8s 9h 4s Qc"),
    ],
)
def test_motif_classifies_how_the_win_uses_trap_cards(motif, deck):
    assert get_motifs(PuzzleSearch(parse_cards(deck))) == [motif]


@pytest.mark.parametrize("easy_pairs", ["", "Ac Qc 2c Jc 4c 9c"])
def test_unrelated_pairs_do_not_enlarge_unsolvable_core(easy_pairs):
    search = PuzzleSearch(parse_cards(f"Tc 3h 5s 5c Td 6s 3c 7h 6h 7s {easy_pairs} 3d Ts 8d 8h"))
    table, trap = next(search.iter_traps())
    assert [
        table.deck[card].code for card in search.find_unsolvable_core(to_bitboard(table.apply_move(trap)))
    ] == ["6s", "7s"]
