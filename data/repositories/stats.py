"""One player's statistics."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.game_record import DM_GUILD_ID
from domain.rating import PLACEMENT_GAME_COUNT, Rating, RatingKind
from domain.stats import RATING_HISTORY_LENGTH, DailyResult, PlayerStats, RatingStats, ResultGroup
from engine.variants import VARIANTS

from ..database import Database
from ..mappers import RATING_COLUMN_NAMES, AnyRow, parse_grade
from ..schema import games, members, ratings, results
from .challenges import ChallengeRepository
from .conditions import IS_DAILY, build_mode_filter, build_streak_expression


class StatsRepository:
    def __init__(self, database: Database, challenges: ChallengeRepository) -> None:
        self._database, self._challenges = database, challenges

    async def get_player_stats(self, player_id: int, guild_id: int, now: datetime) -> PlayerStats:
        """Aggregate the games of `player_id` in `guild_id` over all seasons; in DMs, over all guilds."""
        if guild_id == DM_GUILD_ID:
            source, is_in_scope = games.c, build_mode_filter(lambda mode: mode.counts_in_stats)
            is_daily = IS_DAILY
        else:
            source, is_in_scope = results.c, results.c.server_id == guild_id
            # This form stops SQLite from choosing the index of all the guild's dailies.
            is_daily = results.c.daily.is_not(False)
        conditions = (source.player_id == player_id, is_in_scope, source.won.is_not(None))
        group_columns = (source.variant, source.grade, source.won, source.clean)
        select_groups = select(*group_columns, func.count()).where(*conditions).group_by(*group_columns)
        select_month_dailies = select(source.day, source.won, source.clean).where(
            *conditions, is_daily, source.day >= now.date().replace(day=1)
        )
        select_best_streak = select(func.max(games.c.streak)).where(
            games.c.player_id == player_id, IS_DAILY, games.c.won
        )
        async with self._database.open_report_connection(player_id) as connection:
            groups: Sequence[AnyRow] = (await connection.execute(select_groups)).all()
            dailies = [DailyResult(*row) for row in await connection.execute(select_month_dailies)]
            streaks = await connection.execute(
                select(build_streak_expression(player_id, now), select_best_streak.scalar_subquery())
            )
            streak, best_streak = streaks.one()
            rating, puzzle_rating = [
                await _fetch_rating_stats(connection, player_id, guild_id, kind)
                for kind in (RatingKind.GAMES, RatingKind.PUZZLES)
            ]
        result_groups = [
            ResultGroup(VARIANTS[variant], parse_grade(grade), *rest) for variant, grade, *rest in groups
        ]
        head_to_head = await self._challenges.get_head_to_head(player_id, guild_id)
        return PlayerStats.from_result_groups(
            result_groups, streak, best_streak or 0, head_to_head, dailies, now.date()
        )._replace(rating=rating, puzzle_rating=puzzle_rating)


async def _fetch_rating_stats(
    connection: AsyncConnection, player_id: int, guild_id: int, kind: RatingKind
) -> RatingStats:
    """Fetch the `kind` rating of `player_id` and its history.

    Return empty statistics if `guild_id` is a guild in which the player has never played.
    """
    query = select(*ratings.c[RATING_COLUMN_NAMES]).filter_by(player_id=player_id, kind=kind)
    if guild_id != DM_GUILD_ID:
        query = query.where(select(members).filter_by(player_id=player_id, server_id=guild_id).exists())
    rating = Rating(*(await connection.execute(query)).first() or ())
    if rating.game_count < PLACEMENT_GAME_COUNT:
        return RatingStats(rating.game_count)
    # The last point is the current rating, since the latest games may have been deleted with a guild.
    select_ratings = select(games.c.rating_before).filter_by(player_id=player_id, rated=kind)
    select_latest = select_ratings.where(games.c.rating_number > PLACEMENT_GAME_COUNT).order_by(
        games.c.rating_number.desc()
    )
    history = (await connection.scalars(select_latest.limit(RATING_HISTORY_LENGTH))).all()
    return RatingStats(rating.game_count, (*reversed(history), rating.rounded_value))
