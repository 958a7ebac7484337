"""Runs the solver during a game, for hints, rewinds and loss detection."""

from collections.abc import Callable
from contextlib import suppress

from data.repositories.games import GameRepository
from domain.game_record import NO_INTERACTION_ID, GameRecord
from engine.coach.hints import compute_hint, compute_rewind, is_new_proof, prove_loss
from engine.game import Game, Hint, RewindAction
from locales import _

from ..errors import UserError
from ..game_cache import CachedGame, ConfirmationPrompt, GameCache
from ..rate_limits import RateLimiter
from ..workers.pool import JobPriority, SolverBusyError, WorkerPool
from .effects import TapEffect, ignore_tap, request_confirmation

MAX_CONCURRENT_LOSS_CHECKS = 8  # Loss checks are unrequested, so any beyond this limit are skipped.


class HintService:
    def __init__(
        self, games: GameRepository, game_cache: GameCache, worker_pool: WorkerPool, rate_limiter: RateLimiter
    ) -> None:
        self._games, self._game_cache = games, game_cache
        self._worker_pool, self._rate_limiter = worker_pool, rate_limiter
        self._active_check_count = 0

    async def request_hint(self, cached_game: CachedGame, confirmed: bool) -> TapEffect:
        game = cached_game.record.game
        if game.hint or game.is_known_lost:
            return ignore_tap(cached_game)
        if cached_game.scoring_status.is_clean_win_eligible and not confirmed:
            if not game.known_win:
                self._worker_pool.prestart_worker()
            return request_confirmation(ConfirmationPrompt.HINT)
        return TapEffect(
            Hint(game.known_win) if game.known_win else await self._run_search(compute_hint, cached_game)
        )

    async def request_rewind(self, cached_game: CachedGame) -> TapEffect:
        """Rewind `cached_game` to the last winnable table, or return a hint that no such table exists."""
        if not cached_game.record.game.can_rewind:
            return ignore_tap(cached_game)
        action: RewindAction | Hint = await self._run_search(compute_rewind, cached_game)
        return TapEffect(action)

    async def detect_loss(self, record: GameRecord) -> bool:
        """Search for a proof that `record` is lost, and store it. Return whether a proof was found.

        The search runs outside the game's lock, so the player can keep playing.
        """
        if self._active_check_count >= MAX_CONCURRENT_LOSS_CHECKS:
            return False
        proof = None
        self._active_check_count += 1
        try:
            with suppress(SolverBusyError):
                proof = await self._worker_pool.run_job(prove_loss, record.game, priority=JobPriority.NORMAL)
        finally:
            self._active_check_count -= 1
        if proof is None:
            return False

        async def save_proof(cached_game: CachedGame) -> GameRecord:
            current_record = cached_game.record
            updated_record = current_record
            if not current_record.result and is_new_proof(proof, record.game, current_record.game):
                updated_record = current_record.apply_action(proof, NO_INTERACTION_ID)
            return await self._games.save_game(current_record, updated_record)

        await self._game_cache.update_game(record.id, save_proof)
        return True

    async def _run_search[Result](
        self, search: Callable[[Game], Result | None], cached_game: CachedGame
    ) -> Result:
        player_id = cached_game.record.player_id
        self._rate_limiter.acquire_token(player_id)
        result = await self._worker_pool.run_job(
            search, cached_game.record.game, priority=JobPriority.HIGH, player_id=player_id
        )
        if result is None:
            raise UserError(
                _("I couldn't work this position out in time, so that was free. Try again after a move.")
            )
        return result
