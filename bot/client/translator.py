"""Localization of command descriptions and choices. Command names are not translated."""

from collections.abc import Callable

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location

from locales import _, use_language
from locales.catalogues import DEFAULT_LANGUAGE_CODE, match_language

_TRANSLATED_LOCATIONS = (
    Location.command_description,
    Location.group_description,
    Location.parameter_description,
    Location.choice_name,
)


def build_localized_choice(value: str, name: Callable[[], str]) -> app_commands.Choice[str]:
    """Build a choice for `value` whose label is `name()`, which the translator calls in each language."""
    return app_commands.Choice(name=app_commands.locale_str(name(), name=name), value=value)


class CommandTranslator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if (
            context.location not in _TRANSLATED_LOCATIONS
            or (code := match_language(locale.value)) == DEFAULT_LANGUAGE_CODE
        ):
            return None
        with use_language(code):
            return string.extras["name"]() if string.extras else _(string.message)
