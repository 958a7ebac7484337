"""A member's actions. Each is sent immediately, so several can be in flight before any is awaited."""

from dataclasses import dataclass, field, replace

from discord import Permissions

from . import limits
from .application import USER_INSTALL
from .channels import DEFAULT_PERMISSIONS, Channel
from .ids import build_user_payload, generate_snowflake
from .interactions import Interaction

_SUBCOMMAND = 1


@dataclass
class Member:
    discord: object = field(repr=False)
    channel: Channel
    name: str = "ada"
    manager: bool = False
    locale: str = "en-US"
    id: int = field(default_factory=generate_snowflake)

    def __post_init__(self):
        if self.channel.guild_id:
            self.channel.guild.add_member(self)

    @property
    def roles(self):
        """The mutable set of the member's roles in the channel's guild."""
        return self.channel.guild.get_member_roles(self.id)

    def copy_to_channel(self, channel):
        """Return a copy of this member that acts in `channel`."""
        return replace(self, channel=channel)

    def run_command(self, command, **options):
        """Run `command`, such as `pyramid play`, which the bot must have registered with `options`."""
        return self.discord.deliver_interaction(Interaction(self, self._build_command_data(command, options)))

    def tap_button(self, message, label, age=0.0, interval=None):
        """Press the button `label` of `message`. For a stale tap, pass an earlier copy of the message."""
        data = {"component_type": limits.BUTTON, "custom_id": message.get_button(label)["custom_id"]}
        return self.discord.deliver_interaction(Interaction(self, data, message, age, interval=interval))

    def select_option(self, message, value):
        """Select `value` in the first select menu of `message` that offers it."""
        menu = next(
            menu
            for menu in message.get_components(limits.SELECT)
            if value in (option["value"] for option in menu["options"])
        )
        assert not menu.get("disabled"), "the menu is disabled"
        data = {"component_type": limits.SELECT, "custom_id": menu["custom_id"], "values": [value]}
        return self.discord.deliver_interaction(Interaction(self, data, message))

    def to_user_payload(self):
        return build_user_payload(self.id, self.name)

    def to_payload(self):
        guild = self.channel.guild
        permissions = DEFAULT_PERMISSIONS | Permissions(manage_guild=self.manager).value
        return guild.build_member_payload(self.id) | {
            "permissions": str(permissions | guild.get_member_permissions(self.id))
        }

    def _build_command_data(self, command, options):
        name, *path = command.split()
        definition = root_command = _find_by_name(self.discord.commands, name)
        if self.channel.user_install:
            assert USER_INSTALL in root_command["integration_types"], (
                f"/{name} can't be installed on an account"
            )
        for subcommand in path:
            definition = _find_by_name(definition["options"], subcommand)
        resolved = {}
        option_data = [
            self._build_option_data(_find_by_name(definition["options"], key), value, resolved)
            for key, value in options.items()
        ]
        for subcommand in reversed(path):
            option_data = [{"type": _SUBCOMMAND, "name": subcommand, "options": option_data}]
        return {
            "id": root_command["id"],
            "type": 1,
            "name": name,
            "options": option_data,
            "resolved": resolved,
        }

    def _build_option_data(self, definition, value, resolved):
        if choices := definition.get("choices"):
            assert value in [choice["value"] for choice in choices], f"{value!r} is not among {choices}"
        return {
            "type": definition["type"],
            "name": definition["name"],
            "value": self._resolve_value(value, resolved),
        }

    def _resolve_value(self, value, resolved):
        """Return the option value for `value`. For a member or channel, add its payload to `resolved`."""
        if isinstance(value, Member):
            details = {"users": value.to_user_payload()}
            if self.channel.guild_id and value.id in self.channel.guild:
                member = value.copy_to_channel(self.channel).to_payload()
                details["members"] = {
                    name: field_value for name, field_value in member.items() if name != "user"
                }
        elif isinstance(value, Channel):
            details = {"channels": value.to_payload() | {"permissions": self.to_payload()["permissions"]}}
            if value.guild.has_bot:
                details["channels"]["app_permissions"] = str(value.bot_permissions)
        else:
            return value
        for entity_type, payload in details.items():
            resolved.setdefault(entity_type, {})[str(value.id)] = payload
        return str(value.id)


def _find_by_name(definitions, name):
    return {item["name"]: item for item in definitions}[name]
