"""Database access. Callers are independent of the backend, which is SQLite or PostgreSQL."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from sqlalchemy import CursorResult, Executable, Table, Text, column, func, table, update
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection

from ..errors import UnusableDatabaseError, summarize_error
from ..schema import VERSION_TABLE_NAME
from .backend import DATABASE_TIMEOUT, REPORT_CONCURRENCY, DatabaseBackend, TransactionCallback
from .sqlite import SqliteBackend

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

type QueryResult = CursorResult[*tuple[Any, ...]]
type Transaction = AsyncConnection  # the argument of a `run_transaction` callback

log = logging.getLogger(__name__)


class Database:
    """A database with separate connections for writes, queries and reports, so that none blocks another."""

    def __init__(self, backend: DatabaseBackend) -> None:
        self._backend = backend
        self.name = backend.name  # contains no password, so it is safe to log
        self._report_semaphore = asyncio.Semaphore(REPORT_CONCURRENCY)
        self._requester_locks = WeakValueDictionary[int, asyncio.Lock]()

    @classmethod
    async def from_location(cls, location: str) -> Database:
        """Open `location`, a file path or a `postgresql://` URL, and create or migrate its tables."""
        database = cls(_create_backend(location))
        log.info("Using the database %s", database.name)
        try:
            with database.translate_errors():
                await database._backend.migrate_schema()
        except BaseException:
            await database.close()
            raise
        return database

    async def close(self) -> None:
        await self._backend.close()

    async def check_writable(self) -> None:
        """Verify that the database is writable by committing a change and its inverse.

        A read would not detect a full disk or a write lock held by another process.
        """
        version = table(VERSION_TABLE_NAME, column("version_num", Text))
        revision = version.c.version_num
        await self.execute_statements(
            update(version).values(version_num=revision + "?"),
            update(version).values(version_num=func.rtrim(revision, "?")),
        )

    async def purge_deleted_rows(self) -> None:
        """Erase the data of deleted rows from disk, unless a long-running report still reads those rows."""
        await self._backend.purge_deleted_rows()

    async def run_transaction[T](self, callback: TransactionCallback[T]) -> T:
        """Run `callback` in one transaction, and return its result once the commit is durable.

        If `callback` raises any exception, its changes are rolled back. On SQLite, transactions are
        serialized and committed in batches, and a transaction is retried if another in its batch fails.
        `callback` must therefore have no side effects outside its connection.
        """
        return await self._backend.run_transaction(callback)

    async def execute_statements(self, *statements: Executable) -> CursorResult[Any]:
        """Execute `statements` in one transaction, and return the result of the last."""

        async def execute_all(transaction: Transaction) -> CursorResult[Any]:
            for statement in statements:
                result = await transaction.execute(statement)
            return result

        return await self.run_transaction(execute_all)

    async def execute_priority_write(
        self, statement: Executable, parameters: dict[str, Any]
    ) -> CursorResult[Any]:
        """Commit `statement` ahead of any queued transactions, to keep the latency of moves low."""
        return await self._backend.execute_priority_write(statement, parameters)

    async def execute_query(self, query: Executable, parameters: dict[str, Any] | None = None) -> QueryResult:
        """Execute the short read-only `query` against committed data."""
        async with self._backend.read_engine.connect() as connection:
            return await connection.execute(query, parameters)

    async def execute_report(self, requester_id: int, query: Executable) -> QueryResult:
        async with self.open_report_connection(requester_id) as connection:
            return await connection.execute(query)

    @asynccontextmanager
    async def open_report_connection(self, requester_id: int) -> AsyncIterator[AsyncConnection]:
        """Open a connection for long reads and streams.

        Each `requester_id`, a guild id or a player id, is limited to one connection at a time, to prevent
        starvation of other requesters.
        """
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(DATABASE_TIMEOUT):
                await stack.enter_async_context(
                    self._requester_locks.setdefault(requester_id, asyncio.Lock())
                )
                await stack.enter_async_context(self._report_semaphore)
            yield await stack.enter_async_context(self._backend.report_engine.connect())

    def build_upsert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """Build an insert into `table` that supports `on_conflict_do_update` and `on_conflict_do_nothing`."""
        return self._backend.build_upsert(table)

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Re-raise driver errors as `UnusableDatabaseError`, with a one-line message for the operator."""
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error, OSError) as error:
            cause = (error.orig if isinstance(error, DBAPIError) else None) or error
            raise UnusableDatabaseError(
                f"Can't use the database {self.name} ({summarize_error(cause)}). "
                f"{self._backend.get_error_hint(cause)}"
            ) from None


def _create_backend(location: str) -> DatabaseBackend:
    scheme, is_url, _ = location.partition("://")
    if not is_url:
        return SqliteBackend(location)
    if scheme.lower().partition("+")[0] not in ("postgresql", "postgres"):
        raise UnusableDatabaseError(
            f"PYRAMID_DATABASE must be a file path or a postgresql:// URL, not {scheme}://."
        )
    from .postgres import PostgresBackend  # a lazy import, which saves memory on SQLite

    return PostgresBackend(location)
