"""Access to today's daily and to the dailies of earlier days."""

from datetime import date
from typing import NamedTuple

from data.repositories.contests import ContestRepository
from data.repositories.games import GameRepository
from domain.calendar import get_oldest_open_day, list_closed_days
from domain.contests import Contest, get_daily_contest_id
from domain.game_record import GameRecord
from locales import _

from ..context import RequestContext
from ..errors import UserError
from .deal_pool import DealPool, WaitCallback
from .games import GameStartService


class ClosedDaily(NamedTuple):
    contest: Contest
    attempt: GameRecord | None  # the requesting player's


class DailyService:
    def __init__(
        self,
        games: GameRepository,
        contests: ContestRepository,
        deal_pool: DealPool,
        start_service: GameStartService,
    ) -> None:
        self._games = games
        self._contests = contests
        self._deal_pool = deal_pool
        self._start_service = start_service

    async def enter_daily(self, context: RequestContext, on_wait: WaitCallback) -> GameRecord:
        """Return the player's attempt at today's daily, starting it if necessary.

        If yesterday's attempt is still open and unfinished, return that attempt instead, because today's
        streak depends on its result. `on_wait` is called if the daily's deal must be generated first.
        """
        day = get_oldest_open_day(context.now)
        if day != context.today:
            previous_attempt = await self._games.find_attempt(context.player_id, get_daily_contest_id(day))
            if not previous_attempt or previous_attempt.result:
                day = context.today
        contest = await self._deal_pool.get_or_create_daily(day, on_wait)
        return (await self._start_service.enter_contest(context, contest)).record

    async def get_past_daily(self, context: RequestContext, day: date | None) -> GameRecord | ClosedDaily:
        """Return the closed daily of `day`, or the player's attempt if it is still open.

        Raise `UserError` if `day` is out of range, or is None, which stands for an unparsable date.
        """
        closed_days = list_closed_days(context.now)
        if day is None or day not in (*closed_days, get_oldest_open_day(context.now)):
            raise UserError(
                _(
                    "Choose a day from {first} to {last}, written like those.",
                    first=str(min(closed_days)),
                    last=str(max(closed_days)),
                )
            )
        attempt = await self._games.find_attempt(context.player_id, get_daily_contest_id(day))
        if day in closed_days:
            if not (contest := await self._contests.get_contest(get_daily_contest_id(day))):
                raise UserError(_("There was no daily on {day}.", day=day))
            return ClosedDaily(contest, attempt)
        if not attempt:  # A daily's last hour is only for attempts that have already started.
            raise UserError(_("It is too late to start that daily. You can practise it from 01:00 UTC."))
        return attempt
