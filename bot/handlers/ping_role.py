"""The button with which a member opts in to or out of recap pings."""

from locales import _
from services.guilds.roles import RoleService

from ..responses.responder import InteractionResponder
from ..ui import custom_ids


class PingRoleHandler:
    def __init__(self, role_service: RoleService) -> None:
        self._role_service = role_service

    async def toggle_ping_role(
        self, responder: InteractionResponder, custom_id: custom_ids.TogglePingButton
    ) -> None:
        has_role = await self._role_service.toggle_ping_role(responder.context, responder.show_loading_state)
        await responder.send_ephemeral_text(
            _("I'll ping you for each recap.") if has_role else _("I won't ping you for the recap.")
        )
