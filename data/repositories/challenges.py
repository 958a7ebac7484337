"""Storage of challenges, and the head-to-head statistics derived from them."""

from collections import Counter
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, Update, case, false, func, or_, select, update
from sqlalchemy.exc import IntegrityError

from domain.contests import SPHINX_PLAYER_ID, Challenge, ChallengeProgress, Contest
from domain.duels import DuelOutcome, DuelResult
from domain.game_record import DM_GUILD_ID, MessageRef
from domain.stats import HeadToHeadStats

from ..database import Database, Transaction
from ..errors import ConflictError
from ..mappers import ColumnValues, from_unix_time, to_unix_time
from ..schema import challenges, contests, games, members
from .conditions import IS_FINISHED, IS_RUNNING, IS_SINGLE_ATTEMPT, is_listed
from .contests import build_open_filter, serialize_contest


class ChallengeRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_challenge(self, challenge_id: int) -> Challenge | None:
        return await self._find_challenge(challenges.c.id == challenge_id)

    async def find_open_duplicate(self, challenge: Challenge) -> Challenge | None:
        """Return the unsettled challenge with the same guild and participants as `challenge`, if any."""
        return await self._find_challenge(
            challenges.c.server_id == challenge.guild_id,
            challenges.c.pairing == _build_pairing_key(challenge),
        )

    async def add_challenge(self, challenge: Challenge, contest: Contest) -> None:
        """Insert `challenge` and `contest`, and update the participants' stored display names.

        Raise `ConflictError` if the same participants have an unsettled challenge in the guild.
        """
        name_updates = (
            update(members).filter_by(player_id=player_id, server_id=challenge.guild_id).values(name=name)
            for player_id in sorted(challenge.participant_ids)
            if (name := challenge.get_player_name(player_id))
        )
        try:
            await self._database.execute_statements(
                contests.insert().values(serialize_contest(contest)),
                challenges.insert().values(_serialize_challenge(challenge)),
                *name_updates,
            )
        except IntegrityError:
            raise ConflictError from None

    async def list_unsettled_ids(self, player_id: int) -> list[int]:
        """Return the ids of the unsettled guild challenges in which `player_id` is host or opponent."""
        query = select(challenges.c.id).where(
            or_(challenges.c.host_id == player_id, challenges.c.rival_id == player_id),
            challenges.c.server_id != DM_GUILD_ID,
            ~challenges.c.settled,
        )
        return list((await self._database.execute_query(query)).scalars())

    async def list_pinging_host_ids(self, opponent_id: int, since: date) -> list[int | None]:
        """Return the host id of each challenge that pinged `opponent_id` on or after `since`."""
        query = (
            select(challenges.c.host_id)
            .join(contests, contests.c.id == challenges.c.id)
            .where(challenges.c.rival_id == opponent_id, challenges.c.pinged, contests.c.day >= since)
        )
        return list((await self._database.execute_query(query)).scalars())

    async def count_finished_attempts(self, challenge: Challenge) -> int:
        """Count the listed players who have finished their attempt at `challenge`."""
        is_player_listed = is_listed(games.c.player_id, challenge.guild_id)
        query = _build_attempt_count_query(challenge.id, IS_FINISHED, is_player_listed)
        return (await self._database.execute_query(query)).scalar() or 0

    async def update_message_ref(
        self, challenge_id: int, message_ref: MessageRef, *, bot_is_member: bool
    ) -> None:
        values = _message_ref_to_columns(message_ref) | {"bot_is_member": bot_is_member}
        await self._database.execute_statements(update(challenges).filter_by(id=challenge_id).values(values))

    async def set_announced_flag(self, challenge_id: int, is_announced: bool) -> bool:
        """Atomically set the announced flag to `is_announced`. Return whether this call changed it."""
        statement = update(challenges).filter_by(id=challenge_id, announced=not is_announced)
        result = await self._database.execute_statements(statement.values(announced=is_announced))
        return bool(result.rowcount)

    async def set_closing_time(self, challenge_id: int, closes_at: datetime) -> None:
        await self._database.execute_statements(*_build_close_statements(challenge_id, closes_at))

    async def settle_challenge(self, challenge: Challenge, now: datetime) -> None:
        """Store the outcome of `challenge`, and close its contest at `now` if it is still open."""
        await self._database.execute_statements(
            *_build_settle_statements(challenge.id, challenge.outcome, now)
        )

    async def cancel_challenge(
        self, challenge_id: int, now: datetime, outcome: DuelOutcome | None = None
    ) -> bool:
        """Settle `challenge_id` with no winner. Return False, without writing, if an attempt is running.

        `outcome` is stored as the reason, such as a declined or withdrawn duel.
        """
        # The row lock serializes this transaction with a concurrent game start.
        lock_query = select(contests.c.id).filter_by(id=challenge_id).with_for_update()

        async def cancel_if_idle(transaction: Transaction) -> bool:
            await transaction.execute(lock_query)
            if await transaction.scalar(_build_attempt_count_query(challenge_id, IS_RUNNING)):
                return False
            for statement in _build_settle_statements(challenge_id, outcome, now):
                await transaction.execute(statement)
            return True

        return await self._database.run_transaction(cancel_if_idle)

    async def list_unannounced_challenges(self) -> list[ChallengeProgress]:
        """Return the progress of every challenge whose result has not been announced."""
        query = (
            _build_challenge_query()
            .add_columns(
                contests.c.closes_at,
                _select_finisher_id(challenges.c.host_id).label("finished_host_id"),
                _select_finisher_id(challenges.c.rival_id).label("finished_opponent_id"),
            )
            .join(contests, contests.c.id == challenges.c.id)
            .where(challenges.c.announced == false())
        )
        return [_deserialize_progress(row) for row in await self._database.execute_report(0, query)]

    async def get_head_to_head(
        self, player_id: int, guild_id: int, opponent_id: int | None = None
    ) -> HeadToHeadStats:
        """Count the duel results of `player_id` against listed opponents, or against `opponent_id` alone.

        If `guild_id` is `DM_GUILD_ID`, count the duels of every guild.
        """
        is_host = challenges.c.host_id == player_id
        other_player_id = case((is_host, challenges.c.rival_id), else_=challenges.c.host_id)
        query = select(is_host, challenges.c.outcome).where(
            or_(is_host, challenges.c.rival_id == player_id),
            is_listed(
                other_player_id, challenges.c.server_id, is_present=other_player_id == SPHINX_PLAYER_ID
            ),
            ~challenges.c.excluded_from_records,
        )
        if guild_id != DM_GUILD_ID:
            # "+ 0" stops SQLite from using the guild index, which is less selective than the player indexes.
            query = query.where(challenges.c.server_id + 0 == guild_id)
        if opponent_id is not None:
            query = query.where(other_player_id == opponent_id)
        counts = Counter(
            DuelOutcome(outcome).to_duel_result(for_host=bool(was_host))
            for was_host, outcome in await self._database.execute_query(query)
            if outcome
        )
        return HeadToHeadStats(
            won=counts[DuelResult.WON], lost=counts[DuelResult.LOST], tied=counts[DuelResult.TIED]
        )

    async def _find_challenge(self, *conditions: ColumnElement[bool]) -> Challenge | None:
        row = (await self._database.execute_query(_build_challenge_query().where(*conditions))).first()
        return _deserialize_challenge(row) if row else None


