"""The contents of a closed daily's recap, and the guilds in which it is due."""

from collections import Counter
from collections.abc import Awaitable, Callable
from datetime import date, datetime
from typing import NamedTuple

from data.store import DataStore
from domain.calendar import (
    DAY,
    WEEK,
    get_closing_time,
    get_last_closed_day,
    get_last_closed_week,
    get_week_end,
)
from domain.contests import Contest, get_daily_contest_id
from domain.game_record import GameResult
from domain.guild_config import GuildConfig, GuildFault, get_due_recap_hour
from domain.standings import Standings, WeeklyChampion
from domain.streaks import STREAK_MILESTONES, calculate_streak
from engine.coach.hints import compute_hint
from engine.game import Action, Game, RewindAction, UndoAction
from engine.moves import Move

from ..reviews import ReviewService
from ..workers.pool import JobPriority, WorkerPool

GUILD_BATCH_SIZE = 2000  # large, because throughput drops while the last requests of a batch complete
MAX_ANALYZED_GAMES = 100  # games that are searched for the most common losing move
MIN_AFFECTED_PLAYERS = 2  # a lower threshold would let the recap identify one player


class CommonLosingMove(NamedTuple):
    move: Move  # for a draw or a redeal, its positions are the waste cards that it skipped
    player_count: int  # across all guilds


class DailySummary(NamedTuple):
    """The part of a closed daily's recap that is the same in every guild."""

    contest: Contest
    sphinx_result: GameResult
    common_losing_move: CommonLosingMove | None


class GuildRecap(NamedTuple):
    standings: Standings
    streak: int
    milestones: list[tuple[str, int]]
    champions: list[WeeklyChampion]
    weekly_standings: Standings | None = None  # None if the recap announces champions instead


class RecapService:
    def __init__(self, store: DataStore, review_service: ReviewService, worker_pool: WorkerPool) -> None:
        self._store, self._review_service, self._worker_pool = store, review_service, worker_pool

    async def list_due_guilds(self, now: datetime, after_id: int = 0) -> list[GuildConfig]:
        """Return the next batch of guilds after `after_id` whose recap is due at `now`."""
        return await self._store.recaps.list_due_guilds(
            get_last_closed_day(now), get_due_recap_hour(now), after_id, GUILD_BATCH_SIZE
        )

    async def deliver_recap(
        self,
        config: GuildConfig,
        day: date,
        now: datetime,
        post_recap: Callable[[], Awaitable[GuildFault | None]],
    ) -> None:
        """Call `post_recap` and record its outcome, unless another process has claimed the recap of `day`."""
        if not await self._store.recaps.claim_recap(config, day, now):
            return
        fault = await post_recap()
        # A permission may be restored, but a deleted channel can't be.
        clear_channel = fault is GuildFault.RECAP_CHANNEL_DELETED
        await self._store.recaps.complete_recap(config, day, fault, now.date(), clear_channel=clear_channel)

    async def build_daily_summary(self, day: date) -> DailySummary | None:
        if not (contest := await self._store.contests.get_contest(get_daily_contest_id(day))):
            return None
        unclean_attempts = await self._store.games.list_unclean_attempts(contest.id, MAX_ANALYZED_GAMES)
        initial_game = Game.from_deck(contest.deal.variant, contest.deal.deck, contest.deal.best.line)
        logs = [tuple(entry.action for entry in record.log) for record in unclean_attempts]
        losing_move = None
        if logs:
            losing_move = await self._worker_pool.run_job(
                find_common_losing_move, initial_game, logs, priority=JobPriority.NORMAL
            )
        return DailySummary(contest, await self._review_service.get_sphinx_result(contest), losing_move)

    async def build_guild_recap(self, config: GuildConfig, day: date) -> GuildRecap:
        leaderboards, week = self._store.leaderboards, get_last_closed_week(get_closing_time(day))
        standings = await leaderboards.get_daily_standings(config.id, day)
        champions = await self._list_unannounced_champions(config, week)
        won_days = await leaderboards.list_won_days(config.id)
        streak = calculate_streak((won_day for won_day in won_days if won_day <= day), day + DAY)
        milestones, weekly_standings = [], None
        if standings.winner_count:
            milestones = await leaderboards.list_streak_milestones(config.id, day, STREAK_MILESTONES)
        if standings.rows and not champions:
            weekly_standings = await leaderboards.get_weekly_standings(config, day)
        return GuildRecap(standings, streak, milestones, champions, weekly_standings)

    async def _list_unannounced_champions(self, config: GuildConfig, week: date) -> list[WeeklyChampion]:
        """Return the champions of the latest week, up to `week`, that has champions and no recap yet."""
        while config.recap_day is not None and config.recap_day < get_week_end(week):
            if champions := await self._store.champions.list_week_champions(config.id, week):
                return champions
            week -= WEEK
        return []


def find_common_losing_move(initial_game: Game, logs: list[tuple[Action, ...]]) -> CommonLosingMove | None:
    move_counts = Counter(filter(None, (_find_losing_move(initial_game, log) for log in logs)))
    for move, player_count in move_counts.most_common(1):
        if player_count >= MIN_AFFECTED_PLAYERS:
            return CommonLosingMove(move, player_count)
    return None


def _find_losing_move(game: Game, log: tuple[Action, ...]) -> Move | None:
    """Replay `log` on `game` up to the first rewind or penalized undo, and return the losing move, if any."""
    for action in log:
        if isinstance(action, RewindAction) or (isinstance(action, UndoAction) and not game.is_undo_exempt):
            break
        game = game.apply_action(action)
    hint = None if game.table.is_won else compute_hint(game)
    if not (hint and hint.undo_count and hint.certain):
        return None
    move, table_before = game.taps[-hint.undo_count][0], game.tables[-hint.undo_count - 1]
    positions = move.positions or tuple(waste[-1] for waste in table_before.wastes if waste)
    return move._replace(positions=positions) if positions else None
