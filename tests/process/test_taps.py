"""Concurrent, duplicate and late taps."""

import asyncio
import re

import pytest

from tests.loopback.channels import DIRECT_MESSAGE, THREAD
from tests.loopback.guilds import generate_guild_id
from tests.loopback.polling import wait_until
from tests.support import open_store

from .decks import DECK
from .player import AutoPlayer, get_game_id, get_move_count, get_selected_cards, is_finished

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_both_taps_of_a_pair_are_sent_before_the_first_is_answered(ada):
    await asyncio.gather(ada.tap_button("6♣"), ada.tap_button("7♣"))
    await wait_until(lambda: get_move_count(ada.board) == 1)
    assert not {"6♣", "7♣"} & set(ada.board.labels)


async def test_a_tap_delivered_twice_counts_once(live_discord, ada):
    tap = ada.tap_button("Draw")
    await live_discord.deliver_interaction(tap)
    live_discord.deliver_interaction(tap)
    await ada.tap_button("K♣")
    assert get_move_count(ada.board) == 2
    assert "Stock: 23." in ada.board.alt_text


async def test_two_concurrent_commands_start_one_game(live_discord):
    member = live_discord.create_member()
    first, second = await asyncio.gather(*(member.run_command("pyramid play", deals="any") for _ in range(2)))
    older, newer = sorted((first.reply, second.reply), key=lambda board: board.id)
    await wait_until(lambda: older.labels == ["Bring it here"])
    assert get_game_id(older) == get_game_id(newer)
    assert newer.image


@pytest.mark.parametrize(
    "channel_attributes",
    [
        {"guild_id": generate_guild_id(), "kind": THREAD},
        {"guild_id": None, "kind": DIRECT_MESSAGE},
        {"guild_id": None, "kind": DIRECT_MESSAGE, "user_install": True},
        {"guild_id": generate_guild_id(), "user_install": True, "force_ephemeral": True},
    ],
    ids=["thread", "direct message", "user install in a direct message", "user install in a guild"],
)
async def test_game_can_be_finished_in_every_channel_type(live_discord, channel_attributes):
    ada = await AutoPlayer(
        live_discord.create_member(channel=live_discord.create_channel(**channel_attributes))
    ).start_game(deck=DECK)
    await ada.tap_button("K♣")
    await ada.resign_game()
    # The par arrives in a later edit.
    await wait_until(lambda: re.search(r"par \d+|Nobody could", ada.board.alt_text + ada.board.text))
    assert (await ada.member.run_command("pyramid stats")).reply.image


async def test_export_over_the_upload_limit_is_compressed(live_discord):
    ada = AutoPlayer(live_discord.create_member())
    for _ in range(5):
        await (await ada.start_game(deck=DECK)).resign_game()
    member = ada.member.copy_to_channel(live_discord.create_channel(generate_guild_id(), upload_limit=2500))
    export = await member.tap_button((await member.run_command("pyramid data")).reply, "Export")
    assert export.reply.attachments[0].filename.endswith(".zip")


async def test_tap_on_the_old_board_updates_the_in_flight_board(live_discord, ada):
    old_board = ada.board
    with live_discord.faults.pause_requests("create_response") as request_received:
        resume_command = ada.member.run_command("pyramid play")
        await request_received.wait()
        await ada.tap_button("K♣")
    new_board = (await resume_command).reply
    await wait_until(lambda: get_move_count(new_board) == 1 and old_board.labels == ["Bring it here"])


async def test_card_selected_before_the_send_returns_can_be_deselected(live_discord, wait_until_handled):
    with live_discord.faults.pause_requests("create_response answer"):
        ada = await AutoPlayer(live_discord.create_member()).start_game(deck=DECK)
        await ada.tap_button("6♣")
    await wait_until_handled()
    assert get_selected_cards(ada.board) == ["6♣"]
    await ada.tap_button("6♣")
    assert get_selected_cards(ada.board) == []


async def test_board_updated_by_its_first_tap_is_not_edited_again(live_discord, wait_until_handled):
    with live_discord.faults.pause_requests("create_response answer"):
        ada = await AutoPlayer(live_discord.create_member()).start_game(deck=DECK)
        await ada.tap_button("K♣")
        updated_at = ada.board.updated_at
    await wait_until_handled()
    assert (get_move_count(ada.board), ada.board.updated_at) == (1, updated_at)


@pytest.mark.parametrize("private", [False, True])
async def test_board_resigned_from_another_message_shows_game_over(live_discord, private):
    ada = await AutoPlayer(live_discord.create_member()).start_game(deals="any", private=private)
    running_pixel_hash = ada.board.pixel_hash
    confirmation = (await ada.member.run_command("pyramid play", variant="open-stock", deals="any")).reply
    await ada.member.tap_button(confirmation, "Give up and deal")
    await wait_until(lambda: is_finished(ada.board))
    assert "Game over" in ada.board.text
    assert ada.board.pixel_hash != running_pixel_hash


async def test_stored_language_without_a_catalogue_is_ignored(live_discord):
    ada = AutoPlayer(live_discord.create_member(locale="de"))
    default_text = (await ada.start_game(deck=DECK)).board.text
    async with open_store(live_discord.database) as store:
        await store.players.update_preferences(ada.member.id, language="tlh")
    assert (await ada.start_game()).board.text == default_text
    await ada.tap_button("6♣")
    assert "passt zu" in ada.board.text
