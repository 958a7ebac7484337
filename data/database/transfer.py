"""Transfer of a SQLite database to PostgreSQL."""

from contextlib import AsyncExitStack
from pathlib import Path

from sqlalchemy import Table, select
from sqlalchemy.exc import DataError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from ..errors import UnusableDatabaseError
from ..schema import games, metadata, players
from . import Database
from .backup import check_integrity
from .lock import lock_database_file

TRANSFER_BATCH_SIZE = 2000


async def transfer_database(source: Path, target: str) -> dict[str, int]:
    """Copy every row of `source` to `target` atomically. Return the row count of each table."""
    check_integrity(source)
    async with AsyncExitStack() as stack:
        stack.enter_context(lock_database_file(source))  # concurrent moves would not be copied
        target_database = await Database.from_location(target)
        stack.push_async_callback(target_database.close)
        source_database = await Database.from_location(str(source))
        stack.push_async_callback(source_database.close)

        async def copy_tables(writer: AsyncConnection) -> dict[str, int]:
            await _clear_target_database(writer, target_database.name)
            async with source_database.open_report_connection(0) as reader:
                return {
                    table.name: await _copy_table(table, reader, writer) for table in metadata.sorted_tables
                }

        with target_database.translate_errors():
            return await target_database.run_transaction(copy_tables)


async def _clear_target_database(writer: AsyncConnection, name: str) -> None:
    """Delete all rows, such as pooled deals, through `writer`, the connection to the target database.

    Raise `UnusableDatabaseError`, with `name` in its message, if the database has any games or players.
    """
    await writer.exec_driver_sql(f"LOCK TABLE {', '.join(metadata.tables)} IN EXCLUSIVE MODE")
    for table in (games, players):
        if (await writer.execute(select(table).limit(1))).first():
            raise UnusableDatabaseError(
                f"{name} already holds data. Give a database in which nobody has played."
            )
    for table in reversed(metadata.sorted_tables):
        await writer.execute(table.delete())


async def _copy_table(table: Table, reader: AsyncConnection, writer: AsyncConnection) -> int:
    row_count = 0
    try:
        async for rows in (await reader.stream(select(table))).mappings().partitions(TRANSFER_BATCH_SIZE):
            await writer.execute(table.insert(), [dict(row) for row in rows])
            row_count += len(rows)
    except ValueError, TypeError, DataError, IntegrityError:
        raise UnusableDatabaseError(
            f"A row of {table.name} is corrupt, so nothing was copied. Transfer an intact backup."
        ) from None
    return row_count
