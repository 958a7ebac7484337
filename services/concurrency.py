"""Bounded concurrency."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable


async def run_concurrently[T](
    function: Callable[[T], Awaitable[None]], items: Iterable[T], concurrency: int
) -> None:
    """Await `function` for each of `items`, with at most `concurrency` calls in progress.

    An exception cancels the other calls, and is raised in an `ExceptionGroup`.
    """
    pending_items = iter(items)

    async def consume_items() -> None:
        for item in pending_items:
            await function(item)

    async with asyncio.TaskGroup() as group:
        for _ in range(concurrency):
            group.create_task(consume_items())
