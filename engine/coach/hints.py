"""In-game coaching: hints, rewinds, and loss detection by the solver.

`compute_hint`, `compute_rewind` and `prove_loss` run searches, so call them in a worker. The other functions
are cheap.
"""

from ..deals import Solution
from ..game import Game, Hint, LossProof, RewindAction
from ..solver import Solver
from .analysis import find_explanatory_win, find_last_winnable_state
from .hint_reasons import HintReason, find_hint_reason

HINT_BUDGET = 5_000_000  # states
SHORTEN_BUDGET = 500_000  # the part of `HINT_BUDGET` spent on shortening a winning line
LOSS_CHECK_BUDGET = 100_000  # smaller, because the check is unrequested
LOSS_TRACE_BUDGET = 1_000_000  # for finding the losing move


def compute_hint(game: Game) -> Hint | None:
    """Return a hint for `game`, or None if the search budget is exhausted before winnability is known."""
    if game.known_win:
        return Hint(game.known_win)
    solver = Solver(HINT_BUDGET)
    solution = solver.find_win(game.table)
    if solution.winnable is None:
        return None
    if solution.winnable:
        return Hint(Solver(min(solver.budget, SHORTEN_BUDGET)).shorten_win(game.table, solution).line)
    last_winnable = find_last_winnable_state(game, solver, solution)
    return Hint(
        undo_count=len(game.taps) - 1 - last_winnable.tap_index if last_winnable.tap_index >= 0 else None,
        certain=last_winnable.certain,
    )


def get_hint_reason(game: Game) -> HintReason | None:
    """Return the reason for `game.hint`, or None if no reason can be given without an unseen card."""
    if not (game.hint and (win := game.hint.line)):
        return None
    # A hint to draw needs explaining only if a pair is available, so that pair is the alternative.
    alternative = (
        None if win[0].positions else next((move for move in game.table.removals if move.positions[1:]), None)
    )
    return find_hint_reason(game.table, win, alternative, game.seen_count)


def compute_rewind(game: Game) -> RewindAction | Hint | None:
    """Return the rewind from lost `game` to its last winnable table, or else the result of `compute_hint`."""
    if not game.losing_move:
        game = game.apply_action(_trace_loss(game, HINT_BUDGET))
    if game.losing_move and game.lost_from:
        return RewindAction(len(game.taps) - game.lost_from, game.losing_move.win)
    hint = game.hint or compute_hint(game)
    return RewindAction(hint.undo_count) if hint and hint.undo_count else hint


def is_loss_check_due(game: Game) -> bool:
    """Return whether to run `prove_loss` after the last tap of `game`.

    If `game` is known to be lost, the check finds the losing move. Otherwise it runs only once every card has
    been seen, and then before each choice, so that the loss is reported early.
    """
    if game.table.is_won or game.known_win or game.losing_move or game.lost_from == 0:
        return False
    return game.is_known_lost or (game.seen_count == len(game.table.deck) and bool(game.table.removals))


def prove_loss(game: Game) -> LossProof | None:
    """Return a proof that `game` is lost, or None.

    While a card is unseen, `game.is_known_lost` must already be true.
    """
    all_seen = game.seen_count == len(game.table.deck)
    if game.is_known_lost or (all_seen and Solver(LOSS_CHECK_BUDGET).find_win(game.table).winnable is False):
        return _trace_loss(game, LOSS_TRACE_BUDGET)
    return None


def _trace_loss(game: Game, budget: int) -> LossProof:
    """Find the earliest tap after which lost `game` is provably unwinnable, within `budget` states."""
    tap_index, win, certain = find_last_winnable_state(game, Solver(budget), Solution(False))
    if not certain:
        return LossProof(len(game.taps) - 1)
    if tap_index < 0:
        return LossProof(0)
    return LossProof(
        tap_index + 1, find_explanatory_win(game.tables[tap_index], game.taps[tap_index + 1][0], win.line)
    )


def is_new_proof(proof: LossProof, checked_game: Game, current_game: Game) -> bool:
    """Return whether `proof`, computed for `checked_game`, applies to and changes `current_game`.

    The player may have undone moves while the search ran.
    """
    return (
        current_game.taps[: len(checked_game.taps)] == checked_game.taps
        and current_game.apply_action(proof) != current_game
    )
