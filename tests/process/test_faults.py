"""Discord API faults: the move is persisted, and the board is eventually updated."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.loopback.guilds import generate_guild_id
from tests.loopback.interactions import INITIAL_RESPONSE_TIMEOUT
from tests.loopback.polling import wait_until

from .decks import DECK
from .player import AutoPlayer, get_move_count

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def get_expected_pixel_hash(live_discord, *labels):
    """Return the board's pixel hash after tapping `labels` with no faults."""
    other = await AutoPlayer(live_discord.create_member("ben")).start_game(deck=DECK)
    for label in labels:
        await other.tap_button(label)
    return other.board.pixel_hash


async def assert_board_updates(live_discord, player, *labels):
    await wait_until(lambda: get_move_count(player.board) == len(labels))
    assert player.board.pixel_hash == await get_expected_pixel_hash(live_discord, *labels)


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_rejected_response_is_retried(live_discord, ada, status):
    live_discord.faults.inject_error("create_response", status)
    ada.tap_button("Draw")
    await assert_board_updates(live_discord, ada, "Draw")


async def test_next_tap_updates_the_board_after_every_edit_fails(live_discord, ada):
    live_discord.faults.inject_error("edit_reply", 401, times=3)  # the original, label and text payloads
    live_discord.faults.inject_error("edit_message", 403, times=3)
    live_discord.faults.inject_error("create_response", 404)
    ada.tap_button("Draw")
    await wait_until(lambda: live_discord.faults.is_exhausted)
    assert get_move_count(ada.board) == 0
    await ada.tap_button("6♣")
    await assert_board_updates(live_discord, ada, "Draw")


async def test_tap_that_expires_during_its_move_is_rendered_by_the_next_tap(
    live_discord, ada, wait_until_handled
):
    response_count = live_discord.request_counts["create_response"]
    live_discord.faults.inject_error("create_response", 404)  # the deferral
    with closing(sqlite3.connect(live_discord.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        ada.tap_button("Draw")
        await wait_until(lambda: live_discord.faults.is_exhausted)
        await asyncio.sleep(INITIAL_RESPONSE_TIMEOUT)
    await wait_until_handled()
    assert (get_move_count(ada.board), live_discord.request_counts["create_response"]) == (
        0,
        response_count + 1,
    )
    await ada.tap_button("6♣")
    await assert_board_updates(live_discord, ada, "Draw")


@pytest.mark.parametrize("private", [False, True])
async def test_board_is_updated_after_an_upload_misses_the_response_deadline(live_discord, private):
    ada = await AutoPlayer(live_discord.create_member()).start_game(deck=DECK, private=private)
    live_discord.faults.inject_delay("create_response", INITIAL_RESPONSE_TIMEOUT)
    tap = ada.tap_button("Draw")
    await assert_board_updates(live_discord, ada, "Draw")
    assert tap.response is None


async def test_slow_upload_does_not_block_other_players(live_discord, ada):
    ben = await AutoPlayer(
        live_discord.create_member("ben", live_discord.create_channel(generate_guild_id()))
    ).start_game(deck=DECK)
    with live_discord.faults.pause_requests("create_response") as request_received:
        ada.tap_button("Draw")
        await request_received.wait()
        await ben.tap_button("Draw")
        assert (get_move_count(ada.board), get_move_count(ben.board)) == (0, 1)
    await assert_board_updates(live_discord, ada, "Draw")


async def test_tap_during_a_gateway_disconnect_is_delivered_after_resume(live_discord, ada):
    login_count, resume_count = live_discord.gateway.login_count, live_discord.gateway.resume_count
    disconnect_task = asyncio.create_task(live_discord.gateway.close_connections())
    await asyncio.sleep(0)
    assert not live_discord.gateway.connected_sessions
    ada.tap_button("Draw")
    await disconnect_task
    await assert_board_updates(live_discord, ada, "Draw")
    assert (live_discord.gateway.login_count, live_discord.gateway.resume_count) == (
        login_count,
        resume_count + 1,
    )


async def test_deleted_board_is_reposted_with_its_last_move(live_discord, ada):
    tap = ada.tap_button("Draw")
    ada.board.delete_from_channel()
    reply = (await tap).reply
    assert reply.is_ephemeral
    ada.board = (await ada.member.tap_button(reply, "Bring it here")).reply
    await assert_board_updates(live_discord, ada, "Draw")


async def test_game_is_resumable_after_its_first_board_fails_to_send(live_discord):
    member = live_discord.create_member()
    live_discord.faults.inject_error("create_response", 400, times=2)  # the image and text payloads
    assert "try again" in (await member.run_command("pyramid play", deck=DECK)).reply.text
    await assert_board_updates(live_discord, await AutoPlayer(member).start_game())
