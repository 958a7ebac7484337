"""Post-game review. Results are plain values, so that they can be stored as JSON."""

from collections.abc import Iterator
from typing import NamedTuple

from ..coach.analysis import (
    LastWinnableState,
    find_detours,
    find_explanatory_win,
    find_last_winnable_state,
    find_win_with_first_move,
    get_planned_win,
)
from ..deals import Solution
from ..game import Game, LosingMove, LossProof
from ..moves import Line, Move
from ..players.sphinx import simulate_sphinx_game
from ..solver import Solver
from .choices import MoveLocation, split_into_choices
from .evaluator import MoveEvaluation, MoveEvaluator, MoveQuality, clamp_probability
from .findings import Finding, FindingKind

WINNABILITY_MAX_STATES = 1_200_000  # states, for whether and when the game was lost
DETOUR_MAX_STATES = 500_000
MAX_DETOUR_SEARCH_MOVES = 150  # moves
MAX_REPORTED_DETOURS = 3


class ReviewStep(NamedTuple):
    """The evaluation of a played move, or of an undone losing move, given the cards seen at the time."""

    number: int  # as shown by the board's move counter
    quality: MoveQuality
    win_probability: float  # win probability after the move; exactly 0 or 1 only if proven


class SphinxResult(NamedTuple):
    won: bool
    moves: int
    cleared: int


class Review(NamedTuple):
    best: Solution  # for the deal; never longer than a win that the review mentions
    still_winnable: bool | None  # whether the final table is winnable
    initial_win_probability: float
    steps: tuple[ReviewStep, ...]
    findings: tuple[Finding, ...]  # the most important first
    sphinx: SphinxResult | None  # None for a fair deal, which the Sphinx wins by definition

    def get_move_numbers(self, *verdicts: MoveQuality) -> list[int]:
        return [step.number for step in self.steps if step.quality in verdicts]

    @property
    def losing_move(self) -> Finding | None:
        """The finding for the losing move that was not undone, if any."""
        return next((finding for finding in self.findings if finding.fatal and finding.location), None)


def review_game(played_game: Game, best: Solution, fair: bool = False) -> Review:
    game, locations = split_into_choices(played_game)
    sphinx = None if fair else simulate_sphinx_game(game.variant, game.initial_table.deck)
    best = _select_shortest_solution(
        best, *(candidate.line for candidate in (game, sphinx) if candidate and candidate.table.is_won)
    )
    best, winnable, last_winnable = _analyze_winnability(game, best, reported_lost=played_game.is_known_lost)
    # Index in `game.taps` of the first table that is known to be lost; past the end if none is.
    lost_index = (
        last_winnable.tap_index + 1 if winnable is False and last_winnable.certain else len(game.taps)
    )
    evaluator, numbers = MoveEvaluator(), [snapshot.move_count + 1 for snapshot in game.snapshots]
    evaluations = _evaluate_moves(game, evaluator, lost_index)
    probabilities = _compute_win_probabilities(game, evaluator, evaluations, lost_index, winnable)
    steps = [
        ReviewStep(
            numbers[tap_index],
            evaluations[tap_index].quality if tap_index in evaluations else MoveQuality.NO_CHOICE,
            probabilities[tap_index],
        )
        for tap_index in range(1, len(game.taps))
    ]
    findings = list[Finding]()
    if lost_index in evaluations:
        findings.append(
            _build_losing_move_finding(
                _get_losing_move(game, lost_index, last_winnable),
                locations[lost_index],
                evaluations[lost_index],
            )
        )
    for losing_move in played_game.losing_moves:
        if losing_move.number not in numbers[1:]:
            evaluation = evaluator.evaluate_move(
                game.initial_table.apply_line(losing_move.before),
                losing_move.seen_count,
                losing_move.move,
                thorough=True,
            )
            findings.append(_build_losing_move_finding(losing_move, None, evaluation))
            steps.append(ReviewStep(losing_move.number, evaluation.quality, 0))
    if winnable and played_game.taps[1:] and not game.table.is_won:
        win = find_win_with_first_move(game.table, last_winnable.win.line[0]) or last_winnable.win.line
        end = MoveLocation(len(played_game.taps), 0)
        findings.append(
            Finding(FindingKind.GAVE_UP, played_game.move_count + 1, end, game.line, None, win[0], win)
        )
    findings += sorted(
        _iter_mistakes(game, locations, evaluations, lost_index), key=lambda finding: -finding.cost
    )
    if game.table.is_won:
        findings += _list_detours(game, locations, evaluations, best)
    result = (
        SphinxResult(sphinx.table.is_won, sphinx.move_count, sphinx.table.cleared_count) if sphinx else None
    )
    return Review(best, winnable, probabilities[0], tuple(sorted(steps)), tuple(findings), result)


