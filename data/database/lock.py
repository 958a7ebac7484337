"""An exclusive process lock on a SQLite file, and a check that its auxiliary files are persistent."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ..errors import UnusableDatabaseError, summarize_error

MOUNT_TABLE_PATH = Path("/proc/self/mounts")  # only on Linux, which is where containers run


@contextmanager
def lock_database_file(path: Path) -> Iterator[None]:
    """Lock `<path>.lock` through SQLite, whose locks are portable and are released if the process dies."""
    if path.resolve() in _read_mount_points():
        raise UnusableDatabaseError(
            f"{path} is mounted by itself, so the newest games, which SQLite keeps in a file beside it, "
            "would be lost with the container. Mount its parent directory instead."
        )
    with ExitStack() as stack:
        lock_path = Path(f"{path.resolve()}.lock")
        try:
            lock_path.parent.mkdir(parents=True, exist_ok=True)
            connection = stack.enter_context(closing(sqlite3.connect(lock_path, timeout=0)))
            # The write is never committed. Without it, a read-only lock file would pass and lock nothing.
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE; PRAGMA user_version = 1")
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise UnusableDatabaseError(
                    f"Another pyramid process is using {path}. Stop it first: only PostgreSQL can be shared."
                ) from None
            raise UnusableDatabaseError(
                f"Can't write {lock_path} ({summarize_error(error)}). The database (PYRAMID_DATABASE) "
                "must be in a directory whose files this user can write."
            ) from None
        yield


def _read_mount_points() -> set[Path]:
    """Return the second field of each line of the mount table, with its octal escapes decoded."""
    lines = os.fsdecode(MOUNT_TABLE_PATH.read_bytes()).splitlines() if MOUNT_TABLE_PATH.exists() else []
    return {
        Path(re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), line.split(" ")[1]))
        for line in lines
    }
