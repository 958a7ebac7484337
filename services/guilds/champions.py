"""Recording each guild's champions when a week closes."""

from datetime import date, datetime
from itertools import count

from data.store import DataStore
from domain.calendar import ARCHIVE_WINDOW, WEEK, get_last_closed_week, get_week_end, get_week_start
from domain.standings import PAGE_SIZE, LeaderboardRow

from ..concurrency import run_concurrently

GUILD_CONCURRENCY = 20  # concurrent writes share a commit


async def record_weekly_champions(store: DataStore, now: datetime) -> None:
    """Record every pending week that has closed by `now`, oldest first.

    Several weeks can be pending after an outage.
    """
    last_week = get_last_closed_week(now)
    week = min(last_week, get_week_start(await store.champions.get_checkpoint_date() or last_week))
    while week <= last_week:
        await _record_weekly_champions(store, week)
        week += WEEK


async def _record_weekly_champions(store: DataStore, week: date) -> None:
    """Record the players ranked first in each guild's standings at the end of `week`."""

    async def record_guild_champions(guild_id: int) -> None:
        await store.champions.save_champions(guild_id, week, await _get_weekly_leaders(store, guild_id, week))

    # Someone must have played in the guild before the week ended. Otherwise a player could claim a title
    # in any number of new guilds afterwards, because their dailies are attributed to each guild they join.
    guild_ids = await store.champions.list_pending_guild_ids(
        week, played_since=week - ARCHIVE_WINDOW, played_before=week + WEEK
    )
    await run_concurrently(record_guild_champions, guild_ids, GUILD_CONCURRENCY)


async def _get_weekly_leaders(store: DataStore, guild_id: int, week: date) -> list[LeaderboardRow]:
    """Return the rows ranked first in `week`, which may span several pages."""
    config, leaders = await store.guilds.get_config(guild_id), list[LeaderboardRow]()
    for page in count():
        standings = await store.leaderboards.get_weekly_standings(config, get_week_end(week), page=page)
        leaders += (page_leaders := [row for row in standings.rows if row.rank == 1])
        if len(page_leaders) < PAGE_SIZE:
            break
    return leaders
