import asyncio
import time

from bot.load_shedding import ADMISSION_CONCURRENCY, MAX_QUEUE_WAIT_SECONDS, LoadShedder


async def test_requests_queued_behind_slow_work_are_shed_even_if_the_queue_is_short():
    load_shedder = LoadShedder()

    async def run_slow_request():
        if is_admitted := await load_shedder.admit_request():
            time.sleep(1.1 * MAX_QUEUE_WAIT_SECONDS / ADMISSION_CONCURRENCY)
        return is_admitted

    admissions = await asyncio.gather(*(run_slow_request() for _ in range(ADMISSION_CONCURRENCY + 2)))
    assert admissions == [True] * ADMISSION_CONCURRENCY + [False] * 2
    assert await run_slow_request()
