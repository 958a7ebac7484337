"""The gateway websocket: IDENTIFY, heartbeats, event dispatch and RESUME."""

import asyncio
import json
import secrets
from collections import deque
from compression.zstd import ZstdCompressor
from contextlib import suppress

from aiohttp import WSMsgType, web

from .errors import ApiError
from .ids import APPLICATION_PAYLOAD, BOT_USER

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
UNKNOWN_ERROR, AUTHENTICATION_FAILED = 4000, 4004
MAX_LOGINS_PER_DAY = 1000


class Session:
    """One shard's gateway session. It outlives its connection, so that it can be resumed."""

    def __init__(self, shard, outbox):
        self.id, self.shard, self.outbox = secrets.token_hex(8), shard, outbox
        self.sequence, self.replay_buffer = 0, deque(maxlen=1000)

    def has_guild(self, guild_id):
        shard, shard_count = self.shard
        return ((guild_id or 0) >> 22) % shard_count == shard

    def dispatch_event(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "s": self.sequence, "t": event, "d": data}).encode()
        self.replay_buffer.append((self.sequence, frame))
        if self.outbox:
            self.outbox.put_nowait(frame)


class Gateway:
    def __init__(self, discord):
        self._discord, self._sockets = discord, {}  # each socket's transport
        self.sessions = []
        self.login_count = self.resume_count = 0
        self.identify_close_code = None  # if set, every IDENTIFY is rejected with it
        self.early_close_codes = []  # the next connections are closed with these, before HELLO
        self.logins_reset_after = 24 * 60 * 60
        self.round_robin = False  # among sessions of the same shard, which otherwise all get every event

    @property
    def connected_sessions(self):
        return [session for session in self.sessions if session.outbox]

    def dispatch_event(self, guild_id, event, data):
        """Send `event` to the sessions of `guild_id`, and return how many received it."""
        sessions = [session for session in self.sessions if session.has_guild(guild_id)]
        if self.round_robin:
            sessions = sessions[:1]
            self.sessions.sort(key=lambda session: session in sessions)
        for session in sessions:
            session.dispatch_event(event, data)
        return len(sessions)

    async def close_connections(self, code=UNKNOWN_ERROR):
        for session in self.sessions:
            session.outbox = None
        await asyncio.gather(*(self._close_socket(socket, code) for socket in self._sockets))

    async def _close_socket(self, socket, code):
        """Send a close frame with `code`, and close the connection without waiting for the client's frame."""
        if transport := self._sockets.get(socket):
            await socket.send_frame(code.to_bytes(2), WSMsgType.CLOSE)
            transport.close()

    def to_payload(self):
        limit = {
            "total": MAX_LOGINS_PER_DAY,
            "remaining": MAX_LOGINS_PER_DAY - self.login_count,
            "reset_after": int(self.logins_reset_after * 1000),
            "max_concurrency": 1,
        }
        return {"url": self._discord.gateway_url, "shards": 1, "session_start_limit": limit}

    async def handle_connection(self, request):
        try:
            await self._discord.faults.apply_next_fault("websocket")
        except ApiError as error:
            return web.Response(status=error.status)
        socket, outbox = web.WebSocketResponse(compress=False), asyncio.Queue()
        await socket.prepare(request)
        self._sockets[socket] = request.transport
        if self.early_close_codes:
            await self._close_socket(socket, self.early_close_codes.pop(0))
        send_task = asyncio.create_task(_send_frames(outbox, socket, request.query.get("compress")))
        outbox.put_nowait(json.dumps({"op": HELLO, "d": {"heartbeat_interval": 41_250}}).encode())
        try:
            async for frame in socket:
                if frame.type != WSMsgType.TEXT:
                    break
                message = json.loads(frame.data)
                operation, data = message["op"], message["d"]
                if operation == HEARTBEAT:
                    outbox.put_nowait(json.dumps({"op": HEARTBEAT_ACK}).encode())
                elif operation in (IDENTIFY, RESUME):
                    if data["token"] != self._discord.token:
                        await self._close_socket(socket, AUTHENTICATION_FAILED)
                    elif operation == IDENTIFY and self.identify_close_code:
                        self.login_count += 1
                        await self._close_socket(socket, self.identify_close_code)
                    elif operation == IDENTIFY:
                        self._handle_identify(data, outbox)
                    else:
                        self._handle_resume(data, outbox)
        finally:
            send_task.cancel()
            del self._sockets[socket]
            for session in self.sessions:
                if session.outbox is outbox:
                    session.outbox = None
        return socket

    def _handle_identify(self, data, outbox):
        self.login_count += 1
        session = Session(data.get("shard", [0, 1]), outbox)
        self.sessions = [
            existing for existing in self.sessions if existing.outbox or existing.shard != session.shard
        ]
        self.sessions.append(session)
        ready_payload = {"session_id": session.id, "resume_gateway_url": self._discord.gateway_url}
        ready_payload |= {
            "user": BOT_USER,
            "application": APPLICATION_PAYLOAD,
            "guilds": [],
            "shard": session.shard,
        }
        session.dispatch_event("READY", ready_payload)

    def _handle_resume(self, data, outbox):
        session = next((session for session in self.sessions if session.id == data["session_id"]), None)
        if session is None:
            outbox.put_nowait(json.dumps({"op": INVALID_SESSION, "d": False}).encode())
            return
        self.resume_count += 1
        session.outbox = outbox
        for sequence, frame in session.replay_buffer:
            if sequence > (data["seq"] or 0):
                outbox.put_nowait(frame)
        session.dispatch_event("RESUMED", {})


async def _send_frames(outbox, socket, compression):
    """Send the frames of `outbox` to `socket`, with `compression`.

    As with Discord, compression lets one socket read deliver hundreds of events to a busy bot.
    """
    assert compression in (None, "zstd-stream"), f"unsupported compression {compression!r}"
    compressor = ZstdCompressor(level=1)
    with suppress(ConnectionError):
        while True:
            frame = await outbox.get()
            if compression == "zstd-stream":
                await socket.send_bytes(compressor.compress(frame, ZstdCompressor.FLUSH_BLOCK))
            else:
                await socket.send_frame(frame, WSMsgType.TEXT)
