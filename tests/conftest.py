import os
import secrets

import psycopg
import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import make_url

from engine.solver import warm_up_solver
from services.workers.pool import WorkerPool

from .support import open_store

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# Tests whose node id has one of these prefixes get the `slow` marker. A test can also declare it directly.
SLOW_TEST_PREFIXES = (
    "tests/bot/test_abuse.py",
    "tests/bot/test_gameplay.py::test_following_hints_alone_wins",
    "tests/bot/test_gameplay.py::test_the_best_line_can_be_played",
    "tests/bot/test_guild_config.py::test_a_guild_that_removed_the_bot",
    "tests/bot/test_languages.py",
    "tests/bot/test_recaps.py",
    "tests/browser/",
    "tests/data/test_leaderboards.py::test_every_leaderboard_equals_the_reference[1-",
    "tests/data/test_upgrade.py",
    "tests/engine/test_odds.py::test_recorded",
    "tests/engine/test_review.py::test_move_accuracy_increases",
    "tests/process/test_concurrency.py",
    "tests/process/test_emoji.py",
    "tests/process/test_faults.py",
    "tests/process/test_guild.py",
    "tests/process/test_guild_quirks.py",
    "tests/process/test_operations.py",
    "tests/process/test_postgres.py",
    "tests/process/test_shutdown.py",
    "tests/process/test_startup.py",
    "tests/process/test_uploads.py",
    "tests/runtime/test_odds_command.py",
    "tests/services/test_deal_pool.py::test_a_rating_band_is_refilled",
    "tests/services/test_export.py::test_twenty_thousand_games",
    "tests/services/test_worker_pool.py::test_idle_worker_exits",
)


def pytest_xdist_auto_num_workers(config):
    """Use every core by default, but a single process if given a path, which is easier to debug."""
    return 0 if config.option.file_or_dir else None


@pytest.hookimpl(tryfirst=True)  # runs before `-m` filters by marker
def pytest_collection_modifyitems(config, items):
    """Mark the slow tests in `items`, and deselect them unless the command line has a path."""
    for item in items:
        if item.nodeid.startswith(SLOW_TEST_PREFIXES):
            item.add_marker("slow")
    if not config.option.file_or_dir:
        slow_items = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow_items)
        items[:] = [item for item in items if item not in slow_items]


@pytest.fixture
def postgres_server_url():
    url = os.environ.get("PYRAMID_TEST_POSTGRES")
    if not url:
        pytest.skip("set PYRAMID_TEST_POSTGRES to a postgresql:// URL to test on PostgreSQL")
    return url


@pytest.fixture
def postgres_url(postgres_server_url):
    """Create an empty database, yield its URL, and drop it at teardown."""
    database_name = f"pyramid_{secrets.token_hex(6)}"
    with psycopg.connect(postgres_server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {database_name}")
        yield make_url(postgres_server_url).set(database=database_name).render_as_string(hide_password=False)
        connection.execute(f"DROP DATABASE {database_name} WITH (FORCE)")


@pytest.fixture
def database_location(request, tmp_path):
    """Return a SQLite path, or a PostgreSQL URL if `parametrize_databases` requests one."""
    if getattr(request, "param", None) == "postgres":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path / "pyramid.db")


@pytest.fixture
async def store(database_location):
    async with open_store(database_location) as store:
        yield store


@pytest.fixture(scope="session")
def worker_pool():
    warm_up_solver()  # compile once; the workers load the cached result
    pool = WorkerPool()
    yield pool
    pool.close()
