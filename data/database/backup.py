"""Online backup and restore of a SQLite database."""

import os
import shutil
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import UnusableDatabaseError, summarize_error
from ..migrations import validate_revision
from ..schema import VERSION_TABLE_NAME
from .lock import lock_database_file

# The files of one database. SQLite applies a WAL or journal to any file that has the matching name.
_DATABASE_FILE_SUFFIXES = ("", "-wal", "-journal", "-shm")
_TEMP_DIRECTORY_PREFIX = "pyramid-draft-"


def create_backup(source: Path, target: Path) -> None:
    """Copy `source` to `target`, replacing an existing backup once the copy is verified and synced."""
    with _translate_errors(source, f"copy {source} to {target}"):
        if not source.is_file():
            raise UnusableDatabaseError(f"There is no database at {source}. Check PYRAMID_DATABASE.")
        target = target.resolve()
        _check_target_replaceable(target, source.resolve())
        target.parent.mkdir(exist_ok=True)
        with _create_temp_path(target) as temp_path:
            with (
                closing(sqlite3.connect(source)) as source_connection,
                closing(sqlite3.connect(temp_path)) as backup_connection,
            ):
                source_connection.backup(backup_connection)
            _verify_database(temp_path, source)
            _sync_file(temp_path)
            shutil.copymode(source, temp_path)
            temp_path.replace(target)


def restore_backup(backup: Path, target: Path) -> Path | None:
    """Copy `backup` to `target`. Return the path to which an existing `target` was renamed, or None."""
    target = target.resolve()
    with _translate_errors(backup, f"restore {backup} to {target}"):
        _require_file(backup)
        with lock_database_file(target), _create_temp_path(target) as temp_path:
            # Copy the files directly, because SQLite can't open a WAL database in a read-only directory.
            for old_path, new_path in _list_rename_paths(backup.resolve(), temp_path):
                shutil.copyfile(old_path, new_path)
            validate_revision(_verify_database(temp_path, backup), str(backup))
            _sync_file(temp_path)
            names = (Path(f"{target}.replaced-{number}") for number in count(1))
            replaced_path = next(name for name in names if not _list_rename_paths(name, name))
            target_exists = target.exists()
            shutil.copymode(target if target_exists else backup, temp_path)
            temp_path.chmod(temp_path.stat().st_mode | stat.S_IWUSR)  # A backup may have been made read-only.
            for old_path, new_path in _list_rename_paths(target, replaced_path):
                old_path.rename(new_path)
                os.utime(new_path)  # Retention counts from the modification time.
            temp_path.rename(target)
    return replaced_path if target_exists else None


def check_integrity(path: Path) -> None:
    """Raise `UnusableDatabaseError` unless `path` is an intact Pyramid Solitaire database."""
    with _translate_errors(path, f"read {path}"):
        _require_file(path)
        _verify_database(path, path)


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise UnusableDatabaseError(f"There is no file at {path}. Check the path.")


def _check_target_replaceable(target: Path, source: Path) -> None:
    """Raise `UnusableDatabaseError` unless `target` is a new path or an earlier backup.

    `source` is the live database, whose files are never replaceable.
    """
    if target in (Path(f"{source}{suffix}") for suffix in (*_DATABASE_FILE_SUFFIXES, ".lock")):
        raise UnusableDatabaseError(f"{target} is a file of the live database. Choose another path.")
    # A bot leaves a lock file next to its database, and SQLite would apply a stale WAL to the new copy.
    journal_paths = (Path(f"{target}{suffix}") for suffix in ("-wal", "-journal"))
    if Path(f"{target}.lock").exists() or any(
        path.exists() and path.stat().st_size for path in journal_paths
    ):
        raise UnusableDatabaseError(
            f"{target} has a lock file or a log, so it is a database in use. Choose another path."
        )
    if target.exists() and not _is_pyramid_database(target):
        raise UnusableDatabaseError(
            f"{target} exists and is not a Pyramid Solitaire backup. Choose another path."
        )


def _is_pyramid_database(path: Path) -> bool:
    """Return whether `path` has the version table. `immutable` stops SQLite from writing any file."""
    if not path.is_file():
        return False
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as connection:
            return _has_version_table(connection)
    except sqlite3.DatabaseError, UnicodeDecodeError:
        return False


def _has_version_table(connection: sqlite3.Connection) -> bool:
    return bool(
        connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [VERSION_TABLE_NAME]).fetchone()
    )


def _verify_database(path: Path, display_path: Path) -> str | None:
    """Check every page of `path`, and return its schema revision. Errors name `display_path`."""
    with closing(sqlite3.connect(path)) as connection:
        if not _has_version_table(connection):
            raise UnusableDatabaseError(
                f"{display_path} is not a Pyramid Solitaire database. Check the path."
            )
        if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
            raise _build_corruption_error(display_path)
        cursor = connection.execute(f"SELECT max(version_num) FROM {VERSION_TABLE_NAME}")
        revision: str | None = cursor.fetchone()[0]
    return revision


def _build_corruption_error(path: Path) -> UnusableDatabaseError:
    return UnusableDatabaseError(
        f"{path} is corrupt or is not a SQLite database. Restore a backup with `pyramid restore`."
    )


def _list_rename_paths(database: Path, renamed: Path) -> list[tuple[Path, Path]]:
    pairs = ((Path(f"{database}{suffix}"), Path(f"{renamed}{suffix}")) for suffix in _DATABASE_FILE_SUFFIXES)
    return [(old, new) for old, new in pairs if old.is_file()]


def _sync_file(path: Path) -> None:
    with path.open("r+b") as stream:
        os.fsync(stream)


@contextmanager
def _create_temp_path(target: Path) -> Iterator[Path]:
    """Yield a temporary path next to `target`, so that a rename can replace `target` atomically.

    The path's temporary directory is locked while in use. Unlocked temporary directories, which killed
    processes did not clean up, are deleted.
    """
    for stale_directory in target.parent.glob(f"{_TEMP_DIRECTORY_PREFIX}*"):
        with suppress(UnusableDatabaseError), lock_database_file(stale_directory / "folder"):
            shutil.rmtree(stale_directory, ignore_errors=True)
    with (
        TemporaryDirectory(prefix=_TEMP_DIRECTORY_PREFIX, dir=target.parent) as directory,
        lock_database_file(Path(directory, "folder")),
    ):
        yield Path(directory, "draft")


@contextmanager
def _translate_errors(source: Path, action: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:  # SQLite's error message quotes the corrupt bytes
        raise _build_corruption_error(source) from None
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _build_corruption_error(source) from None
        raise UnusableDatabaseError(
            f"Can't {action} ({summarize_error(error)}). "
            "Check the path, this user's permissions and the free space."
        ) from None
