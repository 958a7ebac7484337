"""Restarts, signals and kills."""

import asyncio
import signal
import sqlite3
from contextlib import closing

import pytest
from discord import Permissions

from data.database import Database
from domain.calendar import DAY
from runtime.application import open_application
from tests.loopback.interactions import INITIAL_RESPONSE_TIMEOUT
from tests.loopback.polling import wait_until

from ..support import parametrize_databases
from .crash_test import run_crash_test
from .decks import DECK
from .player import AutoPlayer, get_game_id, get_move_count, is_finished

BACKGROUND_COROUTINE_NAMES = ("run_scheduled_job", "run_refill_loop", "stop_idle_workers", "run_sync_loop")


@pytest.mark.parametrize(
    "signal_number", [signal.SIGTERM, signal.SIGINT], ids=lambda signal_number: signal_number.name
)
async def test_signal_drains_in_flight_taps(discord, signal_number):
    bot = await discord.start_bot()
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    with discord.faults.pause_requests("create_response") as request_received:
        ada.tap_button("Draw")
        await request_received.wait()
        bot.send_signal(signal_number)
        await bot.wait_for_condition(lambda: "Stopping" in bot.output)
        assert "restarting" in (await ada.tap_button("K♣")).reply.text
        assert bot.is_running
    assert await bot.wait_for_exit() == 0
    assert get_move_count(ada.board) == 1
    assert "Traceback" not in bot.output
    assert "warning" not in bot.output.lower()


async def test_signal_stops_the_bot_cleanly_while_a_discord_request_hangs(discord):
    bot = await discord.start_bot()
    discord.default_channel.guild.bot_role.permissions = Permissions(manage_roles=True).value
    ada = discord.create_member(manager=True)
    await ada.tap_button(config_message := (await ada.run_command("pyramid-admin setup")).reply, "Roles")
    with discord.faults.pause_requests("create_role") as request_received:
        ada.tap_button(config_message, "Make a ping role")
        await request_received.wait()
        assert await bot.stop_process() == 0
    assert "Traceback" not in bot.output and "without closing" not in bot.output


async def test_a_signal_stops_the_bot_while_the_solver_compiles(discord):
    cache_directory = discord.directory / "solver-cache"
    bot = await discord.spawn_process(NUMBA_CACHE_DIR=cache_directory)
    await bot.wait_for_condition(cache_directory.exists)
    assert await bot.stop_process() == 0
    assert not discord.gateway.login_count
    assert "Traceback" not in bot.output
    assert "WARNING" not in bot.output


async def test_a_signal_stops_the_bot_though_the_database_is_locked(discord):
    bot = await discord.start_bot()
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    with closing(sqlite3.connect(discord.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        await ada.tap_button("Draw")
        assert await bot.stop_process() == 0
    assert "without closing" in bot.output
    await discord.start_bot()
    assert get_move_count((await ada.start_game()).board) == 0


async def test_game_continues_after_a_restart_without_a_command_sync(discord):
    bot = await discord.start_bot()
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    await ada.tap_button("Draw")
    await bot.stop_process()

    await discord.start_bot()
    assert discord.request_counts["sync_commands"] == 1
    await ada.tap_button("K♣")
    await wait_until(lambda: "K♣" not in ada.board.labels)
    assert get_move_count(ada.board) == 2


async def test_no_background_task_outlives_the_database(discord, monkeypatch):
    """Check the shutdown order: a task that outlives the database could hang the process at exit."""
    original_close, background_tasks, pending_at_close = Database.close, set(), []

    async def record_tasks_and_close_database(database):
        pending_at_close.append({task for task in background_tasks if not task.done()})
        await original_close(database)

    monkeypatch.setattr(Database, "close", record_tasks_and_close_database)
    monkeypatch.setattr("discord.http.Route.BASE", discord.api_url)
    async with open_application(str(discord.database)) as application, application.bot as bot:
        await bot.login(discord.token)
        background_tasks.update(
            task for task in asyncio.all_tasks() if task.get_coro().__name__ in BACKGROUND_COROUTINE_NAMES
        )
        assert len(background_tasks) == len(bot.background_jobs)
    assert pending_at_close == [set()]


@parametrize_databases
async def test_sigkill_loses_no_acknowledged_move(discord, database_location):
    result = await run_crash_test(
        discord, 3, 10, postgres_url=database_location if "://" in database_location else None
    )
    assert result.acknowledged_move_count
    assert result.interrupted_tap_count


async def test_system_clock_two_days_ahead_forfeits_no_daily(discord):
    bot = await discord.start_bot()
    ada = AutoPlayer(discord.create_member())
    ada.board = (await ada.member.run_command("pyramid daily")).reply
    await bot.stop_process()
    bot = await discord.start_bot(clock_ahead=2 * DAY.total_seconds())
    assert "clock is off" in bot.output
    assert (await ada.tap_button("Draw")).uploaded
    move_count = get_move_count(ada.board)
    resumed_board = (await ada.member.run_command("pyramid daily")).reply
    assert (get_game_id(resumed_board), get_move_count(resumed_board), is_finished(resumed_board)) == (
        get_game_id(ada.board),
        move_count,
        False,
    )


async def test_expired_tap_is_ignored_when_the_system_clock_is_behind(discord):
    bot = await discord.start_bot(clock_ahead=-2 * DAY.total_seconds())
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    bot.send_signal(signal.SIGSTOP)
    ada.tap_button("Draw")
    await asyncio.sleep(INITIAL_RESPONSE_TIMEOUT + 2)  # Discord's dates are in whole seconds
    bot.send_signal(signal.SIGCONT)
    await ada.tap_button("K♣")
    assert get_move_count(ada.board) == 1
