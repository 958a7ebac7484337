"""Game completion. Every game ends through `save_game_result`, whatever the cause."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from data.database import Transaction
from data.store import DataStore
from domain.adaptive_difficulty import get_next_grade
from domain.attribution import attribute_finished_game
from domain.game_record import DM_GUILD_ID, GameRecord
from domain.modes import RANKED_MODE
from domain.rating import RatingChange, RatingKind
from domain.scoring_status import finalize_result
from engine.dealing import solve_deal
from engine.grades import Grade

from .errors import UserError
from .game_cache import CachedGame, GameCache
from .workers.pool import SYSTEM_PLAYER_ID, JobPriority, SolverBusyError, WorkerPool

OVERDUE_BATCH_SIZE = 20  # Overdue games are ended concurrently, so that they share a commit.
WEEKLY_RANK_TIMEOUT = 1  # seconds
MAX_PAR_BACKFILLS = 200  # per run of the scheduled job


async def save_game_result(
    store: DataStore, stored_record: GameRecord, final_record: GameRecord, **preference_updates: bool
) -> GameRecord:
    """Calculate a game's result, and write it with the ratings and `preference_updates` in one transaction.

    `final_record` is `stored_record` plus the final move, if any. The first write raises `ConflictError`
    unless the game is still running, so the later writes happen exactly once per game.
    """
    finished = finalize_result(final_record)
    if rating_kind := finished.rating_kind:
        assert finished.deal_rating is not None
        # The rating can't change concurrently, since a player has one running rated game per kind.
        old_rating = await store.ratings.get_rating(finished.player_id, rating_kind)
        new_rating = old_rating.apply_result(finished.deal_rating, won=finished.game.is_clean_win)
        rating_change = RatingChange(
            old_rating.rounded_value, new_rating.rounded_value, new_rating.game_count
        )
        finished = replace(finished, rating_change=rating_change)

    async def write_result(transaction: Transaction) -> GameRecord:
        record = await store.games.save_result(transaction, stored_record, finished)
        memberships = await store.results.list_memberships(transaction, record.player_id)
        await store.results.add_results(transaction, attribute_finished_game(record, memberships))
        if rating_kind:
            await store.ratings.write_rating(transaction, record.player_id, rating_kind, new_rating)
        # A puzzle is rated like a player, and wins each failed attempt.
        if rating_kind is RatingKind.PUZZLES:
            puzzle_rating = await store.puzzles.lock_rating(transaction, record.contest_id)
            puzzle_rating = puzzle_rating.apply_result(
                old_rating.rounded_value, won=not record.game.is_clean_win
            )
            await store.puzzles.write_rating(transaction, record.contest_id, puzzle_rating)
        if preference_updates:
            await store.players.write_preferences(transaction, record.player_id, **preference_updates)
        return record

    return await store.database.run_transaction(write_result)


def is_post_processing_required(record: GameRecord) -> bool:
    return record.result is not None and (record.best_solution is None or record.mode.is_challenge)


class GameCompletionService:
    def __init__(self, store: DataStore, game_cache: GameCache, worker_pool: WorkerPool) -> None:
        self._store, self._games = store, store.games
        self._game_cache, self._worker_pool = game_cache, worker_pool

    async def finish_game(
        self, cached_game: CachedGame, final_record: GameRecord, guild_id: int
    ) -> GameRecord:
        """End `cached_game`, and load the data that its board shows in `guild_id`.

        `final_record` is the cached record plus the final move, if any.
        """
        finished = await self._end_game(cached_game, final_record)
        cached_game.next_grade = await self._get_next_grade(finished, guild_id)
        return await self.attach_weekly_standings(finished, guild_id)

    async def attach_weekly_standings(self, record: GameRecord, guild_id: int) -> GameRecord:
        """Return `record` with the weekly standings of `guild_id`, if it is a finished daily."""
        if record.result and record.mode.is_daily and guild_id != DM_GUILD_ID:
            with suppress(TimeoutError):  # The result is shown even without the rank.
                async with asyncio.timeout(WEEKLY_RANK_TIMEOUT):
                    config = await self._store.guilds.get_config(guild_id)
                    standings = await self._store.leaderboards.get_weekly_standings(
                        config, record.day, record.player_id
                    )
                    return replace(record, weekly_standings=standings)
        return record

    async def _get_next_grade(self, record: GameRecord, guild_id: int) -> Grade | None:
        """Return the grade of the game after `record` in `guild_id`, or None if it is not adaptive."""
        variant = record.game.variant
        if record.mode != RANKED_MODE or record.difficulty or not record.grade:
            return None
        if (await self._store.guilds.get_config(guild_id)).get_default_difficulty(variant):
            return None
        return get_next_grade(variant, await self._games.get_last_adaptive_result(record.player_id, variant))

    async def _end_game(self, cached_game: CachedGame, final_record: GameRecord) -> GameRecord:
        # A puzzle doesn't teach a full game's board, so solving one leaves the tips enabled.
        is_first_win = (
            cached_game.preferences.is_new_player
            and final_record.game.table.is_won
            and not final_record.mode.is_puzzle
        )
        preference_updates = {"newcomer": False} if is_first_win else {}
        finished = await save_game_result(self._store, cached_game.record, final_record, **preference_updates)
        await self._game_cache.load_daily_status(cached_game, finished)
        return finished

    async def post_process_game(self, record: GameRecord, announce: Callable[[], Awaitable[None]]) -> None:
        """Run the slow completion steps for `record`, after the player has seen the result.

        This method is idempotent, and a scheduled job completes any interrupted steps. `announce` settles the
        game's challenge if every entrant has finished, and publishes the outcome.
        """
        if record.mode.is_challenge:
            await announce()
            # Reload the game, since its challenge may have closed.
            await self._game_cache.get_current_record(record.id)
        else:
            with suppress(SolverBusyError):
                await self.compute_par(record, record.player_id)

    async def resign_game(self, game_id: int) -> CachedGame:
        async def apply_resignation(cached_game: CachedGame) -> GameRecord:
            if cached_game.record.result:
                return await self._games.verify_version(cached_game.record)
            return await self._end_game(cached_game, cached_game.record)

        return await self._game_cache.update_game(game_id, apply_resignation)

    async def close_overdue_games(self, now: datetime, contest_id: int | None = None) -> None:
        """Record a loss for each running attempt whose contest has closed by `now`.

        If `contest_id` is given, only the attempts at that contest are affected.
        """

        async def close_game(game_id: int) -> None:
            with suppress(UserError):  # The player deleted the game concurrently.
                await self.resign_game(game_id)

        while overdue_ids := await self._games.list_overdue_ids(now, OVERDUE_BATCH_SIZE, contest_id):
            await asyncio.gather(*map(close_game, overdue_ids))

    async def compute_par(self, record: GameRecord, requester_id: int = SYSTEM_PLAYER_ID) -> CachedGame:
        """Solve the deal of the finished `record`, and store the solution if none is stored.

        The job runs at low priority unless `requester_id` is a player.
        """
        priority = JobPriority.LOW if requester_id == SYSTEM_PLAYER_ID else JobPriority.NORMAL
        variant, deck = record.deal.variant, record.deal.deck
        solution = await self._worker_pool.run_job(
            solve_deal, variant, deck, priority=priority, player_id=requester_id
        )

        async def save_solution(cached_game: CachedGame) -> GameRecord:
            stored_record = cached_game.record
            if stored_record.best_solution:
                return await self._games.verify_version(stored_record)
            return await self._games.save_par(stored_record.apply_solution(solution))

        return await self._game_cache.update_game(record.id, save_solution)

    async def backfill_pars(self) -> None:
        """Compute the missing pars of games that ended just before a restart or while the solver was busy."""
        for game_id in await self._games.list_ids_without_par(MAX_PAR_BACKFILLS):
            with suppress(UserError):
                await self.compute_par(await self._game_cache.get_current_record(game_id))
