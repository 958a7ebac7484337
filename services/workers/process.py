"""The code that runs inside a worker process."""

import os
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection

from locales import use_language

WORKER_NICENESS = 10  # so that the main process, which handles interactions, has CPU priority


def initialize_worker(parent_pipe: Connection) -> None:
    """Set up a new worker, which exits as soon as the bot closes its end of `parent_pipe`.

    Otherwise a worker would finish its search before stopping, and would keep running after the bot is
    killed.
    """

    def exit_on_pipe_close() -> None:
        try:
            parent_pipe.poll(timeout=None)
        finally:
            os._exit(0)

    threading.Thread(target=exit_on_pipe_close, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches workers too, but the bot still needs them
    if hasattr(os, "nice"):  # Windows lacks it
        os.nice(WORKER_NICENESS)


def run_in_language[Result](language: str, job: Callable[..., Result], *arguments: object) -> Result:
    with use_language(language):
        return job(*arguments)


def prepare_solver() -> bool:
    """Load the solver. Return True if it had to be compiled, which writes it to the disk cache."""
    from engine.solver import jit, warm_up_solver

    warm_up_solver()
    return jit.has_cache_misses()
