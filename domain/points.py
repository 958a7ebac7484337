"""The points formula."""

from math import ceil

from engine.game import Game
from engine.grades import Grade

SCORED_GAMES_PER_DAY = 3  # per guild, in addition to the daily
MAX_POINTS_BY_GRADE = {Grade.EASY: 30, Grade.MEDIUM: 50, Grade.HARD: 85, Grade.EXPERT: 120}
MIN_WIN_POINTS = 10  # for any win


def calculate_win_points(game: Game, grade: Grade, par: int) -> int:
    """Return the points for winning `game`; for a running game, an upper bound on them."""
    if game.helped:
        return MIN_WIN_POINTS
    return max(MIN_WIN_POINTS, MAX_POINTS_BY_GRADE[grade] - count_moves_over_par(game, par))


def count_moves_over_par(game: Game, par: int) -> int:
    """Count the moves of `game` beyond `par`; for a running game, return a lower bound.

    The lower bound uses only the move count and the number of remaining cards, so it reveals no hidden
    information.
    """
    undone_move_count = game.move_count - len(game.line)
    min_remaining_moves = ceil(game.table.remaining_count / 2)  # A move removes at most two cards.
    return max(undone_move_count, game.move_count + min_remaining_moves - par)
