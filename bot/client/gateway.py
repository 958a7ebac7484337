"""Corrections to the gateway client of discord.py 2.7.1."""

import asyncio
from typing import Any

import aiohttp
import discord
from discord.gateway import DiscordClientWebSocketResponse, DiscordWebSocket, ReconnectWebSocket
from discord.shard import Shard
from yarl import URL

from .retries import retry_until_reachable


class RetryingClient(discord.AutoShardedClient):
    """A client that retries each startup step until Discord is reachable, and stops at a fatal close code."""

    def __init__(self, **options: Any) -> None:
        discord.http.DiscordClientWebSocketResponse = _CloseCodePreservingSocket  # type: ignore[attr-defined]
        super().__init__(**options)

    async def login(self, token: str) -> None:
        await retry_until_reachable(lambda: self._attempt_login(token))

    async def launch_shards(self) -> None:
        await retry_until_reachable(super().launch_shards)  # for its request of the recommended shard count

    async def launch_shard(self, gateway: URL, shard_id: int, *, initial: bool = False) -> None:
        """Connect shard `shard_id` to `gateway`. `initial` is true for the first shard.

        The base method retries recursively, and even after a fatal error.
        """
        websocket = await retry_until_reachable(
            lambda: asyncio.wait_for(
                DiscordWebSocket.from_client(self, initial=initial, gateway=gateway, shard_id=shard_id),
                self.shard_connect_timeout,
            )
        )
        shard = Shard(websocket, self, self._AutoShardedClient__queue.put_nowait)  # type: ignore[attr-defined]
        # Otherwise a disconnect before HELLO is retried with no backoff, or terminates the client.
        shard._handled_exceptions += (ReconnectWebSocket,)
        self._AutoShardedClient__shards[shard_id] = shard  # type: ignore[attr-defined]
        shard.launch()

    async def _attempt_login(self, token: str) -> None:
        try:
            await super().login(token)
        except Exception:
            # Each login opens a new HTTP session, and closing this one also closes its connector.
            await self.http.close()
            self.http.connector = discord.utils.MISSING
            raise


class _CloseCodePreservingSocket(DiscordClientWebSocketResponse):
    """A socket that keeps the received close code, which aiohttp replaces with 1006 if its reply fails."""

    _received_close_code: int | None = None

    @property
    def close_code(self) -> int | None:
        return self._received_close_code or super().close_code

    async def receive(self, timeout: float | None = None) -> Any:
        message = await super().receive(timeout)
        if message.type is aiohttp.WSMsgType.CLOSE:
            self._received_close_code = message.data
        return message
