"""The interface that each database backend implements."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from sqlalchemy import CursorResult, Executable, Table
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

DATABASE_TIMEOUT = 20  # seconds to wait for a lock, a connection or a statement
REPORT_CONCURRENCY = 3

type TransactionCallback[T] = Callable[[AsyncConnection], Awaitable[T]]


class DatabaseBackend(ABC):
    """The dialect-specific part of `Database`, which documents the methods that it delegates here."""

    name: str  # contains no password, so it is safe to log
    write_engine: AsyncEngine
    read_engine: AsyncEngine
    report_engine: AsyncEngine

    @abstractmethod
    async def migrate_schema(self) -> None:
        """Create or migrate the tables, with no timeout."""

    @abstractmethod
    async def run_transaction[T](self, callback: TransactionCallback[T]) -> T: ...

    @abstractmethod
    async def execute_priority_write(
        self, statement: Executable, parameters: dict[str, Any]
    ) -> CursorResult[Any]: ...

    @abstractmethod
    def build_upsert(self, table: Table) -> sqlite.Insert | postgresql.Insert: ...

    @abstractmethod
    def get_error_hint(self, cause: BaseException) -> str:
        """Return the troubleshooting hint for the driver error `cause`."""

    async def purge_deleted_rows(self) -> None:  # noqa: B027
        """Do nothing by default, since a database server vacuums on its own schedule."""

    async def close(self) -> None:
        for engine in (self.report_engine, self.read_engine, self.write_engine):
            await engine.dispose()
