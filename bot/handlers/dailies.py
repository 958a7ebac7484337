"""The handler for `/pyramid daily`: today's daily and the archive of closed dailies."""

from contextlib import suppress
from datetime import date, datetime

from domain.calendar import list_closed_days
from locales import _
from services.game_start.dailies import ClosedDaily, DailyService

from ..board.updater import BoardUpdater
from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..ui.components import MAX_SELECT_OPTIONS
from ..views.dailies import build_closed_daily_message


class DailyHandler:
    def __init__(self, daily_service: DailyService, board_updater: BoardUpdater) -> None:
        self._daily_service = daily_service
        self._board_updater = board_updater

    async def handle_command(self, responder: InteractionResponder, date_text: str | None) -> None:
        """Respond with the daily for the ISO date `date_text`, or today's daily if `date_text` is None."""
        context = responder.context
        day = context.today if date_text is None else _parse_date(date_text)
        if day == context.today:
            await self.play_daily(responder)
            return
        daily = await self._daily_service.get_past_daily(context, day)
        if isinstance(daily, ClosedDaily):
            payload = build_closed_daily_message(daily, context.preferences)
            await responder.send_message(payload, ephemeral=True)
        else:
            await self._board_updater.send_board(responder, daily, ephemeral=True)

    async def play_daily(
        self, responder: InteractionResponder, custom_id: custom_ids.PlayDailyButton | None = None
    ) -> None:
        record = await self._daily_service.enter_daily(responder.context, responder.show_loading_state)
        await self._board_updater.send_board(responder, record, ephemeral=True)
        if record.day != responder.context.today:
            await responder.send_ephemeral_text(
                _("This is yesterday's daily, open until 01:00 UTC. Finish it to get today's.")
            )


def _parse_date(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text.strip())
    return None


def list_matching_dates(query: str, now: datetime) -> list[str]:
    """List the archive's ISO dates that contain `query`, for autocomplete.

    The result is truncated to `MAX_SELECT_OPTIONS` dates, which is Discord's limit.
    """
    return [str(day) for day in list_closed_days(now) if query.strip() in str(day)][:MAX_SELECT_OPTIONS]
