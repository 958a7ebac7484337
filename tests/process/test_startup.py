"""The output of `pyramid run` on successful and failed starts."""

import socket
import subprocess
import sys

import pytest
from sqlalchemy import text
from yarl import URL

from data.schema import VERSION_TABLE_NAME
from runtime import __version__
from tests.loopback.gateway import AUTHENTICATION_FAILED, MAX_LOGINS_PER_DAY
from tests.loopback.ids import APPLICATION_ID
from tests.loopback.tls import HAS_OPENSSL
from tests.support import open_store

from .decks import DECK
from .monitoring import find_free_port
from .player import AutoPlayer


async def get_startup_error(discord, **settings):
    bot = await discord.spawn_process(PYRAMID_LOG_LEVEL="error", **settings)
    assert await bot.wait_for_exit() == 1
    (line,) = bot.output.splitlines()
    return line


async def test_a_missing_token_logs_one_line(discord):
    assert "DISCORD_TOKEN is not set" in await get_startup_error(discord, DISCORD_TOKEN=None)


async def test_a_rejected_token_logs_one_line(discord):
    line = await get_startup_error(discord, DISCORD_TOKEN="an.old.token")
    assert "Reset Token" in line
    assert "an.old.token" not in line


async def test_an_unwritable_database_logs_one_line(discord):
    # Below a file, where not even root can write.
    (discord.directory / "file").touch()
    assert "PYRAMID_DATABASE" in await get_startup_error(
        discord, PYRAMID_DATABASE=discord.directory / "file" / "my.db"
    )


async def test_an_absent_postgresql_logs_one_line_without_the_password(discord):
    line = await get_startup_error(
        discord, PYRAMID_DATABASE=f"postgresql://bot:hunter2@127.0.0.1:{find_free_port()}/games"
    )
    assert "server is running" in line
    assert "hunter2" not in line


@pytest.mark.skipif(not HAS_OPENSSL, reason="needs openssl to make a certificate")
async def test_an_untrusted_certificate_logs_one_line_about_certificates(discord):
    await discord.enable_tls()
    line = await get_startup_error(discord)
    assert "ca-certificates" in line
    assert "network" not in line


async def test_rejected_command_sync_is_not_fatal_and_follows_the_invite_link(discord):
    discord.faults.inject_error("sync_commands", 400)
    bot = await discord.start_bot()
    assert bot.output.index("Invite the bot") < bot.output.index("did not take the slash commands")
    assert "Traceback" not in bot.output


async def test_monitor_port_in_use_logs_one_line(discord):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert "PYRAMID_MONITOR_PORT" in await get_startup_error(
            discord, PYRAMID_MONITOR_PORT=listener.getsockname()[1]
        )


async def test_database_of_a_newer_release_is_rejected_unmodified(discord):
    async with open_store(discord.database) as store:
        await store.database.execute_statements(text(f"UPDATE {VERSION_TABLE_NAME} SET version_num = '9999'"))
    original_bytes = discord.database.read_bytes()
    assert "newer release" in await get_startup_error(discord)
    assert discord.database.read_bytes() == original_bytes


async def test_bot_starts_from_an_env_file_and_exits_when_the_token_is_reset(discord):
    (discord.directory / ".env").write_text(f"DISCORD_TOKEN={discord.token}\n")
    bot = await discord.start_bot(DISCORD_TOKEN=None)
    assert f"https://discord.com/oauth2/authorize?client_id={APPLICATION_ID}" in bot.output
    discord.token = "a.new.token"
    await discord.gateway.close_connections(AUTHENTICATION_FAILED)
    assert await bot.wait_for_exit() == 1
    assert "Reset Token" in bot.output.splitlines()[-1]
    assert "Traceback" not in bot.output


async def test_a_crash_loop_waits_before_it_logs_in_and_can_still_be_stopped(discord):
    discord.gateway.login_count = login_count = MAX_LOGINS_PER_DAY // 2
    bot = await discord.spawn_process()
    await bot.wait_for_condition(lambda: "waits before connecting" in bot.output)
    assert await bot.stop_process() == 0
    assert discord.gateway.login_count == login_count


@pytest.mark.parametrize("route", ["fetch_current_user", "fetch_gateway"])
async def test_a_blocked_address_logs_one_line_and_the_bot_logs_in_after_the_wait(discord, route):
    discord.faults.inject_cloudflare_ban(route, seconds=1)
    bot = await discord.start_bot(PYRAMID_LOG_LEVEL="warning", PYRAMID_MONITOR_PORT=find_free_port())
    (line,) = (line for line in bot.output.splitlines() if not line.startswith("Invite"))
    assert "blocked this host's address" in line
    assert line.endswith("seconds=1")
    assert (await AutoPlayer(discord.create_member()).start_game(deck=DECK)).board.labels


async def test_requests_and_the_gateway_go_through_the_proxy(discord):
    """Point the API URL at a closed port, and use the loopback server as the proxy."""
    port = str(URL(discord.api_url).port)
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))
        discord.api_url = discord.api_url.replace(port, str(unused_socket.getsockname()[1]))
        discord.gateway_url = discord.gateway_url.replace(port, str(unused_socket.getsockname()[1]))
        direct_bot = await discord.spawn_process()
        await direct_bot.wait_for_condition(lambda: "Can't reach Discord" in direct_bot.output)
        assert await direct_bot.stop_process() == 0
        bot = await discord.start_bot(
            HTTPS_PROXY=f"http://ada:hunter2@127.0.0.1:{port}", PYRAMID_LOG_LEVEL="debug"
        )
        player = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
        await player.play_next_tap()
    assert " ERROR " not in bot.output
    assert "hunter2" not in bot.output


async def test_the_first_log_line_names_the_version(discord):
    bot = await discord.start_bot()
    assert f"pyramid {__version__} on Python 3." in bot.output.splitlines()[0]


async def test_app_py_starts_the_bot(discord):
    await discord.start_bot(module="app")
    player = await AutoPlayer(discord.create_member()).start_game()
    assert player.board.labels


def test_the_command_line_loads_no_heavy_library_and_the_bot_no_simulator():
    script = """
import sys
import runtime.cli
assert not {"discord", "sqlalchemy", "numba", "pydantic"} & set(sys.modules)
import runtime.lifecycle
assert "simcord" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
