"""Retrying startup steps while the network or Discord is unavailable."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from http import HTTPStatus

import aiohttp
import discord
from discord.gateway import ReconnectWebSocket

from .rate_limits import get_retry_after

log = logging.getLogger(__name__)

MIN_RETRY_DELAY, MAX_RETRY_DELAY = 1, 60  # seconds
_CONNECTION_ERRORS = (
    OSError,  # includes TimeoutError
    aiohttp.ClientError,
    discord.HTTPException,
    discord.GatewayNotFound,
    ReconnectWebSocket,
)
_IP_BLOCKED_MESSAGE = (
    "Discord has blocked this host's address for too many requests, which on a shared host may be another "
    "bot's. The bot waits, and then logs in again"
)


async def retry_until_reachable[T](operation: Callable[[], Awaitable[T]]) -> T:
    """Return the result of `operation`, retrying with exponential backoff and logging one line per retry.

    Raise `discord.LoginFailure` for an invalid token and `aiohttp.ClientConnectorCertificateError` for an
    untrusted certificate, without retrying, because only the operator can correct either.
    """
    backoff = MIN_RETRY_DELAY
    while True:
        try:
            return await operation()
        except aiohttp.ClientConnectorCertificateError:
            raise
        except _CONNECTION_ERRORS as error:
            cause = (isinstance(error, discord.GatewayNotFound) and error.__cause__) or error
            if isinstance(cause, discord.HTTPException) and cause.status == HTTPStatus.UNAUTHORIZED:
                raise discord.LoginFailure from error
            if delay := get_retry_after(cause):
                log.warning(_IP_BLOCKED_MESSAGE, extra={"seconds": delay})
            else:
                delay, backoff = backoff, min(2 * backoff, MAX_RETRY_DELAY)
                reason = describe_connection_error(cause)
                log.warning("Can't reach Discord (%s). The bot will retry", reason, extra={"seconds": delay})
        await asyncio.sleep(delay)


def describe_connection_error(error: BaseException) -> str:
    """Return a single-line description of `error`, without the response body, which can be HTML."""
    match error:
        case discord.HTTPException() | aiohttp.ClientResponseError():
            return f"HTTP status {error.status}"
        case ReconnectWebSocket():
            return "the gateway closed the connection"
        case _:
            return " ".join(str(error).split()) or type(error).__name__
