"""The real process while the network, Discord or the database is unavailable."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.responses.editing import EDIT_TIMEOUT
from tests.loopback.gateway import AUTHENTICATION_FAILED, UNKNOWN_ERROR
from tests.loopback.tls import HAS_OPENSSL

from .decks import DECK
from .player import AutoPlayer, get_move_count

pytestmark = pytest.mark.slow


def get_log_lines(bot):
    return [line for line in bot.output.splitlines() if not line.startswith("Invite")]


async def assert_game_playable(discord):
    assert (await AutoPlayer(discord.create_member()).start_game(deck=DECK)).board.labels


async def test_a_start_without_a_network_logs_one_line_per_retry_and_then_connects(discord):
    listener = discord.reserve_address()
    bot = await discord.spawn_process(PYRAMID_LOG_LEVEL="warning")
    await bot.wait_for_condition(lambda: "seconds=2" in bot.output)
    await discord.start_listener(listener)
    await bot.wait_for_condition(lambda: discord.gateway.connected_sessions)
    await assert_game_playable(discord)
    lines = get_log_lines(bot)
    assert all("Can't reach Discord" in line for line in lines)
    assert [line.split()[-1] for line in lines[:2]] == ["seconds=1", "seconds=2"]


async def test_a_503_at_each_step_of_a_start_logs_one_line_per_retry(discord):
    for route in ("fetch_current_user", "fetch_application", "fetch_gateway"):
        discord.faults.inject_error(route, 503)
    discord.faults.inject_delay("fetch_gateway", 0)  # so that the library's own request is the next to fail
    discord.faults.inject_error("fetch_gateway", 503)
    discord.faults.inject_error("websocket", 503, times=2)
    bot = await discord.start_bot(PYRAMID_LOG_LEVEL="warning")
    await assert_game_playable(discord)
    assert ["HTTP status 503" in line for line in get_log_lines(bot)] == [True] * 6
    assert discord.gateway.login_count == 1


async def test_a_failed_reconnect_logs_one_line_per_retry(discord):
    bot = await discord.start_bot(PYRAMID_LOG_LEVEL="warning")
    await assert_game_playable(discord)
    discord.faults.inject_error("websocket", 503)
    discord.gateway.early_close_codes = [UNKNOWN_ERROR]
    await discord.gateway.close_connections()
    await bot.wait_for_condition(lambda: discord.gateway.connected_sessions)
    await assert_game_playable(discord)
    handshake_line, disconnect_line = get_log_lines(bot)
    assert "HTTP status 503" in handshake_line
    assert "the gateway closed the connection" in disconnect_line


@pytest.mark.skipif(not HAS_OPENSSL, reason="needs openssl to make a certificate")
@pytest.mark.parametrize(
    ("close_code", "expected_advice"),
    [
        (AUTHENTICATION_FAILED, "Reset Token"),
        (4011, "Raise PYRAMID_SHARD_COUNT"),
        (4013, "fatal code 4013"),
        (4014, "fatal code 4014"),
    ],
)
async def test_a_fatal_close_code_over_tls_stops_the_bot_with_one_line(discord, close_code, expected_advice):
    discord.gateway.identify_close_code = close_code
    bot = await discord.spawn_process(PYRAMID_LOG_LEVEL="warning", SSL_CERT_FILE=await discord.enable_tls())
    await bot.wait_for_condition(lambda: expected_advice in bot.output or discord.gateway.login_count > 1)
    assert discord.gateway.login_count == 1
    assert await bot.wait_for_exit() == 1
    (line,) = get_log_lines(bot)
    assert expected_advice in line


async def test_a_fatal_close_code_before_hello_is_not_retried(discord):
    discord.gateway.early_close_codes = [4012]
    bot = await discord.spawn_process(PYRAMID_LOG_LEVEL="warning")
    assert await bot.wait_for_exit() == 1
    (line,) = get_log_lines(bot)
    assert "fatal code 4012" in line


async def test_requests_continue_after_a_timeout_during_a_global_rate_limit(discord):
    bot = await discord.start_bot()
    player = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    # The interaction endpoints fail, so the board is edited through its channel, which is rate limited.
    discord.faults.inject_error("create_response", 404)
    discord.faults.inject_error("edit_reply", 401, times=3)
    discord.faults.inject_error("edit_message", 429, times=2, seconds=EDIT_TIMEOUT / 2 + 0.5, scope="global")
    player.tap_button("Draw")
    await bot.wait_for_condition(lambda: get_move_count(player.board) == 1)
    assert discord.request_counts["edit_message"] == 3


async def test_second_process_with_the_same_token_is_logged_once(discord):
    bots = [
        await discord.start_bot(PYRAMID_LOG_LEVEL="warning", PYRAMID_DATABASE=discord.directory / name)
        for name in ("first.db", "second.db")
    ]
    for index in range(5):
        await discord.create_member(f"member{index}").run_command("pyramid play", deck=DECK)
    assert [await bot.stop_process() for bot in bots] == [0, 0]
    assert any(map(get_log_lines, bots))
    for bot in bots:
        assert ["same DISCORD_TOKEN" in line for line in get_log_lines(bot)] in ([], [True])


async def test_a_retried_response_is_not_attributed_to_a_second_process(discord):
    bot = await discord.start_bot(PYRAMID_LOG_LEVEL="warning")
    discord.faults.inject_error("create_response answer", 500)
    interaction = discord.create_member().run_command("pyramid play", deck=DECK)
    interaction.delivery_count += 1  # or the loopback counts the library's retry as a violation
    await bot.wait_for_condition(lambda: discord.request_counts["create_response"] > 1)
    assert await bot.stop_process() == 0
    assert "DISCORD_TOKEN" not in bot.output


async def test_twenty_starts_on_a_locked_file_all_fail_after_one_timeout(discord):
    bot = await discord.start_bot()
    await assert_game_playable(discord)
    with closing(sqlite3.connect(discord.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        starts = [
            discord.create_member(f"member{index}").run_command("pyramid play", deck=DECK)
            for index in range(20)
        ]
        await bot.wait_for_condition(lambda: any(start.finished_seconds for start in starts))
        # A start that waited for a second timeout would succeed, because the lock is released before that.
        await asyncio.wait(map(asyncio.ensure_future, starts), timeout=10)
    assert all(["Something went wrong" in (await start).reply.text for start in starts])
    await assert_game_playable(discord)
