"""Storage of the contests that have a closing time: dailies and challenges."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Row, select

from domain.contests import Contest
from domain.modes import MODES_BY_ID
from engine.variants import VARIANTS, Variant

from ..database import Database
from ..mappers import (
    ColumnValues,
    deserialize_deal,
    from_unix_time,
    parse_grade,
    serialize_deal,
    to_unix_time,
)
from ..schema import contests


class ContestRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_contest(self, contest_id: int) -> Contest | None:
        row = (await self._database.execute_query(select(contests).filter_by(id=contest_id))).first()
        return _deserialize_contest(row) if row else None

    async def get_or_create_contest(self, contest: Contest) -> Contest:
        """Insert `contest` unless another process has stored its id, and return the stored contest."""
        insert = self._database.build_upsert(contests).values(serialize_contest(contest))
        upsert = insert.on_conflict_do_update(index_elements=["id"], set_={"id": contest.id})
        row = (await self._database.execute_statements(upsert.returning(contests))).one()
        return _deserialize_contest(row)

    async def list_open_decks(self, now: datetime, requester_id: int, limit: int) -> set[tuple[Variant, str]]:
        """Return up to `limit` decks of contests open at `now`. Dailies, with the lowest ids, come first.

        `requester_id` is the player on whose behalf the report query runs.
        """
        # Ordering by "id + 0" keeps SQLite on the index of closing times.
        query = select(contests.c.variant, contests.c.deck).where(build_open_filter(now))
        rows = await self._database.execute_report(
            requester_id, query.order_by(contests.c.id + 0).limit(limit)
        )
        return {(VARIANTS[variant_id], deck) for variant_id, deck in rows}


def build_open_filter(timestamp: datetime) -> ColumnElement[bool]:
    """Build the indexed range condition for the contests that close after `timestamp`."""
    return contests.c.closes_at > to_unix_time(timestamp)


def serialize_contest(contest: Contest) -> ColumnValues:
    assert contest.closes_at
    return {
        "id": contest.id,
        "kind": contest.mode.id,
        "day": contest.day,
        "closes_at": to_unix_time(contest.closes_at),
        "variant": contest.deal.variant.id,
        "grade": contest.deal.grade,
        **serialize_deal(contest.deal),
    }


def _deserialize_contest(row: Row[Any]) -> Contest:
    deal = deserialize_deal(row, VARIANTS[row.variant], parse_grade(row.grade))
    return Contest(row.id, MODES_BY_ID[row.kind], deal, row.day, from_unix_time(row.closes_at))
