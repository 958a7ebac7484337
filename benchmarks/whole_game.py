"""Benchmark of the taps needed for a win, and of the total latency against a baseline bot.

Each new deal is won by the weakest strategy that can win it. The first of those games in the default and
daily variants are then replayed on both bots, with Discord's latency.
"""

import asyncio
import random
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Annotated

import typer

from domain.calendar import DAILY_SPECS_BY_WEEKDAY
from engine.decks.text import format_deck
from engine.game import Game
from engine.players.sphinx import simulate_sphinx_game
from engine.players.strategies import choose_careful_move, choose_greedy_move, simulate_game
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, VARIANTS, Variant
from tests.loopback.server import LoopbackDiscord
from tests.process.player import AutoPlayer, get_move_count

from .harness.process import get_button_labels, start_baseline_bot, start_pyramid_bot
from .harness.reporting import print_header, print_row
from .harness.simulation import generate_deal, run_parallel_trials

MAIN_VARIANTS = (DEFAULT_VARIANT, DAILY_VARIANT)


def generate_won_game(variant: Variant, rng: random.Random) -> Game:
    grades = [rng.choice(DAILY_SPECS_BY_WEEKDAY).grade] if variant == DAILY_VARIANT else []
    deck = generate_deal(variant, rng, *grades).deck
    attempts = (
        simulate_game(Game.from_deck(variant, deck), player)
        for player in (choose_greedy_move, choose_careful_move)
    )
    return next((game for game in attempts if game.table.is_won), None) or simulate_sphinx_game(variant, deck)


def list_tap_labels(game: Game, quick: bool) -> list[str]:
    return [*chain(*get_button_labels(game.initial_table, game.line, quick).values())]


async def measure_total_latency(discord: LoopbackDiscord, game: Game, quick: bool) -> float:
    player = await AutoPlayer(discord.create_member()).start_game(
        variant=game.variant.id, deck=format_deck(game.table.deck)
    )
    total_seconds = sum(
        [(await player.tap_button(label)).finished_seconds for label in list_tap_labels(game, quick)]
    )
    assert get_move_count(player.board) == game.move_count
    return total_seconds


async def compare_bots(wins: dict[Variant, list[Game]], delays: bool) -> None:
    async with start_pyramid_bot() as harness, start_baseline_bot("usual") as baseline:
        harness.discord.latency.enabled = baseline.latency.enabled = delays
        print_header("variant", "games", "seconds waited: ours", "usual bot", "usual ÷ ours")
        for variant, games in wins.items():
            measurements = (
                asyncio.gather(
                    *(measure_total_latency(discord, game, discord is not baseline) for game in games)
                )
                for discord in (harness.discord, baseline)
            )
            pyramid_seconds, baseline_seconds = map(fmean, await asyncio.gather(*measurements))
            print_row(
                f"`{variant.id}`",
                len(games),
                pyramid_seconds,
                baseline_seconds,
                f"{baseline_seconds / pyramid_seconds:.2f}",
            )


def main(
    deals: Annotated[int, typer.Option(min=1, help="For the default variant and the daily's.")] = 140,
    other_deals: Annotated[int, typer.Option(help="For each other variant.")] = 20,
    timed: Annotated[int, typer.Option(min=1, help="Games of each on both bots.")] = 14,
    delays: bool = True,
    seed: int = 0,
) -> None:
    wins = dict[Variant, list[Game]]()
    print_header("variant", "wins", "taps with quick play", "without")
    for variant in VARIANTS.values():
        if count := deals if variant in MAIN_VARIANTS else other_deals:
            wins[variant] = run_parallel_trials(partial(generate_won_game, variant), count, seed)
            taps = (
                fmean(len(list_tap_labels(game, quick)) for game in wins[variant]) for quick in (True, False)
            )
            print_row(f"`{variant.id}`", count, *taps)
    asyncio.run(compare_bots({variant: wins[variant][:timed] for variant in MAIN_VARIANTS}, delays))


if __name__ == "__main__":
    typer.run(main)
