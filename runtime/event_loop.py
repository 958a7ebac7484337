"""The event loop that commands run on."""

import asyncio
from collections.abc import Coroutine


def run_event_loop[T](coroutine: Coroutine[None, None, T]) -> T:
    # SelectorEventLoop is the default except on Windows, whose default loop psycopg doesn't support.
    return asyncio.run(coroutine, loop_factory=asyncio.SelectorEventLoop)
