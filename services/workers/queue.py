"""The worker queue: jobs are ordered by priority, then round-robin by player."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field


@dataclass(eq=False)
class _QueueEntry:
    priority: int
    player_id: int
    ready_event: asyncio.Event = field(default_factory=asyncio.Event)  # set once a worker is free for the job


class WorkerQueue:
    def __init__(self, worker_count: int) -> None:
        self._worker_count = worker_count
        self._entries = list[_QueueEntry]()  # of the jobs that are waiting or running

    def __len__(self) -> int:
        return len(self._entries)

    def list_player_ids(self, priority: int) -> list[int]:
        """Return the player id of each waiting or running job with `priority`."""
        return [entry.player_id for entry in self._entries if entry.priority == priority]

    @asynccontextmanager
    async def acquire_worker(self, priority: int, player_id: int) -> AsyncIterator[None]:
        """Acquire a worker until the context exits. A lower `priority` value is served first.

        Requests are scheduled fairly between players, by `player_id`.
        """
        self._entries.append(entry := _QueueEntry(priority, player_id))
        try:
            self._dispatch_jobs()
            await entry.ready_event.wait()
            yield
        finally:
            self._entries.remove(entry)
            self._requeue_player_jobs(player_id)
            self._dispatch_jobs()

    def _dispatch_jobs(self) -> None:
        while waiting_entries := [entry for entry in self._entries if not entry.ready_event.is_set()]:
            if len(self._entries) - len(waiting_entries) >= self._worker_count:
                return
            entry = min(waiting_entries, key=lambda entry: entry.priority)
            entry.ready_event.set()
            self._requeue_player_jobs(entry.player_id)

    def _requeue_player_jobs(self, player_id: int) -> None:
        self._entries.sort(key=lambda entry: entry.player_id == player_id)
