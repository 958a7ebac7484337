"""A guild's config, and the faults that are recorded in it."""

from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from engine.grades import Difficulty, get_difficulties
from engine.variants import Variant

from .calendar import get_closing_time, get_last_closed_day
from .seasons import SeasonCalendar

VALID_RECAP_HOURS_UTC = range(1, 24)  # UTC; the first is the hour at which the daily closes
GUILD_RETENTION_PERIOD = timedelta(days=365)  # for the data of a guild that has removed the bot


class ConfigKey(StrEnum):
    """A setting that a manager can change. Custom ids contain these values, so they are fixed."""

    PUBLIC_CHANNELS = "public_channels"
    SCOREBOARD_DISABLED = "scoreboard_disabled"
    VARIANT = "variant"
    DIFFICULTY = "grade"
    LANGUAGE = "language"
    RECAP_CHANNEL = "recap_channel_id"
    RECAP_HOUR = "recap_hour"
    PING_ROLE = "ping_role_id"
    CHAMPION_ROLE = "champion_role_id"


ROLE_KEYS = (ConfigKey.PING_ROLE, ConfigKey.CHAMPION_ROLE)


class GuildFault(StrEnum):
    """The last failure of an operation on a guild's channels or roles, which the config panel reports."""

    RECAP_FORBIDDEN = "recap-refused"
    RECAP_CHANNEL_DELETED = "recap-channel-gone"
    RECAP_IMAGE_FORBIDDEN = "recap-picture-refused"
    CHANNEL_DELETED = "channel-gone"
    ROLE_DELETED = "role-gone"
    TOO_MANY_ROLES = "too-many-roles"
    ROLE_FORBIDDEN = "role-refused"
    TWO_FACTOR_REQUIRED = "two-factor"
    BOT_NOT_IN_GUILD = "not-a-member"


RECAP_FAULTS = (
    GuildFault.RECAP_FORBIDDEN,
    GuildFault.RECAP_CHANNEL_DELETED,
    GuildFault.RECAP_IMAGE_FORBIDDEN,
)
# These require manual intervention, so the bot retries only once a day.
BLOCKING_ROLE_FAULTS = (
    GuildFault.ROLE_FORBIDDEN,
    GuildFault.TWO_FACTOR_REQUIRED,
    GuildFault.BOT_NOT_IN_GUILD,
)
ROLE_FAULTS = (GuildFault.ROLE_DELETED, *BLOCKING_ROLE_FAULTS)


class GuildConfig(NamedTuple):
    id: int
    public_channel_ids: tuple[int, ...] = ()  # if empty, every channel is public
    is_scoreboard_disabled: bool = False
    variant: Variant | None = None
    difficulty: Difficulty | None = None
    language: str | None = None  # None follows `locale`
    locale: str | None = None  # the guild's locale in Discord, as last seen
    recap_channel_id: int | None = None
    recap_hour: int = VALID_RECAP_HOURS_UTC[0]
    recap_day: date | None = None  # the last day whose recap has been processed
    recap_claimed_at: int | None = None  # Unix time; set while a process is posting
    ping_role_id: int | None = None
    champion_role_id: int | None = None
    seasons: SeasonCalendar = SeasonCalendar()
    fault: GuildFault | None = None
    fault_date: date | None = None
    last_checked_on: date | None = None  # the last day on which the guild was reconciled
    last_used_on: date | None = None  # the last day of a request for a game, challenge or config panel

    @property
    def role_ids(self) -> list[int]:
        return [role_id for role_id in (self.ping_role_id, self.champion_role_id) if role_id]

    @property
    def current_season(self) -> int:
        return self.seasons.current_season

    def is_public_channel(self, *channel_ids: int | None) -> bool:
        """Return whether messages may be public in `channel_ids`: a channel, or a thread and its parent."""
        return not self.public_channel_ids or any(
            channel_id in self.public_channel_ids for channel_id in channel_ids
        )

    def get_role_id(self, key: ConfigKey) -> int | None:
        return {ConfigKey.PING_ROLE: self.ping_role_id, ConfigKey.CHAMPION_ROLE: self.champion_role_id}[key]

    def get_default_difficulty(self, variant: Variant) -> Difficulty | None:
        """Return the guild's default difficulty, or None if it is unset or unsupported by `variant`."""
        return self.difficulty if self.difficulty in get_difficulties(variant) else None

    def replace_setting(self, key: ConfigKey, value: Any) -> GuildConfig:
        """Return a copy in which the field that `key` identifies is `value`."""
        match key:
            case ConfigKey.PUBLIC_CHANNELS:
                return self._replace(public_channel_ids=value)
            case ConfigKey.SCOREBOARD_DISABLED:
                return self._replace(is_scoreboard_disabled=bool(value))
            case ConfigKey.VARIANT:
                return self._replace(variant=value)
            case ConfigKey.DIFFICULTY:
                return self._replace(difficulty=value)
            case ConfigKey.LANGUAGE:
                return self._replace(language=value)
            case ConfigKey.RECAP_CHANNEL:
                return self._replace(recap_channel_id=value)
            case ConfigKey.RECAP_HOUR:
                return self._replace(recap_hour=value)
            case ConfigKey.PING_ROLE:
                return self._replace(ping_role_id=value)
            case ConfigKey.CHAMPION_ROLE:
                return self._replace(champion_role_id=value)

    def replace_fault(self, fault: GuildFault | None, today: date) -> GuildConfig:
        """Return a copy that records `fault` on `today`, or clears the fault if `fault` is None."""
        return self._replace(fault=fault, fault_date=today) if fault else self.clear_fault()

    def clear_fault(self) -> GuildConfig:
        return self._replace(fault=None, fault_date=None)


def get_due_recap_hour(now: datetime) -> int:
    """Return the latest recap hour for which the recap of the last closed daily is due at `now`."""
    return VALID_RECAP_HOURS_UTC[0] + (now - get_closing_time(get_last_closed_day(now))) // timedelta(hours=1)
