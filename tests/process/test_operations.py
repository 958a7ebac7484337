"""Health, metrics, logs, backups and a full disk."""

import json
import resource

import pytest

from .audit import check_integrity
from .decks import DECK
from .monitoring import fetch_health, fetch_metric, find_free_port
from .player import AutoPlayer, get_move_count


async def test_health_and_metrics_reflect_the_bot_state(discord):
    port = find_free_port()
    with discord.faults.pause_requests("fetch_gateway") as request_received:
        bot = await discord.spawn_process(PYRAMID_MONITOR_PORT=port, PYRAMID_LOG_FORMAT="json")
        await bot.wait_for_condition(request_received.is_set)
        assert await fetch_health(port) == (503, {"gateway": False, "database": True})
    await bot.wait_for_condition(lambda: discord.gateway.connected_sessions)
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    await ada.tap_button("Draw")
    await discord.create_member("ben").tap_button(ada.board, "Draw")
    await ada.tap_button("K♣")

    assert await fetch_health(port) == (200, {"gateway": True, "database": True})
    for outcome in ("ok", "refused"):
        assert await fetch_metric(port, "pyramid_interactions_total", action="draw-on", outcome=outcome) == 1
    assert await fetch_metric(port, "pyramid_interaction_seconds_count", action="draw-on") == 2
    assert await fetch_metric(port, "pyramid_event_loop_lag_seconds_count") is not None
    assert await fetch_metric(port, "pyramid_solver_queue") is not None

    await bot.stop_process()
    records = [json.loads(line) for line in bot.output.splitlines() if not line.startswith("Invite")]
    assert records[-1]["message"] == "Stopping"


async def test_a_backup_of_a_running_bot_restores_its_games(discord):
    bot = await discord.start_bot()
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    await ada.tap_button("Draw")
    assert await (await discord.spawn_process("backup", "monday.db", DISCORD_TOKEN=None)).wait_for_exit() == 0
    await ada.tap_button("K♣")
    rejected_restore = await discord.spawn_process("restore", "monday.db")
    assert await rejected_restore.wait_for_exit() == 1
    assert "Stop it first" in rejected_restore.output
    await bot.kill_process_group()

    assert (discord.directory / "pyramid.db-wal").stat().st_size
    restore = await discord.spawn_process("restore", "monday.db", DISCORD_TOKEN=None)
    assert await restore.wait_for_exit() == 0
    assert "pyramid.db.replaced-1" in restore.output
    await discord.start_bot()
    await ada.tap_button("6♣")
    assert get_move_count(ada.board) == 1
    assert "K♣" in ada.board.labels
    assert "Stock: 23." in ada.board.alt_text


async def test_log_names_the_database_and_a_second_process_is_rejected(discord):
    bot = await discord.start_bot()
    assert f"Using the database {discord.database}" in bot.output
    (discord.directory / "link.db").symlink_to(discord.database)
    second = await discord.spawn_process(PYRAMID_DATABASE="link.db", PYRAMID_LOG_LEVEL="warning")
    assert await second.wait_for_exit() == 1
    (line,) = second.output.splitlines()
    assert "Another pyramid process" in line


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_full_disk_gets_an_error_message_and_loses_no_data(discord):
    bot = await discord.start_bot(PYRAMID_MONITOR_PORT=(port := find_free_port()))
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    await ada.tap_button("Draw")

    original_limits = resource.prlimit(bot.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, (0, original_limits[1]))
    for request in (
        ada.tap_button("K♣"),
        discord.create_member("ben").run_command("pyramid play", deck=DECK),
    ):
        reply = (await request).reply
        assert reply.is_ephemeral
        assert "try again" in reply.text
    assert get_move_count(ada.board) == 1
    assert await fetch_health(port) == (503, {"gateway": True, "database": False})
    assert "Traceback" not in bot.output and bot.output.count("The database is failing") == 1

    resource.prlimit(bot.pid, resource.RLIMIT_FSIZE, original_limits)
    assert (await fetch_health(port))[0] == 200
    await ada.tap_button("K♣")
    await bot.stop_process()  # which finishes every edit
    assert get_move_count(ada.board) == 2
    check_integrity(discord.database)
