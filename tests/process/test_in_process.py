"""Tests that need the bot's internals, so it runs in this process against the loopback Discord."""

import asyncio
import gc
import sqlite3
from contextlib import closing

import pytest
from discord import Interaction
from yarl import URL

from runtime.application import open_application
from tests.loopback.interactions import DEFERRED_UPDATE
from tests.loopback.polling import wait_until

from .decks import DECK
from .player import AutoPlayer, get_move_count


@pytest.fixture
async def application(discord, monkeypatch):
    monkeypatch.setattr("discord.http.Route.BASE", discord.api_url)
    monkeypatch.setattr("discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY", URL(discord.gateway_url))
    async with open_application(str(discord.database)) as application:
        application.bot.background_jobs.clear()
        async with application.bot as bot:
            bot_task = asyncio.create_task(bot.start(discord.token))
            await wait_until(lambda: discord.gateway.connected_sessions)
            yield application
        await bot_task


async def test_double_tap_under_load_gets_no_overload_message(discord, application, monkeypatch):
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    with discord.faults.pause_requests("create_response") as request_received:
        first = ada.tap_button("Draw")
        await request_received.wait()
        monkeypatch.setattr("bot.load_shedding.MAX_QUEUE_WAIT_SECONDS", -1)
        assert (await ada.tap_button("Draw", interval=0.1)).response == DEFERRED_UPDATE
        assert "very busy" in (await discord.create_member().run_command("pyramid play")).reply.text
    assert (await first).uploaded


async def test_taps_are_shed_while_moves_wait_for_the_database(discord, application, monkeypatch):
    ada, ben = [
        await AutoPlayer(discord.create_member(name)).start_game(deck=DECK) for name in ("ada", "ben")
    ]
    monkeypatch.setattr("bot.load_shedding.MAX_SLOW_MOVES", 0)
    with closing(sqlite3.connect(discord.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        slow_tap = ada.tap_button("Draw")
        await wait_until(lambda: slow_tap.response)
        reply = (await ben.tap_button("Draw")).reply
        assert reply.is_ephemeral and "very busy" in reply.text
    await application.router.drain_requests()
    assert (get_move_count(ada.board), get_move_count(ben.board)) == (1, 0)


async def test_an_answered_tap_is_freed_without_the_garbage_collector(discord, application):
    ada = await AutoPlayer(discord.create_member()).start_game(deck=DECK)
    gc.collect()
    gc.disable()
    try:
        tap = await ada.tap_button("Draw")
        await wait_until(
            lambda: (
                not any(
                    type(instance) is Interaction and instance.id == tap.id for instance in gc.get_objects()
                )
            )
        )
    finally:
        gc.enable()
