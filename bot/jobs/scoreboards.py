"""The scheduled job that applies the changes to scoreboards that no player's tap has published."""

from datetime import datetime

from domain.scoreboards import Scoreboard
from services.guilds.scoreboards import ScoreboardService

from ..responses.live_messages import EditOutcome
from ..responses.scoreboard_publisher import ScoreboardPublisher
from .scheduler import process_items_concurrently


class ScoreboardJob:
    def __init__(self, service: ScoreboardService, publisher: ScoreboardPublisher) -> None:
        self._service, self._publisher = service, publisher

    async def refresh_due_scoreboards(self, now: datetime) -> None:
        """Refresh the scoreboards due at `now`. Call this after recording overdue games and champions."""

        async def refresh_scoreboard(scoreboard: Scoreboard) -> None:
            if await self._publisher.refresh_scoreboard(scoreboard, now) is EditOutcome.SUCCEEDED:
                await self._service.record_check(scoreboard, now)

        await process_items_concurrently(
            await self._service.list_due_scoreboards(now),
            refresh_scoreboard,
            lambda scoreboard: f"The scoreboard in guild {scoreboard.guild_id}",
        )
