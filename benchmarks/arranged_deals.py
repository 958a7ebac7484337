"""Benchmark of each grade of a variant: its cost, who wins it, and how its decks compare with shuffles."""

import random
import time
from collections import Counter
from functools import partial
from itertools import pairwise
from statistics import fmean, quantiles
from typing import Annotated, NamedTuple

import typer

from engine.cards import KING, Deck, shuffle_deck
from engine.dealing import WINNABILITY_MAX_STATES
from engine.game import Game
from engine.grades import Grade, get_grades
from engine.players.strategies import simulate_game
from engine.solver import solve_table, warm_up_solver
from engine.variants import DEFAULT_VARIANT, VARIANTS, Variant

from .harness.reporting import print_header, print_row
from .harness.simulation import PLAYER_FACTORIES, RANDOM_PLAYER_NAME, generate_deal, run_parallel_trials

SHUFFLE_COUNT = 2000


class LosingMove(NamedTuple):
    number: int
    rank: int | None  # the lower rank of its pair; None for a move that removes no card


class DealSample(NamedTuple):
    deck: Deck
    cpu_seconds: float
    is_won_by_player: dict[str, bool]
    losing_move: LosingMove | None  # of the random player, if it lost


def find_losing_move(game: Game) -> LosingMove | None:
    """Return the first move of `game` after which the solver finds no win, or None if `game` is won."""
    if game.table.is_won:
        return None
    table = game.tables[0]
    for number, move in enumerate(game.line, 1):
        next_table = table.apply_move(move)
        if solve_table(next_table, shortest=False, budget=WINNABILITY_MAX_STATES).winnable is False:
            return LosingMove(number, min((table.deck[index].rank for index in move.positions), default=None))
        table = next_table
    return None


def sample_deal(variant: Variant, grade: Grade, rng: random.Random) -> DealSample:
    warm_up_solver()
    started_at = time.process_time()
    deal = generate_deal(variant, rng, grade)
    cpu_seconds = time.process_time() - started_at
    games = {
        name: simulate_game(Game.from_deck(variant, deal.deck), make_strategy(rng))
        for name, make_strategy in PLAYER_FACTORIES.items()
    }
    is_won_by_player = {name: game.table.is_won for name, game in games.items()}
    return DealSample(deal.deck, cpu_seconds, is_won_by_player, find_losing_move(games[RANDOM_PLAYER_NAME]))


def measure_deck(variant: Variant, deck: Deck) -> dict[str, float]:
    """Return the statistics of `deck` that could distinguish an arranged deck from a random shuffle."""
    ranks = [card.rank for card in deck]
    pyramid = ranks[: len(variant.coordinates)]
    return {
        "Kings in the pyramid": pyramid.count(KING),
        "ranks wholly in the pyramid": list(Counter(pyramid).values()).count(4 * variant.packs),
        "base pairs": len(Game.from_deck(variant, deck).table.removals),
        "equal neighbours": sum(first == second for first, second in pairwise(ranks)),
        "neighbours that pair": sum(first + second == KING for first, second in pairwise(ranks)),
    }


def print_win_rates(samples_by_grade: dict[Grade, list[DealSample]]) -> None:
    print_header("grade", "CPU seconds a deal", *PLAYER_FACTORIES)
    for grade, samples in samples_by_grade.items():
        win_rates = (fmean(sample.is_won_by_player[name] for sample in samples) for name in PLAYER_FACTORIES)
        cpu_seconds = fmean(sample.cpu_seconds for sample in samples)
        print_row(grade, f"{cpu_seconds:.3f}", *(f"{win_rate:.0%}" for win_rate in win_rates))


def print_losing_moves(samples_by_grade: dict[Grade, list[DealSample]]) -> None:
    print_header("grade", "losses", "quartiles of the losing move's number", "its lower rank: count")
    for grade, samples in samples_by_grade.items():
        if len(moves := [sample.losing_move for sample in samples if sample.losing_move]) > 1:
            quartiles = (f"{number:.0f}" for number in quantiles(move.number for move in moves))
            ranks = Counter(move.rank or "draw" for move in moves).most_common()
            print_row(
                grade,
                len(moves),
                ", ".join(quartiles),
                ", ".join(f"{rank}: {count}" for rank, count in ranks),
            )


def print_deck_statistics(variant: Variant, decks_by_source: dict[str, list[Deck]]) -> None:
    names = list(measure_deck(variant, shuffle_deck(variant.packs)))
    print_header("mean of a deck", *names)
    for source, decks in decks_by_source.items():
        statistics = [measure_deck(variant, deck) for deck in decks]
        print_row(source, *(f"{fmean(row[name] for row in statistics):.2f}" for name in names))


def main(
    deals: Annotated[int, typer.Option(min=1, help="Number of deals per grade.")] = 100,
    variant_id: Annotated[str, typer.Option("--variant")] = DEFAULT_VARIANT.id,
    seed: int = 0,
) -> None:
    variant, rng = VARIANTS[variant_id], random.Random(seed)
    samples_by_grade = {
        grade: run_parallel_trials(partial(sample_deal, variant, grade), deals, f"{seed}/{grade}")
        for grade in get_grades(variant)
    }
    print_win_rates(samples_by_grade)
    print_losing_moves(samples_by_grade)
    decks_by_source = {"shuffles": [shuffle_deck(variant.packs, rng) for _ in range(SHUFFLE_COUNT)]}
    for grade, samples in samples_by_grade.items():
        decks_by_source[grade] = [sample.deck for sample in samples]
    print_deck_statistics(variant, decks_by_source)


if __name__ == "__main__":
    typer.run(main)
