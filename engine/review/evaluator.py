"""Move evaluation from the information available to the player.

The played move and its alternatives are solved under the same sampled orders of the unseen cards. With every
card seen there is only one order, and the comparison is exact.
"""

from enum import StrEnum
from math import sqrt
from typing import NamedTuple

from ..dead_ends import is_dead_end
from ..moves import Move
from ..players.sampling import RankOrder, sample_permutations
from ..solver import Solver, solve_permutations
from ..table import Table

INITIAL_SAMPLE_COUNT = 24  # orders for the first evaluation of a move
RESAMPLING_SAMPLE_COUNTS = (64, 128)  # successive totals, until the result is significant
LOSING_MOVE_SAMPLE_COUNTS = (64, 128, 192, 256)
SCREENING_SAMPLE_COUNT = (
    4  # an alternative is first solved for this many winning orders, and twice as many others
)
MAX_STATES_PER_SAMPLE = 4_000  # states, for one move under one order
EXACT_SEARCH_MAX_STATES = 500_000  # states per game, for fully seen tables that a probe leaves unresolved
# A probe that exhausts its budget costs as much as dozens that don't, so after this many a review uses fewer
# samples.
MAX_UNRESOLVED_SAMPLES = 200
REDUCED_SAMPLE_COUNT = 8

MIN_Z_SCORE = 2.5  # standard deviations of the lead between two equal moves
MIN_RELATIVE_WIN_DIFFERENCE = 0.05  # as a fraction of the orders that the better move wins
GOOD_MOVE_WIN_RATE_TOLERANCE = (
    0.05  # a move is sound if no alternative can lead by this fraction of all orders
)
PROBABILITY_EPSILON = 0.01  # sampling is no proof, so estimates stay this far from 0 and 1

type Outcomes = list[bool | None]  # winnability under each order; None if unresolved


class MoveQuality(StrEnum):
    NO_CHOICE = "no-choice"  # the only legal move, or the game was already lost
    ROUTINE = "routine"  # no alternative was significantly better or worse
    GOOD = "good"  # no alternative was significantly better, and one was significantly worse
    MISTAKE = "mistake"  # an alternative was significantly better
    HINTED = "hinted"  # the player followed a hint
    UNSURE = "unsure"  # too many orders were unresolved


class MoveEvaluation(NamedTuple):
    quality: MoveQuality
    win_probability: float | None  # win probability with the best move; None if no order was resolved
    sound: bool = False  # True if the samples rule out a much better alternative
    cost: float = 0  # a mistake's loss of win probability
    better: Move | None = None  # for a mistake


class _PairedComparison(NamedTuple):
    """A paired comparison of two moves: the counts of the orders that only one of them wins."""

    first_only_wins: int
    second_only_wins: int

    @classmethod
    def from_outcomes(cls, first: Outcomes, second: Outcomes) -> _PairedComparison:
        pairs = list(zip(first, second, strict=True))
        return cls(pairs.count((True, False)), pairs.count((False, True)))

    @property
    def win_difference(self) -> int:
        return self.first_only_wins - self.second_only_wins

    @property
    def standard_deviation(self) -> float:
        """The standard deviation of the difference in win counts, assuming equally strong moves."""
        return sqrt(self.first_only_wins + self.second_only_wins)


