"""Fault injection for the next requests to a route, which is named after its handler in `rest.py`.

With the suffix " answer", the fault is applied after the request takes effect and before its response. The
route "websocket" is the gateway handshake.
"""

import asyncio
from collections import defaultdict, deque
from contextlib import contextmanager

from aiohttp import web

from .errors import ApiError
from .rate_limits import RateLimitError


class FaultInjector:
    def __init__(self):
        self._pending = defaultdict(deque)

    def inject_error(self, route, status, times=1, seconds=0.2, scope="user"):
        """Fail the next `times` requests to `route` with `status`.

        For a 429, `seconds` is the retry delay and `scope` is "user" or "global".
        """

        async def raise_error():
            raise (
                RateLimitError(seconds, scope, {}) if status == 429 else ApiError(status, 0, "injected fault")
            )

        self._pending[route] += [raise_error] * times

    def inject_cloudflare_ban(self, route, seconds):
        """Fail the next request to `route` with Cloudflare's HTML 429 and a Retry-After of `seconds`."""

        async def raise_error():
            html = "<!DOCTYPE html>\n<title>Access denied</title>"
            raise web.HTTPTooManyRequests(
                text=html, content_type="text/html", headers={"Retry-After": str(seconds)}
            )

        self._pending[route].append(raise_error)

    def inject_delay(self, route, seconds):
        """Delay the next request to `route` by `seconds` before it takes effect, like a slow upload."""
        self._pending[route].append(lambda: asyncio.sleep(seconds))

    @contextmanager
    def pause_requests(self, route, times=1):
        """Block the next `times` requests to `route` until exit. Yield an event that an arrival sets."""
        arrived, released = asyncio.Event(), asyncio.Event()

        async def wait_for_release():
            arrived.set()
            await released.wait()

        self._pending[route] += [wait_for_release] * times
        try:
            yield arrived
        finally:
            released.set()

    @property
    def is_exhausted(self):
        return not any(self._pending.values())

    async def apply_next_fault(self, route):
        if pending_faults := self._pending[route]:
            await pending_faults.popleft()()
