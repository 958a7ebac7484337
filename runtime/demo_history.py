"""Seed data for the demo's leaderboards: a few days of games by simulated players."""

import random
from datetime import datetime

from discord.utils import time_snowflake

from domain.calendar import DAY
from domain.game_record import NO_INTERACTION_ID, GameRecord
from domain.guild_config import GuildConfig
from engine.deals import Deal
from engine.game import Game
from engine.players.sphinx import simulate_sphinx_game
from engine.players.strategies import (
    choose_careful_move,
    choose_greedy_move,
    make_random_strategy,
    simulate_game,
)
from services.context import RequestContext
from services.game_start.deal_options import DealOptions
from services.game_start.games import StartResult, build_opening_actions
from services.workers.pool import JobPriority

from .application import Application

HISTORY_DAYS = 3
SIMULATED_PLAYER_NAMES = ("Simulated Sphinx", "Simulated careful", "Simulated greedy", "Simulated random")


def simulate_games(deal: Deal) -> list[Game]:
    """Play `deal` once for each of `SIMULATED_PLAYER_NAMES`, in that order."""
    strategies = (choose_careful_move, choose_greedy_move, make_random_strategy(random.Random(0)))
    initial_game = Game.from_deck(deal.variant, deal.deck)
    return [
        simulate_sphinx_game(deal.variant, deal.deck),
        *(simulate_game(initial_game, strategy) for strategy in strategies),
    ]


async def seed_history(application: Application, guild_id: int, player_ids: list[int], now: datetime) -> None:
    """Store `HISTORY_DAYS` dailies and one ranked game for each of `player_ids`, ending at `now`."""
    game_cache, completion, game_start = (
        application.game_cache,
        application.completion,
        application.game_start,
    )

    def build_contexts(timestamp: datetime, round_index: int = 0) -> list[RequestContext]:
        first_id = time_snowflake(timestamp) + (round_index + 1) * 1000
        return [
            RequestContext(first_id + index, player_ids[index], guild_id, name, timestamp)
            for index, name in enumerate(SIMULATED_PLAYER_NAMES)
        ]

    async def simulate_deal(deal: Deal) -> list[Game]:
        return await application.worker_pool.run_job(simulate_games, deal, priority=JobPriority.NORMAL)

    async def finish_game(record: GameRecord, game: Game) -> None:
        for tap in build_opening_actions(game, len(game.taps)):
            record = record.apply_action(tap, NO_INTERACTION_ID)
        await game_cache.update_game(
            record.id, lambda cached_game: completion.finish_game(cached_game, record, guild_id)
        )

    for timestamp in (now - days_ago * DAY for days_ago in reversed(range(HISTORY_DAYS))):
        daily = await application.deal_pool.get_or_create_daily(timestamp.date())
        for context, game in zip(build_contexts(timestamp), await simulate_deal(daily.deal), strict=True):
            await finish_game((await game_start.enter_contest(context, daily)).record, game)
    if scoreboard := await application.store.scoreboards.get_scoreboard(guild_id, now.date()):
        await application.scoreboard_publisher.refresh_scoreboard(scoreboard, now)
    for index, context in enumerate(build_contexts(now, round_index=1)):
        start_result = await game_start.start_ranked_game(
            context, DealOptions(), GuildConfig(guild_id), lambda: None
        )
        assert isinstance(start_result, StartResult)
        await finish_game(start_result.record, (await simulate_deal(start_result.record.deal))[index])
