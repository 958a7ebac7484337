"""Deal generation and simulated players for the benchmarks."""

import random
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Annotated

import typer

from engine.dealing import find_graded_deal
from engine.deals import Deal
from engine.grades import Grade, get_grades
from engine.players.sphinx import choose_sphinx_move
from engine.players.strategies import (
    Strategy,
    choose_careful_move,
    choose_greedy_move,
    choose_pyramid_first_move,
    make_random_strategy,
    mix_strategies,
)
from engine.solver import warm_up_solver
from engine.variants import Variant

VariantsOption = Annotated[list[str] | None, typer.Option(help="Default: all.")]

RANDOM_PLAYER_NAME = "random pairing"

# None of these strategies is used to grade or rate deals, since such a one wins its grade by definition.
PLAYER_FACTORIES: dict[str, Callable[[random.Random], Strategy]] = {
    RANDOM_PLAYER_NAME: make_random_strategy,  # with other seeds than the graders'
    "greedy": lambda rng: mix_strategies(choose_greedy_move, make_random_strategy(rng), 0.2, rng),
    "pyramid first": lambda rng: mix_strategies(
        choose_pyramid_first_move, make_random_strategy(rng), 0.2, rng
    ),
    "counter": lambda rng: mix_strategies(choose_careful_move, make_random_strategy(rng), 0.1, rng),
    "thinker": lambda rng: mix_strategies(
        choose_careful_move, partial(choose_sphinx_move, seed=str(rng.random())), 0.7, rng
    ),
}


def generate_deal(variant: Variant, rng: random.Random, *grades: Grade) -> Deal:
    while not (deal := find_graded_deal(variant, grades or get_grades(variant), rng)):
        pass
    return deal


def run_parallel_trials[Result](
    trial: Callable[[random.Random], Result], count: int, seed: object
) -> list[Result]:
    """Run `trial` `count` times, each with its own RNG derived from `seed`.

    The results therefore don't depend on the core count.
    """
    warm_up_solver()  # compile once here, or every process would
    generators = (random.Random(f"{seed}/{index}") for index in range(count))
    with ProcessPoolExecutor() as pool:
        return list(pool.map(trial, generators))
