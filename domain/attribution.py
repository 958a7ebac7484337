"""Attribution of finished games to guilds and seasons."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from .calendar import ARCHIVE_WINDOW
from .game_record import GameRecord
from .seasons import SeasonCalendar


class GuildMembership(NamedTuple):
    """A guild in which a player has played."""

    guild_id: int
    last_played_on: date | None
    seasons: SeasonCalendar


class ResultAttribution(NamedTuple):
    """A guild and season in which a game counts."""

    game_id: int
    guild_id: int
    season: int


class FinishedDaily(NamedTuple):
    game_id: int
    day: date


def attribute_finished_game(
    record: GameRecord, memberships: Iterable[GuildMembership]
) -> list[ResultAttribution]:
    """Attribute `record` to its own guild or, for a daily, to each recently active guild in `memberships`.

    The season is that of the day on which the game was dealt, regardless of when it finished.
    """

    def is_attributed(membership: GuildMembership) -> bool:
        if record.mode.is_daily:
            played_on = membership.last_played_on
            return played_on is not None and played_on >= record.day - ARCHIVE_WINDOW
        return membership.guild_id == record.guild_id

    return [
        ResultAttribution(record.id, membership.guild_id, membership.seasons.get_season(record.day))
        for membership in memberships
        if record.mode.counts_in_stats and is_attributed(membership)
    ]


def attribute_recent_dailies(
    dailies: Iterable[FinishedDaily], guild_id: int, seasons: SeasonCalendar, today: date
) -> list[ResultAttribution]:
    """Attribute the `dailies` of the archive window and the current season to `guild_id`.

    Losses are included, so that a player can't select which results count. `seasons` is the guild's season
    calendar, and the archive window ends on `today`.
    """
    return [
        ResultAttribution(game_id, guild_id, seasons.current_season)
        for game_id, day in dailies
        if day >= today - ARCHIVE_WINDOW and seasons.get_season(day) == seasons.current_season
    ]
