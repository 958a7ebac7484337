"""The config panel of `/pyramid-admin setup`: an overview, and a section for each group of settings."""

from collections.abc import Mapping
from typing import NamedTuple

import discord
from discord import ButtonStyle

from domain.guild_config import (
    RECAP_FAULTS,
    ROLE_FAULTS,
    ROLE_KEYS,
    VALID_RECAP_HOURS_UTC,
    ConfigKey,
    GuildConfig,
    GuildFault,
)
from engine.grades import DIFFICULTIES
from engine.variants import VARIANTS
from locales import N_, _, ngettext
from locales.catalogues import get_language_codes, load_language
from renderer.text.names import get_grade_name, get_variant_name

from ..ui import custom_ids
from ..ui.components import (
    MAX_SELECT_OPTIONS,
    UNSET_OPTION_VALUE,
    Component,
    MessagePayload,
    build_button,
    build_channel_select,
    build_language_select,
    build_row,
    build_select,
    build_text_display,
    get_button_row_index,
)
from ..ui.formatting import format_season_name, join_fields

TEXT_CHANNEL_TYPES = [discord.ChannelType.text, discord.ChannelType.news]
THREAD_CHANNEL_TYPES = [
    discord.ChannelType.public_thread,
    discord.ChannelType.private_thread,
    discord.ChannelType.news_thread,
]
RECAP_CHANNEL_TYPES = [*TEXT_CHANNEL_TYPES, *THREAD_CHANNEL_TYPES]
PLAY_CHANNEL_TYPES = [*TEXT_CHANNEL_TYPES, discord.ChannelType.voice, discord.ChannelType.forum]
MAX_LISTED_CHANNELS = 3  # a longer list is shown as a count


class ConfigSection(NamedTuple):
    title: str
    keys: tuple[ConfigKey, ...]
    faults: tuple[GuildFault, ...] = ()  # those that these settings resolve


class ConfigControl(NamedTuple):
    component: Component
    value_label: str  # the stored value as text, because a menu may still show a rejected selection


CONFIG_SECTIONS = {
    "channels": ConfigSection(
        N_("Channels"),
        (ConfigKey.PUBLIC_CHANNELS, ConfigKey.SCOREBOARD_DISABLED),
        (GuildFault.CHANNEL_DELETED,),
    ),
    "games": ConfigSection(N_("Games"), (ConfigKey.VARIANT, ConfigKey.DIFFICULTY, ConfigKey.LANGUAGE)),
    "recap": ConfigSection(N_("Recap"), (ConfigKey.RECAP_CHANNEL, ConfigKey.RECAP_HOUR), RECAP_FAULTS),
    "roles": ConfigSection(N_("Roles"), ROLE_KEYS, ROLE_FAULTS),
}
SETTING_DESCRIPTIONS = {
    ConfigKey.PUBLIC_CHANNELS: N_(
        "**Public boards.** With channels chosen, boards anywhere else are private."
    ),
    ConfigKey.SCOREBOARD_DISABLED: N_(
        "**The scoreboard.** I post one a day, where the daily is first finished."
    ),
    ConfigKey.VARIANT: N_(
        "**Defaults** for new games, and the language of the recap, the lobby and challenges."
    ),
    ConfigKey.RECAP_CHANNEL: N_("**The daily recap.** On Mondays it names the week's champion."),
    ConfigKey.PING_ROLE: N_("**A role for the recap to ping.** Members take or drop it by a button."),
    ConfigKey.CHAMPION_ROLE: N_(
        "**A role for the week's champion.** I take it back when their week is over."
    ),
}
GUILD_FAULT_MESSAGES = {
    GuildFault.RECAP_FORBIDDEN: N_(
        "I wasn't allowed to post the recap. Check my permissions in its channel."
    ),
    GuildFault.RECAP_CHANNEL_DELETED: N_("The recap's channel was deleted, so the recap is off."),
    GuildFault.RECAP_IMAGE_FORBIDDEN: N_(
        "The recap has no picture unless I may **Attach Files** in its channel."
    ),
    GuildFault.CHANNEL_DELETED: N_(
        "A public channel was deleted. With none left, boards are public everywhere."
    ),
    GuildFault.ROLE_DELETED: N_("One of my roles was deleted. Make it again in the setup."),
    GuildFault.TOO_MANY_ROLES: N_("This server has as many roles as Discord allows. Delete one first."),
    GuildFault.ROLE_FORBIDDEN: N_("I need **Manage Roles**, and a role of my own above those that I give."),
    GuildFault.TWO_FACTOR_REQUIRED: N_(
        "To give roles in this server, the account that owns this bot needs two-factor authentication."
    ),
    GuildFault.BOT_NOT_IN_GUILD: N_("I'm not a member of this server. Invite me with the `bot` scope first."),
}


