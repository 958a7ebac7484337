"""Deal ratings. A deal is rated like a player, by its results against simulated reference players."""

import random
import time
from bisect import bisect

from engine.deals import Deal
from engine.game import Game
from engine.grades import Grade
from engine.moves import Move
from engine.players.sphinx import choose_sphinx_move
from engine.players.strategies import (
    Strategy,
    choose_careful_move,
    choose_draw_first_move,
    make_random_strategy,
    mix_strategies,
    simulate_game,
)
from engine.table import Table

from .rating import DEAL_RATING_RANGE, Rating

MAX_SIMULATED_GAMES = 50
RATING_CPU_TIMEOUT = 0.3  # CPU seconds, after which no further game starts
LOOKAHEAD_SAMPLE_COUNT = 8  # permutations of the unseen cards per lookahead move
INITIAL_DEAL_RATING = Rating(1250, deviation=400)
OPPONENT_RATING_STDDEV = 150  # around the deal's current rating
RATING_BAND_CENTRES = DEAL_RATING_RANGE[::175]  # The deal pool holds deals near each of these ratings.
MAX_RATING_DISTANCE = 150  # between a rated game's deal and its player's target rating
_GRADE_THRESHOLDS = (875, 1175, 1600)


def get_rating_band(rating: int) -> int:
    return min(RATING_BAND_CENTRES, key=lambda band: abs(band - rating))


def estimate_grade(rating: int) -> Grade:
    """Return the most common grade among deals of `rating`."""
    return list(Grade)[bisect(_GRADE_THRESHOLDS, rating)]


def build_reference_players(rng: random.Random) -> dict[int, Strategy]:
    """Build the simulated players for one deal, keyed by rating.

    Random pairing is 1000 by definition. The other ratings were fitted to each player's win rate on the
    same 150 fair `three-pass` deals.
    """
    random_player, lookahead_player = make_random_strategy(rng), _build_lookahead_player()
    return {
        690: mix_strategies(random_player, choose_draw_first_move, 0.2, rng),
        1000: random_player,
        1190: mix_strategies(choose_careful_move, random_player, 0.5, rng),
        1320: mix_strategies(choose_careful_move, random_player, 0.2, rng),
        1420: mix_strategies(choose_careful_move, random_player, 0.03, rng),
        1600: mix_strategies(choose_careful_move, lookahead_player, 0.4, rng),
        1870: mix_strategies(choose_careful_move, lookahead_player, 0.75, rng),
        2140: mix_strategies(choose_careful_move, lookahead_player, 0.95, rng),
    }


def rate_deal(deal: Deal) -> Deal:
    """Return `deal` with a rating from simulated games.

    Each simulated player is selected for a rating close to the deal's current estimate, because such a game
    gives the most information about the deal's rating.
    """
    rng, deadline = random.Random(str(deal.deck)), time.thread_time() + RATING_CPU_TIMEOUT
    game = Game.from_deck(deal.variant, deal.deck)
    players = build_reference_players(rng)
    rating = INITIAL_DEAL_RATING
    while rating.game_count < MAX_SIMULATED_GAMES and time.thread_time() < deadline:
        target_strength = rng.gauss(rating.value, OPPONENT_RATING_STDDEV)
        opponent = min(players, key=lambda strength: abs(strength - target_strength))
        rating = rating.apply_result(opponent, won=not simulate_game(game, players[opponent]).table.is_won)
    return deal._replace(rating=rating.rounded_value)


def _build_lookahead_player() -> Strategy:
    """Build a lookahead strategy that caches its moves, since games on one deal repeat many positions."""
    move_cache = dict[tuple[Table, int], Move]()

    def choose_move(game: Game) -> Move:
        if (position := (game.table, game.seen_count)) not in move_cache:
            move_cache[position] = choose_sphinx_move(game, "ladder", LOOKAHEAD_SAMPLE_COUNT)
        return move_cache[position]

    return choose_move
