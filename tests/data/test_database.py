"""Opening a database: schema creation, migration and error messages."""

import asyncio
import sqlite3
import ssl
import subprocess
import sys
from contextlib import closing, suppress

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text
from sqlalchemy.exc import DBAPIError

from data import migrations
from data.database import Database, postgres, sqlite
from data.errors import UnusableDatabaseError
from data.migrations import LATEST_REVISION
from data.schema import VERSION_TABLE_NAME, metadata

from ..support import parametrize_databases
from .databases import create_sync_engine, populate_database, read_all_rows


def get_index_conditions(connection):
    """Return the WHERE clause of each index, which Alembic doesn't compare."""
    return {
        index["name"]: str(index.get("dialect_options", {}).get(f"{connection.dialect.name}_where"))
        for indexes in inspect(connection).get_multi_indexes().values()
        for index in indexes
    }


@parametrize_databases
def test_the_migrations_build_the_schema_of_a_new_database(database_location):
    with create_sync_engine(database_location).begin() as connection:
        migrations.upgrade_schema(connection)
        options = {"version_table": VERSION_TABLE_NAME, "compare_server_default": True}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        assert migrations.read_schema_revision(connection, database_location) == LATEST_REVISION
        migrated = get_index_conditions(connection)
        metadata.drop_all(connection)
        metadata.create_all(connection)
        assert get_index_conditions(connection) == migrated


async def test_sqlite_syncs_every_commit_to_a_write_ahead_log_and_its_readers_cannot_write(store):
    assert (await store.database.execute_statements(text("PRAGMA journal_mode"))).scalar() == "wal"
    assert (await store.database.execute_statements(text("PRAGMA synchronous"))).scalar() == 2
    with pytest.raises(DBAPIError, match="readonly"):
        await store.database.execute_query(text("DELETE FROM games"))


