"""The service that reads and updates a guild's config, seasons and removed players."""

from collections.abc import Awaitable, Callable
from typing import Any

from data.repositories.guilds import GuildRepository
from domain.calendar import get_last_closed_day, get_week_start
from domain.game_record import DM_GUILD_ID
from domain.guild_config import RECAP_FAULTS, ConfigKey, GuildConfig, GuildFault

from ..context import RequestContext
from ..game_start.deal_options import DealOptions

_FAULTS_CLEARED_BY_KEY = {
    ConfigKey.RECAP_CHANNEL: RECAP_FAULTS,
    ConfigKey.PUBLIC_CHANNELS: (GuildFault.CHANNEL_DELETED,),
}


class GuildConfigService:
    def __init__(self, guilds: GuildRepository) -> None:
        self._guilds = guilds

    async def get_config(self, guild_id: int) -> GuildConfig:
        return await self._guilds.get_config(guild_id)

    async def record_usage(self, context: RequestContext, locale: str | None) -> GuildConfig:
        """Store today's date and `locale` for the guild of `context`, and return the updated config.

        The locale is stored because a recap has no interaction to read it from.
        """
        config = await self.get_config(context.guild_id)
        updated = config._replace(locale=locale or config.locale, last_used_on=context.today)
        if config.id != DM_GUILD_ID:
            await self._guilds.save_config_changes(config, updated)
        return updated

    async def update_setting(
        self,
        context: RequestContext,
        key: ConfigKey,
        value: Any,
        check_recap_channel: Callable[[int], Awaitable[GuildFault | None]],
    ) -> GuildFault | None:
        """Set `key` of the guild's config to `value`. Raise `UserError` if `value` is invalid.

        If `value` is a recap channel, call `check_recap_channel`, which raises `UserError` if the bot can't
        post there. Return the `GuildFault` that it returns as a warning, such as a missing permission to
        attach files, or None.
        """
        config = await self.get_config(context.guild_id)
        updated, fault = config.replace_setting(key, value), None
        DealOptions(updated.variant, updated.difficulty).validate_options(updated)
        if key is ConfigKey.RECAP_CHANNEL and value:
            fault = await check_recap_channel(value)
        if fault or config.fault in _FAULTS_CLEARED_BY_KEY.get(key, ()):
            updated = updated.replace_fault(fault, context.today)
        if key is ConfigKey.RECAP_CHANNEL and not config.recap_channel_id:
            # Recaps start with the next daily that closes.
            updated = updated._replace(recap_day=get_last_closed_day(context.now), recap_claimed_at=None)
        await self._guilds.save_config_changes(config, updated)
        return fault

    async def start_season(self, context: RequestContext, ending_season: int) -> bool:
        """End `ending_season` and start the next season.

        Return False, without writing, if `ending_season` has already ended or started today.
        """
        seasons = (await self.get_config(context.guild_id)).seasons
        if not seasons.can_end_season(ending_season, context.today):
            return False
        return await self._guilds.start_season(context.guild_id, seasons, context.today)

    async def count_weekly_players(self, context: RequestContext) -> int:
        return await self._guilds.count_active_players(context.guild_id, get_week_start(context.today))

    async def remove_player(self, guild_id: int, player_id: int) -> None:
        """Exclude `player_id` from the leaderboards of `guild_id`."""
        await self._guilds.remove_player(guild_id, player_id)

    async def restore_player(self, guild_id: int, player_id: int) -> bool:
        """Revert `remove_player`. Return False if `player_id` was not removed."""
        return await self._guilds.restore_player(guild_id, player_id)

    async def delete_guild_data(self, guild_id: int) -> None:
        await self._guilds.delete_guild_data(guild_id)
