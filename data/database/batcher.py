"""Batching of concurrent requests into one database round trip."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence


class Batcher[Item, Result]:
    """A queue that processes one batch at a time. Items submitted meanwhile form the next batch.

    There is no timer, so a single item is processed immediately, and batches grow only under load.
    """

    def __init__(self, process_batch: Callable[[list[Item]], Awaitable[Sequence[Result]]]) -> None:
        """Wrap `process_batch`, which returns one result per item, in order.

        An exception from `process_batch` propagates to every caller in the batch.
        """
        self._process_batch = process_batch
        self._batch_lock = asyncio.Lock()
        self._pending_batch: tuple[list[Item], asyncio.Task[Sequence[Result]]] | None = None

    async def submit_item(self, item: Item) -> Result:
        if self._pending_batch is None:
            batch = list[Item]()
            self._pending_batch = batch, asyncio.create_task(self._run_batch(batch))
        batch, batch_task = self._pending_batch
        index = len(batch)
        batch.append(item)
        # A caller that is cancelled must not cancel the batch for the others.
        return (await asyncio.shield(batch_task))[index]

    async def drain_batches(self) -> None:
        """Wait until every submitted item has been processed."""
        async with self._batch_lock:
            pass

    async def _run_batch(self, batch: list[Item]) -> Sequence[Result]:
        async with self._batch_lock:
            self._pending_batch = None
            return await self._process_batch(batch)
