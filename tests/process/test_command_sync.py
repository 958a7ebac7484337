"""Command registration, and synchronization with Discord's clock."""

from datetime import UTC, datetime, timedelta

import aiohttp
import pytest
from discord import Locale, Permissions, app_commands

from bot.client.clock import MAX_CLOCK_SKEW, DiscordClock
from bot.client.command_sync import register_commands
from tests.loopback.application import GUILD_INSTALL, USER_INSTALL


class FrenchTranslator(app_commands.Translator):
    def __init__(self, **translations):
        self.translations = translations

    async def translate(self, string, locale, context):
        return self.translations.get(string.message) if locale is Locale.french else None


@pytest.fixture
async def sync_commands(discord, client):
    """Return a function that registers the commands as at startup, and reports any overwrite."""
    tree = app_commands.CommandTree(client)

    @tree.command(name="play", description="Play")
    @app_commands.allowed_installs(guilds=True, users=True)
    async def start_game(interaction, cards: app_commands.Range[int, 0, 9] | None = None): ...

    @tree.command(name="manage", description="Manage")
    @app_commands.allowed_installs(guilds=True, users=False)
    @app_commands.default_permissions(Permissions(manage_guild=True))
    async def manage_guild(interaction): ...

    async def sync_commands(**translations):
        await client.login(discord.token)
        await tree.set_translator(FrenchTranslator(**translations))
        sync_count = discord.request_counts["sync_commands"]
        await register_commands(tree)
        await client.http.close()
        client.http.connector = aiohttp.TCPConnector()
        return discord.request_counts["sync_commands"] > sync_count

    return sync_commands


def get_install_types(discord):
    return {command["name"]: command["integration_types"] for command in discord.commands}


async def test_commands_are_synced_only_when_they_differ(discord, sync_commands, caplog):
    assert [await sync_commands(play="jouer"), await sync_commands(play="jouer")] == [True, False]
    assert [
        await sync_commands(play="jouer", cards="cartes"),
        await sync_commands(),
        await sync_commands(),
    ] == [True, True, False]
    del discord.commands[0]["options"][0]["min_value"]
    assert await sync_commands()
    discord.commands.clear()
    assert await sync_commands()
    assert get_install_types(discord) == {"play": [GUILD_INSTALL, USER_INSTALL], "manage": [GUILD_INSTALL]}
    assert "bot.client.command_sync" not in {
        record.name for record in caplog.records if record.levelname != "INFO"
    }


@pytest.mark.parametrize(
    ("install_type", "expected_names", "expected_advice"),
    [
        (GUILD_INSTALL, ["play", "manage"], "Turn on User Install"),
        (USER_INSTALL, ["play"], "Turn on Guild Install"),
    ],
)
async def test_commands_are_limited_to_the_enabled_install_types(
    discord, sync_commands, caplog, install_type, expected_names, expected_advice
):
    discord.application.install_types = {install_type}
    assert [await sync_commands(), await sync_commands()] == [True, False]
    assert get_install_types(discord) == {name: [install_type] for name in expected_names}
    assert expected_advice in caplog.text


async def test_sync_preserves_the_activity_entry_point(discord, sync_commands):
    discord.application.enable_activities()
    (entry_point_command,) = discord.commands
    assert [await sync_commands(), await sync_commands()] == [True, False]
    assert discord.commands[-1] | {"version": ""} == entry_point_command | {"version": ""}


async def test_each_invalid_portal_setting_logs_one_line(discord, sync_commands, caplog):
    discord.application.endpoint_url = "https://elsewhere.invalid/interactions"
    discord.application.default_scopes = ["applications.commands"]
    discord.application.requires_code_grant = True
    await sync_commands()
    scope, endpoint, code_grant = (
        record.getMessage() for record in caplog.records if record.name == "bot.client.command_sync"
    )
    assert "Add the bot scope" in scope
    assert "Clear the Interactions Endpoint URL" in endpoint
    assert "Turn off Requires OAuth2 Code Grant" in code_grant


async def test_clock_follows_discord_despite_system_clock_skew(discord, monkeypatch):
    clock = DiscordClock()
    async with aiohttp.ClientSession(trace_configs=[clock.trace_config]) as session:
        for days in (2, -2, 0):
            monkeypatch.setattr("discord.utils.utcnow", lambda days=days: datetime.now(UTC) + timedelta(days))
            await session.get(f"{discord.api_url}/users/@me")
            assert abs(clock.get_time() - datetime.now(UTC)) < MAX_CLOCK_SKEW
            for offset_days in (3, -3, 0):  # The system clock changes between requests.
                monkeypatch.setattr(
                    "discord.utils.utcnow",
                    lambda offset_days=offset_days: datetime.now(UTC) + timedelta(offset_days),
                )
                assert abs(clock.get_time() - datetime.now(UTC)) < MAX_CLOCK_SKEW
