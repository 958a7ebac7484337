"""`pyramid run`."""

import logging
import os
import platform
from contextlib import nullcontext

import typer

from runtime import __version__

from .errors import exit_on_error

log = logging.getLogger(__name__)


def run_bot() -> None:
    """Run the bot, with DISCORD_TOKEN from the environment or from .env."""
    from runtime.allocator import configure_allocator
    from runtime.event_loop import run_event_loop
    from runtime.logs import configure_logging
    from runtime.settings import TOKEN_LOCATION_HINT, InvalidSettingsError, load_settings
    from runtime.signals import run_until_signal
    from services.workers.pool import compile_solver

    configure_allocator()
    # numpy would start a thread for each core, for linear algebra that we never use. Workers inherit this.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with exit_on_error(InvalidSettingsError):
        settings = load_settings()
        if settings.token is None:
            raise InvalidSettingsError(
                f"DISCORD_TOKEN is not set. Copy the token from {TOKEN_LOCATION_HINT}, "
                "and put DISCORD_TOKEN=<token> in the environment or in a file named .env in this directory."
            )
    token = settings.token.get_secret_value()
    configure_logging(settings.log_level, token, as_json=settings.log_format == "json")
    log.info("Starting pyramid %s on Python %s", __version__, platform.python_version())

    async def compile_and_serve() -> None:
        await compile_solver()  # before the imports below, which double the memory in use

        from data.database.lock import lock_database_file
        from data.errors import UnusableDatabaseError
        from runtime.lifecycle import serve_bot

        database_lock = lock_database_file(settings.sqlite_file) if settings.sqlite_file else nullcontext()
        with exit_on_error(InvalidSettingsError, UnusableDatabaseError), database_lock:
            await serve_bot(settings, token)

    try:
        run_event_loop(run_until_signal(compile_and_serve()))
    except typer.Exit:
        raise
    except Exception:
        # The log formatter redacts secrets, which Typer's traceback would print.
        log.exception("The bot has crashed")
        raise typer.Exit(1) from None
