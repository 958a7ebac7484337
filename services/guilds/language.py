"""The language of a guild's public messages."""

from domain.guild_config import GuildConfig
from locales import get_language
from locales.catalogues import match_language, resolve_language


def get_guild_language(config: GuildConfig) -> str:
    """Return the language code set in `config`, else the locale's code, else the current language code."""
    default = match_language(config.locale) if config.locale else get_language().code
    return resolve_language(config.language, default)
