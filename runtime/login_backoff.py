"""Login backoff: a crash loop that exhausts the daily login quota would make Discord reset the token.

It uses only Discord's own login count, so it works across restarts, containers and processes.
"""

import asyncio
import logging

import discord

from bot.client.retries import retry_until_reachable

MAX_STARTS_WITHOUT_BACKOFF = 50  # per day; more than this suggests a crash loop
RESERVED_LOGIN_FRACTION = 0.1  # of the daily quota, reserved for running shards to reconnect

log = logging.getLogger(__name__)


def calculate_login_delay(limits: discord.SessionStartLimits, shard_count: int) -> float:
    """Return the delay in seconds that spreads the remaining logins of `limits` until the quota resets.

    Each start uses `shard_count` logins.
    """
    used_start_count = (limits.total - limits.remaining) // shard_count
    remaining_start_count = int(limits.remaining - RESERVED_LOGIN_FRACTION * limits.total) // shard_count
    if not used_start_count or (used_start_count < MAX_STARTS_WITHOUT_BACKOFF and remaining_start_count > 0):
        return 0
    return limits.reset_after / 1000 / max(1, remaining_start_count)


async def wait_for_login(bot: discord.AutoShardedClient) -> None:
    """Fetch the login quota of `bot`, and sleep for the backoff delay, if any."""
    recommended_shard_count, _, limit_fields = await retry_until_reachable(bot.http.get_bot_gateway)
    limits = discord.SessionStartLimits(**limit_fields)
    # Count every shard, because the cause of this process's crashes may affect the other processes too.
    if delay := calculate_login_delay(limits, bot.shard_count or recommended_shard_count):
        log.warning(
            "The bot has logged in unusually often today, so it waits before connecting",
            extra={"seconds": round(delay, 1), "logins_left": limits.remaining},
        )
        await asyncio.sleep(delay)
