"""Polling helpers for state that another process changes."""

import asyncio
import time

TIMEOUT_SECONDS = 60  # generous, to allow for a heavily loaded machine


async def wait_until(get_value, predicate=bool):
    """Poll `get_value`, which may be async, until its result satisfies `predicate`. Return that result."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        if asyncio.iscoroutine(value := get_value()):
            value = await asyncio.wait_for(value, deadline - time.monotonic())
        if predicate(value):
            return value
        assert time.monotonic() < deadline, f"Timed out after {TIMEOUT_SECONDS} s; last value: {value!r}"
        await asyncio.sleep(0.01)


async def send_in_batches(interactions, batch_size=25):
    """Consume `interactions`, pausing after each `batch_size` to avoid a backlog. Return them."""
    sent = []
    for interaction in interactions:
        sent.append(interaction)
        if len(sent) % batch_size == 0:
            await asyncio.sleep(0.2)
    return sent
