"""Benchmark of a move's latency against baseline bots that make the same moves. Requires Linux.

Each bot is a separate process with its own loopback Discord, and they run in turn. Where quick play needs one
tap and the baselines need several, only their last tap is timed, which produces the same table.
"""

import asyncio
import random
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from itertools import pairwise
from typing import NamedTuple

import typer

from engine.decks.text import format_deck
from engine.variants import DEFAULT_VARIANT
from tests.loopback.server import LoopbackDiscord
from tests.playout import iter_random_playout
from tests.process.player import AutoPlayer, get_move_count

from .harness.process import get_button_labels, get_cpu_seconds, start_baseline_bot, start_pyramid_bot
from .harness.reporting import get_percentile_ms, print_header, print_row

PYRAMID_BOT_NAME, MINIMAL_BOT_NAME = "ours", "bare"
BASELINE_BOT_NAMES = ("usual", "floor", MINIMAL_BOT_NAME)
TAP_INTERVAL = 0.07  # seconds; long enough for the CPU caches to go cold, as in real play


class TapTiming(NamedTuple):
    wall: float
    cpu: float


async def measure_last_tap(player: AutoPlayer, labels: list[str]) -> TapTiming:
    (bot,) = player.member.discord.processes
    for label in labels:
        initial_cpu_seconds = get_cpu_seconds(bot.pid)
        tap = await player.tap_button(label)
        await asyncio.sleep(TAP_INTERVAL)
    assert tap.uploaded
    return TapTiming(tap.finished_seconds, get_cpu_seconds(bot.pid) - initial_cpu_seconds)


async def play_on_all_bots(
    bots: dict[str, LoopbackDiscord], max_moves: int, rng: random.Random
) -> AsyncIterator[tuple[str, TapTiming]]:
    """Play up to `max_moves` moves of one game, and yield a bot's name and timing for each move.

    `bots` maps each bot's name to its loopback server.
    """
    *_, game = iter_random_playout(DEFAULT_VARIANT, rng)
    deck = format_deck(game.table.deck)
    players = {
        name: await AutoPlayer(discord.create_member()).start_game(deck=deck)
        for name, discord in bots.items()
    }
    quick_labels = get_button_labels(game.initial_table, game.line, quick=True)
    plain_labels = get_button_labels(game.initial_table, game.line, quick=False)
    # `pairwise` excludes the last tap, which is atypical because it ends the game.
    for first_index, next_index in [*pairwise(quick_labels)][:max_moves]:
        baseline_labels = [
            label for index in range(first_index, next_index) for label in plain_labels.get(index, ())
        ]
        labels = dict.fromkeys(BASELINE_BOT_NAMES, baseline_labels) | {
            PYRAMID_BOT_NAME: quick_labels[first_index],
            MINIMAL_BOT_NAME: ["Draw"],
        }
        for name in rng.sample(list(players), len(players)):
            yield name, await measure_last_tap(players[name], labels[name])
        move_counts = {
            get_move_count(player.board) for name, player in players.items() if name != MINIMAL_BOT_NAME
        }
        assert move_counts == {next_index}


async def measure_moves(count: int, warm_up: int, rng: random.Random) -> dict[str, list[TapTiming]]:
    async with AsyncExitStack() as stack:
        bots = {PYRAMID_BOT_NAME: (await stack.enter_async_context(start_pyramid_bot())).discord}
        bots |= {
            kind: await stack.enter_async_context(start_baseline_bot(kind)) for kind in BASELINE_BOT_NAMES
        }
        timings = defaultdict[str, list[TapTiming]](list)
        while remaining := warm_up + count - len(timings[PYRAMID_BOT_NAME]):
            async for name, timing in play_on_all_bots(bots, remaining, rng):
                timings[name].append(timing)
    return {name: samples[warm_up:] for name, samples in timings.items()}


def get_median_timing(timings: list[TapTiming]) -> TapTiming:
    return TapTiming(*map(get_percentile_ms, zip(*timings, strict=True)))


def main(moves: int = 150, warm_up: int = 50, seed: int = 0) -> None:
    rng = random.Random(f"taps/{seed}")  # not a pooled deal's seed, whose deck the bot would reject
    timings = asyncio.run(measure_moves(moves, warm_up, rng))
    print_header("bot", "moves", "median ms", "99th percentile ms", "CPU ms", "ours ÷ this")
    for name, samples in sorted(timings.items(), key=lambda item: get_median_timing(item[1])):
        wall, cpu = get_median_timing(samples)
        p99_ms = get_percentile_ms([timing.wall for timing in samples], 0.99)
        ratio = get_median_timing(timings[PYRAMID_BOT_NAME]).wall / wall
        print_row(name, len(samples), wall, p99_ms, cpu, f"{ratio:.2f}")


if __name__ == "__main__":
    typer.run(main)
