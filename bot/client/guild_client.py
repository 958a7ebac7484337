"""REST access to a guild's roles, members and channels. The bot has no intents, and so no guild cache."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial

import discord
from discord.http import HTTPClient

from domain.guild_config import GuildFault
from services.guilds.api import RoleUpdateError

from .errors import ErrorCode
from .throttle import RequestThrottle

_FAULTS_BY_ERROR_CODE: dict[int, GuildFault] = {
    ErrorCode.TOO_MANY_ROLES: GuildFault.TOO_MANY_ROLES,
    ErrorCode.TWO_FACTOR_REQUIRED: GuildFault.TWO_FACTOR_REQUIRED,
}


class GuildClient:
    """The Discord implementation of `GuildApi`."""

    def __init__(
        self, http: HTTPClient, throttle: RequestThrottle, guild: discord.Guild, bot_member: discord.Member
    ) -> None:
        self._http, self._throttle, self._guild, self._bot_member = http, throttle, guild, bot_member
        self.has_changed_roles = False

    @classmethod
    async def fetch_guild(
        cls, client: discord.Client, throttle: RequestThrottle, guild_id: int
    ) -> GuildClient | None:
        """Fetch a snapshot of `guild_id`. Return None if the bot isn't a member."""
        assert client.user
        with suppress(discord.Forbidden, discord.NotFound):
            await throttle.acquire_slot()
            guild = await client.fetch_guild(guild_id, with_counts=False)
            await throttle.acquire_slot()
            return cls(client.http, throttle, guild, await guild.fetch_member(client.user.id))
        return None

    async def fetch_channel_permissions(self, channel_id: int) -> discord.Permissions:
        """Fetch the bot's permissions in `channel_id`.

        For a thread, `send_messages` is the permission to send messages in that thread.
        """
        # InvalidData means a channel type that discord.py doesn't support.
        with suppress(discord.Forbidden, discord.NotFound, discord.InvalidData):
            channel = await self._fetch_channel(channel_id)
            if not isinstance(channel, discord.Thread):
                return channel.permissions_for(self._bot_member)
            permissions = await self.fetch_channel_permissions(channel.parent_id)
            permissions.send_messages = permissions.send_messages_in_threads
            return permissions
        return discord.Permissions.none()

    async def filter_existing_channels(self, channel_ids: Iterable[int]) -> tuple[int, ...]:
        """Return the `channel_ids` that exist.

        A channel missing from the guild's channel list is fetched by id, because it may be hidden from the
        bot.
        """
        await self._throttle.acquire_slot()
        # `Guild.fetch_channels` raises InvalidData if any channel has a type that discord.py doesn't know.
        listed_ids = {
            int(channel["id"]) for channel in await self._http.get_all_guild_channels(self._guild.id)
        }
        return tuple(
            [
                channel_id
                for channel_id in channel_ids
                if channel_id in listed_ids or await self._has_channel(channel_id)
            ]
        )

    def has_role(self, role_id: int) -> bool:
        return self._guild.get_role(role_id) is not None

    def can_manage_role(self, role_id: int | None) -> bool:
        role = self._guild.get_role(role_id) if role_id else None
        return self._bot_member.guild_permissions.manage_roles and (
            role is None or self._bot_member.top_role > role
        )

    async def create_role(self, name: str, *, mentionable: bool) -> int:
        permissions = discord.Permissions.none()
        send_request = partial(
            self._guild.create_role, name=name, permissions=permissions, mentionable=mentionable
        )
        return (await self._send_role_request(None, send_request)).id

    async def delete_role(self, role_id: int) -> None:
        if role := self._guild.get_role(role_id):
            await self._delete_role(role)

    async def delete_duplicate_roles(self, name: str, keep_role_id: int | None) -> None:
        await self._throttle.acquire_slot()
        for role in await self._guild.fetch_roles():
            if role.name == name and role.id != keep_role_id and not self.has_role(role.id):
                await self._delete_role(role)

    async def set_member_role(self, member_id: int, role_id: int, has_role: bool) -> None:
        member = await self._fetch_member(member_id)
        if member and bool(member.get_role(role_id)) != has_role:
            await self._toggle_role_of_member(member, role_id)

    async def toggle_member_role(self, member_id: int, role_id: int) -> bool:
        member = await self._fetch_member(member_id)
        return await self._toggle_role_of_member(member, role_id) if member else False

    async def _fetch_member(self, member_id: int) -> discord.Member | None:
        await self._throttle.acquire_slot()
        with suppress(discord.NotFound):
            return await self._guild.fetch_member(member_id)
        return None

    async def _toggle_role_of_member(self, member: discord.Member, role_id: int) -> bool:
        """Assign `role_id` if `member` lacks it, or else revoke it. Return whether it was assigned."""
        is_missing = not member.get_role(role_id)
        update_roles = member.add_roles if is_missing else member.remove_roles
        await self._send_role_request(role_id, lambda: update_roles(discord.Object(role_id)))
        return is_missing

    async def _delete_role(self, role: discord.Role) -> None:
        with suppress(discord.NotFound):  # deleted by a concurrent tap
            await self._send_role_request(role.id, role.delete)

    async def _send_role_request[T](self, role_id: int | None, send_request: Callable[[], Awaitable[T]]) -> T:
        """Call `send_request` only if the bot can manage `role_id`.

        Discord temporarily bans a bot that causes too many HTTP 403 responses.
        """
        if not self.can_manage_role(role_id):
            raise RoleUpdateError(GuildFault.ROLE_FORBIDDEN)
        await self._throttle.acquire_slot()
        try:
            result = await send_request()
        except discord.HTTPException as error:
            if error.code in _FAULTS_BY_ERROR_CODE or isinstance(error, discord.Forbidden):
                fault = _FAULTS_BY_ERROR_CODE.get(error.code, GuildFault.ROLE_FORBIDDEN)
                raise RoleUpdateError(fault) from None
            raise
        self.has_changed_roles = True
        return result

    async def _fetch_channel(self, channel_id: int) -> discord.abc.GuildChannel | discord.Thread:
        await self._throttle.acquire_slot()
        return await self._guild.fetch_channel(channel_id)

    async def _has_channel(self, channel_id: int) -> bool:
        try:
            with suppress(discord.Forbidden, discord.InvalidData):
                await self._fetch_channel(channel_id)
        except discord.NotFound:
            return False
        return True
