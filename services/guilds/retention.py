"""The retention policy: a guild's data is deleted when it has been inactive and has removed the bot."""

from datetime import datetime

from data.repositories.guilds import GuildRepository
from domain.guild_config import GUILD_RETENTION_PERIOD

from .api import GuildFetcher


class RetentionService:
    def __init__(self, guilds: GuildRepository, fetch_guild: GuildFetcher) -> None:
        self._guilds, self._fetch_guild = guilds, fetch_guild

    async def list_inactive_guild_ids(self, now: datetime) -> list[int]:
        """Return the guilds with no activity in the `GUILD_RETENTION_PERIOD` before `now`."""
        return await self._guilds.list_inactive_ids(now.date() - GUILD_RETENTION_PERIOD)

    async def expire_guild(self, guild_id: int, now: datetime) -> None:
        """Delete the data of `guild_id`, or restart its retention period if the bot is still a member."""
        if await self._fetch_guild(guild_id):
            config = await self._guilds.get_config(guild_id)
            await self._guilds.save_config_changes(config, config._replace(last_used_on=now.date()))
        else:
            await self._guilds.delete_guild_data(guild_id)
