import logging

import pytest

from runtime.application import Application

from .harness import GuildHarness


@pytest.fixture
def application(store, worker_pool, monkeypatch):
    monkeypatch.setattr("bot.responses.live_messages.REFRESH_INTERVAL", 0)  # simcord would wait it out
    return Application(store, worker_pool, shard_count=1)


@pytest.fixture
def simcord_bot(application):
    return application.bot


@pytest.fixture
def harness(simcord_env, application, caplog):
    """Yield a simulated guild, and fail the test if an unexpected error was logged."""
    simcord_env.settle_timeout = 120
    simcord_env.application = application
    guild_harness = GuildHarness(simcord_env)
    yield guild_harness
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert len(errors) == guild_harness.expected_errors, [error.getMessage() for error in errors]


@pytest.fixture
def ada(harness):
    return harness.add_player("Ada", manager=True)


@pytest.fixture
def ben(harness):
    return harness.add_player("Ben")
