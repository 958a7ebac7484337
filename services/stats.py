"""Statistics and leaderboards: visibility rules and filters."""

from datetime import date

from data.store import DataStore
from domain.calendar import LeaderboardPeriod, get_oldest_open_day, get_week_end
from domain.contests import Contest
from domain.game_record import DM_GUILD_ID
from domain.guild_config import GuildConfig
from domain.rating import PLACEMENT_GAME_COUNT, RatingKind
from domain.standings import LeaderboardFilter, LeaderboardKind, Standings, WeeklyChampion
from domain.stats import PlayerStats
from domain.streaks import calculate_streak
from engine.grades import Grade
from engine.variants import Variant
from locales import _

from .context import RequestContext
from .errors import UserError


def is_stats_ephemeral(context: RequestContext, player_id: int) -> bool:
    """Return whether the statistics of `player_id` must be visible to the requester alone.

    Outside a guild, the statistics cover every guild, so they must not be posted to a group chat.
    """
    is_hidden_requester = player_id == context.player_id and context.preferences.is_hidden
    return is_hidden_requester or context.guild_id == DM_GUILD_ID


class StatsService:
    def __init__(self, store: DataStore) -> None:
        self._store, self._leaderboards = store, store.leaderboards

    async def get_player_stats(self, context: RequestContext, player_id: int, name: str) -> PlayerStats:
        """Return the statistics of `player_id`. If they are private, raise `UserError` with `name`."""
        if player_id != context.player_id:
            if context.guild_id == DM_GUILD_ID:
                raise UserError(_("Outside a server I can show only your own statistics."))
            if (await self._store.players.get_preferences(player_id)).is_hidden:
                raise UserError(_("{player} keeps their results private.", player=name))
        return await self._store.stats.get_player_stats(player_id, context.guild_id, context.now)

    async def get_standings(
        self,
        context: RequestContext,
        config: GuildConfig,
        kind: LeaderboardKind,
        period: LeaderboardPeriod | int,
        variant: Variant | None,
        grade: Grade | None,
        page_index: int,
    ) -> Standings:
        """Return page `page_index` of the leaderboard `kind`.

        An integer `period` is a season number. Any other `period` except `ALL` is limited to the current
        season. `variant` and `grade` filter the results unless they are None.
        """
        _require_guild(context)
        requester_id = context.player_id
        if kind is LeaderboardKind.WEEKLY:
            return await self._leaderboards.get_weekly_standings(
                config, context.today, requester_id, page_index
            )
        if kind is LeaderboardKind.DAILY:
            return await self._leaderboards.get_daily_standings(
                config.id, context.today, requester_id, page_index
            )
        if kind.rating_kind:
            return await self._leaderboards.get_rating_standings(
                config.id, kind.rating_kind, context.today, requester_id, page_index
            )
        if kind is LeaderboardKind.STREAK:
            return await self._leaderboards.get_streak_standings(
                config.id, context.now, config.seasons.current_start_date, requester_id, page_index
            )
        if isinstance(period, LeaderboardPeriod):
            season = None if period is LeaderboardPeriod.ALL else config.current_season
            first_day = period.get_first_day(context.today)
        else:
            season, first_day = period, None
        leaderboard_filter = LeaderboardFilter(season, first_day, variant, grade)
        return await self._leaderboards.get_filtered_standings(
            config.id, kind, leaderboard_filter, requester_id, page_index
        )

    async def is_listed(self, context: RequestContext) -> bool:
        return await self._store.players.is_listed(context.player_id, context.guild_id)

    async def is_daily_available(self, context: RequestContext) -> bool:
        """Return whether the requester can still win today's daily."""
        return await self._store.games.get_last_daily_date(context.player_id) != context.today

    async def count_missing_rated_games(self, context: RequestContext, kind: RatingKind) -> int:
        """Count the rated games that an unranked requester needs to appear on the leaderboard of `kind`."""
        rating = await self._store.ratings.get_rating(context.player_id, kind)
        return max(1, PLACEMENT_GAME_COUNT - rating.game_count)

    async def get_weekly_standings(
        self, context: RequestContext, config: GuildConfig, week_start: date
    ) -> Standings:
        """Return the current or final standings of the week that begins on `week_start`."""
        return await self._leaderboards.get_weekly_standings(
            config, min(context.today, get_week_end(week_start)), context.player_id
        )

    async def get_champions_page(self, context: RequestContext, page_index: int) -> list[WeeklyChampion]:
        """Return page `page_index` of the champions, newest first, plus one row if another page follows."""
        _require_guild(context)
        return await self._store.champions.get_champions_page(context.guild_id, page_index)

    async def get_guild_streak(self, context: RequestContext) -> int:
        won_days = await self._leaderboards.list_won_days(context.guild_id)
        return calculate_streak(won_days, get_oldest_open_day(context.now))

    async def get_deal_standings(
        self, context: RequestContext, channel_id: int, contest: Contest
    ) -> Standings:
        return await self._leaderboards.get_contest_standings(
            context.guild_id, channel_id, contest.id, context.player_id, include_practice=True
        )


def _require_guild(context: RequestContext) -> None:
    if context.guild_id == DM_GUILD_ID:
        raise UserError(_("Leaderboards belong to servers. Here, `/pyramid stats` shows all your games."))
