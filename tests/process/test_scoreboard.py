"""The daily scoreboard with real processes: races, lost responses and Discord's rate limits."""

import asyncio
from datetime import UTC, datetime

import pytest

from domain.contests import Contest
from tests.bot.guild_helpers import build_short_deal
from tests.loopback.channels import THREAD
from tests.loopback.guilds import generate_guild_id
from tests.loopback.polling import wait_until
from tests.support import open_store

from .scoreboards import fetch_daily_rows, list_public_messages, parse_rows, start_daily
from .test_postgres import start_bots_concurrently

pytestmark = pytest.mark.slow


async def create_daily(location):
    async with open_store(location) as store:
        daily = Contest.create_daily(datetime.now(UTC).date(), build_short_deal())
        await store.contests.get_or_create_contest(daily)


async def test_simultaneous_finishers_in_two_processes_get_one_current_scoreboard(discord, postgres_url):
    await create_daily(postgres_url)
    bots = await start_bots_concurrently(discord, *[{"PYRAMID_DATABASE": postgres_url}] * 2)
    discord.gateway.round_robin = True
    channels = [discord.default_channel, discord.create_channel(discord.default_channel.guild_id)]
    members = [discord.create_member(f"p{index}", channels[index // 2 % 2]) for index in range(12)]
    players = [await start_daily(member) for member in members]
    for player in players:
        await player.request_resignation()

    for batch in (players[:6], players[6:]):
        await asyncio.gather(*(player.tap_button("Yes, give up") for player in batch))
        await wait_until(lambda: list_public_messages(*channels))
    (scoreboard,) = list_public_messages(*channels)
    await wait_until(lambda: "0 of 12 players" in scoreboard.text)
    assert parse_rows(scoreboard) == await fetch_daily_rows(discord, channels[0])
    await asyncio.gather(*(bot.stop_process() for bot in bots))

    assert "0 of 12 players" in scoreboard.text
    assert discord.request_counts["create_message"] == 1
    assert not discord.rate_limits.hits
    assert not any("Traceback" in bot.output for bot in bots)


async def test_no_post_is_attempted_where_it_could_not_be_edited(discord):
    await create_daily(str(discord.database))
    bot = await discord.start_bot()
    for attributes in ({"user_install": True}, {"kind": THREAD}, {"app_permissions": 0}):
        channel = discord.create_channel(generate_guild_id(), **attributes)
        await (await start_daily(discord.create_member(channel=channel))).resign_game()
    await bot.stop_process()
    assert not discord.request_counts["create_message"]
    assert "Traceback" not in bot.output


async def test_stalled_post_does_not_delay_results_and_ends_current(discord):
    await create_daily(str(discord.database))
    await discord.start_bot()
    ada, ben = [await start_daily(discord.create_member(name)) for name in ("ada", "ben")]
    with discord.faults.pause_requests("create_message") as is_paused:
        await ada.resign_game()
        await wait_until(is_paused.is_set)
        await ben.resign_game()
    (scoreboard,) = await wait_until(lambda: list_public_messages(discord.default_channel))
    await wait_until(lambda: len(parse_rows(scoreboard)) == 2)
