"""Retries an operation whose write conflicts with another tap or process."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from data.errors import ConflictError

MAX_ATTEMPTS_ON_CONFLICT = 10  # An attempt fails only because a competing write succeeded.


async def retry_on_conflict[Result](operation: Callable[[], Awaitable[Result]]) -> Result:
    """Call `operation` until it raises no `ConflictError`, at most `MAX_ATTEMPTS_ON_CONFLICT` times.

    `operation` must reload its inputs on each call, so that it sees the competing write.
    """
    for _attempt in range(MAX_ATTEMPTS_ON_CONFLICT - 1):
        with suppress(ConflictError):
            return await operation()
    return await operation()
