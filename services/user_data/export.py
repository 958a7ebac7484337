"""Streaming export of a player's data to files that fit an upload limit."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import date, datetime
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from data.mappers import ColumnValues, from_unix_time
from data.repositories.user_data import EXPORT_TABLE_NAMES, UserDataRepository
from domain.duels import DuelOutcome
from domain.modes import MODES_BY_ID

EXPORT_FILE_STEM = "pyramid-data"
UPLOAD_LIMIT_FRACTION = 0.95  # Discord's limit covers the whole request, not just the file
SECRET_COLUMNS = ("deck", "best", "log", "review")  # move sequences reveal the stock, as the deck does


class ExportFile(NamedTuple):
    name: str
    data: bytes


class _ExportArchive:
    """A complete JSON object with a key per table, compressed as it is written."""

    def __init__(self, part_number: int) -> None:
        self._stem, self._buffer = f"{EXPORT_FILE_STEM}-{part_number}", BytesIO()
        self._archive = ZipFile(self._buffer, "w", ZIP_DEFLATED)
        self._json_stream = self._archive.open(f"{self._stem}.json", "w")
        self._remaining_tables, self._current_table = iter(EXPORT_TABLE_NAMES), ""
        self.uncompressed_size = self._buffered_size = self.row_count = 0

    @property
    def max_compressed_size(self) -> int:
        """An upper bound on the compressed size, counting the compressor's buffer as uncompressed."""
        return self._buffer.tell() + self._buffered_size

    def add_row(self, table: str, row: bytes) -> None:
        self._write_bytes((b",\n" if table == self._current_table else self._advance_to_table(table)) + row)
        self.row_count += 1

    def finalize_file(self, compress: bool) -> ExportFile:
        self._write_bytes(self._advance_to_table(EXPORT_TABLE_NAMES[-1]) + b"]}\n")
        self._json_stream.close()
        json_data = b"" if compress else self._archive.read(f"{self._stem}.json")
        self._archive.close()
        return (
            ExportFile(f"{self._stem}.zip", self._buffer.getvalue())
            if compress
            else ExportFile(f"{EXPORT_FILE_STEM}.json", json_data)
        )

    def _advance_to_table(self, table: str) -> bytes:
        text = ""
        while self._current_table != table:
            text += "],\n" if self._current_table else "{"
            self._current_table = next(self._remaining_tables)
            text += f'"{self._current_table}": ['
        return text.encode()

    def _write_bytes(self, data: bytes) -> None:
        start_offset = self._buffer.tell()
        self.uncompressed_size += self._json_stream.write(data)
        self._buffered_size = len(data) + (self._buffered_size if self._buffer.tell() == start_offset else 0)


async def generate_export_files(
    repository: UserDataRepository, player_id: int, now: datetime, upload_limit: int
) -> AsyncGenerator[ExportFile]:
    """Yield the data of `player_id` as a JSON file, or as standalone ZIP files if over `upload_limit`."""
    max_size, part_number = int(upload_limit * UPLOAD_LIMIT_FRACTION), 1
    archive, finished_files = _ExportArchive(part_number), list[ExportFile]()

    def write_rows(table: str, rows: list[ColumnValues]) -> None:
        nonlocal archive, part_number
        for row in rows:
            export_row = _build_export_row(row, now)
            row_json = json.dumps(export_row, ensure_ascii=False, indent=2, default=date.isoformat).encode()
            if archive.row_count and archive.max_compressed_size + len(row_json) > max_size:
                finished_files.append(archive.finalize_file(compress=True))
                archive = _ExportArchive(part_number := part_number + 1)
            archive.add_row(table, row_json)

    async with aclosing(repository.stream_rows(player_id)) as batches:
        async for table, rows in batches:
            await asyncio.to_thread(write_rows, table, rows)
            while finished_files:
                yield finished_files.pop(0)
    compress = part_number > 1 or archive.uncompressed_size > max_size
    yield await asyncio.to_thread(archive.finalize_file, compress=compress)


def _build_export_row(row: ColumnValues, now: datetime) -> ColumnValues:
    if "deck" in row:
        closes_at = from_unix_time(row.pop("closes_at"))
        if row["won"] is None or MODES_BY_ID[row["kind"]].is_secret(closes_at, now):
            row |= dict.fromkeys(SECRET_COLUMNS)
    if outcome := row.get("outcome"):  # Export a duel's outcome from this player's perspective.
        row["outcome"] = DuelOutcome(outcome).to_duel_result(for_host=bool(row["hosted"])) or outcome
    # Discord's ids are too long for JavaScript and spreadsheets to read as numbers.
    return {
        str(column): str(value) if value is not None and column.endswith(("id", "last_tap")) else value
        for column, value in row.items()
    }
