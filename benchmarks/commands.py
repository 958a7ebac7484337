"""Benchmark of command latency, up to the final response, with a large game history in the database.

The commands run in the guild that has a tenth of the stored games, while players in other guilds make moves.
"""

import asyncio
import random
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import cycle
from typing import Annotated

import typer

from domain.calendar import LeaderboardPeriod
from domain.standings import LeaderboardKind
from tests.loopback.interactions import Interaction
from tests.loopback.members import Member
from tests.process.player import AutoPlayer

from .harness.history import LARGE_GUILD_ID, MIN_HISTORY_GAMES, get_large_guild_player_ids
from .harness.process import start_pyramid_bot
from .harness.reporting import get_percentile_ms, print_header, print_row

BACKGROUND_PLAYER_COUNT = 20
TAP_INTERVAL = 0.05  # seconds between background taps

type NamedInteractions = AsyncIterator[tuple[str, Interaction]]


async def run_query_commands(existing_member: Member) -> NamedInteractions:
    yield "`/pyramid stats`", await existing_member.run_command("pyramid stats")
    for board in LeaderboardKind:
        interaction = await existing_member.run_command(
            "pyramid leaderboard", board=board, period=LeaderboardPeriod.ALL
        )
        first_row = " · **" if board is LeaderboardKind.CHAMPIONS else "🥇"
        assert first_row in interaction.reply.text, f"Leaderboard {board} is empty: {interaction.reply.text}"
        yield f"leaderboard: `{board}`", interaction


async def run_game_commands(new_member: Member) -> NamedInteractions:
    player = AutoPlayer(new_member)
    for name, command, options in (
        ("the daily", "pyramid daily", {}),
        ("a rated game", "pyramid play", {"difficulty": "rated"}),
        ("a game", "pyramid play", {}),
    ):
        yield f"starting {name}", (start := await new_member.run_command(command, **options))
        player.board = start.reply
        await player.request_resignation()
        yield f"ending {name}", await player.tap_button("Yes, give up")


async def play_background_moves(players: list[AutoPlayer], seconds: list[float]) -> None:
    for player in cycle(players):
        board, tap = player.board, await player.play_next_tap()
        if tap.uploaded and player.board is board:
            seconds.append(tap.response_seconds)
        await asyncio.sleep(TAP_INTERVAL)


async def measure_commands(stored: int, rounds: int) -> dict[str, list[float]]:
    latencies = defaultdict[str, list[float]](list)
    async with start_pyramid_bot(stored) as harness, asyncio.TaskGroup() as group:
        background_task = group.create_task(
            play_background_moves(
                await harness.start_players(BACKGROUND_PLAYER_COUNT), latencies["a move, meanwhile"]
            )
        )
        channel = harness.discord.create_channel(LARGE_GUILD_ID)
        for _ in range(rounds):
            new_member = harness.discord.create_member("ada", channel)
            existing_member = replace(new_member, id=random.choice(get_large_guild_player_ids(stored)))
            for requests in (run_query_commands(existing_member), run_game_commands(new_member)):
                async for name, request in requests:
                    latencies[name].append(request.finished_seconds)
            await harness.wait_until_solver_idle()  # so that the next round starts with a full deal pool
        background_task.cancel()
        print(f"The database takes {harness.discord.database.stat().st_size / stored / 1000:.1f} KB a game.")
    return latencies


def main(stored: Annotated[int, typer.Option(min=MIN_HISTORY_GAMES)] = 1_000_000, rounds: int = 20) -> None:
    latencies = asyncio.run(measure_commands(stored, rounds))
    print_header("request", "times", "median ms", "max ms")
    for name, seconds in latencies.items():
        print_row(name, len(seconds), get_percentile_ms(seconds), get_percentile_ms(seconds, 1))


if __name__ == "__main__":
    typer.run(main)
