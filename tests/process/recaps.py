"""Test data for guilds with a pending recap."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime

from domain.calendar import DAY, get_last_closed_day
from domain.contests import Contest
from domain.game_record import GameRecord
from domain.guild_config import get_due_recap_hour
from domain.scoring_status import assign_points_eligibility
from services.completion import save_game_result
from tests.bot.guild_helpers import build_short_deal
from tests.loopback.ids import generate_snowflake


async def seed_pending_recaps(store, channels, player_count=1, **config_fields):
    """Store `player_count` results of the last closed daily in the guild of each of `channels`."""
    day = get_last_closed_day(datetime.now(UTC))
    daily = await store.contests.get_or_create_contest(Contest.create_daily(day, build_short_deal()))

    async def record_game(channel, name):
        record = GameRecord.from_deal(
            generate_snowflake(), generate_snowflake(), channel.guild_id, daily.mode, day, daily.deal
        )
        record = assign_points_eligibility(replace(record, origin_id=daily.id, streak=1), 0)
        await store.games.insert_game(record, name, day)
        await save_game_result(store, record, record)

    config_fields = {"recap_hour": get_due_recap_hour(datetime.now(UTC))} | config_fields
    for channel in channels:
        await store.guilds.update_config(
            channel.guild_id, recap_channel_id=channel.id, recap_day=day - DAY, **config_fields
        )
        await asyncio.gather(*(record_game(channel, f"p{index}") for index in range(player_count)))
