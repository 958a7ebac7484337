"""Rejected and slow file uploads."""

import asyncio

import pytest
from discord import Permissions

from bot.responses.responder import UPLOAD_TIMEOUT
from bot.ui.formatting import escape_display_name
from tests.loopback.channels import DEFAULT_PERMISSIONS
from tests.loopback.guilds import generate_guild_id
from tests.loopback.interactions import DEFERRED_MESSAGE, DEFERRED_UPDATE
from tests.loopback.polling import wait_until

from .decks import DECK
from .player import AutoPlayer, get_move_count, is_finished

pytestmark = pytest.mark.asyncio(loop_scope="module")

UPLOAD_BLOCKED_NOTICE = "won't take pictures"


@pytest.fixture
def channel_without_uploads(live_discord):
    return live_discord.create_channel(
        generate_guild_id(), app_permissions=DEFAULT_PERMISSIONS & ~Permissions(attach_files=True).value
    )


async def share_replay(player):
    """Tap Share replay as `player`, and return the follow-up message."""
    tap = player.tap_button("Share replay")
    return (await wait_until(lambda: tap.follow_ups))[0]


async def export_user_data(member):
    return (await member.tap_button((await member.run_command("pyramid data")).reply, "Export")).reply


async def test_responses_include_files_without_the_attach_files_permission(
    live_discord, channel_without_uploads
):
    ada = await AutoPlayer(live_discord.create_member(channel=channel_without_uploads)).start_game(deck=DECK)
    assert (await ada.tap_button("K♣")).uploaded
    await ada.resign_game()
    assert (await share_replay(ada)).image.startswith(b"GIF")
    assert (await export_user_data(ada.member)).attachments
    for command in ("pyramid help", "pyramid stats"):
        assert (await ada.member.run_command(command)).reply.image


@pytest.mark.parametrize("command", ["pyramid play", "pyramid help", "pyramid stats"])
async def test_image_falls_back_to_text_when_uploads_are_blocked(live_discord, command):
    live_discord.default_channel.uploads_blocked = True
    assert UPLOAD_BLOCKED_NOTICE in (await live_discord.create_member().run_command(command)).reply.text


async def test_game_continues_as_text_without_retrying_the_upload(live_discord, ada):
    live_discord.default_channel.uploads_blocked = True
    await ada.tap_button("K♣")
    response_count = live_discord.request_counts["create_response"]
    for label in ("6♣", "7♣"):
        await ada.tap_button(label)
    assert (get_move_count(ada.board), ada.board.attachments) == (2, [])
    assert UPLOAD_BLOCKED_NOTICE in ada.board.text
    assert live_discord.request_counts["create_response"] == response_count + 2


async def test_board_resigned_from_another_message_falls_back_to_text(live_discord):
    live_discord.default_channel.uploads_blocked = True
    ada = await AutoPlayer(live_discord.create_member()).start_game(deals="any")
    confirmation = (await ada.member.run_command("pyramid play", variant="open-stock", deals="any")).reply
    await ada.member.tap_button(confirmation, "Give up and deal")
    await wait_until(lambda: is_finished(ada.board))


async def test_rejected_export_suggests_a_direct_message(live_discord, ada):
    live_discord.default_channel.uploads_blocked = True
    reply = await export_user_data(ada.member)
    assert reply.is_ephemeral
    assert "direct message" in reply.text


@pytest.mark.parametrize("text", [UPLOAD_BLOCKED_NOTICE, "try again"])
async def test_rejected_replay_leaves_only_an_ephemeral_error(live_discord, ada, text):
    await ada.tap_button("K♣")
    await ada.resign_game()
    if text == UPLOAD_BLOCKED_NOTICE:
        live_discord.default_channel.uploads_blocked = True
    else:
        live_discord.faults.inject_error("create_follow_up", 400)
    assert text in (await share_replay(ada)).text
    assert [
        message for message in live_discord.default_channel.messages.values() if not message.is_ephemeral
    ] == [ada.board]


@pytest.mark.parametrize("private", [False, True])
async def test_slow_first_upload_is_deferred_and_sends_the_board(live_discord, private):
    ada = AutoPlayer(live_discord.create_member())
    with live_discord.faults.pause_requests("create_response"):
        command = await ada.member.run_command("pyramid play", deck=DECK, private=private)
    ada.board = command.original
    assert (command.response, ada.board.is_ephemeral) == (DEFERRED_MESSAGE, private)
    assert ada.board.image
    await ada.tap_button("K♣")
    assert get_move_count(ada.board) == 1


async def test_aborted_upload_that_takes_effect_creates_one_board(live_discord):
    with live_discord.faults.pause_requests("create_response") as request_received:
        command = live_discord.create_member().run_command("pyramid play", deals="any")
        await request_received.wait()
        live_discord.faults.inject_delay("create_response", 0.3)  # the deferral
        await asyncio.sleep(UPLOAD_TIMEOUT - command.age)
        await wait_until(lambda: live_discord.faults.is_exhausted)
        edit_count = live_discord.request_counts["edit_reply"]
    board = (await command).reply
    await wait_until(lambda: live_discord.request_counts["edit_reply"] > edit_count)
    await command.member.tap_button(board, "Draw")
    assert get_move_count(board) == 1
    assert list(live_discord.default_channel.messages.values()) == [board]


async def test_deferred_command_falls_back_to_text_after_a_400(live_discord):
    live_discord.faults.inject_error("edit_reply", 400)
    with live_discord.faults.pause_requests("create_response"):
        board = (await live_discord.create_member().run_command("pyramid play", deals="any")).reply
    assert UPLOAD_BLOCKED_NOTICE in board.text
    assert "Hint" in board.labels


async def test_deferred_tap_shows_its_move_after_a_400(live_discord, ada):
    live_discord.faults.inject_error("edit_reply", 400)
    with live_discord.faults.pause_requests("create_response") as request_received:
        ada.tap_button("Draw")
        await request_received.wait()
        queued_tap = ada.tap_button("K♣")
        await wait_until(lambda: queued_tap.response == DEFERRED_UPDATE)
    await wait_until(lambda: get_move_count(ada.board) == 2)
    assert ada.board.image


async def test_tap_is_acknowledged_after_its_edits_get_a_400(live_discord, ada):
    live_discord.faults.inject_error("create_response", 400, times=2)
    tap = ada.tap_button("Draw")
    await wait_until(lambda: tap.response)
    assert get_move_count(ada.board) == 1


async def test_an_edit_through_the_channel_parses_no_mention(live_discord):
    ada = await AutoPlayer(live_discord.create_member("@everyone")).start_game(deck=DECK)
    edit_count = live_discord.request_counts["edit_message"]
    live_discord.faults.inject_error("edit_reply", 401)
    live_discord.faults.inject_error("create_response", 404)
    ada.tap_button("Draw")
    await wait_until(lambda: get_move_count(ada.board) == 1)
    assert live_discord.request_counts["edit_message"] == edit_count + 1
    assert escape_display_name("@everyone") in ada.board.text
    assert ada.board.mentions == set()


async def test_channel_edit_without_attach_files_falls_back_to_text(live_discord, channel_without_uploads):
    ada = await AutoPlayer(live_discord.create_member(channel=channel_without_uploads)).start_game(deck=DECK)
    live_discord.faults.inject_error("edit_reply", 401, times=2)
    live_discord.faults.inject_error("create_response", 404)
    ada.tap_button("Draw")
    await wait_until(lambda: get_move_count(ada.board) == 1)
    assert (await ada.tap_button("6♣")).uploaded
