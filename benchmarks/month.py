"""Benchmark of whether monthly points correlate with skill, using the real scoring rules.

Every player attempts the same new deals of each variant and grade. A month is 30 dailies, plus three games
per day of the variant and grade with that player's highest mean score. A month of default games is three
games per day of the default variant, whose grade adapts to the player.
"""

import random
from dataclasses import replace
from datetime import date
from functools import partial
from statistics import fmean
from typing import Annotated, NamedTuple

import typer

from domain.adaptive_difficulty import AdaptiveResult, get_next_grade
from domain.calendar import DAILY_SPECS_BY_WEEKDAY
from domain.game_record import GameRecord, GameResult
from domain.modes import DAILY_MODE
from domain.points import SCORED_GAMES_PER_DAY
from domain.scoring_status import finalize_result
from engine.deals import Deal
from engine.game import Game, Hint
from engine.grades import Grade, get_grades
from engine.players.strategies import simulate_game
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS

from .harness.reporting import print_header, print_row
from .harness.simulation import (
    PLAYER_FACTORIES,
    RANDOM_PLAYER_NAME,
    VariantsOption,
    generate_deal,
    run_parallel_trials,
)

DAYS_PER_MONTH = 30
ASSISTED_PLAYER_NAME = "greedy, rescued by help"
PLAYER_NAMES = (*PLAYER_FACTORIES, ASSISTED_PLAYER_NAME)

type DealKind = tuple[str, Grade]  # a variant's id, and a grade


class PointSamples(NamedTuple):
    """Two independent scores: one selects the best deal kind and one evaluates it, which avoids bias."""

    selection: float
    evaluation: float


def simulate_result(name: str, deal: Deal, rng: random.Random) -> GameResult:
    """Return the result of player `name` on `deal`.

    The assisted player uses hints or undos only after losing and then wins, which maximizes an assisted
    score.
    """
    record = replace(GameRecord.from_deal(1, 1, 1, DAILY_MODE, date.min, deal), earns_points=True)
    game = simulate_game(record.game, PLAYER_FACTORIES.get(name, PLAYER_FACTORIES["greedy"])(rng))
    if name == ASSISTED_PLAYER_NAME and not game.table.is_won:
        game = _play_with_hints(record.game)
    return finalize_result(replace(record, game=game)).result


def _play_with_hints(game: Game) -> Game:
    while line := game.known_win:
        game = game.apply_action(Hint(line)).play_moves(line[0])
    return game


def sample_deal_points(variant_id: str, grade: Grade, rng: random.Random) -> dict[str, PointSamples]:
    deal = generate_deal(VARIANTS[variant_id], rng, grade)
    return {
        name: PointSamples(*(simulate_result(name, deal, rng).points for _ in PointSamples._fields))
        for name in PLAYER_NAMES
    }


def print_month_report(name: str, samples: dict[DealKind, list[dict[str, PointSamples]]]) -> None:
    mean_points = {
        kind: PointSamples(*map(fmean, zip(*(deal[name] for deal in deals), strict=True)))
        for kind, deals in samples.items()
    }
    best = max(mean_points, key=lambda kind: mean_points[kind].selection)
    daily = fmean(mean_points[DAILY_VARIANT.id, day.grade].evaluation for day in DAILY_SPECS_BY_WEEKDAY)
    month = DAYS_PER_MONTH * (daily + SCORED_GAMES_PER_DAY * mean_points[best].evaluation)
    print_row(name, daily, " ".join(best), mean_points[best].evaluation, f"{month:,.0f}")


def simulate_default_month(name: str, rng: random.Random) -> list[tuple[Grade, GameResult]]:
    """Return the grade and result of each scored default game that player `name` plays in a month."""
    games, last_result = list[tuple[Grade, GameResult]](), None
    for _ in range(DAYS_PER_MONTH * SCORED_GAMES_PER_DAY):
        grade = get_next_grade(DEFAULT_VARIANT, last_result)
        result = simulate_result(name, generate_deal(DEFAULT_VARIANT, rng, grade), rng)
        games.append((grade, result))
        last_result = AdaptiveResult(grade, result.clean)
    return games


def print_default_months(month_count: int, seed: int) -> None:
    print_header("player", "hard deals", "wins", "points a month of default games")
    for name in (RANDOM_PLAYER_NAME, "counter"):
        months = run_parallel_trials(partial(simulate_default_month, name), month_count, f"{seed}/{name}")
        games = [game for month in months for game in month]
        print_row(
            name,
            f"{fmean(grade is Grade.HARD for grade, _result in games):.0%}",
            f"{fmean(result.won for _grade, result in games):.0%}",
            f"{sum(result.points for _grade, result in games) / month_count:,.0f}",
        )


def main(
    deals: Annotated[int, typer.Option(min=1, help="For each variant and grade.")] = 30,
    variant: VariantsOption = None,
    months: Annotated[int, typer.Option(min=1, help="Months of default games, for each player.")] = 4,
    seed: int = 0,
) -> None:
    print_default_months(months, seed)
    variant_ids = dict.fromkeys([DAILY_VARIANT.id, *(variant or VARIANTS)])
    kinds = [(variant_id, grade) for variant_id in variant_ids for grade in get_grades(VARIANTS[variant_id])]
    samples = {
        kind: run_parallel_trials(partial(sample_deal_points, *kind), deals, f"{seed}/{kind[1]}")
        for kind in kinds
    }
    print_header("player", "points a daily", "best game", "points a game", "points a month")
    for name in PLAYER_NAMES:
        print_month_report(name, samples)


if __name__ == "__main__":
    typer.run(main)