def _build_challenge_query() -> Select[*tuple[Any, ...]]:
    return select(
        challenges,
        _select_member_name(challenges.c.host_id).label("host_member_name"),
        _select_member_name(challenges.c.rival_id).label("opponent_member_name"),
    )


def _select_member_name(player_id: ColumnElement[int]) -> ColumnElement[str]:
    """Select the name of `player_id` from `members`, which is preferred because each game updates it."""
    query = select(members.c.name).filter_by(player_id=player_id, server_id=challenges.c.server_id)
    return query.scalar_subquery()


def _select_finisher_id(player_id: ColumnElement[int]) -> ColumnElement[int]:
    """Select `player_id` if that player has finished a game of the challenge, and NULL otherwise."""
    finished_games = select(games.c.id).where(
        games.c.origin_id == challenges.c.id, games.c.player_id == player_id, IS_FINISHED
    )
    return case((finished_games.exists(), player_id))


def _build_attempt_count_query(challenge_id: int, *conditions: ColumnElement[bool]) -> Select[int]:
    return select(func.count()).where(games.c.origin_id == challenge_id, IS_SINGLE_ATTEMPT, *conditions)


def _build_settle_statements(
    challenge_id: int, outcome: DuelOutcome | None, now: datetime
) -> tuple[Update, ...]:
    challenge_update = (
        update(challenges)
        .filter_by(id=challenge_id, settled=False)
        .values(settled=True, outcome=outcome, pairing=None)
    )
    return *_build_close_statements(challenge_id, now), challenge_update


def _build_close_statements(challenge_id: int, closes_at: datetime) -> tuple[Update, Update]:
    """Build the updates that set the closing time to `closes_at`, unless it is already earlier."""
    contest_update = (
        update(contests)
        .where(contests.c.id == challenge_id, build_open_filter(closes_at))
        .values(closes_at=to_unix_time(closes_at))
    )
    # A cached game holds its contest's closing time, and a new version makes every process reload it.
    games_update = update(games).where(games.c.origin_id == challenge_id).values(version=games.c.version + 1)
    return contest_update, games_update


def _build_pairing_key(challenge: Challenge) -> str:
    return " ".join(map(str, sorted(challenge.participant_ids)))


def _message_ref_to_columns(message_ref: MessageRef) -> ColumnValues:
    return {
        "channel_id": message_ref.channel_id,
        "message_id": message_ref.message_id,
        "private": message_ref.is_ephemeral,
    }


def _serialize_challenge(challenge: Challenge) -> ColumnValues:
    return {
        "id": challenge.id,
        "server_id": challenge.guild_id,
        "host_id": challenge.host_id,
        "rival_id": challenge.opponent_id,
        "open_to_all": challenge.is_open_to_all,
        **_message_ref_to_columns(challenge.message_ref),
        "pinged": challenge.was_pinged,
        "settled": challenge.is_settled,
        "host_name": challenge.host_name,
        "rival_name": challenge.opponent_name,
        "bot_is_member": challenge.bot_is_member,
        "pairing": _build_pairing_key(challenge),
        "announced": False,
    }


def _deserialize_challenge(row: Row[Any]) -> Challenge:
    return Challenge(
        id=row.id,
        guild_id=row.server_id,
        host_id=row.host_id,
        opponent_id=row.rival_id,
        is_open_to_all=row.open_to_all,
        message_ref=MessageRef(row.channel_id, row.message_id, row.private),
        was_pinged=row.pinged,
        is_settled=row.settled,
        outcome=DuelOutcome(row.outcome) if row.outcome else None,
        host_name=row.host_member_name or row.host_name,
        opponent_name=row.opponent_member_name or row.rival_name,
        bot_is_member=row.bot_is_member,
    )


def _deserialize_progress(row: Row[Any]) -> ChallengeProgress:
    finisher_ids = {row.finished_host_id, row.finished_opponent_id} - {None}
    return ChallengeProgress(_deserialize_challenge(row), from_unix_time(row.closes_at), finisher_ids)
