"""Access rules for finished games and their contests, and the solver's reviews of them."""

from collections.abc import Callable

from cachetools import LRUCache
from pydantic import TypeAdapter

from data.repositories.contests import ContestRepository
from data.repositories.games import GameRepository
from domain.contests import Contest
from domain.game_record import GameRecord, GameResult
from engine.players.sphinx import simulate_sphinx_game
from engine.review import Review, review_game
from locales import _

from .completion import GameCompletionService
from .context import RequestContext
from .errors import UserError
from .game_cache import GameCache
from .locks import KeyedLock
from .rate_limits import RateLimiter
from .workers.pool import SYSTEM_PLAYER_ID, JobPriority, WorkerPool

_REVIEW_ADAPTER = TypeAdapter(Review)
MAX_CACHED_SPHINX_RESULTS = 200  # one per contest


class ReviewService:
    def __init__(
        self,
        games: GameRepository,
        contests: ContestRepository,
        game_cache: GameCache,
        completion_service: GameCompletionService,
        worker_pool: WorkerPool,
        rate_limiter: RateLimiter,
    ) -> None:
        self._games = games
        self._contests = contests
        self._game_cache = game_cache
        self._completion_service = completion_service
        self._worker_pool = worker_pool
        self._rate_limiter = rate_limiter
        self._sphinx_results = LRUCache[int, GameResult](MAX_CACHED_SPHINX_RESULTS)
        self._review_locks = KeyedLock[int]()

    async def get_owned_finished_game(self, context: RequestContext, game_id: int) -> GameRecord:
        return _require_finished_game(await self._game_cache.get_owned_record(context, game_id))

    async def get_finished_attempt(self, context: RequestContext, contest_id: int) -> GameRecord:
        record = await self._games.find_attempt(context.player_id, contest_id)
        if record is None:
            raise UserError(_("You didn't play that deal, so there is nothing to review."))
        if record.is_overdue(context.now):
            record = (await self._completion_service.resign_game(record.id)).record
        return _require_finished_game(record)

    async def get_contest(self, contest_id: int) -> Contest:
        """Return contest `contest_id`, which may also be the id of a finished game on the contest's deal."""
        if contest := await self._contests.get_contest(contest_id):
            return contest
        record = _require_finished_game(await self._game_cache.get_current_record(contest_id))
        return await self._contests.get_contest(record.contest_id) or Contest.from_game_record(record)

    async def get_closed_contest(self, context: RequestContext, contest_id: int) -> Contest:
        contest = await self.get_contest(contest_id)
        if contest.is_open(context.now):
            raise UserError(
                _("That would give the deal away, so it stays shut while others can still play it.")
            )
        return contest

    async def get_review(
        self, context: RequestContext, record: GameRecord, on_wait: Callable[[], None]
    ) -> Review:
        """Return the stored review of `record`, or call `on_wait`, then compute and store it.

        Raise `UserError` for a challenge that is still open.
        """
        if record.mode.is_challenge:
            await self.get_closed_contest(context, record.id)
        lock = self._review_locks[record.id]
        if lock.locked():
            on_wait()
        async with lock:
            if review_json := await self._games.get_review(record.id):
                return _REVIEW_ADAPTER.validate_json(review_json)
            self._rate_limiter.acquire_token(context.player_id)
            on_wait()
            if record.best_solution is None:
                record = (await self._completion_service.compute_par(record, context.player_id)).record
            is_fair_deal = record.grade is not None
            review = await self._worker_pool.run_job(
                review_game,
                record.game,
                record.deal.best,
                is_fair_deal,
                priority=JobPriority.NORMAL,
                player_id=context.player_id,
            )
            await self._games.save_review(record.id, _REVIEW_ADAPTER.dump_json(review).decode())
            return review

    async def get_sphinx_result(self, contest: Contest, requester_id: int = SYSTEM_PLAYER_ID) -> GameResult:
        if contest.id not in self._sphinx_results:
            variant, deck = contest.deal.variant, contest.deal.deck
            game = await self._worker_pool.run_job(
                simulate_sphinx_game, variant, deck, priority=JobPriority.NORMAL, player_id=requester_id
            )
            self._sphinx_results[contest.id] = GameResult.from_game(game)
        return self._sphinx_results[contest.id]


def _require_finished_game(record: GameRecord) -> GameRecord:
    if not record.result:
        raise UserError(_("Finish the game first."))
    return record
