"""Generation of graded and solved deals.

Only *fair* deals are dealt: those that a simulated player wins without seeing the face-down cards.
"""

import random
import time
from collections.abc import Collection

from .arranging import try_arrange_deck
from .cards import SYSTEM_RANDOM, Deck, shuffle_deck
from .deals import Deal, Solution
from .game import Game
from .grades import Grade, is_arranged_grade
from .players.sphinx import simulate_sphinx_game
from .players.strategies import (
    choose_careful_move,
    choose_greedy_move,
    choose_pyramid_first_move,
    make_casual_strategies,
    simulate_game,
)
from .solver import Solver
from .table import Table
from .variants import Variant

DEAL_MAX_STATES = 8_000_000  # states, for the winnability and par of one deck
WINNABILITY_MAX_STATES = 200_000  # states; a deck that needs more is skipped, as trying another is cheaper
TIME_SLICE_SECONDS = 0.1  # CPU time after which no new deck is tried, as a hint may be queued for the worker

# The minimum fraction of casual strategies that must win a deal for each grade.
MIN_EASY_WIN_RATE = 0.75
MIN_MEDIUM_WIN_RATE = 0.25


def solve_deal(variant: Variant, deck: Deck) -> Solution:
    table, solver = Table.from_deck(variant, deck), Solver(DEAL_MAX_STATES)
    return solver.shorten_win(table, solver.find_win(table))


def find_graded_deal(
    variant: Variant, grades: Collection[Grade], rng: random.Random = SYSTEM_RANDOM
) -> Deal | None:
    """Find a fair `variant` deal with one of `grades`.

    Return None if `TIME_SLICE_SECONDS` elapses first; the caller should then retry.
    """
    deadline = time.thread_time() + TIME_SLICE_SECONDS
    while True:
        if deal := _try_generate_deal(variant, grades, rng):
            return deal
        if time.thread_time() > deadline:
            return None


def compute_grade(variant: Variant, deck: Deck) -> Grade:
    """Return the difficulty grade of `deck` in `variant`.

    The caller must verify separately that the Sphinx, the computer player, wins `deck`.
    """
    game = Game.from_deck(variant, deck)
    wins = [simulate_game(game, strategy).table.is_won for strategy in make_casual_strategies()]
    if sum(wins) >= MIN_MEDIUM_WIN_RATE * len(wins):
        return Grade.EASY if sum(wins) >= MIN_EASY_WIN_RATE * len(wins) else Grade.MEDIUM
    # This strategy is as naive as the casual ones, but wins very different deals, so it is tested separately.
    if simulate_game(game, choose_pyramid_first_move).table.is_won:
        return Grade.MEDIUM
    return Grade.HARD if simulate_game(game, choose_careful_move).table.is_won else Grade.EXPERT


def _try_generate_deal(variant: Variant, grades: Collection[Grade], rng: random.Random) -> Deal | None:
    """Generate one deal of `variant`, targeting a random grade from `grades`.

    Return the deal only if the Sphinx, the computer player, wins it and its grade is in `grades`.
    """
    grade = rng.choice(sorted(grades))
    if is_arranged_grade(variant, grade):
        deck = try_arrange_deck(variant, grade, rng)
        return _grade_deck(variant, deck, grades) if deck else None
    deck = shuffle_deck(variant.packs, rng)
    if variant.either_cover:
        # Casual play wins 99.9% of these shuffles, so one greedy win suffices, at a tenth of the cost.
        return _build_deal_if_won(
            simulate_game(Game.from_deck(variant, deck), choose_greedy_move), Grade.EASY
        )
    return _grade_deck(variant, deck, grades)


def _grade_deck(variant: Variant, deck: Deck, grades: Collection[Grade]) -> Deal | None:
    if not Solver(WINNABILITY_MAX_STATES).find_win(Table.from_deck(variant, deck)).winnable:
        return None
    grade = compute_grade(variant, deck)
    return _build_deal_if_won(simulate_sphinx_game(variant, deck), grade) if grade in grades else None


def _build_deal_if_won(simulated_game: Game, grade: Grade) -> Deal | None:
    """Return the deal of `simulated_game` with its par, or None if `simulated_game` was not won."""
    if not simulated_game.table.is_won:
        return None
    variant, deck = simulated_game.variant, simulated_game.table.deck
    best = Solver(DEAL_MAX_STATES).shorten_win(
        Table.from_deck(variant, deck), Solution(True, simulated_game.line)
    )
    return Deal(variant, deck, best, grade) if best.exact or not variant.rated else None
