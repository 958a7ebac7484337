"""Launchers that run each bot in its own process, against a loopback Discord."""

import asyncio
import gc
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from engine.moves import Line
from engine.table import Table
from tests.loopback.guilds import generate_guild_id
from tests.loopback.process import BotProcess
from tests.loopback.server import LoopbackDiscord
from tests.playout import iter_tap_labels
from tests.process.monitoring import fetch_metric, find_free_port
from tests.process.player import AutoPlayer

from .deal_pool import seed_deal_pool
from .history import seed_database

PLAYERS_PER_GUILD = 10
START_BATCH_SIZE = 10


@asynccontextmanager
async def start_loopback_server() -> AsyncIterator[LoopbackDiscord]:
    # Disable full collections: the driver retains every interaction, and GC pauses would count as latency.
    gc.set_threshold(*gc.get_threshold()[:2], 10**9)
    # Avoid the system's temporary directory: it may be a tmpfs, where a commit has no cost.
    with TemporaryDirectory(prefix=".benchmark-", dir=".") as directory:
        async with LoopbackDiscord(Path(directory).resolve()) as discord:
            discord.checks_schema = False
            yield discord
    assert not discord.violations, discord.violations


class BenchmarkHarness(NamedTuple):
    discord: LoopbackDiscord
    bot: BotProcess
    monitor_port: int
    database_location: str

    async def wait_until_solver_idle(self) -> None:
        idle_poll_count = 0
        while idle_poll_count < 3:  # the queue is also briefly empty between two deals
            await asyncio.sleep(0.2)
            idle_poll_count = (
                0 if await fetch_metric(self.monitor_port, "pyramid_solver_queue") else idle_poll_count + 1
            )

    async def get_memory_mb(self) -> float:
        return await fetch_metric(self.monitor_port, "process_resident_memory_bytes") / 1e6

    async def start_players(self, count: int) -> list[AutoPlayer]:
        """Create `count` players, and start a game for each."""
        channels = [
            self.discord.create_channel(generate_guild_id())
            for _ in range(math.ceil(count / PLAYERS_PER_GUILD))
        ]
        players = [
            AutoPlayer(self.discord.create_member(f"p{index}", channels[index % len(channels)]))
            for index in range(count)
        ]
        for batch in batched(players, START_BATCH_SIZE, strict=False):
            await asyncio.gather(*(player.start_game() for player in batch))
        await self.wait_until_solver_idle()
        return players


@asynccontextmanager
async def start_pyramid_bot(
    stored_games: int = 0, spare_deals: int = 0, database: str | None = None, **environment: str
) -> AsyncIterator[BenchmarkHarness]:
    """Start `pyramid run` with a full deal pool and `stored_games` finished games.

    `spare_deals` extra deals are added to the pool. `database` overrides the database location, and
    `environment` holds extra environment variables.
    """
    async with start_loopback_server() as discord:
        location, port = database or str(discord.database), find_free_port()
        if stored_games:
            await seed_database(location, stored_games)
        await seed_deal_pool(location, spare_deals)
        bot = await discord.start_bot(PYRAMID_DATABASE=location, PYRAMID_MONITOR_PORT=port, **environment)
        harness = BenchmarkHarness(discord, bot, port, location)
        await harness.wait_until_solver_idle()
        yield harness
    assert "Traceback" not in bot.output, bot.output.partition("Traceback")[2][:5000]


@asynccontextmanager
async def start_baseline_bot(kind: str) -> AsyncIterator[LoopbackDiscord]:
    async with start_loopback_server() as discord:
        await discord.start_bot(kind, module="benchmarks.harness.baseline_bots")
        yield discord


def get_button_labels(table: Table, line: Line, quick: bool) -> dict[int, list[str]]:
    """Map each move's index in `line` to the first word of each button label that plays the move.

    That word identifies the button whether it shows a label or an emoji. If `quick` is true, the labels are
    those of quick play.
    """
    return {
        index: [label.split()[0] for label in labels] for index, labels in iter_tap_labels(table, line, quick)
    }


def get_cpu_seconds(pid: int) -> float:
    """Return the CPU time of all threads of `pid`, at a finer resolution than `ps`. Requires Linux."""
    return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid gives
