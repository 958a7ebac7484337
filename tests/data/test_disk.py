"""Erasure of deleted rows from disk, and the health check on a database that rejects writes."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import Engine, event, text
from sqlalchemy.exc import OperationalError

from data.database import Database
from data.schema import members

from ..support import parametrize_databases

PLAYER_NAME, NOW = "Nefertiti", datetime(2027, 1, 3, tzinfo=UTC)


def find_files_containing_name(directory):
    return [path.name for path in directory.iterdir() if PLAYER_NAME.encode() in path.read_bytes()]


@pytest.fixture
async def member(store):
    await store.database.execute_statements(
        members.insert().values(player_id=7, server_id=9, name=PLAYER_NAME)
    )


@pytest.mark.usefixtures("member")
@pytest.mark.parametrize("subject", ["player", "guild"])
async def test_deleted_data_is_in_no_file(store, subject, tmp_path):
    assert find_files_containing_name(tmp_path) == ["pyramid.db-wal"]
    await (
        store.user_data.delete_user_data(7, NOW) if subject == "player" else store.guilds.delete_guild_data(9)
    )
    assert find_files_containing_name(tmp_path) == []


@pytest.mark.usefixtures("member")
async def test_a_long_running_reader_only_delays_the_purge(store, database_location, tmp_path):
    with closing(sqlite3.connect(database_location)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM members").fetchall()
        await store.user_data.delete_user_data(7, NOW)
    await store.database.purge_deleted_rows()
    assert find_files_containing_name(tmp_path) == []


async def test_the_checkpoint_runs_on_the_connection_that_writes(store):
    connections = {}

    def record_connection(connection, cursor, statement, *_):
        connections[statement] = connection.connection.driver_connection

    event.listen(Engine, "before_cursor_execute", record_connection)
    try:
        await store.database.check_writable()
        await store.database.purge_deleted_rows()
    finally:
        event.remove(Engine, "before_cursor_execute", record_connection)
    assert connections["PRAGMA wal_checkpoint(TRUNCATE)"] is connections["BEGIN IMMEDIATE"]


@parametrize_databases
async def test_the_write_check_changes_nothing(store, database_location):
    await store.database.check_writable()
    await (await Database.from_location(database_location)).close()
    result = await store.database.execute_query(text("SELECT version_num FROM pyramid_version"))
    assert result.scalar().isdecimal()


async def test_the_write_check_fails_while_another_program_holds_the_write_lock(
    database_location, monkeypatch
):
    monkeypatch.setattr("data.database.sqlite.DATABASE_TIMEOUT", 0.05)
    database = await Database.from_location(database_location)
    with (
        closing(sqlite3.connect(database_location)) as other,
        pytest.raises(OperationalError, match="locked"),
    ):
        other.execute("BEGIN IMMEDIATE")
        await database.check_writable()
    await database.check_writable()
    await database.close()
