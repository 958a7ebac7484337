"""The PostgreSQL backend, through libpq. The server performs group commit itself."""

import asyncio
from typing import Any, Self

from psycopg import AsyncCursor
from sqlalchemy import URL, CursorResult, Executable, NullPool, Table, make_url
from sqlalchemy.dialects import postgresql
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from data.errors import UnusableDatabaseError
from data.migrations import apply_migrations, read_schema_revision

from .backend import DATABASE_TIMEOUT, REPORT_CONCURRENCY, DatabaseBackend, TransactionCallback

READ_POOL_SIZE = 3
WRITE_POOL_SIZE = 14  # connections are opened on demand
MIGRATION_LOCK_ID = 0x707972616D6964  # an arbitrary advisory lock key, shared by all processes

# The URL can override these. Without them, the bot would block for hours on an unreachable server.
_DEFAULT_CONNECTION_OPTIONS = {
    "connect_timeout": str(DATABASE_TIMEOUT),
    "keepalives_idle": str(DATABASE_TIMEOUT),
    "keepalives_interval": "5",
    "tcp_user_timeout": str(DATABASE_TIMEOUT * 1000),
}
# Hosting providers add these to their URLs for other languages' drivers.
_IGNORED_URL_OPTIONS = ("pgbouncer", "connection_limit", "pool_timeout", "supa")
_HINTS_BY_ERROR_TEXT = {
    "could not open certificate file": "Let this user read that directory, or set HOME to another.",
    "certificate": (
        "Add sslrootcert=FILE to the URL, naming the certificate of the authority that signed the server's, "
        "and use the host name that the server's certificate has."
    ),
    "permission denied": "Make this user its owner, as in: ALTER DATABASE pyramid OWNER TO pyramid.",
    "no schema has been selected": "Give this user a schema in which it may create tables.",
    "invalid connection option": "Take that option out of PYRAMID_DATABASE.",
    "password": "Check the user and the password in PYRAMID_DATABASE, and percent-encode signs such as @.",
    "read-only": "Point PYRAMID_DATABASE at the primary server.",
}


class _CursorWithTimeout(AsyncCursor[Any]):
    """A cursor with a client-side timeout, because a pooler doesn't forward `statement_timeout`."""

    async def execute(self, *arguments: Any, **options: Any) -> Self:
        async with asyncio.timeout(DATABASE_TIMEOUT):
            return await super().execute(*arguments, **options)


class PostgresBackend(DatabaseBackend):
    def __init__(self, location: str) -> None:
        try:
            self._url = _parse_url(location)
            # Moves are one statement, and BEGIN and COMMIT around it would triple their round trips.
            self._autocommit_engine = self._create_pooled_engine(WRITE_POOL_SIZE, "AUTOCOMMIT")
        except SQLAlchemyError, ValueError:
            raise UnusableDatabaseError(
                "Write PYRAMID_DATABASE as postgresql://user:password@host:port/name, "
                "with any @ in the password as %40."
            ) from None
        self.name = str(self._url.set(drivername="postgresql", query={}))  # a query may hold a password too
        self.write_engine = self._autocommit_engine.execution_options(isolation_level="READ COMMITTED")
        self.read_engine = self._create_pooled_engine(READ_POOL_SIZE, "AUTOCOMMIT")
        # Streaming requires a transaction.
        self.report_engine = self._create_pooled_engine(REPORT_CONCURRENCY, "READ COMMITTED")

    async def migrate_schema(self) -> None:
        engine = self._create_engine(AsyncCursor, poolclass=NullPool, isolation_level="READ COMMITTED")
        async with engine.begin() as connection:
            for setting in ("statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout"):
                await connection.exec_driver_sql(f"SET LOCAL {setting} = 0")  # a provider may have set one
            await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK_ID})")
            await connection.run_sync(
                apply_migrations, await connection.run_sync(read_schema_revision, self.name)
            )

    async def run_transaction[T](self, callback: TransactionCallback[T]) -> T:
        async with self.write_engine.begin() as connection:
            return await callback(connection)

    async def execute_priority_write(
        self, statement: Executable, parameters: dict[str, Any]
    ) -> CursorResult[Any]:
        async with self._autocommit_engine.connect() as connection:
            return await connection.execute(statement, parameters)

    def build_upsert(self, table: Table) -> postgresql.Insert:
        return postgresql.insert(table)

    def get_error_hint(self, cause: BaseException) -> str:
        matching_hints = (
            hint for error_text, hint in _HINTS_BY_ERROR_TEXT.items() if error_text in str(cause)
        )
        return next(matching_hints, "Check that the server is running and that PYRAMID_DATABASE is right.")

    def _create_pooled_engine(self, pool_size: int, isolation_level: str) -> AsyncEngine:
        return self._create_engine(
            _CursorWithTimeout,
            isolation_level=isolation_level,
            pool_size=pool_size,
            max_overflow=0,
            pool_timeout=DATABASE_TIMEOUT,
            pool_pre_ping=True,
        )

    def _create_engine(self, cursor_class: type[AsyncCursor[Any]], **options: Any) -> AsyncEngine:
        return create_async_engine(
            self._url,
            # Nothing is prepared: behind PgBouncer, the next transaction may be on another connection.
            connect_args={"prepare_threshold": None, "cursor_factory": cursor_class},
            client_encoding="utf8",
            use_native_hstore=False,
            hide_parameters=True,  # keeps decks and names out of the logs
            **options,
        )


def _parse_url(location: str) -> URL:
    url = make_url(location)
    if "@" in f"{url.host}{url.database}":
        raise ValueError("An unescaped @ in the password would expose its remainder as the host")
    url = url.set(drivername="postgresql+psycopg", query=_DEFAULT_CONNECTION_OPTIONS | dict(url.query))
    return url.difference_update_query(_IGNORED_URL_OPTIONS)
