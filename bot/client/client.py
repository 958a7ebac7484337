"""The Discord client."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine

import discord

from .clock import DiscordClock
from .command_sync import register_commands
from .duplicate_detection import DuplicateProcessDetector
from .gateway import RetryingClient
from .rate_limits import expire_global_limits, install_rate_limit_cap
from .tasks import cancel_tasks
from .translator import CommandTranslator

# Playing requires no permission. These let the bot post the scoreboard and the recap, each once.
INVITE_PERMISSIONS = discord.Permissions(
    attach_files=True, view_channel=True, send_messages=True, read_message_history=True
)


class PyramidBot(RetryingClient):
    """The bot's client. `tree` and `on_component` depend on it, so they are assigned after construction."""

    tree: discord.app_commands.CommandTree[discord.Client]
    on_component: Callable[[discord.Interaction], Awaitable[None]]

    def __init__(
        self,
        clock: DiscordClock,
        *,
        shard_count: int | None = None,
        shard_ids: list[int] | None = None,
        proxy: str | None = None,
    ) -> None:
        super().__init__(
            intents=discord.Intents.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            http_trace=clock.trace_config,
            proxy=proxy,
            shard_count=shard_count,
            shard_ids=shard_ids,
        )
        install_rate_limit_cap(clock.trace_config)
        expire_global_limits(clock.trace_config, self.http)
        DuplicateProcessDetector().install_trace_hooks(clock.trace_config)
        self.background_jobs = list[Callable[[], Coroutine[None, None, None]]]()  # none returns
        self._tasks = list[asyncio.Task[None]]()

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=INVITE_PERMISSIONS)

    async def setup_hook(self) -> None:
        """Register the commands and start the jobs. This runs after login, which synchronizes the clock."""
        await self.tree.set_translator(CommandTranslator())
        await register_commands(self.tree)
        self.start_background_tasks()

    def start_background_tasks(self) -> None:
        self._tasks = [asyncio.create_task(job()) for job in self.background_jobs]

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.on_component(interaction)

    async def stop_background_tasks(self) -> None:
        await cancel_tasks(self._tasks)
