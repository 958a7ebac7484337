"""A guild's leaderboards, aggregated from its results on each request."""

from collections.abc import Collection
from datetime import date, datetime
from itertools import zip_longest
from typing import Any

from sqlalchemy import Float, Select, and_, case, cast, func, label, literal, or_, select, true, tuple_

from domain import rankings
from domain.calendar import get_oldest_open_day, get_week_start
from domain.game_record import NULL_MESSAGE_REF
from domain.guild_config import GuildConfig
from domain.rankings import AggregateOperands, RankingRule, RatingOperands, ResultOperands
from domain.rating import RatingKind
from domain.standings import (
    PAGE_SIZE,
    RATING_ACTIVITY_WINDOW,
    SCORED_DAILIES_PER_WEEK,
    LeaderboardFilter,
    LeaderboardKind,
    LeaderboardRow,
    Standings,
)
from domain.streaks import get_streak_cutoff

from ..database import Database
from ..schema import games, members, ratings, results
from .conditions import IS_FINISHED, IS_SINGLE_ATTEMPT, build_streak_expression, is_listed

_DISPLAY_COLUMNS = ("value", "secondary_value", "won", "clean")
_AGGREGATE_COLUMNS = AggregateOperands(
    game_count=func.count(),
    points=func.sum(results.c.points),
    win_count=func.count().filter(results.c.won),
    clean_win_count=cast(func.count().filter(results.c.clean), Float),  # so that dividing it gives a float
    # Of the clean wins if there are any, and otherwise of all wins.
    fewest_moves=func.coalesce(
        *(func.min(results.c.moves).filter(condition) for condition in (results.c.clean, results.c.won))
    ),
)
# Format 1 didn't store `cleared`, so every win gets the same high count, and a format 1 loss gets 0.
_ATTEMPT_COLUMNS = ResultOperands(
    won=games.c.won,
    clean=games.c.clean,
    move_count=games.c.moves,
    moves_to_win=case((games.c.won, games.c.moves), else_=0),
    cleared_count=case((games.c.won, 1000), else_=func.coalesce(games.c.cleared, 0)),
)
_RESULT_COLUMNS = ResultOperands(
    won=results.c.won,
    clean=results.c.clean,
    move_count=results.c.moves,
    moves_to_win=case((results.c.won, results.c.moves), else_=0),
    points=results.c.points,
)
_RATING_COLUMNS = RatingOperands(rounded_value=func.round(ratings.c.value), game_count=ratings.c.games)


class LeaderboardRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_filtered_standings(
        self,
        guild_id: int,
        kind: LeaderboardKind,
        filters: LeaderboardFilter,
        requester_id: int = 0,
        page: int = 0,
    ) -> Standings:
        """Return one `page` of the leaderboard `kind`, over the results that match `filters`.

        The standings also include the row of `requester_id`.
        """
        ranking = rankings.AGGREGATE_RANKINGS[kind]
        totals = select(results.c.player_id).where(results.c.server_id == guild_id)
        for compare, value in (
            (results.c.season.__eq__, filters.season),
            (results.c.day.__ge__, filters.first_day),
            (results.c.variant.__eq__, filters.variant and filters.variant.id),
            (results.c.grade.__eq__, filters.grade),
        ):
            totals = totals if value is None else totals.where(compare(value))
        totals = totals.group_by(results.c.player_id).having(ranking.is_eligible(_AGGREGATE_COLUMNS))
        return await self._rank_players(totals, ranking, _AGGREGATE_COLUMNS, guild_id, requester_id, page)

    async def get_daily_standings(
        self, guild_id: int, day: date, requester_id: int = 0, page: int = 0
    ) -> Standings:
        query = _build_daily_players_query(guild_id, day, day)
        return await self._rank_players(
            query, rankings.DAILY_RANKING, _RESULT_COLUMNS, guild_id, requester_id, page
        )

    async def get_weekly_standings(
        self, config: GuildConfig, day: date, requester_id: int = 0, page: int = 0
    ) -> Standings:
        """Return one `page` of the weekly standings as of `day`. A new season resets them.

        The standings also include the row of `requester_id`.
        """
        daily_rank = func.row_number().over(
            partition_by=results.c.player_id, order_by=results.c.points.desc()
        )
        dailies = (
            _build_daily_players_query(config.id, get_week_start(day), day)
            .where(results.c.season == config.seasons.get_season(day))
            .add_columns(results.c.points, daily_rank.label("daily_rank"))
            .subquery()
        )
        totals = AggregateOperands(points=func.sum(dailies.c.points), game_count=func.count())
        query = select(dailies.c.player_id).where(dailies.c.daily_rank <= SCORED_DAILIES_PER_WEEK)
        query = query.group_by(dailies.c.player_id).having(rankings.WEEKLY_RANKING.is_eligible(totals))
        return await self._rank_players(query, rankings.WEEKLY_RANKING, totals, config.id, requester_id, page)

    async def get_rating_standings(
        self, guild_id: int, kind: RatingKind, today: date, requester_id: int = 0, page: int = 0
    ) -> Standings:
        """Rank the members of `guild_id` who recently played a rated game of `kind` in any guild.

        Return one `page`, and the row of `requester_id`.
        """
        recent_rated_games = select(games).where(
            games.c.player_id == ratings.c.player_id,
            games.c.day >= today - RATING_ACTIVITY_WINDOW,
            games.c.rated == kind,
            games.c.rating_number.is_not(None),
        )
        rated = (
            select(ratings.c.player_id)
            .join(members, members.c.player_id == ratings.c.player_id)
            .where(members.c.server_id == guild_id, ratings.c.kind == kind)
            .where(rankings.RATING_RANKING.is_eligible(_RATING_COLUMNS), recent_rated_games.exists())
        )
        return await self._rank_players(
            rated, rankings.RATING_RANKING, _RATING_COLUMNS, guild_id, requester_id, page
        )

    async def get_streak_standings(
        self, guild_id: int, now: datetime, since: date | None, requester_id: int = 0, page: int = 0
    ) -> Standings:
        """Rank the players with an active streak whose latest dailies are attributed to `guild_id`.

        Dailies before `since` don't count. Return one `page`, and the row of `requester_id`.
        """
        recent = select(results.c.player_id).where(
            *_build_daily_filters(guild_id), results.c.day >= get_streak_cutoff(get_oldest_open_day(now))
        )
        players = recent.distinct().subquery()
        streaks = select(
            players.c.player_id, build_streak_expression(players.c.player_id, now, since).label("days")
        )
        streak_cte = streaks.cte("streaks").prefix_with("MATERIALIZED")
        query = select(streak_cte.c.player_id).where(rankings.STREAK_RANKING.is_eligible(streak_cte.c))
        return await self._rank_players(
            query, rankings.STREAK_RANKING, streak_cte.c, guild_id, requester_id, page
        )

    async def get_contest_standings(
        self,
        guild_id: int,
        channel_id: int,
        contest_id: int,
        requester_id: int = 0,
        *,
        include_practice: bool,
    ) -> Standings:
        """Rank each member's first finished game on the deal of `contest_id`.

        If `include_practice` is true, games played outside the contest are included. In direct messages, the
        ranked players are `requester_id` and everyone who played the deal in `channel_id`.
        """
        is_on_deal = or_(games.c.id == contest_id, games.c.origin_id == contest_id)
        select_first_id = select(func.min(games.c.id)).where(
            is_on_deal, IS_FINISHED, true() if include_practice else IS_SINGLE_ATTEMPT
        )
        membership = select(members).where(
            members.c.player_id == games.c.player_id, members.c.server_id == guild_id
        )
        first_game_ids = (
            select_first_id.where(membership.exists()).group_by(games.c.player_id).correlate(None)
        )
        entrants = select(games.c.player_id).where(games.c.id.in_(first_game_ids))
        in_channel = and_(games.c.channel_id == channel_id, games.c.channel_id != NULL_MESSAGE_REF.channel_id)
        present_players = select(games.c.player_id).where(
            is_on_deal, or_(in_channel, games.c.player_id == requester_id)
        )
        return await self._rank_players(
            entrants,
            rankings.SINGLE_DEAL_RANKING,
            _ATTEMPT_COLUMNS,
            guild_id,
            requester_id,
            present_players=present_players,
        )

    async def list_won_days(self, guild_id: int) -> set[date]:
        """Return the days whose daily was won by a listed member of `guild_id`."""
        days = select(results.c.day).where(*_build_daily_filters(guild_id)).distinct().subquery()
        won = select(results.c.day).where(
            *_build_daily_filters(guild_id), results.c.day == days.c.day, results.c.won == true()
        )
        query = select(days.c.day).where(won.where(is_listed(results.c.player_id, guild_id)).exists())
        return set((await self._database.execute_report(guild_id, query)).scalars())

    async def list_streak_milestones(
        self, guild_id: int, day: date, lengths: Collection[int]
    ) -> list[tuple[str, int]]:
        """List the name and streak of members whose win on `day` reached one of `lengths`, longest first."""
        query = (
            select(members.c.name, games.c.streak)
            .join_from(results, games, games.c.id == results.c.game_id)
            .join(members, and_(members.c.player_id == results.c.player_id, members.c.server_id == guild_id))
            .where(
                *_build_daily_filters(guild_id),
                results.c.day == day,
                results.c.won,
                games.c.streak.in_(lengths),
            )
            .where(is_listed(results.c.player_id, guild_id))
            .order_by(games.c.streak.desc(), results.c.player_id)
        )
        rows = await self._database.execute_report(guild_id, query.limit(PAGE_SIZE))
        return [(name, streak) for name, streak in rows]

    async def _rank_players(
        self,
        players: Select[Any],
        ranking: RankingRule,
        columns: Any,
        guild_id: int,
        requester_id: int,
        page: int = 0,
        present_players: Select[int] | None = None,
    ) -> Standings:
        """Return page `page` of `players`, and the row of `requester_id`.

        `columns` are the columns from which `ranking` computes the sort order. In direct messages, only the
        player ids that `present_players` selects are listed.
        """
        sort_keys = {f"sort_key_{index}": key for index, key in enumerate(ranking.get_sort_key(columns))}
        display_values = zip_longest(_DISPLAY_COLUMNS, ranking.get_display_values(columns), fillvalue=False)
        named_values: list[tuple[Any, Any]] = [*sort_keys.items(), *display_values]
        unfiltered = players.add_columns(*(label(name, value) for name, value in named_values)).subquery()
        present_ids: Any = [] if present_players is None else present_players.correlate(None)
        is_visible = is_listed(unfiltered.c.player_id, guild_id, unfiltered.c.player_id.in_(present_ids))
        listed = select(unfiltered).where(is_visible).cte("listed").prefix_with("MATERIALIZED")

        order = (*(listed.c[name].desc() for name in sort_keys), listed.c.player_id)
        sorted_rows = select(listed, literal(False).label("is_requester")).order_by(*order)
        page_rows = sorted_rows.limit(PAGE_SIZE).offset(page * PAGE_SIZE).subquery()
        requester_rows = select(listed, literal(True)).where(listed.c.player_id == requester_id)
        output = select(page_rows).union_all(requester_rows).subquery()

        count = select(func.count()).select_from(listed)
        other_key, row_key = (tuple_(*(rows.c[name] for name in sort_keys)) for rows in (listed, output))
        is_member = and_(members.c.player_id == output.c.player_id, members.c.server_id == guild_id)
        query = select(
            # Counting the rows that outrank eleven rows is faster than a full sort for a window function.
            count.where(other_key > row_key).scalar_subquery() + 1,
            output.c.player_id,
            members.c.name,
            *output.c[_DISPLAY_COLUMNS],
            output.c.is_requester,
            count.scalar_subquery().label("player_count"),
            count.where(listed.c.won).scalar_subquery().label("winner_count"),
        ).join_from(output, members, is_member)
        rows = (await self._database.execute_report(guild_id, query)).all()
        return Standings(
            rows=sorted(LeaderboardRow(*row[:7]) for row in rows if not row.is_requester),
            requester_row=next((LeaderboardRow(*row[:7]) for row in rows if row.is_requester), None),
            player_count=rows[0].player_count if rows else 0,
            winner_count=rows[0].winner_count if rows else 0,
        )


def _build_daily_players_query(guild_id: int, first_day: date, last_day: date) -> Select[int]:
    """Select the dailies of `guild_id` from `first_day` to `last_day`.

    The query uses the primary key, to prevent SQLite from scanning all of the guild's results.
    """
    key = results.c.player_id, results.c.game_id
    keys = (
        select(*key)
        .where(*_build_daily_filters(guild_id), results.c.day.between(first_day, last_day))
        .correlate(None)
    )
    return select(results.c.player_id).where(results.c.server_id == guild_id, tuple_(*key).in_(keys))


def _build_daily_filters(guild_id: int) -> tuple[Any, ...]:
    return results.c.server_id == guild_id, results.c.daily == true()
