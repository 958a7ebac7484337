"""Load test with Discord's latency: `python -m benchmarks.load 250x30` sends 250 taps a second for 30 s.

Stages run without a pause, so a burst is `50x5 500x3 50x10 --half-core --row-seconds 1`. Requires Linux.
"""

import asyncio
import os
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Annotated

import typer

from engine.cards import KING
from tests.buttons import strip_count
from tests.loopback.interactions import Interaction, InteractionTimeoutError
from tests.loopback.messages import Message
from tests.process.player import AutoPlayer, is_finished, parse_ranks

from .harness.process import get_cpu_seconds, start_pyramid_bot
from .harness.reporting import get_percentile_ms, print_header, print_row
from .harness.slow_disk import simulate_slow_disk


def choose_move_label(board: Message) -> str | None:
    """Return the label of a card on `board` that one tap removes, or else the stock button's label."""
    ranks = parse_ranks(board.labels)
    counts = Counter([0, *ranks.values()])  # a King pairs with nothing
    cards = [label for label, rank in ranks.items() if counts[KING - rank] == 1]
    stock_labels = [label for label in board.labels if strip_count(label) in ("Draw", "Redeal")]
    return next(iter(cards + stock_labels), None)


async def generate_load(
    players: list[AutoPlayer], stages: list[tuple[int, int]], taps_per_game: int
) -> list[Interaction]:
    """Send taps for each (rate, seconds) pair in `stages`. A player has at most one tap in flight.

    On average, one tap in `taps_per_game` starts a new game instead.
    """
    idle_players, taps, rng = deque(players), list[Interaction](), random.Random(0)

    async def play_step(player: AutoPlayer) -> None:
        with suppress(InteractionTimeoutError):
            if rng.randrange(taps_per_game) == 0:  # a run is too short for games to finish
                taps.append(command := player.member.discord.create_member().run_command("pyramid play"))
                await command
            elif not is_finished(player.board) and (label := choose_move_label(player.board)):
                taps.append(tap := player.tap_button(label))
                await tap
            else:
                await player.play_next_tap(on_tap=taps.append)
        idle_players.append(player)

    end = time.perf_counter()
    async with asyncio.TaskGroup() as group:
        for rate, seconds in stages:
            next_tap_time, end = end, end + seconds
            while (next_tap_time := next_tap_time + rng.expovariate(rate)) < end:
                await asyncio.sleep(next_tap_time - time.perf_counter())
                if idle_players:
                    group.create_task(play_step(idle_players.popleft()))
    return taps


@contextmanager
def limit_to_half_core(pid: int) -> Iterator[None]:
    """Pin process `pid` to one core, which it shares with a busy loop."""
    core = {max(os.sched_getaffinity(0))}
    busy_loop = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    with subprocess.Popen([sys.executable, "-c", busy_loop], start_new_session=True) as busy_process:
        try:
            for thread in (
                busy_process.pid,
                *(int(task.name) for task in Path(f"/proc/{pid}/task").iterdir()),
            ):
                os.sched_setaffinity(thread, core)
            yield
        finally:
            busy_process.kill()


def print_report(taps: list[Interaction], row_seconds: int) -> None:
    rows = defaultdict[int, list[Interaction]](list)
    for tap in taps:
        rows[int(tap.sent_at - taps[0].sent_at) // row_seconds * row_seconds].append(tap)
    print_header("from second", "taps", "images", "median ms", "99th percentile ms", "busy", "unanswered")
    for second, row_taps in rows.items():
        latencies = [tap.finished_seconds for tap in row_taps if tap.uploaded]
        rejected_count = sum("very busy" in tap.reply.text for tap in row_taps if tap.reply)
        timeout_count = sum(tap.response is None for tap in row_taps)
        print_row(
            second,
            len(row_taps),
            len(latencies),
            get_percentile_ms(latencies),
            get_percentile_ms(latencies, 0.99),
            rejected_count,
            timeout_count,
        )


def main(
    stages: Annotated[list[str], typer.Argument(help="Each as RATExSECONDS.")],
    games: int = 1500,
    taps_per_game: Annotated[int, typer.Option(help="One tap in this many starts a game.")] = 30,
    row_seconds: Annotated[int, typer.Option(help="Seconds per output row.")] = 10,
    delays: bool = True,
    half_core: bool = False,
    sync_ms: Annotated[int, typer.Option(help="Added to each of the bot's disk syncs.")] = 0,
    database: Annotated[str | None, typer.Option(help="An empty PostgreSQL database's URL.")] = None,
) -> None:
    schedule = [(int(rate), int(seconds)) for rate, seconds in (stage.split("x") for stage in stages)]
    deals = games + sum(rate * seconds for rate, seconds in schedule) // taps_per_game

    async def measure_load(environment: dict[str, str]) -> None:
        async with start_pyramid_bot(spare_deals=deals, database=database, **environment) as harness:
            players, pid = await harness.start_players(games), harness.bot.pid
            harness.discord.latency.enabled = delays
            with limit_to_half_core(pid) if half_core else nullcontext():
                start_time, initial_cpu_seconds = time.perf_counter(), get_cpu_seconds(pid)
                taps = await generate_load(players, schedule, taps_per_game)
                cpu_usage = (get_cpu_seconds(pid) - initial_cpu_seconds) / (time.perf_counter() - start_time)
            print_report(taps, row_seconds)
            moves = sum(tap.uploaded for tap in taps if tap.source_message)
            megabytes = await harness.get_memory_mb()
        rate = moves / sum(seconds for _rate, seconds in schedule)
        print(f"\n{rate:.0f} moves a second, {cpu_usage:.0%} of one core, and {megabytes:.0f} MB resident.")

    with simulate_slow_disk(sync_ms / 1000) if sync_ms else nullcontext({}) as environment:
        asyncio.run(measure_load(environment))


if __name__ == "__main__":
    typer.run(main)
