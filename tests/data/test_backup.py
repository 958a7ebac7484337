"""Backup, restore, and transfer to PostgreSQL."""

import logging
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from data.database import Database
from data.database.backup import create_backup, restore_backup
from data.database.lock import lock_database_file
from data.database.retention import BACKUP_RETENTION_DAYS, delete_expired_copies
from data.database.transfer import transfer_database
from data.errors import UnusableDatabaseError
from data.schema import VERSION_TABLE_NAME

from .databases import populate_database, read_all_rows


@pytest.fixture
async def database_path(database_location):
    await populate_database(database_location)
    return Path(database_location)


def execute_script(database_path, script):
    with closing(sqlite3.connect(database_path)) as connection:
        connection.executescript(script)


def zero_games_root_page(database_path):
    with closing(sqlite3.connect(database_path)) as connection:
        ((page, size),) = connection.execute(
            "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'games'"
        )
    with database_path.open("r+b") as stream:
        stream.seek((page - 1) * size)
        stream.write(bytes(size))


CORRUPTIONS = {
    "zeroed page": (zero_games_root_page, "corrupt"),
    "truncated": (
        lambda database_path: database_path.write_bytes(database_path.read_bytes()[:9000]),
        "corrupt",
    ),
    "text": (lambda database_path: database_path.write_text("Dear diary," * 100), "not a SQLite database"),
    "empty": (lambda database_path: database_path.write_bytes(b""), "not a Pyramid Solitaire database"),
    "missing": (Path.unlink, "There is no"),
}


@pytest.fixture(params=CORRUPTIONS)
def expected_error(request, database_path):
    corruption, message = CORRUPTIONS[request.param]
    corruption(database_path)
    return message


def test_an_invalid_database_is_not_backed_up(database_path, expected_error, tmp_path):
    with pytest.raises(UnusableDatabaseError, match=expected_error):
        create_backup(database_path, tmp_path / "monday.db")
    assert set(tmp_path.iterdir()) <= {database_path}


async def test_a_second_backup_replaces_the_first(database_path, tmp_path):
    backup = tmp_path / "backups" / "what? 100%.db"
    create_backup(database_path, backup)
    execute_script(database_path, "UPDATE games SET version = version + 1")
    create_backup(database_path, backup)
    assert list(backup.parent.iterdir()) == [backup]
    assert await read_all_rows(backup) == await read_all_rows(database_path)


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_a_failed_backup_preserves_the_previous_one(database_path, corruption, tmp_path):
    create_backup(database_path, backup := tmp_path / "nightly.db")
    expected = backup.read_bytes()
    corrupt, message = CORRUPTIONS[corruption]
    corrupt(database_path)
    with pytest.raises(UnusableDatabaseError, match=message):
        create_backup(database_path, backup)
    assert backup.read_bytes() == expected


def read_directory(directory):
    return {path.name: path.is_file() and path.read_bytes() for path in directory.iterdir()}


