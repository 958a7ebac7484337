import asyncio
import errno
import os
import signal
import time
from contextlib import closing

import pytest

from locales import use_language
from services.workers.pool import (
    MAX_JOBS_PER_PLAYER,
    JobPriority,
    SolverBusyError,
    WorkerCrashedError,
    WorkerPool,
    compile_solver,
)
from services.workers.process import prepare_solver

from ..loopback.polling import wait_until
from .jobs import get_language_code, get_loaded_modules

HIGH, NORMAL, LOW = JobPriority
ADA, BOB, CYD = 1, 2, 3


@pytest.fixture
def worker_pool():
    worker_pool = WorkerPool()
    yield worker_pool
    worker_pool.close()


async def enqueue_job(worker_pool, job, *arguments, priority=NORMAL, player_id=0):
    task = asyncio.create_task(worker_pool.run_job(job, *arguments, priority=priority, player_id=player_id))
    await asyncio.sleep(0)
    return task


@pytest.fixture
async def blocking_fifo(worker_pool, tmp_path):
    """Yield a FIFO that a job of `ADA` reads, which blocks the worker until a test writes to it."""
    os.mkfifo(blocking_fifo := tmp_path / "gate")
    await worker_pool.run_job(int, priority=HIGH)
    blocked_job = await enqueue_job(worker_pool, blocking_fifo.read_text, player_id=ADA)
    yield blocking_fifo
    blocked_job.cancel()


async def unblock_worker(blocking_fifo):
    await asyncio.to_thread(blocking_fifo.write_text, "open")


@pytest.fixture
async def short_idle_timeout(worker_pool, monkeypatch):
    """Set the idle timeout to 0.1 s, and run the task that enforces it."""
    monkeypatch.setattr("services.workers.pool.IDLE_TIMEOUT", 0.1)
    idle_task = asyncio.create_task(worker_pool.stop_idle_workers())
    yield
    idle_task.cancel()


def is_process_alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


async def test_jobs_run_by_priority_then_round_robin_by_player(worker_pool, blocking_fifo):
    requests = [
        (LOW, CYD),
        (NORMAL, ADA),
        (NORMAL, ADA),
        (NORMAL, BOB),
        (NORMAL, BOB),
        (NORMAL, CYD),
        (HIGH, ADA),
    ]
    jobs = [
        await enqueue_job(worker_pool, time.monotonic_ns, priority=priority, player_id=player_id)
        for priority, player_id in requests
    ]
    await unblock_worker(blocking_fifo)
    completion_order = [job for _, job in sorted(zip(await asyncio.gather(*jobs), requests, strict=True))]
    assert completion_order == [
        (HIGH, ADA),
        (NORMAL, BOB),
        (NORMAL, CYD),
        (NORMAL, ADA),
        (NORMAL, BOB),
        (NORMAL, ADA),
        (LOW, CYD),
    ]
    assert worker_pool.job_count == 0


