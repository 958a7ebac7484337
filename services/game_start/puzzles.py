"""Puzzle selection, generation and attempts."""

from contextlib import suppress
from dataclasses import replace

from data.store import DataStore
from domain.game_record import NO_INTERACTION_ID, GameRecord
from domain.modes import PUZZLE_MODE
from domain.puzzles import TUTORIAL_PUZZLES, Puzzle
from domain.rating import Rating, RatingKind
from domain.standings import Standings
from engine.game import Action, Hint, PlayAction
from engine.puzzles.generator import RATING_TOLERANCE, TARGET_RATING_RANGE, choose_target, try_generate_puzzle
from engine.puzzles.search import get_puzzle_search, is_lost
from locales import _

from ..context import RequestContext
from ..errors import UserError
from ..rate_limits import RateLimiter
from ..retries import retry_on_conflict
from ..workers.pool import JobPriority, SolverBusyError, WorkerPool

MAX_GENERATION_JOBS = 100  # per puzzle; most need one or two


class PuzzleService:
    def __init__(self, store: DataStore, worker_pool: WorkerPool, rate_limiter: RateLimiter) -> None:
        self._store = store
        self._worker_pool = worker_pool
        self._rate_limiter = rate_limiter

    async def start_next_puzzle(self, context: RequestContext) -> GameRecord:
        """Start or resume the player's next tutorial or rated puzzle.

        A running rated puzzle is always resumed, so that hard puzzles can't be skipped.
        """
        player_id, puzzles = context.player_id, self._store.puzzles
        rating = await self._store.ratings.get_rating(player_id, RatingKind.PUZZLES)
        if not rating.game_count and (tutorial := await self._find_next_tutorial(player_id)):
            await puzzles.add_puzzle(tutorial)
            return await self.start_practice_puzzle(context, tutorial.id)

        async def resume_or_start_puzzle() -> GameRecord:
            if running_attempt := await self._store.games.find_running_puzzle(player_id):
                return running_attempt
            level = _get_target_rating(rating)
            unattempted_puzzle = await puzzles.find_unattempted_puzzle(
                player_id, level, max_distance=2 * RATING_TOLERANCE
            )
            puzzle = unattempted_puzzle or await self._generate_puzzle(level, player_id, JobPriority.HIGH)
            return await self._start_puzzle(context, puzzle, RatingKind.PUZZLES)

        return await retry_on_conflict(resume_or_start_puzzle)

    async def start_practice_puzzle(self, context: RequestContext, puzzle_id: int) -> GameRecord:
        """Start or resume an attempt at `puzzle_id`, unrated because whoever shared it knows the solution."""
        running_attempt = await self._store.games.find_running_puzzle(context.player_id, puzzle_id)
        return running_attempt or await self._start_puzzle(context, await self.get_puzzle(puzzle_id))

    async def retry_puzzle(
        self, context: RequestContext, previous_attempt: GameRecord, *, show_solution: bool
    ) -> GameRecord:
        """Start an unrated attempt from the position before the losing move of `previous_attempt`.

        If `show_solution` is true, the attempt starts with the winning line as a hint.
        """
        game = previous_attempt.game.undo_tap() if is_lost(previous_attempt.game) else previous_attempt.game
        opening: list[Action] = [PlayAction(tap) for tap in game.taps[1:]]
        if show_solution:
            opening.append(Hint(get_puzzle_search(game.table.deck).find_win(game.table)))
        return await self._start_puzzle(
            context, await self.get_puzzle(previous_attempt.contest_id), None, *opening
        )

    async def get_puzzle(self, puzzle_id: int) -> Puzzle:
        if puzzle := await self._store.puzzles.get_puzzle(puzzle_id):
            return puzzle
        raise UserError(_("I don't know that one any more. Try `/pyramid play` or `/pyramid help`."))

    async def get_first_attempt_standings(self, guild_id: int, channel_id: int, puzzle_id: int) -> Standings:
        return await self._store.leaderboards.get_contest_standings(
            guild_id, channel_id, puzzle_id, include_practice=True
        )

    async def pregenerate_puzzles(self, player_id: int) -> None:
        """Generate the puzzles that `player_id` may need next, unless suitable puzzles are already stored.

        One puzzle is required for each of three ratings: the current rating, and the ratings after a win and
        after a loss.
        """
        rating = await self._store.ratings.get_rating(player_id, RatingKind.PUZZLES)
        possible_ratings = (
            rating,
            rating.apply_result(rating.target_deal_rating, won=True),
            rating.apply_result(rating.target_deal_rating, won=False),
        )
        # Usually only one.
        levels = {round(_get_target_rating(next_rating), -2) for next_rating in possible_ratings}
        with suppress(SolverBusyError):
            for level in levels:
                if not await self._store.puzzles.find_unattempted_puzzle(
                    player_id, level, max_distance=RATING_TOLERANCE
                ):
                    await self._generate_puzzle(level, player_id, JobPriority.NORMAL)

    async def _find_next_tutorial(self, player_id: int) -> Puzzle | None:
        tutorial_ids = [tutorial.id for tutorial in TUTORIAL_PUZZLES]
        finished_ids = await self._store.puzzles.list_finished_ids(player_id, tutorial_ids)
        return next((tutorial for tutorial in TUTORIAL_PUZZLES if tutorial.id not in finished_ids), None)

    async def _generate_puzzle(self, level: int, player_id: int, priority: JobPriority) -> Puzzle:
        target = choose_target(level)
        for _job in range(MAX_GENERATION_JOBS):
            if generated := await self._worker_pool.run_job(
                try_generate_puzzle, target, priority=priority, player_id=player_id
            ):
                await self._store.puzzles.add_puzzle(puzzle := Puzzle(*generated))
                return puzzle
        raise SolverBusyError

    async def _start_puzzle(
        self, context: RequestContext, puzzle: Puzzle, rating_kind: RatingKind | None = None, *opening: Action
    ) -> GameRecord:
        self._rate_limiter.acquire_token(context.player_id)
        record = GameRecord.from_deal(
            context.interaction_id,
            context.player_id,
            context.guild_id,
            PUZZLE_MODE,
            context.today,
            puzzle.deal,
        )
        record = replace(record, origin_id=puzzle.id, rating_kind=rating_kind, ephemeral_override=True)
        for action in opening:
            record = record.apply_action(action, NO_INTERACTION_ID)
        await self._store.games.insert_game(record, context.display_name, context.today)
        return record


def _get_target_rating(rating: Rating) -> int:
    return min(max(rating.target_deal_rating, TARGET_RATING_RANGE[0]), TARGET_RATING_RANGE[-1])
