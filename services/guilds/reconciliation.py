"""Reconciliation of a guild's stored config and champions with its roles and channels on Discord.

The bot receives no event when a role or channel is deleted, a champion rejoins, or the bot is removed.
So each guild is reconciled once a day, and whenever a manager opens the config panel.
"""

from datetime import date, datetime

from data.repositories.guilds import GuildRepository
from data.repositories.role_holders import RoleHolderRepository
from domain.calendar import ARCHIVE_WINDOW, get_last_closed_week, get_oldest_open_day, get_week_start
from domain.guild_config import BLOCKING_ROLE_FAULTS, ROLE_KEYS, GuildConfig, GuildFault

from .api import GuildApi, GuildFetcher, RoleUpdateError


class ReconciliationService:
    def __init__(
        self, guilds: GuildRepository, role_holders: RoleHolderRepository, fetch_guild: GuildFetcher
    ) -> None:
        self._guilds, self._role_holders, self._fetch_guild = guilds, role_holders, fetch_guild

    async def list_due_guild_ids(self, now: datetime) -> list[int]:
        """Return the guilds whose champion role is out of sync at `now`, then those unchecked today."""
        unchecked_ids = await self._guilds.list_unchecked_ids(get_oldest_open_day(now))
        out_of_sync_ids = await self._role_holders.list_out_of_sync_guild_ids(get_last_closed_week(now))
        return list(dict.fromkeys([*out_of_sync_ids, *unchecked_ids]))

    async def run_scheduled_check(self, guild_id: int, now: datetime, *, is_first_run: bool) -> None:
        """Reconcile `guild_id`, and record the date of the check.

        If a fault prevents reconciliation, it is retried only once a day. `is_first_run` is true for the
        first check after startup, which allows for a restored backup.
        """
        config, today = await self._guilds.get_config(guild_id), get_oldest_open_day(now)
        if config.last_checked_on == today and config.fault in BLOCKING_ROLE_FAULTS:
            return
        if is_first_run and config.last_checked_on and config.last_checked_on < get_week_start(today):
            # The database may be a restored backup, which lacks the role assignments made since.
            await self._role_holders.record_possible_holders(
                config, played_since=config.last_checked_on - ARCHIVE_WINDOW
            )
        await self.reconcile_guild(config, now)
        await self._guilds.update_config_if_unchanged(config, config._replace(last_checked_on=today))

    async def reconcile_guild(self, config: GuildConfig, now: datetime) -> None:
        """Prune deleted roles and channels from `config`, sync the champion role, and record any fault."""
        guild, today = await self._fetch_guild(config.id), now.date()
        if guild:
            config = await self._prune_deleted_roles(guild, config, today)
            config = await self._prune_deleted_channels(guild, config, today)
        try:
            await self._sync_champion_role(guild, config, get_last_closed_week(now))
            fault = _detect_role_fault(guild, config)
        except RoleUpdateError as error:
            fault = error.fault
        if fault is not config.fault and (fault or config.fault in BLOCKING_ROLE_FAULTS):
            await self._guilds.update_config_if_unchanged(config, config.replace_fault(fault, today))

    async def validate_ping_role(self, config: GuildConfig, now: datetime) -> GuildConfig:
        """Return `config`, with its ping role cleared if the role was deleted since the last check."""
        guild = await self._fetch_guild(config.id) if config.ping_role_id else None
        return await self._prune_deleted_roles(guild, config, now.date()) if guild else config

    async def _sync_champion_role(self, guild: GuildApi | None, config: GuildConfig, week: date) -> None:
        """Assign the role to the champions of `week`, and revoke it from every other recorded holder.

        `guild` is None if the bot is not a member.
        """
        expected, recorded = await self._role_holders.get_expected_and_recorded_holders(config.id, week)
        for holder in [*sorted(recorded - expected), *sorted(expected)]:
            is_champion = holder in expected
            try:
                if guild is None:
                    raise RoleUpdateError(GuildFault.BOT_NOT_IN_GUILD)
                if guild.has_role(holder.role_id):
                    await guild.set_member_role(holder.player_id, holder.role_id, is_champion)
            except RoleUpdateError:
                # Revoking a role that is no longer configured is attempted only once.
                if holder.role_id == config.champion_role_id:
                    raise
            if is_champion != (holder in recorded):
                await self._role_holders.record_holder(holder, has_role=is_champion)

    async def _prune_deleted_roles(self, guild: GuildApi, config: GuildConfig, today: date) -> GuildConfig:
        pruned = config
        for key in ROLE_KEYS:
            if (role_id := config.get_role_id(key)) and not guild.has_role(role_id):
                pruned = pruned.replace_setting(key, None)
        return await self._save_pruned_config(config, pruned, GuildFault.ROLE_DELETED, today)

    async def _prune_deleted_channels(self, guild: GuildApi, config: GuildConfig, today: date) -> GuildConfig:
        if not config.public_channel_ids:
            return config
        pruned = config._replace(
            public_channel_ids=await guild.filter_existing_channels(config.public_channel_ids)
        )
        return await self._save_pruned_config(config, pruned, GuildFault.CHANNEL_DELETED, today)

    async def _save_pruned_config(
        self, config: GuildConfig, pruned: GuildConfig, fault: GuildFault, today: date
    ) -> GuildConfig:
        """Store `pruned` with `fault` if it differs from `config`, and return the resulting config."""
        if pruned == config:
            return config
        await self._guilds.update_config_if_unchanged(config, pruned.replace_fault(fault, today))
        return await self._guilds.get_config(config.id)


def _detect_role_fault(guild: GuildApi | None, config: GuildConfig) -> GuildFault | None:
    if not config.role_ids:
        return None
    if guild is None:
        return GuildFault.BOT_NOT_IN_GUILD
    if not all(map(guild.can_manage_role, config.role_ids)):
        return GuildFault.ROLE_FORBIDDEN
    if config.fault is GuildFault.TWO_FACTOR_REQUIRED and not guild.has_changed_roles:
        return GuildFault.TWO_FACTOR_REQUIRED
    return None
