"""Publishes a finished daily on the scoreboards of the guilds in which it counts."""

from functools import partial

from domain.game_record import DM_GUILD_ID, GameRecord
from services.guilds.config import GuildConfigService
from services.guilds.scoreboards import ScoreboardService

from ..jobs.scheduler import process_items_concurrently, run_and_log_errors
from ..responses.responder import InteractionResponder
from ..responses.scoreboard_publisher import ScoreboardPublisher
from .guild_config import load_guild_config


class ScoreboardHandler:
    def __init__(
        self, service: ScoreboardService, config_service: GuildConfigService, publisher: ScoreboardPublisher
    ) -> None:
        self._service, self._config_service, self._publisher = service, config_service, publisher

    async def handle_daily_finished(self, responder: InteractionResponder, record: GameRecord) -> None:
        """Publish `record` after its player has seen the result. A failure is logged but not displayed."""
        await responder.acknowledge_interaction()
        await run_and_log_errors(self._post_scoreboard(responder, record), "A scoreboard's post")
        await run_and_log_errors(self._refresh_scoreboards(responder, record), "A scoreboard's edit")

    async def _post_scoreboard(self, responder: InteractionResponder, record: GameRecord) -> None:
        context, channel_id = responder.context, responder.source_message_ref.channel_id
        if (
            _can_post_editable_message(responder)
            and not await self._service.get_scoreboard(context.guild_id, record.day)
            and await self._service.is_public_finisher(context)
        ):
            await load_guild_config(self._config_service, responder)  # stores the locale, for the language
            await self._publisher.post_scoreboard(context.guild_id, record.day, channel_id, context.now)

    async def _refresh_scoreboards(self, responder: InteractionResponder, record: GameRecord) -> None:
        await process_items_concurrently(
            await self._service.list_game_scoreboards(record),
            partial(self._publisher.refresh_scoreboard, now=responder.context.now),
            lambda scoreboard: f"The scoreboard in guild {scoreboard.guild_id}",
        )


def _can_post_editable_message(responder: InteractionResponder) -> bool:
    """Return whether the bot can post in the interaction's channel, and find and edit the message later.

    A thread rejects edits once it is archived.
    """
    permissions = responder.interaction.app_permissions
    _channel_id, thread_parent_id = responder.channel_ids
    return (
        responder.context.guild_id != DM_GUILD_ID
        and responder.has_channel_access
        and thread_parent_id is None
        and permissions.view_channel
        and permissions.send_messages
        and permissions.read_message_history
    )
