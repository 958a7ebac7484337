"""Export and deletion of one player's data."""

from collections.abc import AsyncGenerator
from datetime import date, datetime
from typing import Any

from sqlalchemy import Insert, Select, Update, case, delete, func, literal, or_, select, update

from domain.game_record import DM_GUILD_ID

from ..database import Database
from ..mappers import ColumnValues, to_unix_time
from ..schema import (
    challenges,
    champions,
    contests,
    games,
    members,
    players,
    ratings,
    removals,
    results,
    role_holders,
    used_tries,
)
from .conditions import IS_SINGLE_ATTEMPT, is_listed

BATCH_SIZE = 200
EXPORT_TABLE_NAMES = (
    "preferences",
    "names",
    "removals",
    "daily_markers",  # the released export key of `used_tries`
    "champions",
    "role_holders",
    "challenges",
    "games",
    "results",
    "ratings",
)


class UserDataRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def stream_rows(self, player_id: int) -> AsyncGenerator[tuple[str, list[ColumnValues]]]:
        """Yield the rows of `player_id` in batches, in the order of `EXPORT_TABLE_NAMES`."""
        own_games = select(games.c.id).filter_by(player_id=player_id)
        is_host = challenges.c.host_id == player_id
        # The opponent's id and name are omitted, since they are the opponent's personal data.
        exported_columns = ("id", "server_id", "open_to_all", "pinged", "outcome")
        own_name = case((is_host, challenges.c.host_name), else_=challenges.c.rival_name).label("name")
        queries: tuple[Select[Any], ...] = (
            select(players).filter_by(id=player_id),
            *(
                select(table).filter_by(player_id=player_id)
                for table in (members, removals, used_tries, champions, role_holders)
            ),
            select(
                *challenges.c[exported_columns], func.coalesce(is_host, False).label("hosted"), own_name
            ).where(or_(is_host, challenges.c.rival_id == player_id)),
            select(games, contests.c.closes_at)
            .outerjoin(contests, contests.c.id == games.c.origin_id)
            .where(games.c.id.in_(own_games.correlate(None)))
            .order_by(games.c.id),
            select(results).where(results.c.game_id.in_(own_games)).order_by(results.c.game_id),
            select(ratings).filter_by(player_id=player_id),
        )
        async with self._database.open_report_connection(player_id) as connection:
            for table, query in zip(EXPORT_TABLE_NAMES, queries, strict=True):
                async for rows in (await connection.stream(query)).mappings().partitions(BATCH_SIZE):
                    yield table, [dict(row) for row in rows]

    async def delete_user_data(self, player_id: int, now: datetime) -> None:
        """Delete the data of `player_id`, except their rows in `removals` and `role_holders`.

        `used_tries` records the player's attempts at contests open at `now` and that day's scored game count,
        so that deleting data doesn't reset these limits.
        """
        is_own_game = games.c.player_id == player_id
        attempts = (
            select(contests.c.day, games.c.player_id, contests.c.id, literal(1))
            .join_from(games, contests, contests.c.id == games.c.origin_id)
            .where(is_own_game, IS_SINGLE_ATTEMPT, contests.c.closes_at > to_unix_time(now))
        )
        group_columns = (games.c.day, games.c.player_id, games.c.server_id)
        scored_games = select(*group_columns, func.count()).where(
            is_own_game, games.c.day == now.date(), games.c.earns_points
        )
        # A Sphinx challenge has no other participant, and it holds the id of the player's DM channel.
        solo_challenge_ids = select(challenges.c.id).filter_by(host_id=player_id, server_id=DM_GUILD_ID)
        await self._database.execute_statements(
            delete(contests).where(contests.c.id.in_(solo_challenge_ids)),
            delete(challenges).filter_by(host_id=player_id, server_id=DM_GUILD_ID),
            self._build_usage_upsert(attempts),
            self._build_usage_upsert(scored_games.where(~IS_SINGLE_ATTEMPT).group_by(*group_columns)),
            *(_build_anonymizing_update(side, player_id) for side in ("host", "rival")),
            *(delete(table).filter_by(player_id=player_id) for table in (games, members, champions, ratings)),
            delete(players).filter_by(id=player_id),
        )
        await self._database.purge_deleted_rows()

    async def delete_expired_usage(self, before: date, now: datetime) -> None:
        open_contest_ids = select(contests.c.id).where(contests.c.closes_at > to_unix_time(now))
        statement = delete(used_tries).where(
            used_tries.c.day < before, used_tries.c.subject_id.not_in(open_contest_ids)
        )
        await self._database.execute_statements(statement)

    def _build_usage_upsert(self, usage_query: Select[*tuple[Any, ...]]) -> Insert:
        """Build the upsert that inserts the rows of `usage_query` into `used_tries`.

        If a row with the same primary key exists, the two `games` counts are summed.
        """
        insert = self._database.build_upsert(used_tries).from_select(list(used_tries.c), usage_query)
        increment = {"games": used_tries.c.games + insert.excluded.games}
        return insert.on_conflict_do_update(index_elements=list(used_tries.primary_key), set_=increment)


def _build_anonymizing_update(side: str, player_id: int) -> Update:
    """Build the update that clears the id and name of `player_id` from challenges, keeping the outcomes.

    `side` is the column prefix, `host` or `rival`. If the player is not listed on the guild's leaderboards,
    the update also sets `excluded_from_records`, which can't be determined once the id is cleared.
    """
    is_excluded = challenges.c.excluded_from_records | ~is_listed(player_id, challenges.c.server_id)
    values = {f"{side}_id": None, f"{side}_name": None, "pairing": None, "excluded_from_records": is_excluded}
    return update(challenges).where(challenges.c[f"{side}_id"] == player_id).values(values)
