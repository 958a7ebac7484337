"""Beam search with iterative widening, repeated until its result is proven.

A *sweep* traverses the layers once, and visits at most `width` states in each. A narrow sweep finds a good
win quickly, and that win prunes the wider ones. The result is proven once a sweep has dropped no state that
could lead to a shorter win.
"""

from typing import NamedTuple

import numpy as np

from engine.deals import Solution
from engine.moves import Line
from engine.table import Table

from .expand import expand_layer, unpack_step
from .problem import SearchProblem
from .records import INFINITE_MOVE_COUNT, PROGRESS_DTYPE, STATE_DTYPE, Array
from .relaxation import relax_table
from .replay import SolutionReplayer

INITIAL_BEAM_WIDTH = 100  # states that one layer may visit in the first sweep
BEAM_GROWTH_FACTOR = 8
LAYER_STATE_LIMIT_DIVISOR = 6  # one layer may use at most the remaining budget divided by this


class _SweepResult(NamedTuple):
    line: Line  # a win in fewer moves than the limit; empty if none was found
    lower_bound: int  # lower bound on the length of any win that the sweep missed
    states: int


def search_table(
    table: Table, known: Line, shortest: bool, budget: int, max_beam_width: int
) -> tuple[Solution, int]:
    """Find a win from `table`, the shortest if `shortest` is true. Return it with the visited state count.

    `known` is an existing win to improve on, or empty. `budget` limits the number of visited states, and
    `max_beam_width` limits the states expanded per layer.
    """
    opening = SolutionReplayer(table, shortest)
    problem = SearchProblem(opening.table, shortest, tuple(opening.line))
    if problem.table.is_won:
        return Solution(True, problem.build_line(()), exact=shortest), 0
    line, width, visited_count = known, INITIAL_BEAM_WIDTH, 0
    while True:
        is_last_sweep = (
            width * LAYER_STATE_LIMIT_DIVISOR * BEAM_GROWTH_FACTOR > budget - visited_count
            or width * 2 > max_beam_width
        )
        sweep = _run_beam_search(
            problem,
            len(line) or INFINITE_MOVE_COUNT,
            max_beam_width if is_last_sweep else width,
            budget - visited_count,
        )
        line, visited_count = sweep.line or line, visited_count + sweep.states
        if line and (not shortest or len(line) <= sweep.lower_bound):
            return Solution(True, line, exact=shortest), visited_count
        if sweep.lower_bound == INFINITE_MOVE_COUNT:
            return Solution(False), visited_count
        if is_last_sweep:
            return Solution(True if line else None, line), visited_count
        # If the first sweep finds no win, the cause is usually a deadlock within the pyramid. The relaxed
        # table, with every other card reachable, proves that much more cheaply.
        if not line and width == INITIAL_BEAM_WIDTH and (relaxed_table := relax_table(table)) != table:
            solution, states = search_table(
                relaxed_table, (), False, (budget - visited_count) // 2, max_beam_width
            )
            visited_count += states
            if solution.winnable is False:
                return solution, visited_count
        width *= BEAM_GROWTH_FACTOR


def _run_beam_search(problem: SearchProblem, limit: int, width: int, budget: int) -> _SweepResult:
    progress = np.zeros(1, PROGRESS_DTYPE)[0]
    progress["limit"], progress["lower_bound"] = limit, INFINITE_MOVE_COUNT
    width = min(width, budget // LAYER_STATE_LIMIT_DIVISOR + 1)
    layer, spare, scratch = (
        np.empty(width, STATE_DTYPE),
        np.empty(width, STATE_DTYPE),
        np.empty(2, STATE_DTYPE),
    )
    parents, history, path, visited_count = problem.root, list[Array](), list[tuple[int, list[int]]](), 0
    while len(parents) and (problem.shortest or not path):
        quota = min(
            width, (budget - visited_count + LAYER_STATE_LIMIT_DIVISOR - 1) // LAYER_STATE_LIMIT_DIVISOR
        )
        progress["quota"], progress["size"], progress["expanded"] = quota, 0, 0
        order = parents["priority"].argsort(kind="stable")
        buckets = np.full(1 << min(quota, 4 * len(parents)).bit_length(), -1, np.int32)
        expand_layer(problem.rules, problem.matchings, parents, order, layer, buckets, scratch, progress)
        visited_count += quota - int(progress["quota"])
        history.append(parents["step"][order[: progress["expanded"]]])
        if progress["limit"] < limit:
            limit, path = int(progress["limit"]), _reconstruct_path(history, int(progress["winning_step"]))
        parents, layer, spare = layer[: progress["size"]], spare, layer
    return _SweepResult(problem.build_line(path) if path else (), int(progress["lower_bound"]), visited_count)


def _reconstruct_path(history: list[Array], last_step: int) -> list[tuple[int, list[int]]]:
    """Return the steps from the root state to `last_step`.

    `history` holds, for each search layer, the step that produced each of its states.
    """
    parent, turns, locations = unpack_step(last_step)
    prefix = _reconstruct_path(history[:-1], int(history[-1][parent])) if len(history) > 1 else []
    return [*prefix, (turns, locations)]
