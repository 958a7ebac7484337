"""Public messages that are kept current: a challenge's message and a guild's daily scoreboard."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto

import discord
from cachetools import LRUCache

from ..client.errors import ErrorCode
from ..ui.components import MessagePayload
from .delivery import DeliveryFallback, DeliveryStrategy, deliver_payload
from .editing import EDIT_TIMEOUT

# Seconds between the refreshes of one message. A channel allows about five edits in five seconds, for all
# messages and processes together.
REFRESH_INTERVAL = 3
MAX_TRACKED_MESSAGES = 1000
RETRYABLE_HTTP_STATUSES = (429, *range(500, 600))


class EditOutcome(Enum):
    """The outcome of an attempt to edit or post a public message."""

    SUCCEEDED = auto()
    DELETED = auto()
    ARCHIVED = auto()  # The thread rejects edits until a new message reopens it.
    UNREACHABLE = auto()
    CONFLICTED = auto()  # Another process edited it concurrently, so it may show an older state.


_OUTCOMES_BY_ERROR_CODE: dict[int, EditOutcome] = {
    ErrorCode.UNKNOWN_MESSAGE: EditOutcome.DELETED,
    ErrorCode.THREAD_ARCHIVED: EditOutcome.ARCHIVED,
}

# Reads the current state, and edits the message to show it.
type Refresh = Callable[[], Awaitable[EditOutcome]]


@dataclass
class _RefreshQueue:
    newest_refresh: Refresh
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    request_count: int = 0
    served_count: int = 0  # the requests that preceded the start of the last completed refresh
    last_outcome: EditOutcome = EditOutcome.UNREACHABLE
    next_refresh_at: float = 0  # by the monotonic clock


class RefreshCoalescer:
    """Runs one refresh at a time per message, `interval` seconds apart, for all requests that are waiting."""

    def __init__(self) -> None:
        self.interval: float = REFRESH_INTERVAL
        self._queues = LRUCache[Hashable, _RefreshQueue](MAX_TRACKED_MESSAGES)

    async def request_refresh(self, key: Hashable, refresh: Refresh) -> EditOutcome:
        """Return the outcome of a refresh of the message `key` that started after this call.

        Concurrent calls are coalesced, so the callback that runs is either `refresh` or a later caller's
        callback. If that callback raises any exception, the next waiting caller retries.
        """
        queue = self._queues.setdefault(key, _RefreshQueue(refresh))
        queue.newest_refresh = refresh
        request_number = queue.request_count = queue.request_count + 1
        async with queue.lock:
            if queue.served_count < request_number:
                await asyncio.sleep(max(0, queue.next_refresh_at - time.monotonic()))
                request_count = queue.request_count
                try:
                    queue.last_outcome = await queue.newest_refresh()
                finally:
                    queue.next_refresh_at = time.monotonic() + self.interval
                queue.served_count = request_count
            return queue.last_outcome


async def try_delivery_strategies(
    payload: MessagePayload, strategies: list[DeliveryStrategy[object]]
) -> EditOutcome:
    """Deliver `payload` by the first of `strategies` that Discord accepts.

    Raise one of `DISCORD_ERRORS` on a transient failure.
    """
    if not strategies:
        return EditOutcome.UNREACHABLE
    try:
        await deliver_payload(
            payload, strategies, {DeliveryFallback.NEXT_STRATEGY: is_permanent_error}, EDIT_TIMEOUT
        )
    except discord.HTTPException as error:
        if not is_permanent_error(error):
            raise
        return _OUTCOMES_BY_ERROR_CODE.get(error.code, EditOutcome.UNREACHABLE)
    return EditOutcome.SUCCEEDED


def is_permanent_error(error: Exception) -> bool:
    return isinstance(error, discord.HTTPException) and error.status not in RETRYABLE_HTTP_STATUSES
