"""Helpers that load, copy and read whole databases."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
from sqlalchemy import NullPool, create_engine, make_url, select

from data import migrations, schema

from ..support import open_store

RELEASE_FIXTURES_DIRECTORY = Path(__file__).with_name("released")


def create_sync_engine(database_location):
    url = (
        make_url(database_location).set(drivername="postgresql+psycopg")
        if "://" in database_location
        else f"sqlite:///{database_location}"
    )
    return create_engine(url, poolclass=NullPool)


async def read_all_rows(database_location):
    async with open_store(database_location) as store:
        tables = schema.metadata.tables.items()
        return {name: set(await store.database.execute_query(select(table))) for name, table in tables}


async def populate_database(database_location):
    """Load the dump of the latest format into a new database, and return its rows."""
    load_dump(RELEASE_FIXTURES_DIRECTORY / f"format-{migrations.LATEST_REVISION}.sql", str(database_location))
    rows = await read_all_rows(database_location)
    assert rows["games"]
    return rows


def load_dump(dump_path, database_location):
    """Load `dump_path` into a new database, without migrating it."""
    with TemporaryDirectory() as directory:
        path = Path(directory, "dump.db") if "://" in database_location else database_location
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(f"PRAGMA synchronous = OFF; {dump_path.read_text(encoding='utf-8')}")
        if path is not database_location:
            copy_to_postgres(path, database_location)


def copy_to_postgres(path, url):
    """Copy the SQLite database at `path` to the empty database at `url`, without migrating it."""
    with closing(sqlite3.connect(path)) as source:
        ((revision,),) = source.execute(f"SELECT * FROM {schema.VERSION_TABLE_NAME}")
        with create_sync_engine(url).begin() as connection:
            migrations.upgrade_schema(connection, revision)
        tables = {name for (name,) in source.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        with psycopg.connect(url) as target:
            for table in sorted(tables - {schema.VERSION_TABLE_NAME}):  # games come before their results
                rows = source.execute(f"SELECT * FROM {table}")
                columns = ", ".join(column[0] for column in rows.description)
                with target.cursor().copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
            target.execute("ANALYZE")
