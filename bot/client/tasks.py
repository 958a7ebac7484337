"""Cancelling tasks at shutdown."""

import asyncio
from collections.abc import Collection


async def cancel_tasks(tasks: Collection[asyncio.Task[object]]) -> None:
    """Cancel and await `tasks`. A query still pending when the event loop stops hangs the process."""
    # Repeat until done: the connection pool uses `wait_for`, which can swallow a cancellation.
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=1)
