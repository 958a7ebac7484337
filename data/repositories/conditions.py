"""SQL expressions shared by several repositories."""

from collections.abc import Callable
from datetime import date, datetime

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Select,
    and_,
    case,
    false,
    func,
    literal,
    literal_column,
    or_,
    select,
)

from domain.calendar import DAY, get_oldest_open_day
from domain.game_record import DM_GUILD_ID
from domain.modes import DAILY_MODE, MODES_BY_ID, GameMode
from domain.streaks import MAX_WIN_INTERVAL, get_streak_cutoff

from ..schema import games, players, removals

type IdExpression = ColumnElement[int] | int
_SQL_FALSE = false()

# These are literals, because the planner can't match a bound parameter to a partial index.
IS_DAILY = games.c.kind == literal_column(f"'{DAILY_MODE.id}'")
IS_RUNNING = games.c.won.is_(None)
IS_FINISHED = games.c.won.is_not(None)


def build_mode_filter(predicate: Callable[[GameMode], bool]) -> ColumnElement[bool]:
    return games.c.kind.in_(
        [literal_column(f"'{mode.id}'") for mode in MODES_BY_ID.values() if predicate(mode)]
    )


IS_SINGLE_ATTEMPT = build_mode_filter(lambda mode: mode.is_single_attempt)
IS_PUZZLE = build_mode_filter(lambda mode: mode.is_puzzle)


def is_hidden(player_id: IdExpression) -> ColumnElement[bool]:
    return (
        select(players.c.id)
        .where(players.c.id == player_id, players.c.hidden)
        .correlate_except(players)
        .exists()
    )


def is_listed(
    player_id: IdExpression, guild_id: IdExpression, is_present: ColumnElement[bool] = _SQL_FALSE
) -> ColumnElement[bool]:
    """Build the condition that `player_id` is neither hidden nor removed from `guild_id` by a manager.

    Every query that displays players applies this condition. All direct messages share one guild id, so for
    that id the condition also requires `is_present` to be true.
    """
    removal = select(removals).where(removals.c.server_id == guild_id, removals.c.player_id == player_id)
    is_visible = or_(literal(DM_GUILD_ID, BigInteger) != guild_id, is_present)
    return and_(is_visible, ~is_hidden(player_id), ~removal.correlate_except(removals).exists())


def build_latest_streak_query(player_id: IdExpression, cutoff: ColumnElement[date] | date) -> Select[int]:
    """Select the streak that `player_id` reached with their latest daily win on or after `cutoff`."""
    return (
        select(games.c.streak)
        .where(games.c.player_id == player_id, IS_DAILY, games.c.won, games.c.day >= cutoff)
        .order_by(games.c.day.desc())
        .limit(1)
    )


def build_streak_expression(
    player_id: IdExpression, now: datetime, since: date | None = None
) -> ColumnElement[int]:
    """Build the SQL expression for the streak of `player_id` at `now`, from wins on or after `since`."""
    today, oldest_open_day = now.date(), get_oldest_open_day(now)
    dailies = select(games.c.id).where(games.c.player_id == player_id, IS_DAILY).correlate_except(games)
    # The cutoff is that of the first daily that the player can still win.
    cutoff = case(
        (dailies.where(games.c.day == today, IS_FINISHED).exists(), get_streak_cutoff(today + DAY)),
        (
            dailies.where(games.c.day == oldest_open_day, IS_RUNNING).exists(),
            get_streak_cutoff(oldest_open_day),
        ),
        else_=get_streak_cutoff(today),
    )
    query = build_latest_streak_query(player_id, cutoff)
    if since:
        streak = games.c.streak
        win_count = dailies.with_only_columns(func.count()).where(games.c.won, games.c.day >= since)
        # A short streak can't have begun before `since`, so a long season's wins are rarely counted.
        may_predate_season = streak >= (oldest_open_day - since) // MAX_WIN_INTERVAL
        is_capped = and_(may_predate_season, win_count.scalar_subquery() < streak)
        query = query.with_only_columns(case((is_capped, win_count.scalar_subquery()), else_=streak))
    return func.coalesce(query.scalar_subquery(), 0)
