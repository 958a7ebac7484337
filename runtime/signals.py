"""Graceful shutdown on SIGINT or SIGTERM."""

import asyncio
import logging
import os
import signal
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

SHUTDOWN_TIMEOUT = 8  # seconds; Docker sends SIGKILL after 10


async def run_until_signal(coroutine: Coroutine[None, None, None]) -> None:
    """Run `coroutine` to completion, or cancel it on SIGTERM or SIGINT. Further signals are ignored."""
    loop, task = asyncio.get_running_loop(), asyncio.create_task(coroutine)

    def request_shutdown() -> None:
        if not task.cancelling():
            task.cancel()
            timer = threading.Timer(SHUTDOWN_TIMEOUT, _force_exit)
            timer.daemon = True
            timer.start()

    for signal_number in (signal.SIGTERM, signal.SIGINT):
        # loop.add_signal_handler would be simpler, but Windows lacks it.
        signal.signal(
            signal_number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(request_shutdown)
        )
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()


def _force_exit() -> None:
    """Exit without cleanup. No data is lost, because every write commits before its response is sent."""
    log.warning("Shutdown timed out on the database or Discord; exiting without closing the connection")
    os._exit(0)


@contextmanager
def treat_sigterm_as_interrupt() -> Iterator[None]:
    """Raise `KeyboardInterrupt` on SIGTERM, whose default action would skip temporary file cleanup."""
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
