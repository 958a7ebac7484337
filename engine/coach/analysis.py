"""Perfect-information analysis of a game's history."""

from copy import replace
from itertools import islice
from typing import NamedTuple

from ..deals import Solution
from ..game import Game
from ..moves import Line, Move
from ..solver import Solver
from ..table import Table
from .loss_reasons import select_simplest_win

WIN_BUDGET = 100_000  # states, for a win that starts with a given move
SHORTEN_BUDGET = 20_000  # for shortening that win, which drops moves that explain nothing
MAX_CANDIDATE_WINS = 3  # distinct first moves to compare


class LastWinnableState(NamedTuple):
    """A game's last table that is known to be winnable."""

    tap_index: int  # -1 if no table is known to be winnable
    win: Solution
    certain: bool  # True if the next table is proven lost


class SuboptimalTap(NamedTuple):
    tap_index: int  # index in `Game.taps`
    extra_move_count: int  # moves that the tap added to the shortest win
    shortest_line: Line  # the shortest win from the table before the tap


def find_last_winnable_state(
    game: Game, solver: Solver, current: Solution, plan: Line = ()
) -> LastWinnableState:
    """Find the last winnable table of `game` by bisection. `current` is the solution of its final table.

    Winnability is monotonic: every table before a winnable table is winnable, and every table after a lost
    table is lost. `plan` is a known winning line. The tables along it need no search.
    """
    low, high, win, certain = -1, len(game.taps) - 1, Solution(), current.winnable is False
    if current.winnable:
        return LastWinnableState(high, current, certain=True)
    while low + 1 < high and (planned_win := get_planned_win(game, low + 1, *game.plans, plan)):
        low, win = low + 1, Solution(True, planned_win)
    tables = game.tables
    while high - low > 1:
        tap_index = (low + high + 1) // 2
        solution = solver.find_win(tables[tap_index], budget_fraction=1 if high - low == 2 else 2 / 3)
        if solution.winnable:
            low, win = tap_index, solution
        else:
            high, certain = tap_index, solution.winnable is False
    return LastWinnableState(low, win, certain)


def find_explanatory_win(table: Table, losing_move: Move, known_win: Line) -> Line:
    """Return the winning line from `table` that best explains `losing_move`.

    The candidates are `known_win` and a small number of alternative lines.
    """
    wins = filter(
        None, (find_win_with_first_move(table, move) for move in table.legal_moves if move != losing_move)
    )
    return select_simplest_win(table, losing_move, [*islice(wins, MAX_CANDIDATE_WINS), known_win])


def find_win_with_first_move(table: Table, first_move: Move) -> Line:
    """Find a short win from `table` that starts with `first_move`. Return an empty line if none is found."""
    next_table = table.apply_move(first_move)
    solution = Solver(SHORTEN_BUDGET).shorten_win(next_table, Solver(WIN_BUDGET).find_win(next_table))
    return (first_move, *solution.line) if solution.winnable else ()


def find_detours(game: Game, solver: Solver, best: Solution) -> tuple[SuboptimalTap, ...]:
    """Find the taps of won `game` that lengthened the shortest win. `best` is the solution of the deal.

    Early tables are the most expensive to solve, so the search runs backwards from the last tap until the
    budget of `solver` is exhausted.
    """
    tables, detours, shortest_suffix = game.tables, list[SuboptimalTap](), tuple[Move, ...]()
    for tap_index in range(len(game.taps) - 1, 0, -1):
        played_line = game.taps[tap_index] + shortest_suffix
        if best.exact and sum(map(len, game.taps[:tap_index])) + len(played_line) == len(best.line):
            break  # the taps up to this one are a prefix of a shortest win
        solution = solver.shorten_win(tables[tap_index - 1], Solution(True, played_line))
        if not solution.exact:
            break
        if len(played_line) > len(solution.line):
            detours.append(SuboptimalTap(tap_index, len(played_line) - len(solution.line), solution.line))
        shortest_suffix = solution.line
    return tuple(reversed(detours))


def get_planned_win(game: Game, tap_index: int, *plans: Line) -> Line:
    """Return the shortest remainder of `plans` after tap `tap_index`; empty if `game` follows no plan."""
    return replace(game, taps=game.taps[: tap_index + 1], plans=plans).known_win
