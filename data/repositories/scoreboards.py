"""Storage of daily scoreboards, and the claim that lets one process post each."""

from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, case, delete, func, or_, select, true, update

from domain.calendar import WEEK
from domain.scoreboards import UNREACHABLE_MESSAGE_ID, Scoreboard

from ..database import Database
from ..mappers import to_unix_time
from ..schema import results, scoreboards


class ScoreboardRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_scoreboard(self, guild_id: int, day: date) -> Scoreboard | None:
        query = select(scoreboards).filter_by(server_id=guild_id, day=day)
        return next(map(_deserialize_scoreboard, await self._database.execute_query(query)), None)

    async def list_game_scoreboards(self, game_id: int, day: date) -> list[Scoreboard]:
        """Return the scoreboards of `day` in the guilds to which the daily `game_id` is attributed."""
        guild_ids = select(results.c.server_id).filter_by(game_id=game_id)
        query = select(scoreboards).filter_by(day=day).where(scoreboards.c.server_id.in_(guild_ids))
        return list(map(_deserialize_scoreboard, await self._database.execute_query(query)))

    async def list_due_scoreboards(self, oldest_open_day: date) -> list[Scoreboard]:
        """Return the scoreboards that need a refresh.

        A scoreboard needs a refresh if its stored result count is unset or outdated, or if it has not been
        checked since `oldest_open_day` last changed. Scoreboards that were checked after their own day
        closed, or whose message is unreachable, are excluded.
        """
        column = scoreboards.c
        query = select(scoreboards).where(
            column.message_id.is_distinct_from(UNREACHABLE_MESSAGE_ID),
            func.coalesce(column.checked_on, column.day) <= column.day,
            or_(
                column.checked_on.is_distinct_from(oldest_open_day),
                column.result_count.is_distinct_from(
                    _build_result_count_query(column.server_id, column.day).scalar_subquery()
                ),
            ),
        )
        return list(map(_deserialize_scoreboard, await self._database.execute_report(0, query)))

    async def get_last_posted_day(self, guild_id: int) -> date | None:
        query = select(func.max(scoreboards.c.day)).where(
            scoreboards.c.server_id == guild_id, scoreboards.c.message_id.is_not(None)
        )
        return (await self._database.execute_query(query)).scalar()

    async def count_results(self, guild_id: int, day: date) -> int:
        return (await self._database.execute_query(_build_result_count_query(guild_id, day))).scalar() or 0

    async def insert_claim(self, scoreboard: Scoreboard) -> bool:
        """Store `scoreboard` unless its guild has one for that day. Return True to exactly one caller."""
        insert = self._database.build_upsert(scoreboards).values(
            server_id=scoreboard.guild_id,
            day=scoreboard.day,
            channel_id=scoreboard.channel_id,
            claimed_at=to_unix_time(scoreboard.claimed_at),
            first_champion_week=scoreboard.first_champion_week,
        )
        statement = insert.on_conflict_do_nothing().returning(scoreboards.c.day)
        inserted_day = await self._database.run_transaction(lambda transaction: transaction.scalar(statement))
        return inserted_day is not None

    async def delete_claim(self, scoreboard: Scoreboard) -> None:
        await self._database.execute_statements(
            delete(scoreboards).where(_build_row_filter(scoreboard), scoreboards.c.message_id.is_(None))
        )

    async def save_message(self, scoreboard: Scoreboard, message_id: int, checksum: int | None) -> None:
        """Store `message_id` and `checksum` for `scoreboard`.

        Also delete the guild's scoreboards that are more than a week older than `scoreboard`.
        """
        await self._database.execute_statements(
            update(scoreboards)
            .where(_build_row_filter(scoreboard))
            .values(message_id=message_id, checksum=checksum),
            delete(scoreboards).where(
                scoreboards.c.server_id == scoreboard.guild_id, scoreboards.c.day < scoreboard.day - WEEK
            ),
        )

    async def save_refresh(self, scoreboard: Scoreboard, checksum: int, result_count: int) -> bool:
        """Record that the message shows `checksum`, which was computed from `result_count` results.

        If another process has edited the message since `scoreboard` was read, the order of the two edits is
        unknown. In that case, clear the stored checksum and result count, and return False.
        """
        is_unchanged = scoreboards.c.checksum.is_not_distinct_from(scoreboard.checksum)
        statement = (
            update(scoreboards)
            .where(_build_row_filter(scoreboard))
            .values(checksum=case((is_unchanged, checksum)), result_count=case((is_unchanged, result_count)))
            .returning(scoreboards.c.checksum)
        )
        saved_checksum = await self._database.run_transaction(
            lambda transaction: transaction.scalar(statement)
        )
        return saved_checksum is not None

    async def save_check(self, scoreboard: Scoreboard, oldest_open_day: date) -> None:
        await self._database.execute_statements(
            update(scoreboards).where(_build_row_filter(scoreboard)).values(checked_on=oldest_open_day)
        )


def _build_row_filter(scoreboard: Scoreboard) -> ColumnElement[bool]:
    """Build the condition that matches `scoreboard`, but no later claim on the same guild and day."""
    return and_(
        scoreboards.c.server_id == scoreboard.guild_id,
        scoreboards.c.day == scoreboard.day,
        scoreboards.c.claimed_at == to_unix_time(scoreboard.claimed_at),
    )


def _build_result_count_query(
    guild_id: ColumnElement[int] | int, day: ColumnElement[date] | date
) -> Select[int]:
    conditions = results.c.server_id == guild_id, results.c.daily == true(), results.c.day == day
    return select(func.count()).select_from(results).where(*conditions)


def _deserialize_scoreboard(row: Any) -> Scoreboard:
    return Scoreboard(
        row.server_id,
        row.day,
        row.channel_id,
        datetime.fromtimestamp(row.claimed_at, UTC),
        row.first_champion_week,
        row.message_id,
        row.checksum,
    )
