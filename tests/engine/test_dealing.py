import random

import pytest

from domain.deal_rating import rate_deal
from engine import dealing
from engine.cards import shuffle_deck
from engine.dealing import compute_grade, find_graded_deal, solve_deal
from engine.decks.text import parse_deck, validate_deck
from engine.game import Game
from engine.grades import Grade, get_grades
from engine.players.sphinx import simulate_sphinx_game
from engine.players.strategies import (
    choose_careful_move,
    choose_pyramid_first_move,
    make_random_strategy,
    simulate_game,
)
from engine.table import Table
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS

from ..support import parametrize_variants
from .reference_solutions import REFERENCE_DIRECTORY, contradicts_reference, read_reference_rows


def generate_deal(variant, grades, seed=0):
    rng = random.Random(seed)
    return next(filter(None, (find_graded_deal(variant, grades, rng) for _ in range(100))))


@parametrize_variants
def test_generated_deal_is_fair_and_has_a_winning_line(variant):
    deal = generate_deal(variant, get_grades(variant))
    assert Table.from_deck(variant, validate_deck(deal.deck, variant)).apply_line(deal.best.line).is_won
    assert deal.grade in get_grades(variant) and simulate_sphinx_game(variant, deal.deck).table.is_won


@pytest.mark.parametrize(
    ("grade", "min_wins", "max_wins"),
    [(Grade.EASY, 60, 100), (Grade.MEDIUM, 12, 88), (Grade.HARD, 0, 40), (Grade.EXPERT, 0, 40)],
)
def test_grade_predicts_win_rate_of_random_play(grade, min_wins, max_wins):
    deal, strategy = generate_deal(DAILY_VARIANT, [grade]), make_random_strategy(random.Random(99))
    game = Game.from_deck(deal.variant, deal.deck)
    assert deal.grade == grade and deal.best.exact
    assert min_wins <= sum(simulate_game(game, strategy).table.is_won for _ in range(100)) <= max_wins
    if grade in (Grade.HARD, Grade.EXPERT):
        assert simulate_game(game, choose_careful_move).table.is_won == (grade == Grade.HARD)


def test_deal_won_by_pyramid_first_strategy_is_at_most_medium():
    variant, rng = VARIANTS["double"], random.Random(1)
    games = (Game.from_deck(variant, shuffle_deck(variant.packs, rng)) for _ in range(25))
    decks = [game.table.deck for game in games if simulate_game(game, choose_pyramid_first_move).table.is_won]
    assert {compute_grade(variant, deck) for deck in decks} == {Grade.EASY, Grade.MEDIUM}


def test_deal_ratings_increase_with_grade():
    ratings = [
        rate_deal(generate_deal(DAILY_VARIANT, [grade])).rating
        for grade in (Grade.EASY, Grade.HARD, Grade.EXPERT)
    ]
    assert ratings[0] < 1000 < ratings[1] < 1500 < ratings[2]


def test_deal_search_returns_none_after_time_slice(monkeypatch):
    monkeypatch.setattr(dealing, "TIME_SLICE_SECONDS", 0.05)
    assert find_graded_deal(VARIANTS["tuts-tomb"], [Grade.EASY], random.Random(0)) is None


def test_generated_deals_are_distinct():
    assert len({find_graded_deal(DEFAULT_VARIANT, [Grade.EASY]).deck for _ in range(3)}) == 3


def test_solve_deal_matches_reference_par():
    for answer, deck in read_reference_rows(REFERENCE_DIRECTORY / "standard.tsv"):
        solution = solve_deal(VARIANTS["standard"], parse_deck(deck, VARIANTS["standard"]))
        assert (
            solution.winnable is not None
            and solution.exact == solution.winnable
            and not contradicts_reference(solution, answer)
        )
