"""Handlers for `/pyramid leaderboard` and its controls."""

from dataclasses import replace

from domain.calendar import LeaderboardPeriod, get_week_start
from domain.contests import get_daily_date
from domain.guild_config import GuildConfig
from domain.standings import PAGE_SIZE, LeaderboardKind, Standings
from engine.grades import Grade
from services.context import RequestContext
from services.guilds.config import GuildConfigService
from services.stats import StatsService

from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..ui.components import MessagePayload
from ..ui.standings import format_guild_streak, format_past_champion, format_standings
from ..views.leaderboard import (
    ALL_OPTION_VALUE,
    LEADERBOARD_DISPLAYS,
    SELECT_MENU_CONTROL_IDS,
    build_leaderboard_message,
    build_weekly_standings_message,
    format_empty_notice,
    format_ignored_filter_notice,
    format_rating_hint,
    format_requester_status,
    format_weekly_hint,
    resolve_variant,
)

# The periods that leaderboards without filters cover anyway. See `_normalize_query` for a week's dailies.
_IMPLIED_PERIODS = {
    (LeaderboardKind.WEEKLY, LeaderboardPeriod.WEEK),
    (LeaderboardKind.DAILY, LeaderboardPeriod.TODAY),
    (LeaderboardKind.DAILY, LeaderboardPeriod.WEEK),
    (LeaderboardKind.STREAK, LeaderboardPeriod.SEASON),
    (LeaderboardKind.CHAMPIONS, LeaderboardPeriod.ALL),
}


class LeaderboardHandler:
    def __init__(self, stats_service: StatsService, config_service: GuildConfigService) -> None:
        self._stats_service = stats_service
        self._config_service = config_service

    async def handle_command(
        self,
        responder: InteractionResponder,
        kind: LeaderboardKind | None,
        period: str | None,
        variant: str | None,
        grade: Grade | None,
    ) -> None:
        context = responder.context
        config = await self._config_service.get_config(context.guild_id)
        # A public message would reveal that the requester is hidden.
        ephemeral = context.preferences.is_hidden or not config.is_public_channel(*responder.channel_ids)
        responder.defer_ephemeral = ephemeral
        kind = kind or (LeaderboardKind.POINTS if period or variant or grade else LeaderboardKind.WEEKLY)
        query = custom_ids.LeaderboardControl(
            context.player_id,
            "",
            kind,
            period or LeaderboardPeriod.MONTH,
            variant or ALL_OPTION_VALUE,
            0,
            grade,
        )
        query = _normalize_query(query)
        is_filter_ignored = _is_filter_ignored(kind, period, variant, grade)
        payload = await self._build_message(context, config, query, is_filter_ignored=is_filter_ignored)
        await responder.send_message(payload, ephemeral=ephemeral)

    async def open_leaderboard(
        self, responder: InteractionResponder, custom_id: custom_ids.OpenLeaderboardButton
    ) -> None:
        context = responder.context
        query = _build_default_query(context.player_id, LeaderboardKind.WEEKLY)
        config = await self._config_service.get_config(context.guild_id)
        await responder.send_message(await self._build_message(context, config, query), ephemeral=True)

    async def show_weekly_standings(
        self, responder: InteractionResponder, custom_id: custom_ids.WeeklyStandingsButton
    ) -> None:
        context, week_start = responder.context, get_week_start(get_daily_date(custom_id.contest_id))
        config = await self._config_service.get_config(context.guild_id)
        standings = await self._stats_service.get_weekly_standings(context, config, week_start)
        await responder.send_message(
            build_weekly_standings_message(context, standings, week_start), ephemeral=True
        )

    async def browse_leaderboard(
        self, responder: InteractionResponder, custom_id: custom_ids.LeaderboardControl
    ) -> None:
        """Apply the control `custom_id`.

        Edit the message for its requester, and send any other user an ephemeral copy.
        """
        context, query = responder.context, _normalize_query(custom_id)
        is_filter_ignored = False
        if custom_id.control in SELECT_MENU_CONTROL_IDS:
            previous_query, query = query, _apply_selection(query, *responder.selected_values)
            is_filter_ignored = _has_active_filter(previous_query) and not query.board.has_filters
        config = await self._config_service.get_config(context.guild_id)
        payload = await self._build_message(
            context,
            config,
            replace(query, requester_id=context.player_id),
            is_filter_ignored=is_filter_ignored,
        )
        is_requester = custom_id.requester_id == context.player_id
        if is_requester and (responder.source_message_ref.is_ephemeral or not context.preferences.is_hidden):
            await responder.edit_message(payload)
        else:
            await responder.send_message(payload, ephemeral=True)

    async def _build_message(
        self,
        context: RequestContext,
        config: GuildConfig,
        query: custom_ids.LeaderboardControl,
        *,
        is_filter_ignored: bool = False,
    ) -> MessagePayload:
        if query.board is LeaderboardKind.CHAMPIONS:
            champions = await self._stats_service.get_champions_page(context, query.page)
            lines = [format_past_champion(champion) for champion in champions[:PAGE_SIZE]]
            has_next_page = len(champions) > PAGE_SIZE
            status = "" if lines else format_empty_notice()
        else:
            standings = await self._get_standings(context, config, query)
            lines = format_standings(standings, LEADERBOARD_DISPLAYS[query.board].format_score)
            hint = "" if standings.requester_row else await self._get_eligibility_hint(context, query.board)
            has_next_page = standings.player_count > (query.page + 1) * PAGE_SIZE
            status = format_requester_status(context, standings, hint)
        if query.page and not lines:  # The leaderboard has shrunk since the button was created.
            return await self._build_message(context, config, replace(query, page=0))
        season = config.current_season
        if query.board in (LeaderboardKind.DAILY, LeaderboardKind.STREAK):
            streak = await self._stats_service.get_guild_streak(context)
            lines.insert(0, format_guild_streak(streak, mention_seasons=season > 0) if streak else "")
        if is_filter_ignored:
            lines.insert(0, format_ignored_filter_notice())
        return build_leaderboard_message(query, season, [*lines, status], context.display_name, has_next_page)

    async def _get_eligibility_hint(self, context: RequestContext, kind: LeaderboardKind) -> str:
        """Return how the requester can qualify for the leaderboard `kind`, or "" if no hint applies."""
        if not await self._stats_service.is_listed(context):
            return ""
        if kind is LeaderboardKind.WEEKLY:
            is_daily_available = await self._stats_service.is_daily_available(context)
            return format_weekly_hint(context.display_name) if is_daily_available else ""
        if not kind.rating_kind:
            return ""
        missing_count = await self._stats_service.count_missing_rated_games(context, kind.rating_kind)
        return format_rating_hint(context.display_name, kind, missing_count)

    async def _get_standings(
        self, context: RequestContext, config: GuildConfig, query: custom_ids.LeaderboardControl
    ) -> Standings:
        period = int(query.period) if query.period.isdigit() else LeaderboardPeriod(query.period)
        return await self._stats_service.get_standings(
            context, config, query.board, period, resolve_variant(query), query.grade, query.page
        )