def build_config_message(
    config: GuildConfig,
    player_count: int,
    errors: Mapping[str, str],
    custom_id: custom_ids.GuildConfigControl | None,
) -> MessagePayload:
    """Build the section that `custom_id` opens or changes, or else the overview.

    `errors` maps the key of each rejected setting to its error message.
    """
    for name, section in CONFIG_SECTIONS.items():
        if custom_id and (custom_id.section == name or custom_id.field in section.keys):
            return _build_section_message(config, section, errors)
    return _build_overview_message(config, player_count)


def build_role_confirmation(config: GuildConfig, key: ConfigKey) -> MessagePayload:
    """Build the roles section with the confirmation for deleting the role under `key`.

    The message keeps the same row layout: the cancel button replaces the button that opened the confirmation,
    and the confirm button replaces the Back button.
    """
    section = _build_section_message(config, CONFIG_SECTIONS["roles"], {})
    if not (role_id := config.get_role_id(key)):  # deleted since the panel was sent
        return section
    cancel_row = build_row(
        build_button(_("Keep the role"), custom_ids.GuildConfigControl(section="roles"), ButtonStyle.primary)
    )
    confirm_row = build_row(
        build_button(
            _("Yes, delete the role"), custom_ids.RoleToggleButton(key, enabled=False), ButtonStyle.danger
        )
    )
    *components, _saved_values, _back = section.components
    components[get_button_row_index(components, custom_ids.RequestRoleDeletionButton(key))] = cancel_row
    return MessagePayload(
        [
            *components,
            build_text_display(_("**Delete {role} for good?**", role=f"<@&{role_id}>")),
            confirm_row,
        ]
    )


def _build_overview_message(config: GuildConfig, player_count: int) -> MessagePayload:
    activity = ngettext("{n} member played this week", "{n} members played this week", player_count)
    summary = build_text_display(
        "### " + _("Server setup"),
        "-# " + join_fields(activity, format_season_name(config.current_season)),
        _format_fault(config),
        *(
            f"-# **{_(section.title)}** · {_format_saved_values(config, section)}"
            for section in CONFIG_SECTIONS.values()
        ),
    )
    section_buttons = [
        build_button(_(section.title), custom_ids.GuildConfigControl(section=name), ButtonStyle.primary)
        for name, section in CONFIG_SECTIONS.items()
    ]
    return MessagePayload(
        [
            summary,
            build_row(*section_buttons[:2]),
            build_row(*section_buttons[2:]),
            build_row(
                build_button(_("Post a lobby here"), custom_ids.PostLobbyButton(), ButtonStyle.success)
            ),
            build_row(
                build_button(
                    _("Delete this server's data"), custom_ids.DeleteGuildDataButton(confirmed=False)
                )
            ),
        ]
    )


def _build_section_message(
    config: GuildConfig, section: ConfigSection, errors: Mapping[str, str]
) -> MessagePayload:
    controls = _build_config_controls(config)
    components = [
        build_text_display(
            f"### {_(section.title)}",
            _format_fault(config) if config.fault in section.faults and not errors else "",
        )
    ]
    for key in section.keys:
        if key in SETTING_DESCRIPTIONS:
            components.append(build_text_display(f"-# {_(SETTING_DESCRIPTIONS[key])}"))
        components.append(controls[key].component)
        if key in errors:
            components.append(build_text_display(f"⚠️ {errors[key]}"))
    saved_values = build_text_display(
        "-# " + _("**Saved:** {values}", values=_format_saved_values(config, section))
    )
    return MessagePayload(
        [*components, saved_values, build_row(build_button(_("Back"), custom_ids.GuildConfigControl()))]
    )


def _format_fault(config: GuildConfig) -> str:
    return f"⚠️ {config.fault_date}: {_(GUILD_FAULT_MESSAGES[config.fault])}" if config.fault else ""


def _format_saved_values(config: GuildConfig, section: ConfigSection) -> str:
    controls = _build_config_controls(config)
    return join_fields(*(controls[key].value_label for key in section.keys))


