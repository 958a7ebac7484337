"""The job scheduler. Each job reads its state from the database, so a restart skips and repeats nothing."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import datetime

from domain.contests import get_next_half_hour
from services.concurrency import run_concurrently

from ..client.errors import DISCORD_ERRORS

log = logging.getLogger(__name__)

JOB_CONCURRENCY = 48  # enough to use the whole rate limit, even if each request takes a second

type JobStep = Callable[[datetime], Awaitable[None]]


async def run_scheduled_job(steps: Sequence[JobStep], get_time: Callable[[], datetime]) -> None:
    """Run `steps` in order, immediately and then every 30 minutes. A failed step skips later steps."""
    while True:
        started_at = get_time()
        await run_and_log_errors(_run_steps(steps, started_at), "A scheduled job")
        while (delay := (get_next_half_hour(started_at) - get_time()).total_seconds()) > 0:
            await asyncio.sleep(delay)


def suppress_step_errors(step: JobStep) -> JobStep:
    """Wrap `step` so that its failure is logged and doesn't skip later steps."""
    return lambda now: run_and_log_errors(step(now), "A scheduled job")


async def process_items_concurrently[T](
    items: Iterable[T], process_item: Callable[[T], Awaitable[object]], describe_item: Callable[[T], str]
) -> None:
    """Run `process_item` concurrently on all `items`.

    A failure is logged with `describe_item`, and doesn't cancel the other items.
    """
    await run_concurrently(
        lambda item: run_and_log_errors(process_item(item), describe_item(item)), items, JOB_CONCURRENCY
    )


async def _run_steps(steps: Sequence[JobStep], now: datetime) -> None:
    for step in steps:
        await step(now)


async def run_and_log_errors(operation: Awaitable[object], description: str) -> None:
    """Await `operation`, and log any failure with `description`. A scheduled job retries it later."""
    try:
        await operation
    except DISCORD_ERRORS as error:
        log.warning("%s will be tried again in half an hour: %r", description, error)
    except Exception:
        log.exception("%s failed, and will be tried again in half an hour", description)
