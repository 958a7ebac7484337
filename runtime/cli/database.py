"""`pyramid backup`, `restore` and `transfer`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from .errors import exit_on_error


def back_up_database(
    file: Annotated[
        Path, typer.Argument(help="A new file, or an earlier backup to replace.", readable=False)
    ],
) -> None:
    """Write a consistent copy of the SQLite database, even while the bot runs."""
    from data.database.backup import create_backup

    with _require_sqlite_file(postgres_hint="Back PostgreSQL up with pg_dump.") as source:
        create_backup(source, file)
    typer.echo(f"Copied {source} to {file}")


def restore_database(
    file: Annotated[Path, typer.Argument(help="The backup to go back to.", readable=False)],
) -> None:
    """Put a backup in the place of the SQLite database, and keep what it replaces. Stop the bot first."""
    from data.database.backup import restore_backup
    from data.database.retention import BACKUP_RETENTION_DAYS

    with _require_sqlite_file(postgres_hint="Restore PostgreSQL with pg_restore.") as target:
        replaced_path = restore_backup(file, target)
    typer.echo(f"Restored {file} to {target}")
    if replaced_path:
        typer.echo(
            f"What was there is now {replaced_path}. The bot deletes it in {BACKUP_RETENTION_DAYS} days."
        )


def transfer_to_postgres(
    file: Annotated[Path, typer.Argument(help="The SQLite database to read.", readable=False)],
) -> None:
    """Copy a SQLite database into the unused PostgreSQL database that PYRAMID_DATABASE names."""
    from data.database.transfer import transfer_database
    from data.errors import UnusableDatabaseError
    from runtime.event_loop import run_event_loop
    from runtime.settings import InvalidSettingsError, load_settings

    with exit_on_error(InvalidSettingsError, UnusableDatabaseError):
        # The URL is a setting, because an argument would expose its password in the process list.
        settings = load_settings()
        if settings.sqlite_file:
            raise InvalidSettingsError(
                "Set PYRAMID_DATABASE to the postgresql:// URL of the database to fill."
            )
        row_counts = run_event_loop(transfer_database(file, settings.database))
    for table, row_count in row_counts.items():
        typer.echo(f"{table}: {row_count:,} rows")


@contextmanager
def _require_sqlite_file(postgres_hint: str) -> Iterator[Path]:
    """Yield the configured SQLite path, or exit with `postgres_hint` if the database is PostgreSQL."""
    from data.errors import UnusableDatabaseError
    from runtime.settings import InvalidSettingsError, load_settings
    from runtime.signals import treat_sigterm_as_interrupt

    with exit_on_error(InvalidSettingsError, UnusableDatabaseError), treat_sigterm_as_interrupt():
        if (file := load_settings().sqlite_file) is None:
            raise InvalidSettingsError(f"PYRAMID_DATABASE is not a SQLite file. {postgres_hint}")
        yield file
