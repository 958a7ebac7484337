"""The real bot upgrades from each release's state, as recorded by `benchmarks.record_release`."""

import copy
import json
from contextlib import asynccontextmanager
from functools import partial

import pytest
import time_machine
from sqlalchemy import inspect, text

from bot.ui.custom_id_codec import parse_custom_id
from tests.loopback.interactions import Interaction
from tests.loopback.limits import SELECTS
from tests.loopback.messages import Attachment, Message
from tests.loopback.server import LoopbackDiscord

from ..support import parametrize_databases
from .databases import RELEASE_FIXTURES_DIRECTORY, create_sync_engine, load_dump
from .legacy_messages import click_button, find_custom_id, get_enabled_components, load_game, play_move

pytestmark = [
    parametrize_databases,
    pytest.mark.parametrize(
        "release", sorted(RELEASE_FIXTURES_DIRECTORY.glob("screens-*")), ids=lambda directory: directory.name
    ),
]

PRESERVED_DATA_QUERIES = {
    "games": "SELECT id, player_id, server_id, kind, variant, deck, log, won, moves, streak FROM games",
    "results": "SELECT server_id, player_id, game_id, day, won, points FROM results WHERE won IS NOT NULL",
    "ratings": "SELECT player_id, kind, value, deviation, games FROM ratings",
    "champions": "SELECT server_id, week, player_id, points FROM champions",
}


def get_click_order(custom_id):
    """Return a sort key for `custom_id` that puts destructive buttons last."""
    return [custom_id.startswith(prefix) for prefix in ("erase", "season", "switch-deck", "resign")]


def fetch_rows(database_location, query):
    with create_sync_engine(database_location).connect() as connection:
        return set(connection.execute(text(query)))


@asynccontextmanager
async def start_upgraded_bot(release, database_location, directory):
    """Start the bot on the database of `release`, check its rows, and yield the member of each message."""
    recording = json.loads((release / "left.json").read_text(encoding="utf-8"))
    load_dump(release / "database.sql", database_location)
    tables = PRESERVED_DATA_QUERIES.keys() & inspect(create_sync_engine(database_location)).get_table_names()
    before = {table: fetch_rows(database_location, PRESERVED_DATA_QUERIES[table]) for table in tables}
    with time_machine.travel(recording["time"] + 60):  # the bot reads the time from Discord's ids
        async with LoopbackDiscord(directory) as discord:
            members_by_message = dict(restore_message(discord, **screen) for screen in recording["screens"])
            bot = await discord.start_bot(PYRAMID_DATABASE=database_location)
            assert {
                table: fetch_rows(database_location, PRESERVED_DATA_QUERIES[table]) for table in tables
            } == before
            yield members_by_message
    assert "Traceback" not in bot.output, bot.output
    assert not discord.violations


def restore_message(discord, member, channel, id, flags, files, components):
    """Recreate a recorded message and its member. Attachments are empty, since images aren't recorded."""
    text_channel = discord.channels.get(channel[0]) or discord.create_channel(channel[1], id=channel[0])
    text_channel.messages[id] = message = Message(text_channel, flags)
    message.id, message.components = id, components
    message.attachments = [Attachment(*file, b"") for file in files]
    return message, discord.create_member(member[0], text_channel, id=member[1], manager=True)


async def test_every_running_board_is_played_to_its_end(release, database_location, tmp_path):
    async with start_upgraded_bot(release, database_location, tmp_path) as members_by_message:
        running = fetch_rows(database_location, "SELECT message_id FROM games WHERE won IS NULL")
        boards = [message for message in members_by_message if (message.id,) in running]
        assert len(boards) == len(running) > 10
        for board in boards:
            click, (before, game) = (
                partial(click_button, members_by_message[board], board),
                load_game(database_location, board),
            )
            for _ in range(200):
                if load_game(database_location, board)[0].won is not None:
                    break
                if not (game.known_win and await play_move(database_location, board, click)):
                    # Decline a pending confirmation, and resign a game with no known win.
                    prefixes = ("keep",) if game.known_win else ("resign", "give-up")
                    await click(
                        find_custom_id(board, *prefixes) or get_enabled_components(board)[-1]["custom_id"]
                    )
            after, _ = load_game(database_location, board)
            assert after.log.startswith(before.log)
            assert after.won == bool(game.known_win)
            assert bool(after.points) == bool(after.won and before.earns_points)
            assert bool(after.rating_number) == bool(before.rated)


async def test_every_button_gets_a_response(release, database_location, tmp_path):
    async with start_upgraded_bot(release, database_location, tmp_path) as members_by_message:
        clicks = [
            (member, copy.copy(message), component)
            for message, member in members_by_message.items()
            for component in get_enabled_components(message)
        ]
        for member, original_message, component in sorted(
            clicks, key=lambda click: get_click_order(click[2]["custom_id"])
        ):
            data = {"component_type": component["type"], "custom_id": (custom_id := component["custom_id"])}
            if component["type"] in SELECTS:  # A menu of channels or roles has no options, and is left empty.
                data["values"] = [option["value"] for option in component.get("options", [])[-1:]]
            reply_text = (
                await member.discord.deliver_interaction(Interaction(member, data, original_message))
            ).reply.text
            assert not reply_text.startswith(("That's a lot of", "Discord didn't take")), custom_id
            assert not (reply_text.startswith("I don't know that one") and parse_custom_id(custom_id)), (
                custom_id
            )
