"""Text channels, threads and direct messages."""

from dataclasses import dataclass, field

from discord import Permissions

from .guilds import Guild
from .ids import APPLICATION_ID, generate_snowflake

TEXT_CHANNEL, DIRECT_MESSAGE, THREAD, DIRECTORY = 0, 1, 11, 14
DEFAULT_PERMISSIONS = Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    embed_links=True,
    read_message_history=True,
).value


@dataclass
class Channel:
    guild_id: int | None
    kind: int = TEXT_CHANNEL
    user_install: bool = False  # the bot is not a member of the guild
    force_ephemeral: bool = False
    app_permissions: int = DEFAULT_PERMISSIONS
    upload_limit: int = 10 << 20
    uploads_blocked: bool = False  # as in a guild that Discord has restricted
    automod_keyword: str | None = None  # AutoMod blocks a public message or edit that contains it
    id: int = field(default_factory=generate_snowflake)
    messages: dict = field(default_factory=dict, repr=False)
    guild: Guild | None = field(default=None, repr=False)

    def __post_init__(self):
        if self.guild_id:
            self.guild = self.guild or Guild(self.guild_id)
            self.guild.has_bot = not self.user_install

    @property
    def bot_permissions(self):
        """The union of `app_permissions` and the permissions of the bot's roles."""
        return self.app_permissions | (
            self.guild.get_member_permissions(APPLICATION_ID) if self.guild_id else 0
        )

    def has_permission(self, permission):
        return getattr(Permissions(self.bot_permissions), permission)

    def to_payload(self):
        payload = {"id": str(self.id), "type": self.kind}
        if self.guild_id:
            payload |= {
                "guild_id": str(self.guild_id),
                "name": "games",
                "position": 0,
                "permission_overwrites": [],
            }
        if self.kind == THREAD:
            metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": None}
            payload |= {"parent_id": "1", "owner_id": "1", "message_count": 1, "member_count": 1}
            payload["thread_metadata"] = metadata
        return payload
