"""The lobby: a message to pin, whose buttons replace the common commands."""

from discord import ButtonStyle

from domain.guild_config import GuildConfig
from locales import _, use_language
from services.guilds.language import get_guild_language

from ..ui import custom_ids
from ..ui.components import Component, MessagePayload, build_button, build_row, build_rows, build_text_display


def build_lobby_message(config: GuildConfig) -> MessagePayload:
    with use_language(get_guild_language(config)):
        introduction = build_text_display(
            "### 🔺 " + _("Pyramid Solitaire"),
            _("Pair cards that add up to 13, and clear the pyramid."),
            "-# "
            + _(
                "Play as often as you like. **{daily}** is today's deal for everyone, with one try each.",
                daily=_("Daily"),
            ),
        )
        game_row = build_row(
            build_button(_("Play"), custom_ids.StartGameButton(), ButtonStyle.success),
            build_button(_("Daily"), custom_ids.PlayDailyButton(), ButtonStyle.primary),
            build_button(_("Puzzle"), custom_ids.NextPuzzleButton()),
        )
        info_buttons = [
            build_button(_("Leaderboard"), custom_ids.OpenLeaderboardButton()),
            build_button(_("How to play"), custom_ids.OpenHelpButton()),
        ]
        return MessagePayload(
            [introduction, game_row, build_row(*info_buttons), *build_rows(build_ping_buttons(config))]
        )


def build_ping_buttons(config: GuildConfig) -> list[Component]:
    return [build_button(_("Pings on/off"), custom_ids.TogglePingButton())] if config.ping_role_id else []
