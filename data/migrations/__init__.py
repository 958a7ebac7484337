"""Alembic migrations. `versions/` holds one file for each format, named `v<format>_<subject>.py`."""

import logging
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from data.errors import UnusableDatabaseError
from data.schema import VERSION_TABLE_NAME, metadata

log = logging.getLogger(__name__)

_MIGRATIONS_DIRECTORY = Path(__file__).parent
_KNOWN_REVISIONS = [file.name[1:].partition("_")[0] for file in _MIGRATIONS_DIRECTORY.glob("versions/v*.py")]
LATEST_REVISION = max(_KNOWN_REVISIONS, key=int)
_REVISION_TABLE = Table(VERSION_TABLE_NAME, MetaData(), Column("version_num", String(32), primary_key=True))


def read_schema_revision(connection: Connection, database_name: str) -> str | None:
    """Return the stored schema revision, or None if the database is empty.

    Raise `UnusableDatabaseError`, with `database_name` in its message, if the database belongs to another
    application or to a newer release.
    """
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if VERSION_TABLE_NAME not in tables:
        raise UnusableDatabaseError(
            f"{database_name} belongs to another program. Point PYRAMID_DATABASE at a new database."
        )
    return validate_revision(connection.scalar(select(_REVISION_TABLE)), database_name)


def validate_revision(revision: str | None, database_name: str) -> str:
    if revision is None or revision not in _KNOWN_REVISIONS:
        raise UnusableDatabaseError(
            f"{database_name} was written by a newer release. Upgrade the bot, or restore a backup."
        )
    return revision


def apply_migrations(connection: Connection, revision: str | None) -> None:
    """Migrate the database from `revision` to the latest one, inside the caller's transaction."""
    if revision is None:
        log.info("The database is empty, so the bot starts with no games")
        metadata.create_all(connection)
        _REVISION_TABLE.create(connection)
        connection.execute(_REVISION_TABLE.insert().values(version_num=LATEST_REVISION))
    elif revision != LATEST_REVISION:
        log.info(
            "Upgrading the database from format %s to %s; a large one takes minutes",
            revision,
            LATEST_REVISION,
        )
        upgrade_schema(connection)
    else:
        # A no-op write, so that a read-only database fails at startup and not at the first move.
        connection.execute(_REVISION_TABLE.update().values(version_num=LATEST_REVISION))


def upgrade_schema(connection: Connection, target_revision: str = "head") -> None:
    # Alembic is imported lazily, because its modules would stay in memory for the life of the process.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS_DIRECTORY).replace("%", "%%"))
    command.upgrade(config, target_revision)