def _analyze_winnability(
    game: Game, best: Solution, reported_lost: bool
) -> tuple[Solution, bool | None, LastWinnableState]:
    """Return the shortest known solution of the deal and the winnability of `game`.

    The tuple holds that solution, whether `game.table` is winnable, and the last winnable table. `best` is
    the deal's stored solution, which is searched for if unknown. `reported_lost` is true if the board has
    already reported `game` as lost.
    """
    solver = Solver(WINNABILITY_MAX_STATES)
    if best.winnable is None:
        best = solver.find_win(game.initial_table, budget_fraction=1 / 3)
    if best.winnable is False:
        return best, False, LastWinnableState(-1, best, certain=True)
    if planned_win := get_planned_win(game, len(game.taps) - 1, *game.plans, best.line):
        current = Solution(True, planned_win)
    else:  # a hint has a larger budget than a review, so a loss reported on the board is trusted
        current = Solution(False) if reported_lost else solver.find_win(game.table, budget_fraction=1 / 3)
    last_winnable = find_last_winnable_state(game, solver, current, best.line)
    if last_winnable.tap_index >= 0:
        best = _select_shortest_solution(
            best, sum(game.taps[: last_winnable.tap_index + 1], ()) + last_winnable.win.line
        )
    return best, False if last_winnable.certain and not current.winnable else current.winnable, last_winnable


def _select_shortest_solution(best: Solution, *wins: Line) -> Solution:
    for line in wins:
        if not best.winnable or len(line) < len(best.line):
            best = Solution(True, line)
    return best


def _evaluate_moves(game: Game, evaluator: MoveEvaluator, lost_index: int) -> dict[int, MoveEvaluation]:
    """Evaluate the moves of `game` up to `lost_index`.

    The losing move is evaluated first, so that the full budget is available to it.
    """
    tables, evaluations = game.tables, dict[int, MoveEvaluation]()
    for tap_index in sorted(
        range(1, len(game.taps))[:lost_index], key=lambda tap_index: tap_index != lost_index
    ):
        snapshot, move = game.snapshots[tap_index], game.taps[tap_index][0]
        evaluation = evaluator.evaluate_move(
            tables[tap_index - 1], snapshot.seen_count, move, thorough=tap_index == lost_index
        )
        followed = snapshot.hinted and any(
            get_planned_win(game, tap_index - 1, plan)[:1] == (move,) for plan in game.plans
        )
        evaluations[tap_index] = (
            MoveEvaluation(MoveQuality.HINTED, evaluation.win_probability) if followed else evaluation
        )
    return evaluations


