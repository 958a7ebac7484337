"""The composition root: it constructs the services, handlers and scheduled jobs, and connects them."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from bot.board.updater import BoardUpdater
from bot.client.client import PyramidBot
from bot.client.clock import DiscordClock
from bot.client.emoji_registry import EmojiRegistry
from bot.client.guild_client import GuildClient
from bot.client.throttle import RequestThrottle
from bot.commands import PyramidCommandTree
from bot.handlers.admin import AdminHandler
from bot.handlers.best_line import BestLineHandler
from bot.handlers.board import BoardHandler
from bot.handlers.challenges import ChallengeHandler
from bot.handlers.dailies import DailyHandler
from bot.handlers.leaderboard import LeaderboardHandler
from bot.handlers.ping_role import PingRoleHandler
from bot.handlers.play import PlayHandler
from bot.handlers.preferences import PreferencesHandler
from bot.handlers.puzzles import PuzzleHandler
from bot.handlers.reviews import ReviewHandler
from bot.handlers.scoreboards import ScoreboardHandler
from bot.handlers.sharing import ShareHandler
from bot.handlers.stats import StatsHandler
from bot.handlers.user_data import UserDataHandler
from bot.jobs.challenge_results import ChallengeResultJob
from bot.jobs.recaps import RecapJob
from bot.jobs.reconciler import GuildReconciler
from bot.jobs.scheduler import JobStep, run_scheduled_job, suppress_step_errors
from bot.jobs.scoreboards import ScoreboardJob
from bot.load_shedding import LoadShedder
from bot.responses.challenge_publisher import ChallengePublisher
from bot.responses.live_messages import RefreshCoalescer
from bot.responses.scoreboard_publisher import ScoreboardPublisher
from bot.router import InteractionRouter
from bot.routes import HandlerRegistry
from data.database import Database
from data.store import DataStore
from renderer.board import warm_sprite_cache
from services.completion import GameCompletionService
from services.game_cache import GameCache
from services.game_start.challenges import ChallengeService
from services.game_start.custom_decks import CustomDeckService
from services.game_start.dailies import DailyService
from services.game_start.deal_pool import DealPool
from services.game_start.games import GameStartService
from services.game_start.puzzles import PuzzleService
from services.guilds.champions import record_weekly_champions
from services.guilds.config import GuildConfigService
from services.guilds.recaps import RecapService
from services.guilds.reconciliation import ReconciliationService
from services.guilds.retention import RetentionService
from services.guilds.roles import RoleService
from services.guilds.scoreboards import ScoreboardService
from services.preferences import PreferencesService
from services.rate_limits import RateLimits
from services.reviews import ReviewService
from services.stats import StatsService
from services.taps.hints import HintService
from services.taps.processor import TapProcessor
from services.user_data.service import UserDataService
from services.workers.pool import WorkerPool


class Application:
    """The bot and its dependencies, built on a data store and a worker pool."""

    def __init__(
        self,
        store: DataStore,
        worker_pool: WorkerPool,
        *,
        shard_count: int | None = None,
        shard_ids: list[int] | None = None,
        privacy_url: str | None = None,
        proxy: str | None = None,
    ) -> None:
        self.store, self.worker_pool, self.clock = store, worker_pool, DiscordClock()
        games = store.games

        guild_config_service = GuildConfigService(store.guilds)
        preferences_service = PreferencesService(store.players)
        self.rate_limits = rate_limits = RateLimits()
        self.deal_pool = deal_pool = DealPool(store, worker_pool)
        self.game_cache = game_cache = GameCache(games, store.players)
        self.completion = completion = GameCompletionService(store, game_cache, worker_pool)
        self.game_start = game_start = GameStartService(store, deal_pool, completion, rate_limits.deals)
        review_service = ReviewService(
            games, store.contests, game_cache, completion, worker_pool, rate_limits.reviews
        )
        challenge_service = ChallengeService(
            store, deal_pool, game_start, completion, review_service, rate_limits.challenges
        )
        daily_service = DailyService(games, store.contests, deal_pool, game_start)
        stats_service = StatsService(store)
        user_data_service = UserDataService(store, game_cache, rate_limits.exports)
        tap_processor = TapProcessor(games, game_cache, completion)
        hint_service = HintService(games, game_cache, worker_pool, rate_limits.hints)
        custom_deck_service = CustomDeckService(games, store.contests, worker_pool, rate_limits.decks)

        self.bot = bot = PyramidBot(self.clock, shard_count=shard_count, shard_ids=shard_ids, proxy=proxy)
        throttle = RequestThrottle(len(shard_ids) / shard_count if shard_ids and shard_count else 1)
        load_shedder = LoadShedder()
        self.emoji_registry = EmojiRegistry(bot)
        board_updater = BoardUpdater(game_cache, self.emoji_registry)
        self.refresh_coalescer = coalescer = RefreshCoalescer()
        challenge_publisher = ChallengePublisher(
            bot, throttle, coalescer, challenge_service, guild_config_service, preferences_service
        )
        challenge_result_job = ChallengeResultJob(throttle, challenge_service, challenge_publisher)
        challenge_handler = ChallengeHandler(
            challenge_service, guild_config_service, challenge_publisher, board_updater
        )
        scoreboard_service = ScoreboardService(store)
        self.scoreboard_publisher = publisher = ScoreboardPublisher(
            bot, throttle, coalescer, scoreboard_service
        )
        scoreboard_handler = ScoreboardHandler(scoreboard_service, guild_config_service, publisher)
        scoreboard_job = ScoreboardJob(scoreboard_service, publisher)
        fetch_guild = partial(GuildClient.fetch_guild, bot, throttle)
        role_service = RoleService(store.guilds, fetch_guild, rate_limits.roles)
        reconciliation_service = ReconciliationService(store.guilds, store.role_holders, fetch_guild)
        reconciler = GuildReconciler(reconciliation_service, RetentionService(store.guilds, fetch_guild))
        share_handler = ShareHandler(
            review_service, stats_service, worker_pool, rate_limits.reviews, challenge_handler.show_challenge
        )
        puzzle_handler = PuzzleHandler(
            PuzzleService(store, worker_pool, rate_limits.puzzles),
            game_cache,
            guild_config_service,
            board_updater,
            share_handler,
        )
        handlers = HandlerRegistry(
            BoardHandler(
                tap_processor,
                hint_service,
                completion,
                board_updater,
                load_shedder,
                challenge_handler.handle_game_finished,
                scoreboard_handler.handle_daily_finished,
                puzzle_handler.update_shared_post,
            ),
            PlayHandler(
                game_start,
                custom_deck_service,
                review_service,
                game_cache,
                guild_config_service,
                board_updater,
            ),
            DailyHandler(daily_service, board_updater),
            challenge_handler,
            ReviewHandler(review_service),
            BestLineHandler(review_service),
            share_handler,
            puzzle_handler,
            LeaderboardHandler(stats_service, guild_config_service),
            StatsHandler(stats_service, guild_config_service),
            PreferencesHandler(preferences_service),
            UserDataHandler(user_data_service, challenge_result_job.announce_results, privacy_url),
            AdminHandler(throttle, guild_config_service, role_service, reconciliation_service),
            PingRoleHandler(role_service),
        )
        self.router = InteractionRouter(
            handlers.routes, preferences_service, rate_limits, self.clock, load_shedder
        )
        bot.tree = PyramidCommandTree(bot, self.router, handlers)
        bot.on_component = self.router.dispatch_component

        recap_service = RecapService(store, review_service, worker_pool)
        recap_job = RecapJob(bot, throttle, recap_service, reconciliation_service, self.clock.get_time)
        scheduled_jobs: list[list[JobStep]] = [
            [
                completion.close_overdue_games,
                partial(record_weekly_champions, store),
                suppress_step_errors(recap_job.post_due_recaps),
                suppress_step_errors(scoreboard_job.refresh_due_scoreboards),
                reconciler.reconcile_due_guilds,
            ],
            [challenge_result_job.announce_due_results],
            [user_data_service.delete_expired_usage, lambda now: store.database.purge_deleted_rows()],
            [reconciler.delete_inactive_guilds, store.guilds.delete_expired_tombstones],
            [lambda now: completion.backfill_pars()],
        ]
        bot.background_jobs += [
            partial(run_scheduled_job, steps, self.clock.get_time) for steps in scheduled_jobs
        ]


@asynccontextmanager
async def open_application(
    location: str,
    *,
    shard_count: int | None = None,
    shard_ids: list[int] | None = None,
    worker_count: int = 1,
    privacy_url: str | None = None,
    proxy: str | None = None,
) -> AsyncIterator[Application]:
    """Open the database at `location`, and yield an application whose bot is ready to log in.

    After login, its background jobs refill the deal pool, stop idle workers and sync the emoji. The bot runs
    `shard_ids` out of `shard_count` shards, and connects to Discord through `proxy` if given. `worker_count`
    is the size of the solver's process pool.
    """
    async with AsyncExitStack() as stack:
        database = await Database.from_location(location)
        stack.push_async_callback(database.close)
        worker_pool = WorkerPool(worker_count)
        stack.callback(worker_pool.close)
        application = Application(
            DataStore(database),
            worker_pool,
            shard_count=shard_count,
            shard_ids=shard_ids,
            privacy_url=privacy_url,
            proxy=proxy,
        )
        application.bot.background_jobs += [
            partial(application.deal_pool.run_refill_loop, application.clock.get_time),
            worker_pool.stop_idle_workers,
            application.emoji_registry.run_sync_loop,
        ]
        stack.push_async_callback(application.bot.stop_background_tasks)
        # On the event loop: no interaction is waiting yet, and a thread would retain a 5 MB malloc arena.
        warm_sprite_cache()
        yield application
