"""The two roles that the bot manages: the recap's ping role and the weekly champion role.

The bot creates both itself. It can't see every channel, so it can't tell whether an existing role grants
access to one.
"""

from collections.abc import Callable

from data.repositories.guilds import GuildRepository
from domain.guild_config import ROLE_FAULTS, ConfigKey, GuildConfig, GuildFault
from locales import N_, _, use_language

from ..context import RequestContext
from ..errors import UserError
from ..rate_limits import RateLimiter
from .api import GuildApi, GuildFetcher, RoleUpdateError
from .language import get_guild_language

ROLE_NAMES = {ConfigKey.PING_ROLE: N_("Pyramid Daily"), ConfigKey.CHAMPION_ROLE: N_("Pyramid Champion")}


class RoleService:
    def __init__(self, guilds: GuildRepository, fetch_guild: GuildFetcher, rate_limiter: RateLimiter) -> None:
        self._guilds, self._fetch_guild, self._rate_limiter = guilds, fetch_guild, rate_limiter

    async def set_role_enabled(self, config: GuildConfig, key: ConfigKey, enabled: bool) -> None:
        """Create or delete the role under `key`, according to `enabled`. May raise `RoleUpdateError`."""
        role_id = config.get_role_id(key)
        if bool(role_id) == enabled:
            return
        guild = await self._require_guild(config.id)
        if role_id:
            await guild.delete_role(role_id)
            await self._guilds.update_config_if_unchanged(config, config.replace_setting(key, None))
        else:
            await self._create_role(guild, config, key)
        if config.fault in ROLE_FAULTS:
            await self._guilds.update_config_if_unchanged(config, config.clear_fault())

    async def toggle_ping_role(self, context: RequestContext, on_accepted: Callable[[], None]) -> bool:
        """Assign or revoke the ping role of the player in `context`, and return whether they now have it.

        `on_accepted` is called after validation, before the first request to Discord.
        """
        config = await self._guilds.get_config(context.guild_id)
        if config.ping_role_id is None:
            raise UserError(_("This server has no role for recap pings."))
        self._rate_limiter.acquire_token(context.player_id)
        on_accepted()
        try:
            guild = await self._require_guild(config.id)
            if not guild.has_role(config.ping_role_id):
                raise RoleUpdateError(GuildFault.ROLE_DELETED)
            has_role = await guild.toggle_member_role(context.player_id, config.ping_role_id)
        except RoleUpdateError as error:
            await self._guilds.update_config_if_unchanged(
                config, config.replace_fault(error.fault, context.today)
            )
            raise UserError(
                _("I can't change that role. A manager can see why in `/pyramid-admin setup`.")
            ) from None
        if config.fault is GuildFault.TWO_FACTOR_REQUIRED:
            await self._guilds.update_config_if_unchanged(config, config.clear_fault())
        return has_role

    async def _create_role(self, guild: GuildApi, config: GuildConfig, key: ConfigKey) -> None:
        with use_language(get_guild_language(config)):
            name = _(ROLE_NAMES[key])

        async def delete_duplicates() -> None:
            """Delete any duplicate role created by a concurrent tap or by a request that had no response."""
            stored_config = await self._guilds.get_config(config.id)
            await guild.delete_duplicate_roles(name, keep_role_id=stored_config.get_role_id(key))

        try:
            role_id = await guild.create_role(name, mentionable=key is ConfigKey.PING_ROLE)
        except RoleUpdateError:  # The request was rejected, so it created no role.
            raise
        except Exception:
            await delete_duplicates()
            raise
        await self._guilds.update_config_if_unchanged(config, config.replace_setting(key, role_id))
        await delete_duplicates()

    async def _require_guild(self, guild_id: int) -> GuildApi:
        if guild := await self._fetch_guild(guild_id):
            return guild
        raise RoleUpdateError(GuildFault.BOT_NOT_IN_GUILD)
