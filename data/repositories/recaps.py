"""Queries for the guilds whose recap is due, and the claim that lets one process post it."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import or_, update

from domain.guild_config import GuildConfig, GuildFault

from ..database import Database
from ..mappers import ColumnValues, to_unix_time
from ..schema import servers
from .guilds import SELECT_GUILD_CONFIGS, deserialize_guild_config

CLAIM_TIMEOUT = 300  # seconds after which the process that holds a claim is assumed to have crashed


class RecapRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_due_guilds(self, day: date, hour: int, after_id: int, limit: int) -> list[GuildConfig]:
        """Return up to `limit` guilds after `after_id` whose recap of `day` is due by `hour`, in id order."""
        conditions = (
            servers.c.recap_channel_id.is_not(None),
            servers.c.recap_day < day,
            servers.c.recap_hour <= hour,
        )
        query = (
            SELECT_GUILD_CONFIGS.where(*conditions, servers.c.id > after_id)
            .order_by(servers.c.id)
            .limit(limit)
        )
        return [deserialize_guild_config(row) for row in await self._database.execute_report(0, query)]

    async def claim_recap(self, config: GuildConfig, day: date, now: datetime) -> bool:
        """Claim the recap of `day` at `now`. Return True to exactly one process."""
        claimed_at = servers.c.recap_claimed_at
        return await self._update_guild(
            config,
            servers.c.recap_day < day,
            claimed_at.is_not_distinct_from(config.recap_claimed_at),
            or_(claimed_at.is_(None), claimed_at <= to_unix_time(now) - CLAIM_TIMEOUT),
            recap_claimed_at=to_unix_time(now),
        )

    async def complete_recap(
        self, config: GuildConfig, day: date, fault: GuildFault | None, today: date, *, clear_channel: bool
    ) -> None:
        """Mark the recap of `day` as processed, release the claim, and record any `fault` on `today`.

        If `clear_channel` is true, also unset the guild's recap channel.
        """
        values: ColumnValues = {"recap_day": day, "recap_claimed_at": None}
        if fault:
            values |= {"trouble": fault, "trouble_day": today}
        if clear_channel:
            values["recap_channel_id"] = None
        await self._update_guild(config, **values)

    async def _update_guild(self, config: GuildConfig, *conditions: Any, **values: Any) -> bool:
        """Write `values` if `conditions` hold and the recap channel is still that of `config`."""
        statement = update(servers).filter_by(id=config.id, recap_channel_id=config.recap_channel_id)
        result = await self._database.execute_statements(statement.where(*conditions).values(values))
        return bool(result.rowcount)
