"""Syncing the application commands, and warning about application settings that block players."""

import logging
from typing import Any

import discord
from discord import app_commands
from discord.http import Route

log = logging.getLogger(__name__)

type CommandPayload = dict[str, Any]

GUILD_INSTALL, USER_INSTALL = 0, 1
ENTRY_POINT_COMMAND_TYPE = 4  # the type of the command that launches an Activity
_PORTAL_URL_TEMPLATE = "https://discord.com/developers/applications/%s"
_INSTALL_PAGE_TEMPLATE = f"{_PORTAL_URL_TEMPLATE}/installation"
_DISABLED_INSTALL_WARNINGS = {
    GUILD_INSTALL: f"No server can add the bot. Turn on Guild Install at {_INSTALL_PAGE_TEMPLATE}",
    USER_INSTALL: f"Nobody can add the game to an account. Turn on User Install at {_INSTALL_PAGE_TEMPLATE}",
}
_MISSING_BOT_SCOPE_WARNING = (
    "Servers that add the app from its profile get no recap. Add the bot scope to Guild Install, "
    f"under Default Install Settings at {_INSTALL_PAGE_TEMPLATE}"
)
_INTERACTIONS_ENDPOINT_WARNING = (
    "No command or tap will reach the bot. "
    f"Clear the Interactions Endpoint URL at {_PORTAL_URL_TEMPLATE}/information"
)
_CODE_GRANT_WARNING = (
    f"The invite link will fail. Turn off Requires OAuth2 Code Grant at {_PORTAL_URL_TEMPLATE}/bot"
)
# The fields of a command, option or choice that the bot sets. Discord adds others.
_COMPARED_FIELDS = {
    *("type", "name", "description", "name_localizations", "description_localizations", "nsfw"),
    *("default_member_permissions", "contexts", "integration_types", "options", "required", "autocomplete"),
    *("choices", "value", "channel_types", "min_value", "max_value", "min_length", "max_length"),
}
_UNORDERED_FIELDS = {"contexts", "integration_types", "channel_types"}


async def register_commands(tree: app_commands.CommandTree[Any]) -> None:
    """Overwrite the registered commands with those of `tree` if they differ. An HTTP error is only logged."""
    application, http = tree.client.application, tree.client.http
    assert application, "client.application is not set before login"
    install_types = _get_install_types(application)
    for warning in _list_config_warnings(application, install_types):
        log.warning(warning, application.id)
    expected = await _build_payloads(tree, install_types)
    # tree.fetch_commands and tree.sync support neither localizations nor entry points.
    path = "/applications/{application_id}/commands"
    try:
        list_route = Route("GET", path, application_id=application.id)
        registered = await http.request(list_route, params={"with_localizations": "true"})
        entry_points = [command for command in registered if command["type"] == ENTRY_POINT_COMMAND_TYPE]
        if _index_commands(registered) != _index_commands(expected + entry_points):
            preserved = [_preserve_entry_point(command, install_types) for command in entry_points]
            await http.request(Route("PUT", path, application_id=application.id), json=expected + preserved)
            log.info("Sent the slash commands to Discord")
    except discord.HTTPException as error:
        reason = " ".join(str(error).split())
        log.error("Discord did not take the slash commands, so it keeps those that it had: %s", reason)


def _get_install_types(application: discord.AppInfo) -> set[int]:
    configs = {
        GUILD_INSTALL: application.guild_integration_config,
        USER_INSTALL: application.user_integration_config,
    }
    # Guild install is Discord's default if no type is configured.
    return {install_type for install_type, config in configs.items() if config} or {GUILD_INSTALL}


def _list_config_warnings(application: discord.AppInfo, install_types: set[int]) -> list[str]:
    warnings = [
        warning
        for install_type, warning in _DISABLED_INSTALL_WARNINGS.items()
        if install_type not in install_types
    ]
    config = application.guild_integration_config
    if config and config.oauth2_install_params and "bot" not in config.oauth2_install_params.scopes:
        warnings.append(_MISSING_BOT_SCOPE_WARNING)
    if application.interactions_endpoint_url:
        warnings.append(_INTERACTIONS_ENDPOINT_WARNING)
    if application.bot_require_code_grant:
        warnings.append(_CODE_GRANT_WARNING)
    return warnings


async def _build_payloads(
    tree: app_commands.CommandTree[Any], install_types: set[int]
) -> list[CommandPayload]:
    payloads = [
        await command.get_translated_payload(tree, tree.translator)
        if tree.translator
        else command.to_dict(tree)
        for command in tree.get_commands()
    ]
    restricted = (_restrict_install_types(payload, install_types) for payload in payloads)
    return [payload for payload in restricted if payload["integration_types"]]


def _restrict_install_types(command: CommandPayload, install_types: set[int]) -> CommandPayload:
    return command | {
        "integration_types": sorted(
            install_types.intersection(command.get("integration_types") or install_types)
        )
    }


def _preserve_entry_point(entry_point: CommandPayload, install_types: set[int]) -> CommandPayload:
    """Return `entry_point` as a command payload, restricted to `install_types`.

    Discord rejects a bulk overwrite that omits the entry point.
    """
    fields = {
        name: value for name, value in entry_point.items() if name in {*_COMPARED_FIELDS, "id", "handler"}
    }
    return _restrict_install_types(fields, install_types)


def _index_commands(commands: list[CommandPayload]) -> dict[tuple[int, str], CommandPayload]:
    return {(command["type"], command["name"]): _normalize_payload(command) for command in commands}


def _normalize_payload(payload: CommandPayload) -> CommandPayload:
    """Return `payload` in a comparable form. Responses omit defaults, and encode bit fields as strings."""
    normalized: CommandPayload = {}
    for name, value in payload.items():
        if name not in _COMPARED_FIELDS or value is False or value in (None, "", [], {}):
            continue
        if name in ("options", "choices"):
            value = [_normalize_payload(item) for item in value]
        elif name in _UNORDERED_FIELDS:
            value = set(value)
        elif name == "default_member_permissions":
            value = int(value)
        normalized[name] = value
    return normalized
