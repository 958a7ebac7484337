"""Benchmark of the fraction of winnable deals that are fair, and their grades, for `engine/grades.py`."""

import random
from collections import Counter
from functools import partial
from typing import Annotated

import typer

from engine.cards import shuffle_deck
from engine.dealing import WINNABILITY_MAX_STATES, compute_grade
from engine.grades import Grade
from engine.players.sphinx import simulate_sphinx_game
from engine.solver import solve_table
from engine.table import Table
from engine.variants import VARIANTS, Variant

from .harness.reporting import print_header, print_row
from .harness.simulation import VariantsOption, run_parallel_trials


def grade_winnable_deal(variant: Variant, rng: random.Random) -> Grade | None:
    """Generate a winnable deal of `variant` and return its grade, or None if it isn't fair."""
    while True:
        deck = shuffle_deck(variant.packs, rng)
        if solve_table(
            Table.from_deck(variant, deck), shortest=False, budget=WINNABILITY_MAX_STATES
        ).winnable:
            return compute_grade(variant, deck) if simulate_sphinx_game(variant, deck).table.is_won else None


def main(
    deals: Annotated[int, typer.Option(min=1, help="Number of winnable deals per variant.")] = 200,
    variant: VariantsOption = None,
    seed: int = 0,
) -> None:
    print_header("variant", "fair", *Grade)
    for variant_id in variant or VARIANTS:
        results = run_parallel_trials(partial(grade_winnable_deal, VARIANTS[variant_id]), deals, seed)
        grades = Counter(filter(None, results))
        percentages = (f"{grades[grade] / max(1, grades.total()):.0%}" for grade in Grade)
        print_row(f"`{variant_id}`", f"{grades.total()} of {deals}", *percentages)


if __name__ == "__main__":
    typer.run(main)
