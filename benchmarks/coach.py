"""Benchmark of the coach: the accuracy of its verdicts and reasons, and its CPU time per review and hint.

Each new deal is played with a random strategy, a card-counting strategy, and a mix of the two.
"""

import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Annotated, NamedTuple

import typer

from engine.coach.hints import compute_hint, is_loss_check_due, prove_loss
from engine.coach.loss_reasons import find_loss_reason
from engine.deals import Deal
from engine.game import Game, get_quick_draw_moves
from engine.players.sampling import sample_permutations
from engine.players.strategies import Strategy, choose_careful_move, make_random_strategy, mix_strategies
from engine.review import review_game
from engine.review.findings import Finding, FindingKind
from engine.solver import solve_permutations
from engine.variants import DAILY_VARIANT, VARIANTS, Variant
from renderer.text.reasons import explain_losing_move
from tests.engine.reason_checker import ExplanationChecker

from .harness.reporting import get_percentile_ms, print_header, print_row
from .harness.simulation import generate_deal, run_parallel_trials

RANDOM_MOVE_PROBABILITY = 0.2  # per move of the mixed strategy
MAX_TAPS = 300
VALIDATION_SAMPLE_COUNT, VALIDATION_MAX_STATES = 400, 20_000
WIN_RATE_TOLERANCE = 0.05  # bad luck is confirmed if no move's win rate is higher by this fraction


class CoachMeasurement(NamedTuple):
    review_seconds: float
    hint_seconds: float
    has_loss_reason: bool | None  # None if no move lost the game
    is_verdict_confirmed: bool | None  # None if the review attributed the loss to neither a mistake nor luck


def measure_cpu_time[Result](function: Callable[..., Result], *arguments: object) -> tuple[Result, float]:
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def play_game(deal: Deal, strategy: Strategy) -> list[Game]:
    """Return the state after each tap, with quick play and loss checks, until `deal` is won or lost."""
    games = [game := Game.from_deck(deal.variant, deal.deck, deal.best.line)]
    while not (game.table.is_won or game.is_known_lost or len(game.taps) > MAX_TAPS):
        move = strategy(game)
        game = game.play_moves(move) if move.positions else game.play_moves(*get_quick_draw_moves(game.table))
        if is_loss_check_due(game) and (loss_proof := prove_loss(game)):
            game = game.apply_action(loss_proof)
        games.append(game)
    return games


def has_loss_reason(game: Game, losing_move: Finding) -> bool:
    """Return whether `losing_move` has a reason. Raise AssertionError if its explanation is false."""
    table = game.initial_table.apply_line(losing_move.before)
    reason = find_loss_reason(table, losing_move.played, losing_move.win)
    if table.variant.packs == 1:  # the checker can't distinguish duplicate cards
        text = " ".join(explain_losing_move(table, losing_move.played, reason, "Show me how"))
        ExplanationChecker(table, losing_move.played, losing_move.win).check_text(text)
    return bool(reason)


def is_verdict_confirmed(game: Game, losing_move: Finding) -> bool | None:
    """Check the verdict on `losing_move` against newly sampled stock orders, with a larger budget."""
    if losing_move.kind == FindingKind.UNSURE:
        return None
    table = game.initial_table.apply_line(losing_move.before)
    samples = VALIDATION_SAMPLE_COUNT if table.deck[table.shown_count :] else 1
    orders = sample_permutations(table.deck, table.shown_count, samples, "fresh")
    wins = {
        move: solve_permutations(table.apply_move(move), orders, VALIDATION_MAX_STATES).count(True)
        for move in table.legal_moves
    }
    win_count_gap = max(wins.values()) - wins[losing_move.played]
    return (
        win_count_gap > 0
        if losing_move.kind == FindingKind.MISTAKE
        else win_count_gap < WIN_RATE_TOLERANCE * len(orders)
    )


def measure_coach(variant: Variant, rng: random.Random) -> list[CoachMeasurement]:
    deal, random_strategy, measurements = generate_deal(variant, rng), make_random_strategy(rng), []
    for strategy in (
        random_strategy,
        choose_careful_move,
        mix_strategies(choose_careful_move, random_strategy, RANDOM_MOVE_PROBABILITY, rng),
    ):
        *earlier_states, game = play_game(deal, strategy)
        review, review_seconds = measure_cpu_time(review_game, game, deal.best, True)
        # Clear the known wins, so that the hint requires a search.
        _hint, hint_seconds = measure_cpu_time(compute_hint, replace(rng.choice(earlier_states), plans=()))
        losing_move = review.losing_move
        checks = (
            (has_loss_reason(game, losing_move), is_verdict_confirmed(game, losing_move))
            if losing_move
            else (None, None)
        )
        measurements.append(CoachMeasurement(review_seconds, hint_seconds, *checks))
    return measurements


def format_percentiles(seconds: tuple[float, ...]) -> str:
    return f"{get_percentile_ms(seconds):.0f} / {get_percentile_ms(seconds, 0.99):.0f}"


def format_pass_count(checks: tuple[bool | None, ...]) -> str:
    return f"{checks.count(True)} of {len(checks) - checks.count(None)}"


def main(
    deals: Annotated[int, typer.Option(min=1, help="For the daily's variant.")] = 100,
    other_deals: Annotated[int, typer.Option(help="For each other variant.")] = 15,
    seed: int = 0,
) -> None:
    time_columns = "review: median / p99 ms", "hint: median / p99 ms"
    print_header("variant", "games", *time_columns, "losses with a short reason", "verdicts confirmed")
    for variant in VARIANTS.values():
        if count := deals if variant == DAILY_VARIANT else other_deals:
            games = chain(*run_parallel_trials(partial(measure_coach, variant), count, seed))
            reviews, hints, reasons, verdicts = zip(*games, strict=True)
            cells = (
                *map(format_percentiles, (reviews, hints)),
                format_pass_count(reasons),
                format_pass_count(verdicts),
            )
            print_row(f"`{variant.id}`", len(reviews), *cells)


if __name__ == "__main__":
    typer.run(main)