class MoveEvaluator:
    """An evaluator for the moves of one game, which share its budgets and cache."""

    def __init__(self) -> None:
        self._solver, self._unresolved_count = Solver(EXACT_SEARCH_MAX_STATES), 0
        self._cache = dict[tuple[object, ...], MoveEvaluation]()

    def evaluate_move(
        self, table: Table, seen_count: int, played_move: Move, thorough: bool = False
    ) -> MoveEvaluation:
        """Evaluate `played_move` at `table`, using only the first `seen_count` cards of the deck.

        If `thorough` is true, as for a losing move, sample until it is determined whether the move is a
        mistake.
        """
        # With unlimited passes, the same choice can recur any number of times.
        cache_key = (
            table.pyramid,
            table.stock,
            table.wastes,
            table.remaining_redeal_count,
            seen_count,
            played_move,
        )
        if cache_key not in self._cache:
            self._cache[cache_key] = self._compare_moves(table, seen_count, played_move, thorough)
        return self._cache[cache_key]

    def _compare_moves(
        self, table: Table, seen_count: int, played_move: Move, thorough: bool
    ) -> MoveEvaluation:
        sampled, is_throttled = seen_count < len(table.deck), self._unresolved_count >= MAX_UNRESOLVED_SAMPLES
        sample_count = 1 if not sampled else REDUCED_SAMPLE_COUNT if is_throttled else INITIAL_SAMPLE_COUNT
        orders, next_table = (
            sample_permutations(table.deck, seen_count, sample_count, "review"),
            table.apply_move(played_move),
        )
        played_outcomes = self._solve_outcomes(next_table, orders)
        alternatives = {
            move: self._solve_alternative(table.apply_move(move), orders, played_outcomes)
            for move in _list_alternatives(table, played_move)
        }
        good = any(
            _is_significantly_better(played_outcomes, alternative, sampled)
            for alternative in alternatives.values()
        )
        good = good or (
            any(played_outcomes)
            and any(_is_visible_dead_end(table.apply_move(move), seen_count) for move in alternatives)
        )
        is_dead = _is_visible_dead_end(next_table, seen_count)

        def is_better(alternative: Outcomes) -> bool:
            return (
                any(alternative)
                if is_dead
                else _is_significantly_better(alternative, played_outcomes, sampled)
            )

        for sample_count in (
            () if not sampled else LOSING_MOVE_SAMPLE_COUNTS if thorough else RESAMPLING_SAMPLE_COUNTS
        ):
            if any(map(is_better, alternatives.values())) or self._unresolved_count >= MAX_UNRESOLVED_SAMPLES:
                break
            candidates = {
                move: alternative
                for move, alternative in alternatives.items()
                if _is_possibly_better(alternative, played_outcomes, thorough)
            }
            if not candidates:
                break
            orders = sample_permutations(table.deck, seen_count, sample_count, "review")
            extra_orders = orders[len(played_outcomes) :]
            alternatives = {
                move: alternative + self._solve_outcomes(table.apply_move(move), extra_orders)
                for move, alternative in candidates.items()
            }
            played_outcomes = played_outcomes + self._solve_outcomes(next_table, extra_orders)

        if better_moves := [move for move, alternative in alternatives.items() if is_better(alternative)]:
            better = max(
                better_moves,
                key=lambda move: (
                    _PairedComparison.from_outcomes(alternatives[move], played_outcomes).win_difference
                ),
            )
            best = alternatives[better]
            cost = _PairedComparison.from_outcomes(best, played_outcomes).win_difference / len(
                played_outcomes
            )
            return MoveEvaluation(
                MoveQuality.MISTAKE, _estimate_win_probability(best, sampled), False, cost, better
            )
        probability = _estimate_win_probability(played_outcomes, sampled)
        if len(table.legal_moves) == 1:
            return MoveEvaluation(MoveQuality.NO_CHOICE, probability)
        if _is_inconclusive(played_outcomes, list(alternatives.values()), sampled):
            return MoveEvaluation(MoveQuality.UNSURE, probability or None)
        sound = any(played_outcomes) and not any(
            _is_possibly_better(alternative, played_outcomes, thorough=True)
            for alternative in alternatives.values()
        )
        good = good and (sound or not thorough)  # a losing move is `GOOD` only if it is sound
        return MoveEvaluation(MoveQuality.GOOD if good else MoveQuality.ROUTINE, probability, sound)

    def _solve_alternative(
        self, table: Table, orders: list[RankOrder], played_outcomes: Outcomes
    ) -> Outcomes:
        """Solve `table`, the result of an alternative move, for each of the sampled card orders in `orders`.

        A subset of `orders` is solved first. If its outcomes match `played_outcomes`, as they usually do, the
        remaining orders are assumed to match too.
        """
        winning_indexes = [index for index, outcome in enumerate(played_outcomes) if outcome]
        screening_indexes = (
            winning_indexes[:SCREENING_SAMPLE_COUNT]
            + [index for index, outcome in enumerate(played_outcomes) if not outcome][
                : 2 * SCREENING_SAMPLE_COUNT
            ]
        )
        alternative = list(played_outcomes)
        for index, outcome in zip(
            screening_indexes,
            self._solve_outcomes(table, [orders[index] for index in screening_indexes]),
            strict=True,
        ):
            alternative[index] = outcome
        remaining_indexes = [index for index in range(len(orders)) if index not in screening_indexes]
        if remaining_indexes and any(_PairedComparison.from_outcomes(alternative, played_outcomes)):
            for index, outcome in zip(
                remaining_indexes,
                self._solve_outcomes(table, [orders[index] for index in remaining_indexes]),
                strict=True,
            ):
                alternative[index] = outcome
        return alternative

    def _solve_outcomes(self, table: Table, orders: list[RankOrder]) -> Outcomes:
        if _is_visible_dead_end(table, seen_count=len(table.deck) - len(orders[0])):
            return [False] * len(orders)
        outcomes = solve_permutations(table, orders, MAX_STATES_PER_SAMPLE)
        self._unresolved_count += outcomes.count(None)
        if outcomes == [None] and not orders[0]:
            return [self._solver.find_win(table, budget_fraction=1 / 3).winnable]
        return outcomes


