"""Reporting of command-line errors as one line, without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer


@contextmanager
def exit_on_error(*error_types: type[Exception]) -> Iterator[None]:
    """Catch an exception of `error_types`, print its message and exit with status 1."""
    try:
        yield
    except error_types as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None
