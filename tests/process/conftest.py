from contextlib import asynccontextmanager
from functools import partial

import pytest
import pytest_asyncio
from discord import Client, Intents

from engine.solver import warm_up_solver
from tests.loopback.guilds import generate_guild_id
from tests.loopback.ids import TOKEN
from tests.loopback.interactions import TOKEN_PREFIX
from tests.loopback.polling import wait_until
from tests.loopback.server import LoopbackDiscord

from .decks import DECK
from .monitoring import fetch_metric, find_free_port
from .player import AutoPlayer


@asynccontextmanager
async def run_checked_discord(directory):
    warm_up_solver()  # compile once here, and not again in each short-lived process
    async with LoopbackDiscord(directory) as discord:
        yield discord
    assert discord.violations == []
    for process in discord.processes:
        assert TOKEN not in process.output
        assert TOKEN_PREFIX not in process.output


@pytest.fixture
async def discord(tmp_path):
    """Yield a loopback Discord for tests that spawn their own processes."""
    async with run_checked_discord(tmp_path) as discord:
        yield discord


@pytest.fixture
async def client(discord, monkeypatch):
    """Yield a plain discord.py client in this process, not yet logged in."""
    monkeypatch.setattr("discord.http.Route.BASE", discord.api_url)
    async with Client(intents=Intents.none()) as client:
        yield client


@pytest.fixture(scope="module")
def _monitor_port():
    return find_free_port()


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def _shared_discord(tmp_path_factory, _monitor_port):
    async with run_checked_discord(tmp_path_factory.mktemp("bot")) as discord:
        await discord.start_bot(PYRAMID_LOG_LEVEL="debug", PYRAMID_MONITOR_PORT=_monitor_port)
        yield discord


@pytest.fixture
def wait_until_handled(_shared_discord, _monitor_port):
    """Return a function that waits for pending handlers, so that their edits don't affect later steps."""

    async def wait_for_interactions():
        sent_count = len(_shared_discord.interactions)
        fetch_handled_count = partial(fetch_metric, _monitor_port, "pyramid_interactions_total")
        await wait_until(fetch_handled_count, lambda count: (count or 0) >= sent_count)

    return wait_for_interactions


@pytest_asyncio.fixture(loop_scope="module")
async def live_discord(_shared_discord, wait_until_handled):
    """Yield a loopback Discord with a module-scoped bot. Each test gets a new guild and fails on errors."""
    (bot,) = _shared_discord.processes
    _shared_discord.default_channel = _shared_discord.create_channel(generate_guild_id())
    log_offset = len(bot.output)
    _shared_discord.violations.clear()
    yield _shared_discord
    await wait_until_handled()
    assert _shared_discord.violations == []
    assert _shared_discord.faults.is_exhausted
    assert " ERROR " not in bot.output[log_offset:]


@pytest_asyncio.fixture(loop_scope="module")
async def ada(live_discord, wait_until_handled):
    """Return a player at the start of a game with `DECK`."""
    player = await AutoPlayer(live_discord.create_member()).start_game(deck=DECK)
    await wait_until_handled()
    return player
