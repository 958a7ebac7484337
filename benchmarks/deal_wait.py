"""Benchmark of the wait for a default game when many members ask at once, from a first start."""

import asyncio
import time
from collections import Counter
from typing import Annotated

import typer

from data.repositories.deals import DealCategory
from engine.grades import Grade
from engine.variants import DEFAULT_VARIANT
from services.game_start.deal_pool import TARGET_POOL_SIZES
from tests.process.player import AutoPlayer
from tests.support import open_store

from .harness.process import start_loopback_server
from .harness.reporting import get_percentile_ms, print_header, print_row

POLL_INTERVAL = 0.5  # seconds


async def request_games(name: str, players: list[AutoPlayer]) -> None:
    """Run `/pyramid play` concurrently for `players`, and print their latencies and grades as row `name`."""
    interactions = await asyncio.gather(*(player.member.run_command("pyramid play") for player in players))
    grades = Counter[Grade]()
    for player, interaction in zip(players, interactions, strict=True):
        player.board = interaction.reply
        grades.update(grade for grade in Grade if grade.title() in player.board.text)
    assert grades.total() == len(players), f"Only {grades.total()} of {len(players)} members got a board"
    seconds = [interaction.finished_seconds for interaction in interactions]
    print_row(
        name, get_percentile_ms(seconds), get_percentile_ms(seconds, 1), *map(grades.__getitem__, Grade)
    )


async def wait_for_medium_deals(location: str, deal_count: int) -> None:
    """Wait until the pool at `location` has `deal_count` default medium deals or reaches its target size."""
    category = DealCategory(DEFAULT_VARIANT, Grade.MEDIUM)
    async with open_store(location) as store:
        while (await store.deals.count_ready_deals())[category.key] < min(
            deal_count, TARGET_POOL_SIZES[category]
        ):
            await asyncio.sleep(POLL_INTERVAL)


async def measure_deal_latencies(member_count: int) -> None:
    async with start_loopback_server() as discord:
        await discord.start_bot()
        started_at = time.monotonic()
        players = [AutoPlayer(discord.create_member(f"p{index}")) for index in range(member_count)]
        print_header(f"{member_count} members at once", "median ms", "max ms", *Grade)
        await request_games("at a first start", players)
        await wait_for_medium_deals(str(discord.database), member_count)
        fill_seconds = time.monotonic() - started_at
        await asyncio.gather(*(player.finish_game() for player in players))
        due_players = [player for player in players if "harder: **Medium**" in player.board.text]
        await request_games(f"after a win, {len(due_players)} due a medium deal", due_players)
        print(f"\nTheir medium deals were ready {fill_seconds:.0f} s after the start.")


def main(members: Annotated[int, typer.Option(min=1)] = 50) -> None:
    asyncio.run(measure_deal_latencies(members))


if __name__ == "__main__":
    typer.run(main)
