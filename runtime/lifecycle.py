"""The bot process's lifecycle: startup, login and graceful shutdown."""

import gc
import logging
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

import aiohttp
import discord

from bot.client.client import PyramidBot
from bot.client.log_filters import add_connection_filters

from .application import open_application
from .login_backoff import wait_for_login
from .monitoring import serve_monitoring_endpoints
from .proxy import get_discord_proxy
from .settings import TOKEN_LOCATION_HINT, InvalidSettingsError, Settings

log = logging.getLogger(__name__)

# Allocations between two garbage collections. Python's default is too low under load, where every
# interaction that awaits Discord's response holds hundreds of objects.
GC_GEN0_THRESHOLD = 50_000
_TOKEN_REJECTED_MESSAGE = (
    f"Discord rejected DISCORD_TOKEN. Press Reset Token on {TOKEN_LOCATION_HINT}, and use the new token."
)
_UNTRUSTED_CERTIFICATE_MESSAGE = (
    "This host doesn't trust Discord's certificate: {reason}. Check the host's date, and install its root "
    "certificates (the ca-certificates package; on macOS, Python's Install Certificates.command). "
    "Behind a proxy that inspects traffic, set SSL_CERT_FILE to the proxy's certificate."
)
_FATAL_CLOSE_CODE_MESSAGE = (
    "Discord closed the gateway connection with the fatal code {code}. Upgrade the bot."
)
_MESSAGES_BY_CLOSE_CODE = {
    4004: _TOKEN_REJECTED_MESSAGE,
    4010: "Discord rejected the shards. Check PYRAMID_SHARDS and PYRAMID_SHARD_COUNT.",
    4011: "The bot is in too many servers for its shards. Raise PYRAMID_SHARD_COUNT, or leave it unset.",
}


async def serve_bot(settings: Settings, token: str) -> None:
    """Run the bot with `settings` and `token` until cancelled, then drain the in-flight interactions."""
    for handler in logging.getLogger().handlers:  # `configure_logging` runs before discord.py is imported
        add_connection_filters(handler)
    async with AsyncExitStack() as stack:
        shard_ids = list(settings.shards) if settings.shards else None
        application = await stack.enter_async_context(
            open_application(
                settings.database,
                shard_count=settings.shard_count,
                shard_ids=shard_ids,
                worker_count=settings.workers,
                privacy_url=settings.privacy_url,
                proxy=get_discord_proxy(),
            )
        )
        bot = application.bot
        if port := settings.monitor_port:
            try:
                await stack.enter_async_context(
                    serve_monitoring_endpoints(application, settings.monitor_host, port)
                )
            except OSError as error:
                raise InvalidSettingsError(
                    f"Can't listen on {settings.monitor_host} port {port} ({error.strerror}). "
                    "Change PYRAMID_MONITOR_HOST or PYRAMID_MONITOR_PORT."
                ) from None
        await stack.enter_async_context(bot)
        stack.push_async_callback(application.router.drain_requests)
        _install_invite_link_hook(bot)
        stack.enter_context(_translate_fatal_errors())
        await bot.login(token)
        await wait_for_login(bot)
        # Existing objects live until exit. Scanning them in every full collection would add latency.
        gc.freeze()
        gc.set_threshold(GC_GEN0_THRESHOLD)
        try:
            await bot.connect()
        finally:
            log.info("Stopping")


@contextmanager
def _translate_fatal_errors() -> Iterator[None]:
    """Convert unrecoverable connection errors into an `InvalidSettingsError` with a one-line message."""
    try:
        yield
    except discord.LoginFailure:
        raise InvalidSettingsError(_TOKEN_REJECTED_MESSAGE) from None
    except aiohttp.ClientConnectorCertificateError as error:
        raise InvalidSettingsError(
            _UNTRUSTED_CERTIFICATE_MESSAGE.format(reason=error.certificate_error)
        ) from None
    except discord.ConnectionClosed as error:
        message = _MESSAGES_BY_CLOSE_CODE.get(error.code, _FATAL_CLOSE_CODE_MESSAGE.format(code=error.code))
        raise InvalidSettingsError(message) from None
    except discord.PrivilegedIntentsRequired:  # discord.py's exception for close code 4014
        raise InvalidSettingsError(_FATAL_CLOSE_CODE_MESSAGE.format(code=4014)) from None


def _install_invite_link_hook(bot: PyramidBot) -> None:
    """Print the invite link of `bot` immediately after login, before any setup step can fail."""
    original_setup_hook = bot.setup_hook

    @bot.event
    async def setup_hook() -> None:
        print(f"Invite the bot to a server: {bot.invite_link}", flush=True)
        await original_setup_hook()
