"""Load shedding: reject interactions that are queued for longer than `MAX_QUEUE_WAIT_SECONDS`."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from time import perf_counter

MAX_QUEUE_WAIT_SECONDS = 1  # per queue; Discord allows 3 seconds for both queues and the upload
ADMISSION_CONCURRENCY = 6
MAX_SLOW_MOVES = 100  # moves that may be slow without any overload, such as a hint's search


class LoadShedder:
    """Admission control for interactions, which queue for the CPU and then for the database.

    At most `ADMISSION_CONCURRENCY` start per event loop iteration. An iteration lengthens under load, so
    the admission rate follows the CPU's speed. Iterations also stay short, so interactions queue here,
    where the delay is measured, and not in the socket buffer.
    """

    def __init__(self) -> None:
        self._admission_semaphore = asyncio.Semaphore(ADMISSION_CONCURRENCY)
        self._move_start_times = dict[int, float]()  # by interaction id, oldest first

    async def admit_request(self) -> bool:
        """Wait for admission, and return whether the request is admitted.

        Return False if this request, or more than `MAX_SLOW_MOVES` moves, has been queued for longer than
        `MAX_QUEUE_WAIT_SECONDS`.
        """
        arrived_at = perf_counter()
        async with self._admission_semaphore:
            excess_start_times = islice(self._move_start_times.values(), MAX_SLOW_MOVES, None)
            queued_at = min(arrived_at, next(excess_start_times, arrived_at))
            if perf_counter() - queued_at > MAX_QUEUE_WAIT_SECONDS:
                return False
            await asyncio.sleep(0)
        return True

    @contextmanager
    def track_move(self, interaction_id: int) -> Iterator[None]:
        """Count the move of `interaction_id` as queued until the context exits, after the move commits."""
        self._move_start_times[interaction_id] = perf_counter()
        try:
            yield
        finally:
            del self._move_start_times[interaction_id]
