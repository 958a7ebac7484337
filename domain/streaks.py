"""Streaks. A streak counts dailies won, and ends after two consecutive days without a win."""

from collections.abc import Iterable
from datetime import date

from .calendar import DAY

MAX_WIN_INTERVAL = 2 * DAY  # between consecutive wins of a streak
STREAK_MILESTONES = (3, 7, 14, 30, 50, 100, 200, 365, 500, 1000)


def get_streak_cutoff(day: date) -> date:
    """Return the earliest date of a previous win whose streak is extended by a win on `day`."""
    return day - MAX_WIN_INTERVAL


def calculate_streak(won_days: Iterable[date], oldest_open_day: date) -> int:
    """Count the `won_days` in the current streak. Days from `oldest_open_day` on can still be won."""
    streak, next_day = 0, oldest_open_day
    for day in sorted(won_days, reverse=True):
        if day < get_streak_cutoff(next_day):
            break
        streak, next_day = streak + 1, day
    return streak
