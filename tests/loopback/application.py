"""The Discord application: its developer portal settings and its registered commands."""

import re

from .errors import ProtocolViolationError, require_condition
from .ids import APPLICATION_ID, APPLICATION_PAYLOAD, generate_snowflake

GUILD_INSTALL, USER_INSTALL = 0, 1
ENTRY_POINT_COMMAND_TYPE = 4
_NAME_PATTERN = re.compile(r"[-_'\w\u0900-\u097f\u0e00-\u0e7f]{1,32}")


class Application:
    def __init__(self):
        self.install_types = {GUILD_INSTALL, USER_INSTALL}
        self.default_scopes = ["applications.commands", "bot"]  # of a guild install
        self.endpoint_url = None  # if set, no interaction comes through the gateway
        self.requires_code_grant = False
        self.commands = []

    def enable_activities(self):
        entry_point_command = {
            "type": ENTRY_POINT_COMMAND_TYPE,
            "name": "launch",
            "description": "Launch an activity",
            "handler": 2,
        }
        self.commands.append(self._normalize_command(entry_point_command))

    def overwrite_commands(self, commands):
        for command in commands:
            unsupported = set(command.get("integration_types") or ()) - self.install_types
            require_condition(not unsupported, f"the application has install types {unsupported} disabled")
            _check_names(command)
        if _filter_entry_points(self.commands) and not _filter_entry_points(commands):
            raise ProtocolViolationError(
                "You cannot remove this app's Entry Point command in a bulk update", code=50240
            )
        self.commands = [self._normalize_command(command) for command in commands]

    def list_commands(self, with_localizations):
        return self.commands if with_localizations else _remove_fields(self.commands, _is_translation)

    def to_payload(self):
        scopes = {GUILD_INSTALL: self.default_scopes, USER_INSTALL: ["applications.commands"]}
        configs = {
            str(install_type): {"oauth2_install_params": {"scopes": scopes[install_type], "permissions": "0"}}
            for install_type in self.install_types
        }
        return APPLICATION_PAYLOAD | {
            "integration_types_config": configs,
            "interactions_endpoint_url": self.endpoint_url,
            "bot_require_code_grant": self.requires_code_grant,
        }

    def _normalize_command(self, command):
        """Return `command` as Discord stores it: with server-assigned fields, and without default values."""
        ids = {(existing["type"], existing["name"]): existing["id"] for existing in self.commands}
        permissions = command.get("default_member_permissions")
        return _remove_fields(command, _is_default) | {
            "id": ids.get((command["type"], command["name"])) or str(generate_snowflake()),
            "application_id": str(APPLICATION_ID),
            "version": str(generate_snowflake()),
            "default_member_permissions": None if permissions is None else str(permissions),
            "integration_types": command.get("integration_types") or sorted(self.install_types),
            "dm_permission": True,
            "nsfw": command.get("nsfw", False),
        }


def _filter_entry_points(commands):
    return [command for command in commands if command["type"] == ENTRY_POINT_COMMAND_TYPE]


def _check_names(command):
    for name in (command["name"], *(command.get("name_localizations") or {}).values()):
        require_condition(
            _NAME_PATTERN.fullmatch(name) and name == name.lower(),
            f"{name!r} is not a valid command or option name",
        )
    for option in command.get("options") or ():
        _check_names(option)


def _is_translation(name, value):
    return name.endswith("_localizations")


def _is_default(name, value):
    return value is False or value in (None, [], {})


def _remove_fields(payload, predicate):
    if isinstance(payload, list):
        return [_remove_fields(item, predicate) for item in payload]
    if isinstance(payload, dict):
        return {
            name: _remove_fields(value, predicate)
            for name, value in payload.items()
            if not predicate(name, value)
        }
    return payload