def _build_config_controls(config: GuildConfig) -> dict[ConfigKey, ConfigControl]:
    def build_select_control(
        key: ConfigKey, placeholder: str, options: dict[str, str], value: object
    ) -> ConfigControl:
        selected_value = str(value or UNSET_OPTION_VALUE)
        return ConfigControl(
            build_select(custom_ids.GuildConfigControl(key), placeholder, options, selected_value),
            options[selected_value],
        )

    def build_channel_control(
        key: ConfigKey,
        empty_label: str,
        types: list[discord.ChannelType],
        channel_ids: list[int],
        max_count: int,
    ) -> ConfigControl:
        select = build_channel_select(
            custom_ids.GuildConfigControl(key), empty_label, types, channel_ids, max_count
        )
        return ConfigControl(select, _format_channel_list(channel_ids) or empty_label)

    def build_role_control(
        key: ConfigKey, empty_label: str, create_label: str, delete_label: str
    ) -> ConfigControl:
        if role_id := config.get_role_id(key):
            button = build_button(delete_label, custom_ids.RequestRoleDeletionButton(key), ButtonStyle.danger)
            return ConfigControl(build_row(button), f"<@&{role_id}>")
        button = build_button(
            create_label, custom_ids.RoleToggleButton(key, enabled=True), ButtonStyle.success
        )
        return ConfigControl(build_row(button), empty_label)

    recap_channel_ids = [config.recap_channel_id] if config.recap_channel_id else []
    variants = {UNSET_OPTION_VALUE: _("The usual variant")} | {
        variant_id: get_variant_name(variant) for variant_id, variant in VARIANTS.items()
    }
    difficulties = {UNSET_OPTION_VALUE: _("Follows each player")} | {
        grade_id: get_grade_name(grade) for grade_id, grade in DIFFICULTIES.items()
    }
    hours = {str(hour): _("Post it at {time} UTC", time=f"{hour:02}:00") for hour in VALID_RECAP_HOURS_UTC}
    hour_control = build_select_control(ConfigKey.RECAP_HOUR, _("Hour"), hours, config.recap_hour)
    default_language_label = _("The server's language")
    return {
        ConfigKey.PUBLIC_CHANNELS: build_channel_control(
            ConfigKey.PUBLIC_CHANNELS,
            _("Public in every channel"),
            PLAY_CHANNEL_TYPES,
            list(config.public_channel_ids),
            MAX_SELECT_OPTIONS,
        ),
        ConfigKey.SCOREBOARD_DISABLED: build_select_control(
            ConfigKey.SCOREBOARD_DISABLED,
            _("Scoreboard"),
            {UNSET_OPTION_VALUE: _("Scoreboard on"), str(True): _("Scoreboard off")},
            config.is_scoreboard_disabled,
        ),
        ConfigKey.VARIANT: build_select_control(
            ConfigKey.VARIANT, _("Variant"), variants, config.variant and config.variant.id
        ),
        ConfigKey.DIFFICULTY: build_select_control(
            ConfigKey.DIFFICULTY, _("Difficulty"), difficulties, config.difficulty
        ),
        ConfigKey.LANGUAGE: ConfigControl(
            build_language_select(
                custom_ids.GuildConfigControl(ConfigKey.LANGUAGE), default_language_label, config.language
            ),
            load_language(config.language).name
            if config.language in get_language_codes()
            else default_language_label,
        ),
        ConfigKey.RECAP_CHANNEL: build_channel_control(
            ConfigKey.RECAP_CHANNEL, _("No recap"), RECAP_CHANNEL_TYPES, recap_channel_ids, 1
        ),
        ConfigKey.RECAP_HOUR: hour_control
        if config.recap_channel_id
        else hour_control._replace(value_label=""),
        ConfigKey.PING_ROLE: build_role_control(
            ConfigKey.PING_ROLE, _("No role to ping"), _("Make a ping role"), _("Delete the ping role")
        ),
        ConfigKey.CHAMPION_ROLE: build_role_control(
            ConfigKey.CHAMPION_ROLE,
            _("No champion role"),
            _("Make a champion role"),
            _("Delete the champion role"),
        ),
    }


def _format_channel_list(channel_ids: list[int]) -> str:
    if len(channel_ids) > MAX_LISTED_CHANNELS:
        return ngettext("{n} channel", "{n} channels", len(channel_ids))
    return " ".join(f"<#{channel_id}>" for channel_id in channel_ids)
