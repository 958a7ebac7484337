"""A process pool for CPU-bound jobs. To save memory, its workers exit when idle."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, closing, suppress
from enum import IntEnum
from functools import partial
from multiprocessing import get_context

from locales import get_language

from . import process
from .queue import WorkerQueue

log = logging.getLogger(__name__)


# Limits on the jobs of one priority that may be waiting or running.
MAX_JOBS_PER_PROCESS = 64
MAX_JOBS_PER_PLAYER = 3
SYSTEM_PLAYER_ID = 0  # the player id of jobs that the bot starts itself
IDLE_TIMEOUT = 30  # seconds; the workers exit after one to two such intervals without a job


class JobPriority(IntEnum):
    HIGH = 0  # a hint, or a deal that someone waits for
    NORMAL = 1  # reviews, replays and pars
    LOW = 2  # deals that are prepared ahead of need


class SolverBusyError(Exception):
    """A rejected job, usually because the queue is full or the player has too many jobs queued."""


class WorkerCrashedError(SolverBusyError):
    """The job's worker died or could not start."""


class WorkerPool:
    def __init__(self, process_count: int = 1) -> None:
        self._process_count = process_count
        self._queue = WorkerQueue(process_count)
        self._executor: ProcessPoolExecutor | None = None
        self._executor_cleanup = ExitStack()
        self._was_used = self._is_failing = self._is_closed = False

    async def run_job[*Arguments, Result](
        self,
        job: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        priority: JobPriority,
        player_id: int = SYSTEM_PLAYER_ID,
    ) -> Result:
        """Run `job(*arguments)` in a worker, in the caller's language, and return its result.

        Raise `SolverBusyError` if the queue for `priority` is full, or `player_id` has reached the per-player
        limit in that queue. If the worker crashes, the job is retried once.
        """
        player_ids = self._queue.list_player_ids(priority)
        exceeds_player_limit = (
            player_id != SYSTEM_PLAYER_ID and player_ids.count(player_id) >= MAX_JOBS_PER_PLAYER
        )
        if exceeds_player_limit or len(player_ids) >= MAX_JOBS_PER_PROCESS * self._process_count:
            raise SolverBusyError
        call = partial(process.run_in_language, get_language().code, job, *arguments)
        async with self._queue.acquire_worker(priority, player_id):
            with suppress(WorkerCrashedError):
                return await self._execute_job(call)
            return await self._execute_job(call)

    def prestart_worker(self) -> None:
        """Start a worker and load the solver, so that an expected search has no startup delay."""
        if not self._executor:
            with suppress(SolverBusyError):
                self._submit_job(process.prepare_solver)
        self._was_used = True

    @property
    def job_count(self) -> int:
        """The number of jobs that are waiting or running."""
        return len(self._queue)

    async def stop_idle_workers(self) -> None:
        """Stop the workers after each `IDLE_TIMEOUT` of inactivity, until cancelled. A job restarts them."""
        while True:
            self._was_used = False
            await asyncio.sleep(IDLE_TIMEOUT)
            if not self._was_used and not self._queue:
                self._stop_pool()

    def close(self) -> None:
        """Stop the workers immediately. Unfinished jobs raise `SolverBusyError`."""
        self._is_closed = True
        self._stop_pool()

    async def _execute_job[Result](self, call: Callable[[], Result]) -> Result:
        future, pool = self._submit_job(call), self._executor
        try:
            result = await asyncio.wrap_future(future)
        except BrokenExecutor as error:
            # Every job in a broken pool fails, and only the first to notice must replace it.
            raise (
                self._discard_broken_pool(error) if self._executor is pool else WorkerCrashedError()
            ) from None
        finally:
            self._was_used = True
        self._is_failing = False
        return result

    def _submit_job[Result](self, call: Callable[[], Result]) -> Future[Result]:
        if self._is_closed:
            raise SolverBusyError
        try:
            self._executor = self._executor or self._start_pool()
            return self._executor.submit(call)
        except (BrokenExecutor, OSError) as error:
            raise self._discard_broken_pool(error) from None

    def _discard_broken_pool(self, error: Exception) -> WorkerCrashedError:
        """Discard the worker pool, and log `error` only for the first of consecutive failures."""
        self._stop_pool()
        if not self._is_failing:
            log.warning("A solver worker died or could not start: %s", error)
        self._is_failing = True
        return WorkerCrashedError()

    def _start_pool(self) -> ProcessPoolExecutor:
        spawn_context = get_context("spawn")  # forking a process that has threads is unsafe
        worker_connection, parent_connection = spawn_context.Pipe(duplex=False)
        self._executor_cleanup.callback(parent_connection.close)  # which makes the workers exit
        pool = ProcessPoolExecutor(
            self._process_count, spawn_context, process.initialize_worker, (worker_connection,)
        )
        self._executor_cleanup.callback(pool.shutdown, wait=False)
        return pool

    def _stop_pool(self) -> None:
        self._executor = None
        self._executor_cleanup.close()


async def compile_solver() -> None:
    """Write the compiled solver to numba's disk cache, unless it is already there.

    The compiler runs in a temporary process, because its memory is released only at exit. Call this before
    importing the bot, to reduce peak memory use and to finish compiling before any interaction arrives.
    """
    log.info("Loading the solver; the first start compiles it, which can take a minute")
    # After WorkerCrashedError, which is already logged, the first search compiles the solver instead.
    with closing(WorkerPool()) as worker_pool, suppress(WorkerCrashedError):
        await worker_pool.run_job(process.prepare_solver, priority=JobPriority.HIGH)
