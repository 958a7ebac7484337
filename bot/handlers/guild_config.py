"""Loading the config of an interaction's guild."""

import discord

from domain.guild_config import GuildConfig
from services.guilds.config import GuildConfigService

from ..responses.responder import InteractionResponder


async def load_guild_config(
    config_service: GuildConfigService, responder: InteractionResponder
) -> GuildConfig:
    """Record the usage date and locale of the guild of `responder`, and return the guild's config."""
    locale = responder.interaction.guild_locale
    return await config_service.record_usage(
        responder.context, locale.value if isinstance(locale, discord.Locale) else None
    )
