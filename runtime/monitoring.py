"""The `/health` and `/metrics` endpoints."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from bot import metrics
from bot.client.client import PyramidBot
from data.database import Database

from .application import Application

LAG_SAMPLE_INTERVAL = 0.25
PING_TIMEOUT = 2


@asynccontextmanager
async def serve_monitoring_endpoints(application: Application, host: str, port: int) -> AsyncIterator[None]:
    """Serve `/health` and `/metrics` for `application` on `host` and `port` until the context exits."""

    async def check_health(_: web.Request) -> web.Response:
        checks = {
            "gateway": _is_gateway_connected(application.bot),
            "database": await _is_database_writable(application.store.database),
        }
        return web.json_response(checks, status=200 if all(checks.values()) else 503)

    app = web.Application()
    app.add_routes([web.get("/health", check_health), web.get("/metrics", make_aiohttp_handler())])
    metrics.SOLVER_QUEUE_DEPTH_GAUGE.set_function(lambda: application.worker_pool.job_count)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    lag_task = asyncio.create_task(_measure_loop_lag())
    try:
        await web.TCPSite(runner, host, port).start()
        yield
    finally:
        lag_task.cancel()
        await runner.cleanup()


def _is_gateway_connected(bot: PyramidBot) -> bool:
    expected_shard_count = len(bot.shard_ids) if bot.shard_ids else bot.shard_count
    return sum(not shard.is_closed() for shard in bot.shards.values()) == expected_shard_count


async def _is_database_writable(database: Database) -> bool:
    try:
        await asyncio.wait_for(database.check_writable(), PING_TIMEOUT)
    except Exception:  # each driver raises its own exceptions
        return False
    return True


async def _measure_loop_lag() -> None:
    while True:
        expected_wake_time = time.perf_counter() + LAG_SAMPLE_INTERVAL
        await asyncio.sleep(LAG_SAMPLE_INTERVAL)
        metrics.EVENT_LOOP_LAG_HISTOGRAM.observe(max(0, time.perf_counter() - expected_wake_time))
