"""Handlers for `/pyramid data`, which exports or deletes a player's stored data."""

from collections.abc import Awaitable, Callable
from contextlib import aclosing
from datetime import datetime

from locales import _
from services.errors import UserError
from services.user_data.service import UserDataService

from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..views.user_data import (
    build_deleted_message,
    build_deletion_confirmation,
    build_export_message,
    build_overview_message,
)

MAX_USER_INSTALL_FOLLOWUPS = 5  # Discord's limit per interaction, after the initial response


class UserDataHandler:
    def __init__(
        self,
        user_data_service: UserDataService,
        announce_results: Callable[[list[int], datetime], Awaitable[None]],
        privacy_url: str | None,
    ) -> None:
        self._user_data_service = user_data_service
        self._announce_results = announce_results
        self._privacy_url = privacy_url

    async def show_overview(
        self, responder: InteractionResponder, custom_id: custom_ids.OpenUserDataButton | None = None
    ) -> None:
        await responder.show_panel(build_overview_message(self._privacy_url))

    async def export_user_data(
        self, responder: InteractionResponder, custom_id: custom_ids.ExportUserDataButton
    ) -> None:
        files = self._user_data_service.export_user_data(
            responder.context, responder.interaction.filesize_limit
        )
        responder.show_loading_state()
        async with aclosing(files):
            sent_count = 0
            async for file in files:
                if sent_count == MAX_USER_INSTALL_FOLLOWUPS and not responder.has_channel_access:
                    raise UserError(
                        _("Discord takes no more files here. For them all, ask in a server that has the bot.")
                    )
                await responder.send_message(build_export_message(file), ephemeral=True)
                sent_count += 1

    async def confirm_deletion(
        self, responder: InteractionResponder, custom_id: custom_ids.RequestDeleteUserDataButton
    ) -> None:
        await responder.edit_message(build_deletion_confirmation())

    async def delete_user_data(
        self, responder: InteractionResponder, custom_id: custom_ids.DeleteUserDataButton
    ) -> None:
        abandoned_ids = await self._user_data_service.delete_user_data(responder.context)
        await responder.edit_message(build_deleted_message())
        await self._announce_results(abandoned_ids, responder.context.now)
