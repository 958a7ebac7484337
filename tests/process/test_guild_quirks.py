"""Unresolved mentions, user installs, AutoMod and unknown channel types."""

from unittest.mock import Mock

import pytest

from bot.ui.formatting import escape_display_name
from tests.loopback.channels import DIRECTORY
from tests.loopback.errors import ApiError
from tests.loopback.guilds import generate_guild_id
from tests.loopback.mentions import UNKNOWN_USER
from tests.loopback.polling import wait_until
from tests.support import open_store

from .decks import DECK
from .player import AutoPlayer, get_move_count, is_finished
from .test_guild import create_challenge, join_challenge_and_resign, wait_for_message

pytestmark = pytest.mark.asyncio(loop_scope="module")

REJECTION_NOTICE = "Discord refused that board"


async def wait_for_new_board(interaction):
    """Return the board that `interaction` sends after its notice."""
    await wait_until(lambda: interaction.follow_ups and interaction.reply.labels)
    return interaction.reply


def count_channel_requests(live_discord):
    return live_discord.request_counts["edit_message"] + live_discord.request_counts["create_message"]


async def test_no_message_shows_an_unknown_user(live_discord, ada):
    ben, old_board = live_discord.create_member("*ben*"), ada.board
    assert escape_display_name("ada") in old_board.text
    assert (
        f"This is {escape_display_name('ada')}'s game" in (await ben.tap_button(old_board, "Draw")).reply.text
    )
    await ada.start_game()
    await wait_until(lambda: f"{escape_display_name('ada')}'s game has moved" in old_board.text)
    await ada.resign_game()
    assert escape_display_name("ada") in ada.board.text

    post = await create_challenge(ada.member, ben)
    assert f"challenges <@{ben.id}>" in post.text
    for member in (ada.member, ben):
        await join_challenge_and_resign(member, post)
    await wait_for_message(live_discord.default_channel, "The duel is over")
    assert f"{escape_display_name('ada')} 0, {escape_display_name('*ben*')} 0" in post.text
    assert [
        message.text
        for message in live_discord.default_channel.messages.values()
        if UNKNOWN_USER in message.text
    ] == []


async def test_opponent_finishes_a_user_installed_challenge_after_its_token_expires(
    live_discord, wait_until_handled
):
    channel = live_discord.create_channel(generate_guild_id(), user_install=True)
    ada, ben = live_discord.create_member(channel=channel), live_discord.create_member("ben", channel)
    post, request_count = await create_challenge(ada, ben), count_channel_requests(live_discord)
    await join_challenge_and_resign(ada, post)
    await wait_until_handled()
    for interaction in live_discord.interactions.values():
        interaction.sent_at -= 20 * 60 * (interaction.channel is channel)
    await join_challenge_and_resign(ben, post)
    await wait_for_message(channel, "The duel is over")
    assert "It's a tie" in post.text
    assert count_channel_requests(live_discord) == request_count


async def test_a_user_installed_challenge_closes_without_a_tap_or_a_channel_request(
    live_discord, wait_until_handled
):
    channel = live_discord.create_channel(generate_guild_id(), user_install=True)
    ada = live_discord.create_member(channel=channel)
    await create_challenge(ada, live_discord.create_member("ben", channel))
    await wait_until_handled()
    request_count = count_channel_requests(live_discord)
    for interaction in live_discord.interactions.values():
        interaction.sent_at -= 20 * 60 * (interaction.channel is channel)
    ada = ada.copy_to_channel(live_discord.default_channel)
    config_message = (await ada.run_command("pyramid data")).reply
    await ada.tap_button(config_message, "Delete my data")
    await ada.tap_button(config_message, "Yes, delete everything")
    await wait_until_handled()
    assert "Your data is deleted" in config_message.text
    assert count_channel_requests(live_discord) == request_count


async def test_a_board_whose_edits_automod_blocks_continues_ephemerally(live_discord):
    channel = live_discord.create_channel(generate_guild_id(), user_install=True)
    ada = await AutoPlayer(live_discord.create_member(channel=channel)).start_game(deck=DECK)
    public_board, channel.automod_keyword = ada.board, "ada"
    tap = ada.tap_button("Draw")
    ada.board = await wait_for_new_board(tap)
    notice, _ = tap.follow_ups
    assert notice.is_ephemeral and REJECTION_NOTICE in notice.text
    assert (ada.board.is_ephemeral, get_move_count(ada.board), get_move_count(public_board)) == (True, 1, 0)
    await ada.tap_button("K♣")
    assert get_move_count(ada.board) == 2
    assert "went on in a private one" in (await ada.member.tap_button(public_board, "Draw")).reply.text


async def test_a_final_move_that_automod_blocks_shows_the_result_ephemerally(live_discord, ada):
    await ada.request_resignation()
    live_discord.default_channel.automod_keyword = "Game over"
    board = await wait_for_new_board(ada.tap_button("Yes, give up"))
    assert board.is_ephemeral and is_finished(board)


async def test_a_first_board_that_automod_blocks_is_sent_ephemerally(live_discord):
    channel = live_discord.create_channel(generate_guild_id(), user_install=True, automod_keyword="ada")
    ada = AutoPlayer(live_discord.create_member(channel=channel))
    ada.board = await wait_for_new_board(ada.member.run_command("pyramid play", deck=DECK))
    await wait_for_message(channel, REJECTION_NOTICE)
    await ada.tap_button("Draw")
    assert (ada.board.is_ephemeral, get_move_count(ada.board)) == (True, 1)


async def test_a_board_whose_edits_are_rejected_for_any_other_reason_is_replaced(live_discord):
    ada = await AutoPlayer(live_discord.create_member()).start_game(deck=DECK, private=True)
    ada.board.apply_update = Mock(side_effect=ApiError(400, 50083, "Thread is archived"))
    ada.board = await wait_for_new_board(ada.tap_button("Draw"))
    await ada.tap_button("K♣")
    assert get_move_count(ada.board) == 2


async def test_config_opens_in_a_guild_with_an_unknown_channel_type(live_discord):
    directory = live_discord.create_channel(live_discord.default_channel.guild_id, kind=DIRECTORY)
    async with open_store(live_discord.database) as store:
        await store.guilds.update_config(
            live_discord.default_channel.guild_id, public_channels=(live_discord.default_channel.id,)
        )
    for channel in (live_discord.default_channel, directory):
        config_message = (
            await live_discord.create_member(channel=channel, manager=True).run_command("pyramid-admin setup")
        ).reply
        assert f"<#{live_discord.default_channel.id}>" in config_message.text
