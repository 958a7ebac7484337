"""A TCP proxy for simulating a PostgreSQL outage."""

import asyncio
from contextlib import suppress

from sqlalchemy import make_url

from .monitoring import find_free_port


class TcpProxy:
    def __init__(self, url):
        self._target, self._port, self._writers = make_url(url), find_free_port(), set()
        self.url = self._target.set(host="127.0.0.1", port=self._port)

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._handle_connection, "127.0.0.1", self._port)

    async def __aexit__(self, *_):
        self._server.close()
        while self._writers:
            self._writers.pop().transport.abort()

    async def _handle_connection(self, client_reader, client):
        server_reader, server = await asyncio.open_connection(self._target.host, self._target.port or 5432)
        self._writers |= {client, server}
        await asyncio.gather(_forward_stream(client_reader, server), _forward_stream(server_reader, client))


async def _forward_stream(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            writer.write(data)
    writer.close()
