"""A guild's seasons."""

from bisect import bisect_right
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class SeasonCalendar:
    """A guild's season boundaries. A season includes the whole of its start date.

    Season numbers are zero-based here, and one-based when displayed.
    """

    start_dates: tuple[date, ...] = ()  # of each season except season 0, which has none

    @property
    def current_season(self) -> int:
        return len(self.start_dates)

    @property
    def current_start_date(self) -> date | None:
        return self.start_dates[-1] if self.start_dates else None

    def get_season(self, day: date) -> int:
        return bisect_right(self.start_dates, day)

    def can_end_season(self, season: int, today: date) -> bool:
        """Return whether `season` is the current season and started before `today`."""
        return season == self.current_season and all(start < today for start in self.start_dates)

    def add_season(self, today: date) -> SeasonCalendar:
        return SeasonCalendar((*self.start_dates, today))
