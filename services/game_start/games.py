"""Starting and resuming games. A running game is never resigned without its player's confirmation."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from data.store import DataStore
from domain.adaptive_difficulty import get_next_grade
from domain.contests import Contest
from domain.game_record import NO_INTERACTION_ID, GameRecord
from domain.guild_config import GuildConfig
from domain.modes import PRACTICE_MODE, RANKED_MODE, GameMode
from domain.rating import RatingKind
from domain.scoring_status import assign_points_eligibility
from engine.cards import shuffle_deck
from engine.deals import Deal
from engine.game import Game, PlayAction
from engine.grades import RATED
from engine.moves import DRAW, Move
from locales import _

from ..completion import GameCompletionService
from ..context import RequestContext
from ..errors import UserError
from ..game_cache import CachedGame
from ..rate_limits import RateLimiter
from ..retries import retry_on_conflict
from .deal_options import DealOptions
from .deal_pool import DealPool, WaitCallback


class StartResult(NamedTuple):
    record: GameRecord
    is_new: bool
    other_running_games: tuple[GameRecord, ...] = ()
    resigned_game: CachedGame | None = None


class GameConflict(NamedTuple):
    """A running game that the player must resign before the requested game can start."""

    running_game: GameRecord


class GameStartService:
    def __init__(
        self,
        store: DataStore,
        deal_pool: DealPool,
        completion_service: GameCompletionService,
        rate_limiter: RateLimiter,
    ) -> None:
        self._games = store.games
        self._deal_pool = deal_pool
        self._completion_service = completion_service
        self._rate_limiter = rate_limiter

    async def start_ranked_game(
        self,
        context: RequestContext,
        options: DealOptions,
        config: GuildConfig,
        on_wait: WaitCallback,
        resign_game_id: int | None = None,
        ephemeral: bool | None = None,
    ) -> StartResult | GameConflict:
        """Resume or start a game that satisfies `options`, resigning `resign_game_id` if it conflicts.

        A player can have only one running rated game across all guilds, and starting another game never
        replaces it. `config` supplies the defaults for `options`. `on_wait` is called if the deal must be
        generated first. `ephemeral` is stored as the player's explicit choice of visibility.
        """
        variant, grade, is_proven, _excludes_practice = options.apply_defaults(config)
        rating_kind = RatingKind.GAMES if grade is RATED else None
        assert variant

        async def create_record() -> GameRecord:
            if not is_proven:
                deal = Deal(variant, shuffle_deck(variant.packs))
                return _create_game_record(context, RANKED_MODE, deal, ephemeral)
            if grade:
                deal = await self._deal_pool.acquire_deal(variant, grade, on_wait, context.player_id)
            else:
                last_result = await self._games.get_last_adaptive_result(context.player_id, variant)
                deal = await self._deal_pool.acquire_nearest_deal(
                    variant, get_next_grade(variant, last_result), on_wait, context.player_id
                )
            record = _create_game_record(context, RANKED_MODE, deal, ephemeral)
            return replace(record, difficulty=grade, rating_kind=rating_kind)

        return await self._resume_or_start_game(
            context, RANKED_MODE, options.is_satisfied_by, create_record, resign_game_id, rating_kind
        )

    async def start_practice_game(
        self,
        context: RequestContext,
        deal: Deal,
        origin_id: int | None = None,
        resign_game_id: int | None = None,
        opening: tuple[PlayAction, ...] | None = None,
        ephemeral: bool | None = None,
    ) -> StartResult | GameConflict:
        """Resume or start a practice game on `deal`, resigning `resign_game_id` if it conflicts.

        If `opening` is given, the game starts from the position after those actions. If `opening` is None,
        any running game that started from the deal's initial table can be resumed. `origin_id` is the game or
        contest that `deal` comes from. `ephemeral` is stored as the player's explicit choice of visibility.
        """

        def is_requested_game(record: GameRecord) -> bool:
            if record.mode.is_competitive or record.deal[:2] != deal[:2]:
                return False
            if opening is None:
                return not record.opening_actions
            return tuple(action for _tap_id, action in record.log) == opening

        async def create_record() -> GameRecord:
            record = _create_game_record(context, PRACTICE_MODE, deal, ephemeral)
            record = replace(record, origin_id=origin_id)
            for action in opening or ():
                record = record.apply_action(action, NO_INTERACTION_ID)
            return record

        return await self._resume_or_start_game(
            context, PRACTICE_MODE, is_requested_game, create_record, resign_game_id
        )

    async def enter_contest(self, context: RequestContext, contest: Contest) -> StartResult:
        """Return the player's only attempt at the open `contest`, whether new, running or finished."""

        async def get_or_start_attempt() -> StartResult:
            if record := await self._games.find_attempt(context.player_id, contest.id):
                await self._games.record_guild_activity(
                    context.player_id, context.guild_id, context.display_name, context.today
                )
                record = await self._completion_service.attach_weekly_standings(record, context.guild_id)
                return StartResult(record, is_new=False)
            if await self._games.has_deleted_attempt(context.player_id, contest.id):
                raise UserError(_("You have had your one try at this deal."))
            new_record = _create_game_record(context, contest.mode, contest.deal)
            attempt = replace(new_record, day=contest.day, origin_id=contest.id, closes_at=contest.closes_at)
            return await self._start_game(context, attempt)

        return await retry_on_conflict(get_or_start_attempt)

    async def count_remaining_scored_games(
        self, context: RequestContext, running_game: GameRecord, is_proven: bool
    ) -> int:
        """Return how many more scored games the player can start today in the mode of `running_game`.

        Return 0 if a new game would earn no points. `is_proven` is whether that game's deal is proven
        winnable.
        """
        new_record = replace(running_game, day=context.today, is_proven_winnable=is_proven)
        scored_game_count = await self._games.count_scored_games(new_record)
        if not assign_points_eligibility(new_record, scored_game_count).earns_points:
            return 0
        return new_record.mode.scored_games_per_day - scored_game_count

    async def get_ephemeral_override(self, context: RequestContext, game_id: int) -> bool | None:
        """Return the visibility chosen for `game_id`, or None if unset or the game is another player's."""
        record = await self._games.get_game(game_id)
        return record.ephemeral_override if record and record.player_id == context.player_id else None

    async def _resume_or_start_game(
        self,
        context: RequestContext,
        mode: GameMode,
        is_requested_game: Callable[[GameRecord], bool],
        create_record: Callable[[], Awaitable[GameRecord]],
        resign_game_id: int | None,
        rating_kind: RatingKind | None = None,
    ) -> StartResult | GameConflict:
        new_record: GameRecord | None = None
        resigned_game: CachedGame | None = None

        async def find_or_start_game() -> StartResult | GameConflict:
            nonlocal new_record, resigned_game
            running_games = await self._games.list_running_games(context.player_id, context.guild_id)
            resumable_games = tuple(
                game
                for game in running_games
                if game.id != resign_game_id and not game.is_overdue(context.now)
            )
            for game in resumable_games:
                if not game.mode.is_single_attempt and is_requested_game(game):
                    other_games = tuple(other for other in resumable_games if other is not game)
                    return StartResult(game, False, other_games, resigned_game)
            conflicting_game = next(
                (game for game in running_games if (game.mode, game.rating_kind) == (mode, rating_kind)), None
            )
            if conflicting_game and conflicting_game.id != resign_game_id:
                return GameConflict(conflicting_game)
            if new_record is None:
                self._rate_limiter.acquire_token(context.player_id)
                new_record = await create_record()
            if conflicting_game:  # resigned last, once nothing can reject the new game
                resigned_game = await self._completion_service.resign_game(conflicting_game.id)
            result = await self._start_game(context, new_record)
            return result._replace(other_running_games=resumable_games, resigned_game=resigned_game)

        return await retry_on_conflict(find_or_start_game)

    async def _start_game(self, context: RequestContext, record: GameRecord) -> StartResult:
        if record.mode.scored_games_per_day:
            record = assign_points_eligibility(record, await self._games.count_scored_games(record))
        if record.mode.is_daily:
            previous_streak = await self._games.get_streak_before(record.player_id, record.day)
            record = replace(record, streak=previous_streak + 1)
        await self._games.insert_game(record, context.display_name, context.today)
        return StartResult(record, is_new=True)


def build_opening_actions(game: Game, tap_index: int, draw_count: int = 0) -> tuple[PlayAction, ...]:
    """Build the player's actions in `game` before `tap_index`, followed by `draw_count` draws."""

    def iter_manual_moves(index: int) -> Iterator[Move]:
        table = tables[index - 1]
        for move in game.taps[index]:
            if not table.automatic_move:
                yield move
            table = table.apply_move(move)

    tables = game.tables
    return (
        tuple(PlayAction(tuple(iter_manual_moves(index))) for index in range(1, tap_index))
        + (PlayAction((DRAW,)),) * draw_count
    )


def _create_game_record(
    context: RequestContext, mode: GameMode, deal: Deal, ephemeral: bool | None = None
) -> GameRecord:
    new_record = GameRecord.from_deal(
        context.interaction_id, context.player_id, context.guild_id, mode, context.today, deal
    )
    return replace(new_record, is_tutorial=context.preferences.is_new_player, ephemeral_override=ephemeral)