def _is_visible_dead_end(table: Table, seen_count: int) -> bool:
    """Return whether `table` is a dead end and all its waste cards are among the first `seen_count` cards.

    A later card was revealed by the move under evaluation, so the player could not have known that card.
    """
    return all(card < seen_count for waste in table.wastes for card in waste) and is_dead_end(table)


def _list_alternatives(table: Table, played_move: Move) -> list[Move]:
    """List the legal moves of `table` other than `played_move`.

    Moves that share a card with `played_move` come first, because they are the most useful to compare.
    """
    cards = set(played_move.positions) or {
        card for card in table.playable_positions if not table.pyramid >> card & 1
    }
    others = (move for move in table.legal_moves if move != played_move)
    return sorted(others, key=lambda move: (cards.isdisjoint(move.positions), len(move.positions) == 1))


def _is_significantly_better(first: Outcomes, second: Outcomes, sampled: bool) -> bool:
    comparison = _PairedComparison.from_outcomes(first, second)
    is_significant = not sampled or comparison.win_difference >= MIN_Z_SCORE * comparison.standard_deviation
    return (
        comparison.win_difference > 0
        and is_significant
        and comparison.win_difference >= MIN_RELATIVE_WIN_DIFFERENCE * first.count(True)
    )


def _is_possibly_better(alternative: Outcomes, played_outcomes: Outcomes, thorough: bool) -> bool:
    """Return whether more samples could show that `alternative` outperforms `played_outcomes`.

    If `thorough` is true, allow for sampling error. Otherwise, require an observed advantage.
    """
    comparison = _PairedComparison.from_outcomes(alternative, played_outcomes)
    if not thorough:
        return comparison.win_difference >= max(2, GOOD_MOVE_WIN_RATE_TOLERANCE * len(played_outcomes))
    # The 2 allows for a real difference that no sample has shown yet.
    return (
        comparison.win_difference + 1.5 * comparison.standard_deviation + 2
        >= GOOD_MOVE_WIN_RATE_TOLERANCE * len(played_outcomes)
    )


def _is_inconclusive(played_outcomes: Outcomes, alternatives: list[Outcomes], sampled: bool) -> bool:
    pessimistic: Outcomes = [bool(outcome) for outcome in played_outcomes]
    if any(_is_significantly_better(alternative, pessimistic, sampled) for alternative in alternatives):
        return True
    return not any(played_outcomes) and any(
        2 * outcomes.count(None) > len(played_outcomes) for outcomes in (played_outcomes, *alternatives)
    )


def _estimate_win_probability(outcomes: Outcomes, sampled: bool) -> float | None:
    if not (resolved_count := len(outcomes) - outcomes.count(None)):
        return None
    win_rate = outcomes.count(True) / resolved_count
    return clamp_probability(win_rate) if sampled else win_rate


def clamp_probability(probability: float) -> float:
    return min(max(probability, PROBABILITY_EPSILON), 1 - PROBABILITY_EPSILON)
