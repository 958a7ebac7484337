"""The UTC calendar of the daily deal and the leaderboards."""

from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import NamedTuple

from engine.grades import Grade

DAY = timedelta(days=1)
WEEK = 7 * DAY
DAILY_GRACE_PERIOD = timedelta(hours=1)  # a daily started just before midnight can still be finished
# How long a closed daily can be reviewed, and attributed to a guild that its player joins.
ARCHIVE_WINDOW = 30 * DAY


def get_closing_time(day: date) -> datetime:
    return datetime.combine(day + DAY, time(), UTC) + DAILY_GRACE_PERIOD


def get_oldest_open_day(now: datetime) -> date:
    """Return the date of `now`, or the previous date during the grace period."""
    return (now - DAILY_GRACE_PERIOD).date()


def get_last_closed_day(now: datetime) -> date:
    return get_oldest_open_day(now) - DAY


def list_closed_days(now: datetime) -> list[date]:
    """List the closed days within `ARCHIVE_WINDOW` of `now`, newest first."""
    return [get_last_closed_day(now) - days_ago * DAY for days_ago in range(ARCHIVE_WINDOW.days)]


def get_week_start(day: date) -> date:
    return day - day.weekday() * DAY


def get_week_end(day: date) -> date:
    return get_week_start(day) + WEEK - DAY


def get_last_closed_week(now: datetime) -> date:
    """Return the Monday of the last week whose Sunday is closed at `now`."""
    return get_week_start(get_oldest_open_day(now)) - WEEK


class LeaderboardPeriod(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    SEASON = "season"
    ALL = "all"

    def get_first_day(self, today: date) -> date | None:
        first_days = {
            LeaderboardPeriod.TODAY: today,
            LeaderboardPeriod.WEEK: get_week_start(today),
            LeaderboardPeriod.MONTH: today.replace(day=1),
        }
        return first_days.get(self)


class DailyDealSpec(NamedTuple):
    grade: Grade
    target_rating: int  # the pooled deal of `grade` with the nearest rating is selected


# Monday to Sunday. A player who skips the weekend must still be able to win the week, so Saturday's deal is
# worth few points, and Wednesday's to Friday's are hard for their grades, where lookahead beats counting.
DAILY_SPECS_BY_WEEKDAY = (
    DailyDealSpec(Grade.EASY, 750),
    DailyDealSpec(Grade.MEDIUM, 1100),
    DailyDealSpec(Grade.MEDIUM, 1250),
    DailyDealSpec(Grade.HARD, 1325),
    DailyDealSpec(Grade.HARD, 1350),
    DailyDealSpec(Grade.EASY, 850),
    DailyDealSpec(Grade.EXPERT, 1600),  # the low end of its grade
)