def _build_default_query(requester_id: int, kind: LeaderboardKind) -> custom_ids.LeaderboardControl:
    return custom_ids.LeaderboardControl(requester_id, "", kind, LeaderboardPeriod.MONTH, ALL_OPTION_VALUE, 0)


def _is_filter_ignored(
    kind: LeaderboardKind, period: str | None, variant: str | None, grade: Grade | None
) -> bool:
    """Return whether the leaderboard `kind` can't apply the command option `period`, `variant` or `grade`."""
    return not kind.has_filters and bool(
        variant or grade or (period and (kind, period) not in _IMPLIED_PERIODS)
    )


def _has_active_filter(query: custom_ids.LeaderboardControl) -> bool:
    """Return whether the leaderboard of `query` applies a filter other than the defaults."""
    filters = query.period, query.variant, query.grade
    return query.board.has_filters and filters != (LeaderboardPeriod.MONTH, ALL_OPTION_VALUE, None)


def _normalize_query(query: custom_ids.LeaderboardControl) -> custom_ids.LeaderboardControl:
    """Map a `query` for the daily leaderboard over a week to the weekly standings."""
    if query.board is LeaderboardKind.DAILY and query.period == LeaderboardPeriod.WEEK:
        return replace(query, board=LeaderboardKind.WEEKLY, period=LeaderboardPeriod.MONTH)
    return query


def _apply_selection(query: custom_ids.LeaderboardControl, value: str) -> custom_ids.LeaderboardControl:
    match query.control:
        case "board":  # Filters carry over only to a leaderboard that supports them.
            kind = LeaderboardKind(value)
            return (
                replace(query, board=kind)
                if kind.has_filters
                else _build_default_query(query.requester_id, kind)
            )
        case "period":
            return replace(query, period=value)
        case "variant":
            return replace(query, variant=value)
    return replace(query, grade=None if value == ALL_OPTION_VALUE else Grade(value))
