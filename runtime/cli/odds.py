"""`pyramid odds`."""

import json
import signal
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

import typer

from engine.cards import SYSTEM_RANDOM
from engine.players.odds import CONFIDENCE_LEVEL, WinnabilityEstimate, simulate_players, solve_sample
from engine.solver import DEFAULT_MAX_STATES, warm_up_solver
from engine.variants import DEFAULT_VARIANT, VARIANTS, Variant
from renderer.text.names import get_variant_name

from .options import BudgetOption, VariantOption

DEALS_PER_TASK = 25
PLAYER_LABELS = ("Casual play", "Careful play", "The Sphinx")


def measure_odds(
    variant: VariantOption = DEFAULT_VARIANT.id,
    deals: Annotated[int, typer.Option(min=1, max=10**7, help="How many shuffles to solve.")] = 2_000,
    seed: Annotated[int | None, typer.Option(help="Repeats an earlier run. Default: a new one.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Processes. Default: one for each core.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    budget: BudgetOption = DEFAULT_MAX_STATES,
    games: Annotated[int, typer.Option(min=0, help="Winnable deals for the simulated players to try.")] = 200,
) -> None:
    """Measure the share of random deals that perfect play wins, and that simulated players win."""
    rules, seed = VARIANTS[variant], SYSTEM_RANDOM.randrange(10**9) if seed is None else seed
    odds = _simulate_deals(rules, deals, seed, jobs, budget, games)
    if as_json:
        extra_fields = {"players": odds.players._asdict(), "interval": odds.confidence_interval, "seed": seed}
        typer.echo(json.dumps({"variant": variant, **odds._asdict(), **extra_fields}))
        return
    name, (low, high) = get_variant_name(rules), odds.confidence_interval
    typer.echo(f"{name}: {odds.winnable:,} of {deals:,} deals winnable, {odds.winnable / deals:.2%}")
    typer.echo(f"{CONFIDENCE_LEVEL:.0%} confidence interval: {low:.2%} to {high:.2%}")
    typer.echo(
        f"Unsettled: {odds.unsettled:,}" + (" (the interval allows for both)" if odds.unsettled else "")
    )
    typer.echo(f"That is the ceiling under the {variant} rules, with the stock's order known.")
    if tried_count := min(games, odds.winnable):
        typer.echo(
            f"Players who can't see it win these shares of all deals, going by {tried_count:,} winnable ones:"
        )
        for player, win_rate in zip(PLAYER_LABELS, odds.players, strict=True):
            typer.echo(f"  {player}: {win_rate:.1%}")
    typer.echo(f"Seed: {seed}")


def _simulate_deals(
    variant: Variant, deal_count: int, seed: int, process_count: int | None, budget: int, game_count: int
) -> WinnabilityEstimate:
    from concurrent.futures import ProcessPoolExecutor

    from rich.console import Console
    from rich.progress import track

    warm_up_solver()  # compile once here, or every process would
    console = Console(stderr=True)
    # SIGINT reaches every process in the group, but only the parent handles it.
    pool = ProcessPoolExecutor(
        process_count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )

    def map_with_progress[Result](
        title: str, function: Callable[[int], Result], indexes: Sequence[int], chunk_size: int
    ) -> list[Result]:
        results = pool.map(function, indexes, chunksize=chunk_size)
        return list(track(results, title, len(indexes), console=console, transient=console.is_terminal))

    try:
        verdicts = map_with_progress(
            "Solving", partial(solve_sample, variant, seed, budget), range(deal_count), DEALS_PER_TASK
        )
        winnable_indexes = [index for index, verdict in enumerate(verdicts) if verdict]
        outcomes = map_with_progress(
            "Playing", partial(simulate_players, variant, seed), winnable_indexes[:game_count], 1
        )
    finally:
        pool.shutdown(cancel_futures=True)
    return WinnabilityEstimate(len(winnable_indexes), verdicts.count(None), deal_count).add_win_rates(
        outcomes
    )
