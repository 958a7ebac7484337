"""The loopback Discord server."""

import asyncio
import socket
from collections import Counter, OrderedDict, defaultdict

from aiohttp import web

from . import rest, schema
from .application import Application
from .channels import Channel
from .emoji import EmojiStore
from .faults import FaultInjector
from .gateway import Gateway
from .guilds import Guild, generate_guild_id
from .ids import TOKEN
from .interactions import TOKEN_TTL_SECONDS
from .latency import LatencySimulator
from .member_clock import MemberClock
from .members import Member
from .process import BotProcess
from .rate_limits import RateLimiter
from .tls import create_tls_context


class LoopbackDiscord:
    """An async context manager that serves the API and gateway, and kills spawned processes on exit."""

    def __init__(self, directory):
        self.directory, self.database, self.token = directory, directory / "pyramid.db", TOKEN
        self.gateway, self.faults = Gateway(self), FaultInjector()
        self.application, self.latency, self.rate_limits = Application(), LatencySimulator(), RateLimiter()
        self.emoji = EmojiStore()
        self.checks_schema = schema.OPENAPI_PATH.exists()
        self.guilds, self.channels, self.interactions = {}, {}, OrderedDict()
        self.request_counts = Counter()  # by route
        self.member_clocks = defaultdict(MemberClock)  # by user id
        self.violations = []
        self.processes = []
        self.default_channel = self.create_channel(generate_guild_id())

    async def __aenter__(self):
        app = web.Application(client_max_size=100 << 20)
        app.add_routes([*rest.build_routes(self), web.get("/gateway", self.gateway.handle_connection)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await self.start_listener(self.reserve_address())
        return self

    async def __aexit__(self, *_):
        await asyncio.gather(*(process.kill_process_group() for process in self.processes))
        await self._runner.cleanup()

    def reserve_address(self, *, is_tls=False):
        """Point new processes at a free port, which refuses connections until `listen` gets its socket."""
        listener = socket.socket()
        listener.bind(("127.0.0.1", 0))
        address = f"{'s' if is_tls else ''}://127.0.0.1:{listener.getsockname()[1]}"
        self.api_url, self.gateway_url = f"http{address}{rest.API_PREFIX}", f"ws{address}/gateway"
        return listener

    async def start_listener(self, listener, ssl_context=None):
        await web.SockSite(self._runner, listener, ssl_context=ssl_context, backlog=4096).start()

    async def enable_tls(self):
        """Serve new processes over TLS. Return the certificate's path, for their SSL_CERT_FILE."""
        certificate = self.directory / "self-signed.pem"
        await self.start_listener(self.reserve_address(is_tls=True), create_tls_context(certificate))
        return certificate

    @property
    def commands(self):
        return self.application.commands

    def get_or_create_guild(self, guild_id):
        if guild_id not in self.guilds:
            self.guilds[guild_id] = Guild(guild_id)
        return self.guilds[guild_id]

    def create_channel(self, guild_id, **attributes):
        channel = Channel(guild_id, guild=guild_id and self.get_or_create_guild(guild_id), **attributes)
        self.channels[channel.id] = channel
        return channel

    def create_member(self, name="ada", channel=None, **attributes):
        return Member(self, channel or self.default_channel, name, **attributes)

    def deliver_interaction(self, interaction):
        """Send `interaction` to the bot. Call it again to simulate a duplicate delivery."""
        self.interactions[interaction.token] = interaction
        if next(iter(self.interactions.values())).age > TOKEN_TTL_SECONDS:
            self.interactions.popitem(last=False)
        if not self.application.endpoint_url:
            guild_id, payload = interaction.channel.guild_id, interaction.to_payload()
            interaction.delivery_count += self.gateway.dispatch_event(guild_id, "INTERACTION_CREATE", payload)
        return interaction

    async def spawn_process(self, *arguments, module="runtime", clock_ahead=0, python=None, **environment):
        """Start `module` with `arguments` (default: `pyramid run`), without waiting for it.

        The process's clock is `clock_ahead` seconds ahead of this server's.
        """
        environment["LOOPBACK_CLOCK_AHEAD"] = clock_ahead
        process = await BotProcess.start_process(self, module, arguments or ["run"], environment, python)
        self.processes.append(process)
        return process

    async def start_bot(self, *arguments, **options):
        """Spawn a bot process and wait until it has logged in."""
        login_count = self.gateway.login_count
        process = await self.spawn_process(*arguments, **options)
        await process.wait_for_condition(lambda: self.gateway.login_count > login_count)
        return process
