"""The demo: the real bot in a guild that simcord simulates, shown in a browser."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord
from simcord.backend.cdn import CDN_BASE

from bot.client.emoji_registry import EmojiRegistry
from bot.views.lobby import build_lobby_message
from domain.guild_config import GuildConfig
from renderer.emoji import render_emoji_set

from .application import open_application
from .demo_backend import DemoBackend
from .demo_history import SIMULATED_PLAYER_NAMES, seed_history
from .settings import InvalidSettingsError

CHANNEL_TOPIC = "A simulated server. Ada manages it, and Ben is a member."
WELCOME_MESSAGE = (
    "Everything here is simulated. The players on the leaderboards are the engine's, not people."
)
CLOCK_SYNC_INTERVAL = 0.1
SIMCORD_SETTLE_TIMEOUT = 120  # the first search on a machine compiles the solver


async def serve_demo(port: int, on_ready: Callable[[str], None]) -> None:
    """Serve the demo on `port` and pass its URL to `on_ready`.

    Run until cancelled, or until the browser page requests shutdown.
    """
    # This logger's warnings apply only to a real Discord application.
    logging.getLogger("bot.client.command_sync").setLevel(logging.ERROR)
    async with AsyncExitStack() as stack:
        directory = stack.enter_context(TemporaryDirectory(prefix="pyramid-demo-"))
        application = await stack.enter_async_context(
            open_application(str(Path(directory, "demo.db")), shard_count=1)
        )
        env = simcord.Env(application.bot, settle_timeout=SIMCORD_SETTLE_TIMEOUT)
        env.backend = DemoBackend()
        env.backend.bot_user.name = "Pyramid"
        _sync_clock(env)
        application.refresh_coalescer.interval = 0  # simcord would delay each response by it
        # simcord delays each response until the bot's tasks are idle, so these jobs start outside it.
        background_jobs, application.bot.background_jobs = application.bot.background_jobs, []
        await env.start()
        stack.push_async_callback(env.shutdown)

        emoji_assets = await upload_emoji(application.emoji_registry)

        guild = env.create_guild("Pyramid Club")
        channel = guild.create_text_channel("games", topic=CHANNEL_TOPIC)
        guild.create_text_channel("news")  # so that a channel can be chosen for the recap, or for boards
        manager_role = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
        ada = guild.add_member(env.create_user("Ada"), roles=[manager_role])
        ben = guild.add_member(env.create_user("Ben"))
        send_message = application.bot.get_partial_messageable(channel.id).send
        await send_message(WELCOME_MESSAGE)
        now = env.now()
        await application.scoreboard_publisher.post_scoreboard(guild.id, now.date(), channel.id, now)
        await send_message(**build_lobby_message(GuildConfig(guild.id)).to_send_kwargs())
        simulated_player_ids = [guild.add_member(env.create_user(name)).id for name in SIMULATED_PLAYER_NAMES]
        history_job = partial(seed_history, application, guild.id, simulated_player_ids, now)
        application.bot.background_jobs = [*background_jobs, history_job, partial(_run_clock_sync_loop, env)]
        application.bot.start_background_tasks()
        stack.push_async_callback(application.bot.stop_background_tasks)

        preview = env.preview(channel, viewers=[ada, ben], layout="channel", assets=emoji_assets, port=port)
        try:
            await stack.enter_async_context(preview)
        except (OSError, simcord.SetupError) as error:
            raise InvalidSettingsError(f"Can't serve the demo ({error}). Try another --port.") from None
        on_ready(preview.url)
        await preview.wait_closed()


async def upload_emoji(emoji_registry: EmojiRegistry) -> dict[str, tuple[str, bytes]]:
    """Sync `emoji_registry`, and return each emoji's filename and image by CDN URL.

    simcord doesn't store emoji images, so its preview needs them as assets.
    """
    await emoji_registry.sync_emoji()
    return {
        f"{CDN_BASE}/emojis/{emoji_registry.ids_by_name[name]}.png": (f"{name}.png", image)
        for name, image in render_emoji_set().items()
    }


def _sync_clock(env: simcord.Env) -> None:
    env.backend.advance_clock(max(0, (datetime.now(UTC) - env.now()).total_seconds()))


async def _run_clock_sync_loop(env: simcord.Env) -> None:
    """Advance the simulated clock of `env` continuously, so that dailies open and close."""
    while True:
        await asyncio.sleep(CLOCK_SYNC_INTERVAL)
        _sync_clock(env)
