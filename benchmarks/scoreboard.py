"""Members of one guild finish a daily within a minute, with its scoreboard off and on.

Run `python -m benchmarks.scoreboard`. Players in other guilds keep moving, with Discord's latency.
"""

import asyncio
import random
from datetime import UTC, datetime
from itertools import batched, chain

import typer

from bot.responses.live_messages import REFRESH_INTERVAL
from domain.contests import get_daily_contest_id
from engine.table import Table
from tests.loopback.channels import Channel
from tests.loopback.guilds import generate_guild_id
from tests.loopback.interactions import Interaction
from tests.process.player import AutoPlayer
from tests.process.scoreboards import fetch_daily_rows, list_public_messages, parse_rows, start_daily
from tests.support import open_store

from .harness.process import START_BATCH_SIZE, BenchmarkHarness, get_button_labels, start_pyramid_bot
from .harness.reporting import get_percentile_ms, print_header, print_row
from .load import generate_load

MEMBERS_PER_WINNER = 10  # one member in this many wins, and the others resign
TAPS_PER_GAME = 30


async def advance_dailies_to_last_tap(
    harness: BenchmarkHarness, channel: Channel, count: int
) -> list[tuple[AutoPlayer, str]]:
    """Advance the dailies of `count` members of `channel` until one tap remains.

    Return each player with the label of that final button.
    """
    async with open_store(harness.database_location) as store:
        daily = await store.contests.get_contest(get_daily_contest_id(datetime.now(UTC).date()))
    assert daily
    table = Table.from_deck(daily.deal.variant, daily.deal.deck)
    winning_labels = list(chain(*get_button_labels(table, daily.deal.best.line, quick=True).values()))

    async def prepare_finisher(index: int) -> tuple[AutoPlayer, str]:
        player = await start_daily(harness.discord.create_member(f"member{index}", channel))
        *labels, last_label = ["Give up", "Yes, give up"] if index % MEMBERS_PER_WINNER else winning_labels
        for label in labels:
            await player.tap_button(label)
        return player, last_label

    finishers = []
    for batch in batched(range(count), START_BATCH_SIZE, strict=False):
        finishers += await asyncio.gather(*map(prepare_finisher, batch))
    return finishers


async def finish_dailies(finishers: list[tuple[AutoPlayer, str]], seconds: int) -> list[Interaction]:
    rng = random.Random(0)

    async def finish_daily(player: AutoPlayer, label: str) -> Interaction:
        await asyncio.sleep(rng.uniform(0, seconds))
        tap: Interaction = await player.tap_button(label)
        return tap

    return await asyncio.gather(*(finish_daily(*finisher) for finisher in finishers))


async def measure_scoreboard_updates(
    member_count: int, seconds: int, move_rate: int, *, is_enabled: bool
) -> str:
    """Benchmark `member_count` members, print one result row, and return the scoreboard's final text.

    The members finish their dailies within `seconds`, while other players send `move_rate` taps per second.
    `is_enabled` is the guild's scoreboard setting.
    """
    player_count = 5 * move_rate
    async with start_pyramid_bot(spare_deals=player_count + move_rate * seconds // TAPS_PER_GAME) as harness:
        discord, channel = harness.discord, harness.discord.create_channel(generate_guild_id())
        async with open_store(harness.database_location) as store:
            await store.guilds.update_config(channel.guild_id, scoreboard_disabled=not is_enabled)
        players = await harness.start_players(player_count)
        finishers = await advance_dailies_to_last_tap(harness, channel, member_count)
        discord.latency.enabled = True
        discord.rate_limits.hits.clear()
        moves, finishes = await asyncio.gather(
            generate_load(players, [(move_rate, seconds)], TAPS_PER_GAME), finish_dailies(finishers, seconds)
        )
        await asyncio.sleep(2 * REFRESH_INTERVAL)
        scoreboards = list_public_messages(channel)
        assert len(scoreboards) == is_enabled, scoreboards
        for scoreboard in scoreboards:
            assert f" of {member_count} players" in scoreboard.text, scoreboard.text
            assert parse_rows(scoreboard) == await fetch_daily_rows(discord, channel), scoreboard.text
        print_row(
            "on" if is_enabled else "off",
            discord.request_counts["create_message"],
            discord.request_counts["edit_message"],
            discord.rate_limits.hits.total(),
            *(
                get_percentile_ms([tap.finished_seconds for tap in taps if tap.uploaded], quantile)
                for taps in (moves, finishes)
                for quantile in (0.5, 0.99)
            ),
        )
    return "".join(scoreboard.text for scoreboard in scoreboards)


def main(members: int = 500, seconds: int = 60, move_rate: int = 30) -> None:
    latency_names = (
        f"{tap} {name} ms" for tap in ("move", "finish") for name in ("median", "99th percentile")
    )
    print_header("scoreboard", "posts", "edits", "429s", *latency_names)
    asyncio.run(measure_scoreboard_updates(members, seconds, move_rate, is_enabled=False))
    print(f"\n{asyncio.run(measure_scoreboard_updates(members, seconds, move_rate, is_enabled=True))}")


if __name__ == "__main__":
    typer.run(main)