def test_sqlite_loads_neither_alembic_nor_the_other_driver(database_location):
    script = """
import asyncio, sys
from data.database import Database
async def open_and_close():
    await (await Database.from_location(sys.argv[1])).close()
asyncio.run(open_and_close())
asyncio.run(open_and_close())
assert not {"alembic", "psycopg"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, database_location], check=True)


async def test_an_old_sqlite_is_rejected_before_any_file_is_created(tmp_path, database_location, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(UnusableDatabaseError, match=r"needs 3\.35"):
        await Database.from_location(database_location)
    assert list(tmp_path.iterdir()) == []


@parametrize_databases
async def test_a_database_from_a_newer_release_is_rejected(store, database_location):
    await store.database.execute_statements(text(f"UPDATE {VERSION_TABLE_NAME} SET version_num = '999'"))
    with pytest.raises(UnusableDatabaseError, match="newer release"):
        await Database.from_location(database_location)


@pytest.mark.parametrize("is_sqlite", [True, False])
async def test_a_foreign_file_is_rejected_and_not_modified(tmp_path, is_sqlite):
    path = tmp_path / "notes"
    if is_sqlite:
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE games (title)")
    else:
        path.write_text("Dear diary," * 100)
    before = path.read_bytes()
    with pytest.raises(UnusableDatabaseError, match="PYRAMID_DATABASE"):
        await Database.from_location(str(path))
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def stub_migration(patch, *statements):
    """Make the next startup find a newer revision, whose migration executes `statements`."""

    def run_statements(connection):
        for statement in statements:
            connection.execute(text(statement))

    for module in (migrations, sqlite):
        patch.setattr(module, "LATEST_REVISION", "next")
    patch.setattr(migrations, "validate_revision", lambda revision, _database_name: revision)
    patch.setattr(migrations, "upgrade_schema", run_statements)


@parametrize_databases
async def test_a_failed_upgrade_changes_nothing_and_sqlite_is_backed_up_first(database_location, monkeypatch):
    before = await populate_database(database_location)
    with monkeypatch.context() as patch:
        stub_migration(patch, "DROP TABLE results", "SELECT nonsense")
        with pytest.raises(UnusableDatabaseError, match="nonsense"):
            await Database.from_location(database_location)
    assert await read_all_rows(database_location) == before
    if "://" not in database_location:
        assert await read_all_rows(f"{database_location}.format-{LATEST_REVISION}.backup") == before


@parametrize_databases
async def test_a_long_upgrade_has_no_timeout_and_a_second_process_waits_for_it(
    database_location, monkeypatch
):
    await populate_database(database_location)
    for module in (postgres, sqlite):
        monkeypatch.setattr(module, "DATABASE_TIMEOUT", 0.1)
    slow_query = (
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2e6) SELECT max(i) FROM n"
    )
    stub_migration(
        monkeypatch,
        "CREATE TABLE once (n int)",
        slow_query,
        f"UPDATE {VERSION_TABLE_NAME} SET version_num = 'next'",
    )
    if "://" in database_location:
        database_location += "?options=-cstatement_timeout%3D100"
    for database in await asyncio.gather(
        Database.from_location(database_location), Database.from_location(database_location)
    ):
        await database.close()
    with create_sync_engine(database_location).connect() as connection:
        assert migrations.read_schema_revision(connection, database_location) == "next"


async def test_any_other_statement_on_postgresql_has_a_timeout(postgres_url, monkeypatch):
    database = await Database.from_location(postgres_url)
    await database.check_writable()
    with monkeypatch.context() as patch, pytest.raises(TimeoutError):
        patch.setattr(postgres, "DATABASE_TIMEOUT", 0.1)
        await database.execute_query(text("SELECT pg_sleep(30)"))
    await database.check_writable()
    await database.close()


@pytest.mark.parametrize(
    "query",
    [
        "sslmode=prefer&channel_binding=prefer&connect_timeout=10&application_name=pyramid",
        "keepalives=1&keepalives_idle=30&target_session_attrs=read-write&options=-c%20search_path%3Dpublic",
        "pgbouncer=true&connection_limit=1",
    ],
)
async def test_a_providers_url_connects(postgres_url, query):
    assert await read_all_rows(f"{postgres_url.replace('postgresql', 'postgres', 1)}?{query}")


@pytest.mark.parametrize(
    ("suffix", "expected_error"),
    [
        ("?colour=green", "colour.*Take that option out"),
        ("?sslmode=maybe", "sslmode"),
        ("?connect_timeout=soon", "connect_timeout"),
        ("?port=x", "port"),
        ("x", "does not exist"),
    ],
)
async def test_the_error_for_an_invalid_url_names_the_cause(postgres_url, suffix, expected_error):
    with pytest.raises(UnusableDatabaseError, match=expected_error):
        await Database.from_location(postgres_url + suffix)


async def test_an_untrusted_certificate_gets_the_sslrootcert_hint(tmp_path):
    for name in ("server", "untrusted"):
        command = f"openssl req -x509 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem"
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem", tmp_path / "server.key")

    async def accept_tls_request(reader, writer):
        with closing(writer), suppress(OSError):
            await reader.readexactly(8)
            writer.write(b"S")
            await writer.start_tls(tls)
            await reader.read()

    async with await asyncio.start_server(accept_tls_request, "127.0.0.1", 0) as server:
        url = f"postgresql://bot@127.0.0.1:{server.sockets[0].getsockname()[1]}/games?sslmode=verify-full"
        for root, expected_error in (
            ("untrusted", "verify failed"),
            ("server", "not match"),
            ("none", "not exist"),
        ):
            with pytest.raises(UnusableDatabaseError, match=f"{expected_error}.*Add sslrootcert"):
                await Database.from_location(f"{url}&sslrootcert={tmp_path}/{root}.pem")


async def test_a_password_with_an_unescaped_at_sign_is_rejected_and_not_printed():
    with pytest.raises(UnusableDatabaseError, match="%40") as error:
        await Database.from_location("postgresql://bot:my@hunter2@127.0.0.1/games")
    assert "hunter2" not in str(error.value)


async def test_a_user_who_may_not_create_tables_is_told_to_own_the_database(postgres_url):
    with psycopg.connect(postgres_url) as owner:
        owner.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # as it is from PostgreSQL 15
    with pytest.raises(UnusableDatabaseError, match="OWNER TO"):
        await Database.from_location(f"{postgres_url}?options=-crole%3Dpg_monitor")
