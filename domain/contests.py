"""Contests: a deal, a time window and entrants. Dailies, challenges and shared deals are contests."""

from collections.abc import Collection, Mapping
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from engine.deals import Deal

from .calendar import DAY, get_closing_time
from .duels import DuelOutcome, DuelResult
from .game_record import NULL_MESSAGE_REF, GameRecord, GameResult, MessageRef
from .modes import CHALLENGE_MODE, DAILY_MODE, PRACTICE_MODE, GameMode

SPHINX_PLAYER_ID = 0  # the opponent id of the simulated player
MAX_PINGS_PER_DAY = 3  # per opponent, each from a different host
HALF_HOUR = timedelta(minutes=30)
# The minimum time that running games get when a host closes a challenge early.
EARLY_CLOSE_GRACE_PERIOD = timedelta(minutes=15)


def get_daily_contest_id(day: date) -> int:
    """Return the ordinal of `day`, which can't collide with the Discord snowflakes of other contests."""
    return day.toordinal()


def get_daily_date(contest_id: int) -> date:
    return date.fromordinal(contest_id)


def get_next_half_hour(timestamp: datetime) -> datetime:
    return timestamp + HALF_HOUR - (timestamp - datetime.min.replace(tzinfo=UTC)) % HALF_HOUR


class Contest(NamedTuple):
    id: int
    mode: GameMode  # the mode of its games while it is open; afterwards the deal can be practised
    deal: Deal
    day: date
    closes_at: datetime | None = None

    @classmethod
    def create_daily(cls, day: date, deal: Deal) -> Contest:
        return cls(get_daily_contest_id(day), DAILY_MODE, deal, day, get_closing_time(day))

    @classmethod
    def create_challenge(cls, contest_id: int, deal: Deal, now: datetime) -> Contest:
        return cls(contest_id, CHALLENGE_MODE, deal, now.date(), get_next_half_hour(now + DAY))

    @classmethod
    def from_game_record(cls, record: GameRecord) -> Contest:
        return cls(record.contest_id, PRACTICE_MODE, record.deal, record.day)

    def is_open(self, now: datetime) -> bool:
        return self.mode.is_secret(self.closes_at, now)


class Challenge(NamedTuple):
    """The participants and outcome of a challenge. The id of a player who deleted their data is None."""

    id: int
    guild_id: int
    host_id: int | None
    opponent_id: int | None
    is_open_to_all: bool
    message_ref: MessageRef = NULL_MESSAGE_REF
    was_pinged: bool = False
    is_settled: bool = False
    outcome: DuelOutcome | None = None  # set if both sides played the duel, or one cancelled it
    host_name: str | None = None  # the display name in the guild, if one is stored
    opponent_name: str | None = None
    bot_is_member: bool = True  # False if only a user has installed the app, as of the last interaction

    @property
    def participant_ids(self) -> set[int]:
        return {player_id for player_id in (self.host_id, self.opponent_id) if player_id}

    @property
    def is_abandoned(self) -> bool:
        """Whether the host or the opponent deleted their data before the challenge had an outcome.

        An abandoned challenge stays open only until its running games finish.
        """
        has_deleted_player = self.host_id is None or (self.opponent_id is None and not self.is_open_to_all)
        return has_deleted_player and self.outcome is None

    def is_eligible_player(self, player_id: int) -> bool:
        return self.is_open_to_all or player_id in self.participant_ids

    def get_opponent_id(self, player_id: int) -> int | None:
        """Return the opponent of `player_id`, or None if the challenge is open or the opponent is deleted."""
        return self.host_id if player_id == self.opponent_id else self.opponent_id

    def get_player_name(self, player_id: int | None) -> str | None:
        """Return the stored display name of `player_id`, who is the host or the opponent."""
        return self.host_name if player_id == self.host_id else self.opponent_name

    def get_duel_result(self, player_id: int) -> DuelResult | None:
        if not (self.outcome and player_id in self.participant_ids):
            return None
        return self.outcome.to_duel_result(for_host=player_id == self.host_id)

    def has_all_results(self, finisher_ids: Collection[int]) -> bool:
        """Return whether this is a duel and `finisher_ids` includes every participant."""
        return not self.is_open_to_all and self.participant_ids.issubset(finisher_ids)

    def resolve_outcome(self, results: Mapping[int, GameResult]) -> Challenge:
        """Return a settled copy whose outcome follows from `results`, which is keyed by player id.

        The outcome is None unless `results` contains both the host and the opponent, so a player can't win a
        duel that the other player never played.
        """
        host_result, opponent_result = (
            None if player_id is None else results.get(player_id)
            for player_id in (self.host_id, self.opponent_id)
        )
        if not (host_result and opponent_result):
            outcome = None
        elif host_result.sort_key == opponent_result.sort_key:
            outcome = DuelOutcome.TIE
        else:
            outcome = (
                DuelOutcome.HOST if host_result.sort_key > opponent_result.sort_key else DuelOutcome.RIVAL
            )
        return self._replace(is_settled=True, outcome=outcome)


class ChallengeProgress(NamedTuple):
    """A challenge, its closing time, and the ids of the participants who have finished."""

    challenge: Challenge
    closes_at: datetime | None
    finisher_ids: Collection[int]

    def is_result_due(self, now: datetime) -> bool:
        """Return whether the challenge has closed by `now`, has every result, or is abandoned."""
        is_open = CHALLENGE_MODE.is_secret(self.closes_at, now)
        return not is_open or self.challenge.has_all_results(self.finisher_ids) or self.challenge.is_abandoned


def can_ping_opponent(host_id: int, pinging_host_ids: list[int | None]) -> bool:
    """Return whether `host_id` may ping an opponent, which each host may do once a day.

    `pinging_host_ids` lists the hosts who pinged that opponent today. The total is limited to
    `MAX_PINGS_PER_DAY`.
    """
    return host_id not in pinging_host_ids and len(pinging_host_ids) < MAX_PINGS_PER_DAY
