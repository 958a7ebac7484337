"""Retention of the copies that an upgrade or a restore leaves beside a SQLite database.

They contain rows that players may have deleted since, so `docs/privacy.md` promises that they expire.
"""

import logging
import re
import time
from pathlib import Path

from ..errors import summarize_error

log = logging.getLogger(__name__)

BACKUP_RETENTION_DAYS = 7
_SECONDS_PER_DAY = 24 * 60 * 60
_BACKUP_SUFFIX_PATTERN = r"\.(format-\d+\.backup|replaced-\d+)(-wal|-journal|-shm)?"


def delete_expired_copies(database: Path) -> None:
    """Delete the copies of `database` that were last modified more than `BACKUP_RETENTION_DAYS` ago."""
    cutoff = time.time() - BACKUP_RETENTION_DAYS * _SECONDS_PER_DAY
    for copy in _find_backup_files(database):
        try:
            if copy.stat().st_mtime < cutoff:
                copy.unlink()
                log.info("Deleted %s, which was more than %d days old", copy, BACKUP_RETENTION_DAYS)
        except OSError as error:
            log.warning(
                "Can't delete the expired copy %s (%s). Delete it by hand.", copy, summarize_error(error)
            )


def _find_backup_files(database: Path) -> set[Path]:
    """Return the paths of the copies of `database` that upgrades and restores created.

    If `database` is a symlink, search the directories of both the link and its target.
    """
    return {
        candidate
        for path in (database, database.resolve())
        for candidate in path.parent.resolve().glob("*")
        if re.fullmatch(re.escape(path.name) + _BACKUP_SUFFIX_PATTERN, candidate.name)
    }
