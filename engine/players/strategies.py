"""Heuristic strategies of simulated players. None reads an unseen card."""

import random
from collections.abc import Callable
from functools import partial

from ..dead_ends import causes_partner_shortage
from ..game import Game
from ..moves import REDEAL, Line, Move
from ..table import Table

type Strategy = Callable[[Game], Move]


def simulate_game(game: Game, strategy: Strategy) -> Game:
    """Play `game` with `strategy` until it is won or no further removal is possible.

    After three redeals without a removal, a removal is forced, so that the loop terminates.
    """
    idle_redeals = 0
    while not (game.table.is_won or game.table.is_stuck):
        move = game.table.removals[0] if idle_redeals > 2 and game.table.removals else strategy(game)
        game = game.play_moves(move)
        idle_redeals = 0 if move.positions else idle_redeals + (move == REDEAL)
    return game


def make_random_strategy(rng: random.Random) -> Strategy:
    """Return a strategy that selects a random removal with `rng` whenever a removal is available."""
    return lambda game: rng.choice(game.table.removals or game.table.legal_moves)


def choose_greedy_move(game: Game) -> Move:
    """Return the removal with the highest gain in `game`, or else the stock move."""
    return get_max_gain_move(game.table)


def get_max_gain_move(table: Table) -> Move:
    return max(table.removals or table.legal_moves, key=partial(_count_removed_or_freed_cards, table))


def choose_pyramid_first_move(game: Game) -> Move:
    """Return the greedy move in `game`, but prefer a stock move to pairing the stock with the waste."""
    table = game.table
    removals = [
        move
        for move in table.removals
        if _count_removed_or_freed_cards(table, move) or len(move.positions) == 1
    ]
    return (
        max(removals, key=partial(_count_removed_or_freed_cards, table))
        if removals
        else table.stock_move or choose_greedy_move(game)
    )


def choose_draw_first_move(game: Game) -> Move:
    """Return the stock move in `game` if available, or else the greedy move."""
    return game.table.stock_move or choose_greedy_move(game)


def mix_strategies(
    primary: Strategy, secondary: Strategy, probability: float, rng: random.Random
) -> Strategy:
    """Return a strategy that delegates each move to `secondary` with `probability`, and else to `primary`."""
    return lambda game: (secondary if rng.random() < probability else primary)(game)


def make_casual_strategies() -> list[Strategy]:
    """Return one greedy and 19 random strategies, seeded so that a deal's results are reproducible."""
    return [choose_greedy_move, *(make_random_strategy(random.Random(seed)) for seed in range(19))]


def choose_careful_move(game: Game) -> Move:
    """Return the best move in `game` that causes no partner shortage, with a lookahead of two removals."""
    return list_candidate_moves(game)[0]


def list_candidate_moves(game: Game) -> Line:
    """List the moves in `game` that pass the card-counting check, best first, or else every removal."""
    table = game.table
    removals = _list_safe_removals(table, game.seen_count)
    if len(removals) > 1:
        removals.sort(key=partial(_score_with_lookahead, table, game.seen_count), reverse=True)
    return (*removals, table.stock_move) if table.stock_move else tuple(removals) or table.removals


def _list_safe_removals(table: Table, seen_count: int) -> list[Move]:
    return [
        move
        for move in table.removals
        if move.positions[-1] < seen_count and not causes_partner_shortage(table, move)
    ]


def _score_with_lookahead(table: Table, seen_count: int, move: Move) -> tuple[int, int]:
    next_table, gain = table.apply_move(move), _count_removed_or_freed_cards(table, move)
    return gain + max(
        (
            _count_removed_or_freed_cards(next_table, next_move)
            for next_move in _list_safe_removals(next_table, seen_count)
        ),
        default=0,
    ), gain


def _count_removed_or_freed_cards(table: Table, move: Move) -> int:
    """Count the pyramid cards of `table` that `move` removes or makes playable."""
    return sum(table.pyramid >> card & 1 for card in move.positions) + len(
        table.get_freed_positions(move.positions)
    )
