"""Benchmark of the total memory of the bot's processes, from a cold start. Requires Linux.

It counts anonymous memory, which the operating system can't evict to a backing file.
"""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Annotated

import typer
from discord import Locale

from engine.variants import DEFAULT_VARIANT, VARIANTS
from locales.catalogues import get_language_codes, match_language
from tests.loopback.polling import wait_until
from tests.process.monitoring import find_free_port
from tests.process.player import AutoPlayer, is_finished

from .harness.process import BenchmarkHarness, start_loopback_server
from .harness.reporting import print_header, print_row
from .harness.simulation import VariantsOption

HINTS_PER_PLAYER = 5


def list_process_tree(pid: int) -> list[int]:
    children = []
    with suppress(OSError):  # a process or a thread can exit at any time
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):
                children += map(int, (thread / "children").read_text().split())
    return [pid, *(descendant for child in children for descendant in list_process_tree(child))]


def get_anonymous_memory_mb(pid: int) -> float:
    with suppress(OSError):
        if match := re.search(r"RssAnon:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()):
            return int(match[1]) * 1024 / 1e6
    return 0


def sample_memory(pid: int) -> list[float]:
    """Return the memory in MB of process `pid`, followed by that of each descendant."""
    sizes = [get_anonymous_memory_mb(process_id) for process_id in list_process_tree(pid)]
    # Between fork and exec, a child shares its parent's memory and reports the same size.
    return sizes[:1] + [size for size in sizes[1:] if size != sizes[0]]


async def report_peak_memory(name: str, pid: int, workload: Awaitable[object]) -> None:
    task, samples = asyncio.ensure_future(workload), [sample_memory(pid)]
    while not task.done():
        await asyncio.sleep(0.01)
        samples.append(sample_memory(pid))
    task.result()
    bot, *workers = max(samples, key=sum)
    print_row(name, bot + sum(workers), bot, sum(workers))


async def request_hints(harness: BenchmarkHarness) -> None:
    """Request hints in an unsolved deal, where no win is known and each hint requires a search."""
    player = await AutoPlayer(harness.discord.create_member()).start_game(variant="double", deals="any")
    for _ in range(HINTS_PER_PLAYER):
        if is_finished(player.board):
            return
        if "Hint" in player.board.labels:
            await player.tap_button("Hint")
            if "Take the hint" in player.board.labels:
                await player.tap_button("Take the hint")
            if "Keep playing" in player.board.labels:  # the search is slow or inconclusive
                await player.tap_button("Keep playing")
                await wait_until(lambda: "Keep playing" not in player.board.labels)
        await player.play_next_tap()


async def play_all_variants(harness: BenchmarkHarness, variants: list[str]) -> None:
    for variant, code in product(variants, get_language_codes()):
        member = harness.discord.create_member(
            locale=next(locale.value for locale in Locale if match_language(locale.value) == code)
        )
        board = (await member.run_command("pyramid play", variant=variant, deals="any")).reply
        for _ in range(3):
            await member.tap_button(board, board.labels[0])
        if variant == DEFAULT_VARIANT.id:
            for panel in ("help", "stats", "leaderboard", "settings"):
                await member.run_command(f"pyramid {panel}")


async def measure_memory(variants: list[str], hint_players: int, idle_timeout: float) -> None:
    async with start_loopback_server() as discord:
        port = find_free_port()
        # Each worker imports `app` again, as it does the installed `pyramid` script.
        bot = await discord.spawn_process(
            module="app", NUMBA_CACHE_DIR=discord.directory / "compiled", PYRAMID_MONITOR_PORT=port
        )
        harness = BenchmarkHarness(discord, bot, port, str(discord.database))

        async def start_first_game() -> None:
            await bot.wait_for_condition(lambda: discord.gateway.login_count)
            await AutoPlayer(discord.create_member()).start_game()

        async def run_until_idle(*workload: Awaitable[None]) -> None:
            await asyncio.gather(*workload)
            with suppress(TimeoutError):
                await asyncio.wait_for(harness.wait_until_solver_idle(), idle_timeout)

        print_header("peak during", "MB in all", "the bot", "its solver")
        await report_peak_memory("a first start, to the first board", bot.pid, start_first_game())
        hints = (request_hints(harness) for _ in range(hint_players))
        await report_peak_memory("hints in double, and preparing deals", bot.pid, run_until_idle(*hints))
        await report_peak_memory(
            "the variants in every language", bot.pid, run_until_idle(play_all_variants(harness, variants))
        )
    assert "Traceback" not in bot.output, bot.output


def main(
    variant: VariantsOption = None,
    hint_players: Annotated[int, typer.Option(help="Number of players who request hints.")] = 4,
    idle_timeout: Annotated[float, typer.Option(help="Seconds to wait for the solver's jobs to end.")] = 90,
) -> None:
    asyncio.run(measure_memory(variant or list(VARIANTS), hint_players, idle_timeout))


if __name__ == "__main__":
    typer.run(main)
