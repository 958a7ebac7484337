import random
from math import inf
from statistics import fmean

import pytest

from engine.cards import PACK, shuffle_deck
from engine.dealing import compute_grade
from engine.decks.similarity import is_similar_deck
from engine.decks.text import validate_deck
from engine.game import Game
from engine.grades import Grade, get_grades, is_arranged_grade
from engine.hill_climbing import climb_to_target
from engine.players.sphinx import simulate_sphinx_game
from engine.players.strategies import make_random_strategy, simulate_game
from engine.solver.playouts import run_playouts
from engine.variants import DEFAULT_VARIANT, VARIANTS

from .test_dealing import generate_deal

ARRANGED_KINDS = [
    pytest.param(variant, grade, id=f"{variant.id}-{grade}")
    for variant in VARIANTS.values()
    for grade in get_grades(variant)
    if is_arranged_grade(variant, grade)
]


@pytest.mark.parametrize(("variant", "grade"), ARRANGED_KINDS)
def test_arranged_deal_is_fair_and_graded_like_a_shuffle(variant, grade):
    deal = generate_deal(variant, [grade])
    assert deal.grade == grade == compute_grade(variant, validate_deck(deal.deck, variant))
    assert simulate_sphinx_game(variant, deal.deck).table.is_won
    assert Game.from_deck(variant, deal.deck).table.apply_line(deal.best.line).is_won


@pytest.mark.parametrize("variant", [DEFAULT_VARIANT, VARIANTS["pharaohs"]], ids=lambda variant: variant.id)
def test_playouts_agree_with_random_play_on_a_table(variant):
    deck, strategy = generate_deal(variant, [Grade.MEDIUM]).deck, make_random_strategy(random.Random(1))
    games = [simulate_game(Game.from_deck(variant, deck), strategy) for _ in range(150)]
    stats = run_playouts(variant, deck, lookahead=0, game_count=5000, seed=1)
    assert stats.win_rate == pytest.approx(fmean(game.table.is_won for game in games), abs=0.12)
    remaining_count = fmean(game.table.remaining_count for game in games)
    assert stats.remaining_count == pytest.approx(remaining_count, rel=0.3)


def test_arranged_deals_do_not_resemble_each_other():
    first, *others = (generate_deal(DEFAULT_VARIANT, [Grade.HARD], seed).deck for seed in range(3))
    assert not any(is_similar_deck(first, other, DEFAULT_VARIANT) for other in others)


def test_climb_reaches_a_target_that_a_shuffle_would_not():
    rng = random.Random(0)

    def count_high_cards_in_front(deck, _limit):
        return sum(card.rank > 4 for card in deck[:12])

    deck = climb_to_target(shuffle_deck(rng=rng), count_high_cards_in_front, 3000, rng)
    assert max(card.rank for card in deck[:12]) <= 4 and sorted(deck) == sorted(PACK)


def test_climb_never_keeps_an_infinite_distance():
    measured_decks = []
    assert (
        climb_to_target(PACK, lambda deck, _: measured_decks.append(deck) or inf, 9, random.Random(0)) is None
    )
    assert [sum(a != b for a, b in zip(deck, PACK, strict=True)) for deck in measured_decks] == [2] * 9
