"""An exact solver for every variant. Importing it is cheap, because numba loads at the first search."""

from collections.abc import Sequence

from engine.cards import PACK
from engine.deals import Solution
from engine.moves import Line
from engine.table import Table
from engine.variants import DEFAULT_VARIANT

DEFAULT_MAX_STATES = 20_000_000  # states to visit, which takes a few seconds at worst
MAX_BEAM_WIDTH = 80_000  # states per layer, which keeps a search within about 20 MB


class Solver:
    """A series of searches that share one budget of states."""

    def __init__(self, budget: int, max_beam_width: int = MAX_BEAM_WIDTH) -> None:
        self.budget, self._max_beam_width = budget, max_beam_width

    def find_win(self, table: Table, budget_fraction: float = 1) -> Solution:
        """Find any win from `table`, or prove that none exists, within `budget_fraction` of the budget."""
        return self._run_search(table, (), False, budget_fraction)

    def shorten_win(self, table: Table, known: Solution, budget_fraction: float = 1) -> Solution:
        """Search for a win from `table` shorter than `known`, within `budget_fraction` of the budget.

        Return `known` unchanged if `known.winnable` is not True or `known.exact` is True.
        """
        return (
            self._run_search(table, known.line, True, budget_fraction)
            if known.winnable and not known.exact
            else known
        )

    def _run_search(self, table: Table, known: Line, shortest: bool, budget_fraction: float) -> Solution:
        from .search import search_table

        solution, state_count = search_table(
            table, known, shortest, int(self.budget * budget_fraction), self._max_beam_width
        )
        self.budget -= state_count
        return solution


def solve_table(table: Table, *, shortest: bool = True, budget: int = DEFAULT_MAX_STATES) -> Solution:
    """Solve `table`. Return the shortest winning line if `shortest` is true, or else the first one found.

    The search visits at most `budget` states, and reports only proven results.
    Only `budget` limits its memory use.

    >>> from engine.cards import PACK
    >>> from engine.variants import VARIANTS
    >>> table = Table.from_deck(VARIANTS["open-stock"], PACK)
    >>> solution = solve_table(table)
    >>> solution.winnable, solution.par, solution.exact
    (True, 27, True)
    >>> table.apply_line(solution.line).is_won
    True

    If the budget runs out, the result is unresolved:

    >>> solve_table(table, budget=10).winnable is None
    True
    """
    solver = Solver(budget, max_beam_width=budget)
    solution = solver.find_win(table)
    return solver.shorten_win(table, solution) if shortest else solution


def solve_permutations(table: Table, orders: Sequence[Sequence[int]], budget: int) -> list[bool | None]:
    """Return whether `table` is winnable under each of `orders`, or None where `budget` states don't suffice.

    Each order replaces the ranks at the deck's last positions.
    """
    from .probe import probe_table

    return probe_table(table, orders, budget)


def warm_up_solver() -> None:
    """Compile the search, or load it from the cache, so that no interaction waits for compilation."""
    from .playouts import run_playouts

    table = Table.from_deck(DEFAULT_VARIANT, PACK)
    solve_table(table, budget=1_000)
    solve_permutations(table, [()], budget=1_000)
    run_playouts(DEFAULT_VARIANT, PACK, lookahead=0, game_count=1, seed=0)
