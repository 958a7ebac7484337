"""Crash test that sends SIGKILL at random times. It fails if a move or a result is lost or duplicated."""

import asyncio
from typing import Annotated

import typer

from tests.process.crash_test import run_crash_test

from .harness.process import start_loopback_server
from .harness.reporting import print_header, print_row


async def measure_crashes(kills: int, players: int, database: str | None) -> None:
    async with start_loopback_server() as discord:
        counts = await run_crash_test(discord, kills, players, database)
    print_header("kills", "taps interrupted", "answered moves, each stored once", "finished games")
    print_row(kills, counts.interrupted_tap_count, counts.acknowledged_move_count, counts.finished_game_count)


def main(
    kills: int = 10,
    players: int = 20,
    database: Annotated[str | None, typer.Option(help="An empty PostgreSQL database's URL.")] = None,
) -> None:
    asyncio.run(measure_crashes(kills, players, database))


if __name__ == "__main__":
    typer.run(main)
