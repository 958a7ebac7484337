"""A cap on rate-limit waits. discord.py sleeps for any `retry_after`, even days; here a long one raises.

Its `max_ratelimit_timeout` is insufficient: it excludes interaction responses, and rejects every request
after the first in a long window, regardless of the remaining quota.
"""

import asyncio
from http import HTTPStatus
from typing import Any

import aiohttp
import discord
from discord.http import HTTPClient, Ratelimit

MAX_RETRY_AFTER = 15  # seconds
DEFAULT_RETRY_AFTER = 600  # seconds, for a 429 with no valid Retry-After header


def install_rate_limit_cap(trace: aiohttp.TraceConfig) -> None:
    """Make requests raise `discord.HTTPException` for rate limits over `MAX_RETRY_AFTER`.

    `trace` is the client's `http_trace`.
    """
    trace.on_request_end.append(_raise_on_long_rate_limit)
    discord.http.Ratelimit = _CappedRatelimit  # type: ignore[misc]


def expire_global_limits(trace: aiohttp.TraceConfig, http: HTTPClient) -> None:
    """Clear each global rate limit of `http` with a timer. `trace` is the client's `http_trace`.

    discord.py clears the limit in the request that received the 429, so cancelling that request would block
    all later requests.
    """

    async def schedule_expiry(
        session: object, context: object, params: aiohttp.TraceRequestEndParams
    ) -> None:
        if (limit := await _read_rate_limit(params.response)).get("global"):
            asyncio.get_running_loop().call_later(limit["retry_after"], http._global_over.set)

    trace.on_request_end.append(schedule_expiry)


def get_retry_after(error: BaseException | None) -> int:
    """Return the `Retry-After` seconds of `error`, or 0 if it is not a rate limit."""
    if not isinstance(error, discord.HTTPException) or error.status != HTTPStatus.TOO_MANY_REQUESTS:
        return 0
    seconds = error.response.headers.get("Retry-After", "")
    return max(1, int(seconds)) if seconds.isdecimal() else DEFAULT_RETRY_AFTER


async def _raise_on_long_rate_limit(
    session: object, context: object, params: aiohttp.TraceRequestEndParams
) -> None:
    if (limit := await _read_rate_limit(params.response)).get("retry_after", 0) > MAX_RETRY_AFTER:
        raise discord.HTTPException(params.response, limit)


async def _read_rate_limit(response: aiohttp.ClientResponse) -> dict[str, Any]:
    """Return the JSON body of a 429, or an empty dictionary for any other response."""
    if response.status == HTTPStatus.TOO_MANY_REQUESTS and response.content_type == "application/json":
        return dict(await response.json())
    return {}


class _CappedRatelimit(Ratelimit):
    """A bucket that ignores long windows, since the request that exhausts one would block until it resets."""

    def update(self, response: aiohttp.ClientResponse, *, use_clock: bool = False) -> None:
        if float(response.headers.get("X-RateLimit-Reset-After", 0)) <= MAX_RETRY_AFTER:
            super().update(response, use_clock=use_clock)
