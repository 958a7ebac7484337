"""A guild's daily scoreboard: the one public message a day that the bot posts without a request."""

from datetime import date, datetime, timedelta
from typing import NamedTuple

from .standings import Standings, WeeklyChampion

# The age at which the process that claimed a scoreboard, and recorded no message, is assumed to have failed.
CLAIM_TIMEOUT = timedelta(minutes=1)
UNREACHABLE_MESSAGE_ID = 0  # the sentinel id of a posted message that can never be edited again


class Scoreboard(NamedTuple):
    """The claim on the scoreboard of one guild and day, and its message."""

    guild_id: int
    day: date
    channel_id: int
    claimed_at: datetime
    first_champion_week: date  # it names the champions of the closed weeks from this Monday on
    message_id: int | None = None  # None until the post is confirmed
    checksum: int | None = None  # of the text that the message shows; None if that is unknown

    def is_claim_expired(self, now: datetime) -> bool:
        return self.message_id is None and now >= self.claimed_at + CLAIM_TIMEOUT


class ScoreboardContent(NamedTuple):
    day: date
    daily_standings: Standings
    weekly_standings: Standings
    champions: list[WeeklyChampion]  # newest first
    language: str
    result_count: int  # includes unlisted players, so it serves only to detect a change
