"""The handler for `/pyramid stats`."""

import discord

from services.guilds.config import GuildConfigService
from services.stats import StatsService, is_stats_ephemeral

from ..responses.responder import InteractionResponder
from ..ui.formatting import escape_display_name
from ..views.stats import build_stats_message, format_stats_heading


class StatsHandler:
    def __init__(self, stats_service: StatsService, config_service: GuildConfigService) -> None:
        self._stats_service = stats_service
        self._config_service = config_service

    async def show_stats(self, responder: InteractionResponder, user: discord.User | None) -> None:
        context, player = responder.context, user or responder.interaction.user
        name = escape_display_name(player.display_name)
        config = await self._config_service.get_config(context.guild_id)
        ephemeral = is_stats_ephemeral(context, player.id) or not config.is_public_channel(
            *responder.channel_ids
        )
        responder.defer_ephemeral = ephemeral
        stats = await self._stats_service.get_player_stats(context, player.id, name)
        payload = await build_stats_message(
            format_stats_heading(name, context.guild_id), stats, context.preferences
        )
        await responder.send_message(payload, ephemeral=ephemeral)