async def test_a_second_process_does_not_wait_for_the_first(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with closing(WorkerPool(process_count=2)) as worker_pool:
        read_job, write_job = (
            worker_pool.run_job(pipe.read_text, priority=NORMAL),
            worker_pool.run_job(pipe.write_text, "hi", priority=NORMAL),
        )
        assert await asyncio.gather(read_job, write_job) == ["hi", 2]


async def test_per_player_limit_leaves_capacity_for_other_players(worker_pool, blocking_fifo, monkeypatch):
    monkeypatch.setattr("services.workers.pool.MAX_JOBS_PER_PROCESS", MAX_JOBS_PER_PLAYER + 1)
    ada_jobs = [await enqueue_job(worker_pool, int, player_id=ADA) for _ in range(9)]
    bob_job, cyd_job = [await enqueue_job(worker_pool, int, player_id=player) for player in (BOB, CYD)]
    hint = await enqueue_job(worker_pool, int, priority=HIGH, player_id=ADA)
    await unblock_worker(blocking_fifo)
    assert await hint == 0
    assert (await asyncio.gather(*ada_jobs, return_exceptions=True)).count(0) == MAX_JOBS_PER_PLAYER - 1
    assert await bob_job == 0
    with pytest.raises(SolverBusyError):
        await cyd_job


async def test_cancelled_job_is_dequeued_without_running(worker_pool, blocking_fifo, tmp_path):
    job = await enqueue_job(worker_pool, (tmp_path / "done").touch)
    job.cancel()
    await wait_until(lambda: worker_pool.job_count == 1)
    await unblock_worker(blocking_fifo)
    assert not await worker_pool.run_job((tmp_path / "done").exists, priority=LOW)


async def test_close_stops_the_worker_and_fails_pending_jobs(worker_pool):
    pid = await worker_pool.run_job(os.getpid, priority=HIGH)
    jobs = [await enqueue_job(worker_pool, time.sleep, 3600), await enqueue_job(worker_pool, int)]
    worker_pool.close()
    for job in jobs:
        with pytest.raises(SolverBusyError):
            await job
    await wait_until(lambda: not is_process_alive(pid))


async def test_crashed_worker_is_replaced_and_its_jobs_complete(worker_pool):
    first_pid = await worker_pool.run_job(os.getpid, priority=NORMAL)
    jobs = [await enqueue_job(worker_pool, time.sleep, 0.2), await enqueue_job(worker_pool, os.getpid)]
    os.kill(first_pid, signal.SIGKILL)
    assert (await asyncio.gather(*jobs))[1] != first_pid


async def test_failing_or_crashing_job_does_not_affect_later_jobs(worker_pool):
    with pytest.raises(ValueError, match="seven"):
        await worker_pool.run_job(int, "seven", priority=HIGH)
    with pytest.raises(WorkerCrashedError):
        await worker_pool.run_job(os._exit, 1, priority=HIGH)
    assert await worker_pool.run_job(int, priority=HIGH) == 0


async def test_worker_start_failure_is_logged_once_and_retried(worker_pool, monkeypatch, caplog):
    def raise_process_limit_error(_process):
        raise OSError(errno.EAGAIN, "No more processes")

    with monkeypatch.context() as patch:
        patch.setattr("multiprocessing.process.BaseProcess.start", raise_process_limit_error)
        for _ in range(3):
            worker_pool.prestart_worker()
            with pytest.raises(WorkerCrashedError):
                await worker_pool.run_job(int, priority=HIGH)
    [line] = caplog.messages
    assert "No more processes" in line
    assert await worker_pool.run_job(int, priority=HIGH) == 0


async def test_job_longer_than_the_idle_timeout_is_not_interrupted(worker_pool, short_idle_timeout, caplog):
    await worker_pool.run_job(time.sleep, 0.3, priority=HIGH)
    assert caplog.messages == []


async def test_job_runs_in_the_caller_language(worker_pool):
    with use_language("de"):
        assert await worker_pool.run_job(get_language_code, priority=NORMAL) == "de"
    assert await worker_pool.run_job(get_language_code, priority=NORMAL) == "en"


async def test_idle_worker_exits_and_the_next_imports_only_required_modules(worker_pool, short_idle_timeout):
    pid = await worker_pool.run_job(os.getpid, priority=HIGH)
    await wait_until(lambda: not is_process_alive(pid))
    pid, modules = await worker_pool.run_job(get_loaded_modules, priority=NORMAL)
    assert not {"numpy", "numba", "discord", "typer"} & modules
    await wait_until(lambda: not is_process_alive(pid))
    worker_pool.prestart_worker()
    assert "numba" in (await worker_pool.run_job(get_loaded_modules, priority=NORMAL))[1]


@pytest.mark.slow
async def test_solver_is_compiled_once_in_a_temporary_process(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    await compile_solver()
    with closing(WorkerPool(process_count=2)) as worker_pool:
        results = await asyncio.gather(
            *(worker_pool.run_job(prepare_solver, priority=NORMAL) for _ in range(2))
        )
    assert results == [False, False]
    assert list(tmp_path.rglob("*.nbc"))
