"""Throttling background requests to stay within Discord's global limit of 50 per second."""

import asyncio

# The total for all processes. The margin allows for network bursts and for requests caused by players.
MAX_REQUESTS_PER_SECOND = 35


class RequestThrottle:
    def __init__(self, fraction: float = 1) -> None:
        self._interval, self._waiter_count = 1 / (MAX_REQUESTS_PER_SECOND * fraction), 0

    async def acquire_slot(self) -> None:
        """Sleep for one interval, plus one interval per earlier waiter. Call this before each request.

        No clock is read, because the demo's simulated clock differs from the system clock.
        """
        self._waiter_count += 1
        try:
            await asyncio.sleep(self._waiter_count * self._interval)
        finally:
            self._waiter_count -= 1
