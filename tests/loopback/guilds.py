"""Guilds: locale, roles and role membership."""

from dataclasses import dataclass, field
from itertools import count

from discord import Permissions

from .errors import ApiError
from .ids import APPLICATION_ID, BOT_USER, generate_snowflake

_guild_sequence = count(1 << 30)


def generate_guild_id(shard=0, shard_count=1):
    """Return a new guild id that maps to `shard` out of `shard_count`."""
    return (next(_guild_sequence) * shard_count + shard) << 22


@dataclass(eq=False)
class Role:
    name: str
    position: int
    permissions: int = 0
    managed: bool = False  # by an integration, so that it can't be assigned
    mentionable: bool = False
    id: int = field(default_factory=generate_snowflake)

    @property
    def rank(self):
        return self.position, -self.id

    def to_payload(self):
        default_fields = {"color": 0, "colors": {"primary_color": 0}, "hoist": False, "flags": 0}
        return vars(self) | default_fields | {"id": str(self.id), "permissions": str(self.permissions)}


class Guild:
    def __init__(self, guild_id):
        self.id, self.locale = guild_id, "en-US"
        self.has_bot = True
        self.roles = {}
        self._members = {}  # (user payload, roles) by user id
        self.everyone = self.create_role("@everyone", 0, id=guild_id)
        self.bot_role = self.create_role("Pyramid", 10, managed=True)
        self._members[APPLICATION_ID] = (BOT_USER, {self.bot_role})

    def create_role(self, name, position=1, **attributes):
        role = Role(name, position, **attributes)
        self.roles[role.id] = role
        return role

    def add_member(self, member):
        self._members.setdefault(member.id, (member.to_user_payload(), set()))

    def __contains__(self, user_id):
        return user_id in self._members

    def get_member_roles(self, user_id):
        """Return the mutable set of roles of `user_id`, which a test may modify."""
        if user_id not in self:
            raise ApiError(404, 10007, "Unknown Member")
        return self._members[user_id][1]

    def get_member_permissions(self, user_id):
        permissions = self.everyone.permissions
        for role in self.get_member_roles(user_id):
            permissions |= role.permissions
        return Permissions.all().value if Permissions(permissions).administrator else permissions

    def get_assignable_role(self, role_id):
        if role_id not in self.roles or role_id == self.id:
            raise ApiError(404, 10011, "Unknown Role")
        role, highest_rank = (
            self.roles[role_id],
            max(role.rank for role in self.get_member_roles(APPLICATION_ID)),
        )
        if (
            role.managed
            or role.rank >= highest_rank
            or not Permissions(self.get_member_permissions(APPLICATION_ID)).manage_roles
        ):
            raise ApiError(403, 50013, "Missing Permissions")
        return role

    def build_member_payload(self, user_id):
        roles = [str(role.id) for role in self.get_member_roles(user_id) if role.id in self.roles]
        joined_at = "2020-01-01T00:00:00+00:00"
        return {"user": self._members[user_id][0], "roles": roles, "flags": 0, "joined_at": joined_at}

    def to_payload(self):
        roles = [role.to_payload() for role in self.roles.values()]
        base_fields = {"id": str(self.id), "name": "Club", "owner_id": "1", "preferred_locale": self.locale}
        return base_fields | {"roles": roles, "emojis": [], "stickers": [], "features": []}