def _compute_win_probabilities(
    game: Game,
    evaluator: MoveEvaluator,
    evaluations: dict[int, MoveEvaluation],
    lost_index: int,
    winnable: bool | None,
) -> list[float]:
    """Return the win probability of each table of `game`.

    An unwinnable table has probability 0 even if the player could not know that, so that the chart matches
    the review text. If a probability can't be computed, the previous table's value is used. `evaluations` is
    keyed by tap index, `lost_index` is the index of the losing tap, and `winnable` is the verdict on the
    final table, or None if unknown.
    """
    estimates = [
        evaluations[tap_index].win_probability if tap_index <= lost_index else 0
        for tap_index in range(1, len(game.taps))
    ]
    if game.table.is_won or winnable is False:
        estimates.append(float(game.table.is_won))
    else:
        estimates.append(
            evaluator.evaluate_move(game.table, game.seen_count, game.table.legal_moves[0]).win_probability
        )
    probabilities = list[float]()
    for probability in estimates:
        probabilities.append(
            probability
            if probability is not None
            else clamp_probability(probabilities[-1] if probabilities else 0.5)
        )
    return probabilities


def _get_losing_move(game: Game, tap_index: int, last_winnable: LastWinnableState) -> LosingMove:
    """Return the losing move of `game` at `tap_index`.

    Reuse the result stored in `game` if available, so that the review and the board give the same
    explanation. Otherwise, derive the explanation from the win in `last_winnable`.
    """
    game = game.apply_action(LossProof(tap_index))
    if not game.losing_move:
        win = find_explanatory_win(
            game.tables[tap_index - 1], game.taps[tap_index][0], last_winnable.win.line
        )
        game = game.apply_action(LossProof(tap_index, win))
    assert game.losing_move
    return game.losing_move


def _build_losing_move_finding(
    losing_move: LosingMove, location: MoveLocation | None, evaluation: MoveEvaluation
) -> Finding:
    number, _seen, before, move, win = losing_move
    kind = (
        FindingKind.MISTAKE
        if evaluation.better
        else FindingKind.BAD_LUCK
        if evaluation.sound
        else FindingKind.UNSURE
    )
    return Finding(kind, number, location, before, move, win[0], win, fatal=True)


def _iter_mistakes(
    game: Game, locations: list[MoveLocation], evaluations: dict[int, MoveEvaluation], lost_index: int
) -> Iterator[Finding]:
    """Yield a finding for each mistake in `evaluations` other than the losing move at `lost_index`.

    `evaluations` and `locations` are indexed by tap.
    """
    for tap_index, evaluation in evaluations.items():
        if evaluation.better and tap_index != lost_index:
            win = find_win_with_first_move(game.tables[tap_index - 1], evaluation.better)
            yield _build_finding(
                FindingKind.MISTAKE, game, locations, tap_index, evaluation.better, win, evaluation.cost
            )


def _list_detours(
    game: Game, locations: list[MoveLocation], evaluations: dict[int, MoveEvaluation], best: Solution
) -> list[Finding]:
    """List the moves of the won `game` that added the most extra moves, except hinted moves and mistakes.

    `evaluations` and `locations` are indexed by tap. `best` is the shortest known solution of the deal.
    """
    if len(game.line) > MAX_DETOUR_SEARCH_MOVES:
        return []
    detours = find_detours(game, Solver(DETOUR_MAX_STATES), best)
    unassisted = (
        detour
        for detour in detours
        if evaluations[detour.tap_index].quality not in (MoveQuality.HINTED, MoveQuality.MISTAKE)
    )
    return [
        _build_finding(FindingKind.DETOUR, game, locations, tap_index, shorter[0], shorter, moves)
        for tap_index, moves, shorter in sorted(
            unassisted, key=lambda detour: (-detour.extra_move_count, detour.tap_index)
        )[:MAX_REPORTED_DETOURS]
    ]


def _build_finding(
    kind: FindingKind,
    game: Game,
    locations: list[MoveLocation],
    tap_index: int,
    better: Move,
    win: Line,
    cost: float,
) -> Finding:
    number, before = game.snapshots[tap_index].move_count + 1, sum(game.taps[:tap_index], ())
    return Finding(
        kind, number, locations[tap_index], before, game.taps[tap_index][0], better, win, cost=cost
    )
