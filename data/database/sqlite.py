"""The SQLite backend, through aiosqlite: one writer, and concurrent readers through the write-ahead log."""

import asyncio
import logging
import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, CursorResult, Executable, NullPool, Table, event
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from data.database.backup import create_backup
from data.database.batcher import Batcher
from data.database.retention import BACKUP_RETENTION_DAYS, delete_expired_copies
from data.errors import UnusableDatabaseError
from data.migrations import LATEST_REVISION, apply_migrations, read_schema_revision

from .backend import DATABASE_TIMEOUT, DatabaseBackend, TransactionCallback

log = logging.getLogger(__name__)

MIN_SQLITE_VERSION = (3, 35)  # the first version with RETURNING
MIGRATION_BUSY_TIMEOUT_MS = 86_400_000
PURGE_BUSY_TIMEOUT = 0.25  # seconds
READ_POOL_SIZE = 8  # connections are opened on demand
MAX_TRANSACTIONS_PER_COMMIT = 8  # bounds a move's latency during a burst of new games

_WRITE_PRAGMAS = (
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "journal_size_limit = 8388608",
)
# A reader's cache is small (256 KiB), because every commit empties it and the system caches the file anyway.
_READ_PRAGMAS = ("query_only = ON", "cache_size = -256")


class SqliteBackend(DatabaseBackend):
    def __init__(self, location: str) -> None:
        if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
            raise UnusableDatabaseError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and the bot needs "
                f"{MIN_SQLITE_VERSION[0]}.{MIN_SQLITE_VERSION[1]} or newer. "
                "Upgrade the system, use the Docker image, or set PYRAMID_DATABASE to PostgreSQL."
            )
        self._path = Path(location).expanduser().absolute()
        self.name = str(self._path)
        self.write_engine = self._create_engine(_WRITE_PRAGMAS, pool_size=1, max_overflow=0)
        self.read_engine = self._create_engine(
            _READ_PRAGMAS,
            pool_size=READ_POOL_SIZE,
            max_overflow=0,
            pool_timeout=DATABASE_TIMEOUT,
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
        )
        # A report's connection is closed afterwards, which frees its memory and ends any half-read stream.
        self.report_engine = self._create_engine(_READ_PRAGMAS, poolclass=NullPool)
        self._commit_batcher = Batcher(self._commit_batch)
        self._transaction_semaphore = asyncio.Semaphore(MAX_TRANSACTIONS_PER_COMMIT)
        # True from a lock timeout until the next commit. Writes then fail at once if the file is still
        # locked, so that queued writes don't each wait for a full timeout.
        self._has_lock_timed_out = False

    async def migrate_schema(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        async with self._create_engine(_WRITE_PRAGMAS, poolclass=NullPool).begin() as connection:
            if await connection.run_sync(read_schema_revision, self.name) != LATEST_REVISION:
                # Another process may be upgrading the file, and that can take long.
                await connection.exec_driver_sql(f"PRAGMA busy_timeout = {MIGRATION_BUSY_TIMEOUT_MS}")
            # This modifies the file, so it follows the check that the file is a Pyramid Solitaire database.
            await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
            revision = await connection.run_sync(read_schema_revision, self.name)
            if revision not in (None, LATEST_REVISION):
                backup_path = Path(f"{self._path}.format-{revision}.backup")
                await asyncio.to_thread(create_backup, self._path, backup_path)
                log.info(
                    "Saved %s before the upgrade. It will be deleted in %d days.",
                    backup_path,
                    BACKUP_RETENTION_DAYS,
                )
            await connection.run_sync(apply_migrations, revision)

    async def close(self) -> None:
        await self._commit_batcher.drain_batches()
        await super().close()

    async def run_transaction[T](self, callback: TransactionCallback[T]) -> T:
        async def run_with_write_lock(connection: AsyncConnection) -> T:
            # The driver issues BEGIN only before a write, which suits a move, but `callback` may read first.
            driver = (await connection.get_raw_connection()).driver_connection
            if not (driver and driver.in_transaction):
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
            return await callback(connection)

        async with self._transaction_semaphore:
            return await self._submit_transaction(run_with_write_lock)

    async def execute_priority_write(
        self, statement: Executable, parameters: dict[str, Any]
    ) -> CursorResult[Any]:
        return await self._submit_transaction(lambda connection: connection.execute(statement, parameters))

    async def purge_deleted_rows(self) -> None:
        """Delete expired copies, and truncate the WAL, which retains the pages of deleted rows."""
        await asyncio.to_thread(delete_expired_copies, self._path)
        # Up to SQLite 3.51.2, a checkpoint that races another connection's write can corrupt the file.
        async with self.write_engine.connect() as connection:
            # The checkpoint blocks moves while it waits for a report, so its timeout is short.
            await _set_busy_timeout(connection, PURGE_BUSY_TIMEOUT)
            await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def build_upsert(self, table: Table) -> sqlite.Insert:
        return sqlite.insert(table)

    def get_error_hint(self, cause: BaseException) -> str:
        code = _get_result_code(cause)
        return {
            sqlite3.SQLITE_CORRUPT: "Restore a backup with `pyramid restore`.",
            sqlite3.SQLITE_FULL: "Free some space on its disk.",
            sqlite3.SQLITE_BUSY: "Close the program that is writing to it.",
        }.get(code, "Set PYRAMID_DATABASE to this bot's database, or a new file, in a writable directory.")

    async def _submit_transaction[T](self, callback: TransactionCallback[T]) -> T:
        outcome: T | Exception = await self._commit_batcher.submit_item(callback)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def _commit_batch(self, batch: list[TransactionCallback[Any]]) -> list[Any]:
        """Run `batch` in one transaction, with one fsync. Return each callback's result or exception."""
        outcomes = []
        async with self.write_engine.begin() as connection:
            await _set_busy_timeout(connection, 0 if self._has_lock_timed_out else DATABASE_TIMEOUT)
            self._has_lock_timed_out = False
            for callback in batch:
                try:
                    outcomes.append(await callback(connection))
                except OperationalError as error:
                    self._has_lock_timed_out = _get_result_code(error.orig) == sqlite3.SQLITE_BUSY
                    raise  # An I/O or lock error would fail the other callbacks too.
                except Exception as error:
                    await connection.rollback()
                    failure = error
                    break
            else:
                return outcomes
        # The failed callback may have made partial changes, so the batch was rolled back. Retry the others.
        failed_index = len(outcomes)
        outcomes = await self._commit_batch(batch[:failed_index] + batch[failed_index + 1 :])
        outcomes.insert(failed_index, failure)
        return outcomes

    def _create_engine(self, pragmas: tuple[str, ...], **options: Any) -> AsyncEngine:
        engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=self.name),
            connect_args={"timeout": DATABASE_TIMEOUT},
            hide_parameters=True,  # keeps decks and names out of the logs
            **options,
        )

        @event.listens_for(engine.sync_engine, "connect")
        def apply_pragmas(connection: Any, _record: object) -> None:
            for pragma in pragmas:
                connection.cursor().execute(f"PRAGMA {pragma}")

        return engine


async def _set_busy_timeout(connection: AsyncConnection, seconds: float) -> None:
    """Set the lock timeout of `connection` to `seconds`, skipping the statement if it is unchanged."""
    if connection.info.get("busy_timeout") != seconds:
        await connection.exec_driver_sql(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
        connection.info["busy_timeout"] = seconds


def _get_result_code(error: BaseException | None) -> int:
    """Return SQLite's primary result code for `error`, or 0 if it has none."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
