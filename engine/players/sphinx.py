"""The Sphinx, the strongest simulated player. It samples orders of the unseen cards and never reads them."""

from ..cards import Deck
from ..game import Game
from ..moves import Move
from ..solver import Solver, solve_permutations
from ..variants import Variant
from .sampling import sample_permutations
from .strategies import choose_careful_move, list_candidate_moves, simulate_game

PERMUTATION_SAMPLE_COUNT = 24
MAX_STATES_PER_SAMPLE = 4_000  # states, for one move under one order
ENDGAME_MAX_STATES = 1_000_000  # for the rest of the game, once every card is seen
WIN_SHORTENING_MAX_STATES = 30_000  # for shortening that win


def simulate_sphinx_game(variant: Variant, deck: Deck, seed: str = "sphinx") -> Game:
    """Play `deck` to the end as the Sphinx. `seed` determines the sampled orders of the unseen cards."""
    game = Game.from_deck(variant, deck)
    while game.seen_count < len(deck) and not (game.table.is_won or game.table.is_stuck):
        game = game.play_moves(choose_sphinx_move(game, seed))
    line = (
        Solver(WIN_SHORTENING_MAX_STATES)
        .shorten_win(game.table, Solver(ENDGAME_MAX_STATES).find_win(game.table))
        .line
    )
    while line:
        game = game.play_moves(line[0])
        line = line[len(game.taps[-1]) :]
    return simulate_game(game, choose_careful_move)


def choose_sphinx_move(
    game: Game, seed: str = "sphinx", sample_count: int = PERMUTATION_SAMPLE_COUNT
) -> Move:
    """Return the move in `game` that wins under the most of `sample_count` sampled orders.

    `seed` determines the sampled orders of the unseen cards. Ties are broken by the order of
    `list_candidate_moves`.
    """
    best, *alternatives = list_candidate_moves(game)
    if not alternatives:
        return best
    table = game.table
    budget = MAX_STATES_PER_SAMPLE
    if game.seen_count == len(table.deck):  # A single order remains, so it gets the whole budget.
        sample_count, budget = 1, sample_count * budget
    orders = sample_permutations(table.deck, game.seen_count, sample_count, seed)
    wins = solve_permutations(table.apply_move(best), orders, budget)
    for move in alternatives:
        # A better move must win under an order where `best` loses. This cheap test rejects most moves.
        losing_orders = [order for order, won in zip(orders, wins, strict=True) if not won]
        if losing_orders and any(solve_permutations(table.apply_move(move), losing_orders, budget)):
            alternative_wins = solve_permutations(table.apply_move(move), orders, budget)
            if alternative_wins.count(True) > wins.count(True):
                best, wins = move, alternative_wins
    return best