def test_a_backup_overwrites_no_other_file(database_path, tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    (tmp_path / "directory").mkdir()
    (tmp_path / "link.db").symlink_to(database_path)
    execute_script(tmp_path / "other.db", "PRAGMA journal_mode = WAL; CREATE TABLE other (id)")
    for name, suffix in (("stopped.db", ".lock"), ("crashed.db", "-wal")):
        shutil.copy(database_path, tmp_path / name)
        (tmp_path / f"{name}{suffix}").write_text("data")
    expected = read_directory(tmp_path)
    for message, names in {
        "not a Pyramid Solitaire backup": ("notes.txt", "directory", "other.db"),
        "live database": (
            database_path.name,
            f"{database_path.name}-wal",
            f"{database_path.name}.lock",
            "link.db",
        ),
        "database in use": ("stopped.db", "crashed.db"),
    }.items():
        for name in names:
            with pytest.raises(UnusableDatabaseError, match=message):
                create_backup(database_path, tmp_path / name)
    assert read_directory(tmp_path) == expected


def set_age(path, days):
    timestamp = time.time() - days * 24 * 60 * 60
    os.utime(path, (timestamp, timestamp))


async def test_an_upgrade_logs_its_copy_which_expires(database_location, caplog):
    caplog.set_level(logging.INFO, "data")
    execute_script(database_location, (Path(__file__).parent / "released" / "format-4.sql").read_text())
    copy = Path(f"{database_location}.format-4.backup")
    database = await Database.from_location(database_location)
    try:
        assert f"Saved {copy} before the upgrade" in caplog.text
        for days, expected in ((BACKUP_RETENTION_DAYS - 0.1, True), (BACKUP_RETENTION_DAYS + 0.1, False)):
            set_age(copy, days)
            await database.purge_deleted_rows()
            assert copy.exists() == expected
    finally:
        await database.close()
    assert f"Deleted {copy}" in caplog.text


def test_only_automatic_copies_expire(tmp_path, caplog):
    expired = {"a.db.format-1.backup", "a.db.format-3.backup", "a.db.replaced-12", "a.db.replaced-12-wal"}
    retained = {"a.db", "a.db-wal", "monday.db", "b.db.format-1.backup", "a.db.format-1.backup.keep"}
    undeletable = tmp_path / "a.db.replaced-1"
    undeletable.mkdir()
    for name in expired | retained:
        (tmp_path / name).touch()
    for path in tmp_path.iterdir():
        set_age(path, 400)
    delete_expired_copies(tmp_path / "a.db")
    assert read_directory(tmp_path).keys() == retained | {undeletable.name}
    assert f"Can't delete the expired copy {undeletable}" in caplog.text


def test_retention_of_a_replaced_database_starts_at_the_restore(database_path, tmp_path):
    create_backup(database_path, backup := tmp_path / "monday.db")
    set_age(database_path, 400)
    (link := tmp_path / "link.db").symlink_to(database_path)
    replaced = restore_backup(backup, link)
    delete_expired_copies(link)
    assert replaced.exists()
    set_age(replaced, BACKUP_RETENTION_DAYS + 1)
    delete_expired_copies(link)
    assert not replaced.exists()


def test_an_invalid_backup_replaces_nothing(database_path, expected_error, tmp_path):
    live_path = tmp_path / "live.db"
    live_path.write_text("today's games")
    with pytest.raises(UnusableDatabaseError, match=expected_error):
        restore_backup(database_path, live_path)
    assert live_path.read_text() == "today's games"


async def test_an_invalid_database_is_not_transferred(database_path, expected_error, postgres_url):
    with pytest.raises(UnusableDatabaseError, match=expected_error):
        await transfer_database(database_path, postgres_url)


def test_a_backup_from_a_newer_release_is_not_restored(database_path, tmp_path):
    execute_script(database_path, f"UPDATE {VERSION_TABLE_NAME} SET version_num = '999'")
    with pytest.raises(UnusableDatabaseError, match="newer release"):
        restore_backup(database_path, tmp_path / "live.db")


async def test_a_restore_next_to_a_stale_wal_preserves_both_databases(database_path, tmp_path):
    backup_path, live_path = tmp_path / "monday.db", tmp_path / "live.db"
    create_backup(database_path, backup_path)
    with closing(sqlite3.connect(database_path)) as connection:
        connection.executescript("UPDATE games SET version = version + 1")
        for suffix in ("", "-wal", "-shm"):
            shutil.copy(f"{database_path}{suffix}", f"{live_path}{suffix}")
    earlier, later = await read_all_rows(backup_path), await read_all_rows(database_path)
    assert earlier != later

    replaced = restore_backup(backup_path, live_path)
    assert await read_all_rows(live_path) == earlier
    replaced_again = restore_backup(replaced, live_path)
    assert (await read_all_rows(live_path), await read_all_rows(replaced_again)) == (later, earlier)


async def test_a_transfer_copies_every_row_and_rejects_a_second_run(database_path, postgres_url):
    rows = await read_all_rows(database_path)
    assert await transfer_database(database_path, postgres_url) == {
        name: len(table_rows) for name, table_rows in rows.items()
    }
    with pytest.raises(UnusableDatabaseError, match="already holds data"):
        await transfer_database(database_path, postgres_url)
    assert await read_all_rows(postgres_url) == rows


async def test_a_transfer_replaces_the_rows_of_a_target_without_players(database_path, postgres_url):
    await populate_database(postgres_url)
    with psycopg.connect(postgres_url) as connection:
        connection.execute("TRUNCATE games, players CASCADE")
        connection.execute("INSERT INTO ready_deals VALUES ('shelf', 'deck', 'best')")
    await transfer_database(database_path, postgres_url)
    assert await read_all_rows(postgres_url) == await read_all_rows(database_path)


@pytest.mark.parametrize("corruption", ["day = 'soon'", "version = 'many'", "log = 'a' || char(0)"])
async def test_a_corrupt_row_rolls_back_the_transfer(database_path, postgres_url, corruption):
    execute_script(database_path, f"UPDATE games SET {corruption} WHERE id = (SELECT max(id) FROM games)")
    with pytest.raises(UnusableDatabaseError, match="A row of games is corrupt"):
        await transfer_database(database_path, postgres_url)
    assert not any((await read_all_rows(postgres_url)).values())


async def test_the_database_of_a_running_bot_is_not_transferred(database_path, postgres_url):
    with lock_database_file(database_path), pytest.raises(UnusableDatabaseError, match="Stop it first"):
        await transfer_database(database_path, postgres_url)


@pytest.mark.parametrize("mode", [0o600, 0o640])
def test_a_copy_has_the_file_mode_of_its_source(database_path, mode, tmp_path):
    database_path.chmod(mode)
    create_backup(database_path, backup := tmp_path / "monday.db")
    restore_backup(backup, restored := tmp_path / "new.db")
    assert [copy.stat().st_mode & 0o777 for copy in (backup, restored)] == [mode, mode]


INTERRUPTED_BACKUP_SCRIPT = """
import os, shutil, sys
from runtime.cli import app
shutil.copymode = lambda *_: os.kill(os.getpid(), int(sys.argv[2]))
app(["backup", sys.argv[1]])
"""


@pytest.mark.slow
@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_temporary_files_are_deleted_on_sigterm_or_by_the_next_backup(database_path, signal_number, tmp_path):
    (directory := tmp_path / "backups").mkdir()
    command = [
        sys.executable,
        "-c",
        INTERRUPTED_BACKUP_SCRIPT,
        str(directory / "monday.db"),
        str(signal_number.value),
    ]
    assert subprocess.run(command, env=os.environ | {"PYRAMID_DATABASE": str(database_path)}).returncode in (
        130,
        -9,
    )
    assert len(list(directory.iterdir())) == (signal_number == signal.SIGKILL)
    create_backup(database_path, directory / "tuesday.db")
    assert [path.name for path in directory.iterdir()] == ["tuesday.db"]


def test_a_locked_temporary_directory_is_not_deleted(database_path, tmp_path):
    with lock_database_file(tmp_path / "pyramid-draft-other" / "folder"):
        create_backup(database_path, tmp_path / "monday.db")
        assert (tmp_path / "pyramid-draft-other").exists()


def test_a_database_mounted_without_its_directory_is_rejected(tmp_path, monkeypatch):
    mounts = tmp_path / "mounts"
    mounts.write_text(f"/dev/sda1 {tmp_path} ext4 rw 0 0\n/dev/sda1 {tmp_path}/my\\040own.db ext4 rw 0 0\n")
    monkeypatch.setattr("data.database.lock.MOUNT_TABLE_PATH", mounts)
    with (
        lock_database_file(tmp_path / "pyramid.db"),
        pytest.raises(UnusableDatabaseError, match="Mount its parent directory"),
    ):
        lock_database_file(tmp_path / "my own.db").__enter__()
