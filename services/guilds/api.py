"""The operations on a guild's roles and channels that the services require of the Discord client."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Protocol

from domain.guild_config import GuildFault


class RoleUpdateError(Exception):
    """A role can't be created, deleted or assigned, for the reason in `fault`."""

    def __init__(self, fault: GuildFault) -> None:
        self.fault = fault


class GuildApi(Protocol):
    """A snapshot of a guild that the bot is a member of. A forbidden change raises `RoleUpdateError`."""

    # Whether a role request has succeeded: the only evidence that two-factor authentication doesn't block it.
    has_changed_roles: bool

    def has_role(self, role_id: int) -> bool: ...

    def can_manage_role(self, role_id: int | None) -> bool:
        """Return whether the bot may assign, revoke and delete `role_id`, or create a role if it is None."""

    async def create_role(self, name: str, *, mentionable: bool) -> int:
        """Create a role with no permissions, and return its id."""

    async def delete_role(self, role_id: int) -> None: ...

    async def delete_duplicate_roles(self, name: str, keep_role_id: int | None) -> None:
        """Delete the roles called `name` that are newer than the snapshot, except `keep_role_id`."""

    async def set_member_role(self, member_id: int, role_id: int, has_role: bool) -> None:
        """Assign or revoke `role_id` according to `has_role`, unless `member_id` has left the guild."""

    async def toggle_member_role(self, member_id: int, role_id: int) -> bool:
        """Assign or revoke `role_id`, and return whether `member_id` now has it."""

    async def filter_existing_channels(self, channel_ids: Iterable[int]) -> tuple[int, ...]:
        """Return the `channel_ids` that still exist, including those hidden from the bot."""


# Fetches a guild by its id. The result is None if the bot isn't a member.
type GuildFetcher = Callable[[int], Awaitable[GuildApi | None]]
