"""Permission checks for the member who manages a guild, and for the bot."""

from domain.game_record import DM_GUILD_ID
from domain.guild_config import GuildFault
from locales import N_, _
from services.errors import UserError

from ..client.guild_client import GuildClient
from ..responses.responder import InteractionResponder

_RECAP_PERMISSIONS = {
    "view_channel": N_("View Channel"),
    "send_messages": N_("Send Messages"),
    "read_message_history": N_("Read Message History"),
}


def require_manage_guild(responder: InteractionResponder) -> None:
    """Raise `UserError` unless the member has Manage Server.

    Discord hides the command from other members by default, but a guild can override that.
    """
    permissions = responder.interaction.permissions
    if responder.context.guild_id == DM_GUILD_ID or not (
        permissions.manage_guild or permissions.administrator
    ):
        raise UserError(_("Only members with the **Manage Server** permission can do that."))


async def check_recap_channel(guild: GuildClient, channel_id: int) -> GuildFault | None:
    """Raise `UserError` if the bot lacks a permission required to post the recap in `channel_id`.

    Return `GuildFault.RECAP_IMAGE_FORBIDDEN` if the bot can post but can't attach files, otherwise None.
    """
    permissions = await guild.fetch_channel_permissions(channel_id)
    if missing_names := [
        f"**{_(name)}**" for flag, name in _RECAP_PERMISSIONS.items() if not getattr(permissions, flag)
    ]:
        raise UserError(
            _(
                "I can't post the recap in {channel}. I lack: {permissions}.",
                channel=f"<#{channel_id}>",
                permissions=", ".join(missing_names),
            )
        )
    return None if permissions.attach_files else GuildFault.RECAP_IMAGE_FORBIDDEN
