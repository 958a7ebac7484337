"""Storage of weekly champions."""

from datetime import date
from typing import Any

from sqlalchemy import Select, and_, func, or_, select

from domain.game_record import DM_GUILD_ID
from domain.standings import PAGE_SIZE, LeaderboardRow, WeeklyChampion

from ..database import Database, Transaction
from ..schema import champions, games, members, servers
from .conditions import is_listed

_IS_CHAMPION_LISTED = is_listed(champions.c.player_id, champions.c.server_id)


class ChampionRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_checkpoint_date(self) -> date | None:
        """Return a date in the latest week whose champions are recorded for any guild.

        If no week is recorded, return the latest date on which any member played.
        """
        columns = servers.c.crowned_week, members.c.played_on
        latest_dates = (select(func.max(column)).scalar_subquery() for column in columns)
        return (await self._database.execute_report(0, select(func.coalesce(*latest_dates)))).scalar()

    async def list_pending_guild_ids(self, week: date, played_since: date, played_before: date) -> list[int]:
        """Return the guilds for which `week` is not recorded yet.

        A guild is included only if one of its members has played on or after `played_since`, and also before
        `played_before`.
        """
        earlier_games = select(games.c.id).where(
            games.c.player_id == members.c.player_id,
            games.c.server_id == members.c.server_id,
            games.c.day < played_before,
        )
        query = (
            select(members.c.server_id)
            .where(members.c.played_on >= played_since, members.c.server_id != DM_GUILD_ID)
            .where(members.c.server_id.not_in(select(servers.c.id).where(servers.c.crowned_week >= week)))
            .where(or_(members.c.played_on < played_before, earlier_games.exists()))
            .distinct()
        )
        return list((await self._database.execute_report(0, query)).scalars())

    async def save_champions(self, guild_id: int, week: date, winners: list[LeaderboardRow]) -> None:
        """Record `winners` as the champions of `week`, unless that week or a later one is recorded."""
        claim = self._database.build_upsert(servers).values(id=guild_id, crowned_week=week)
        claim = claim.on_conflict_do_update(
            index_elements=["id"],
            set_={"crowned_week": week},
            where=or_(servers.c.crowned_week.is_(None), servers.c.crowned_week < week),
        )
        rows = [
            {"server_id": guild_id, "week": week, "player_id": winner.player_id, "points": winner.value}
            for winner in winners
        ]

        async def insert_champions(transaction: Transaction) -> None:
            if await transaction.scalar(claim.returning(servers.c.id)) is not None and rows:
                await transaction.execute(champions.insert(), rows)

        await self._database.run_transaction(insert_champions)

    async def list_week_champions(self, guild_id: int, week: date) -> list[WeeklyChampion]:
        return await self.list_champions_between(guild_id, week, week)

    async def list_champions_between(
        self, guild_id: int, first_week: date, last_week: date
    ) -> list[WeeklyChampion]:
        query = _build_champions_query(guild_id).where(champions.c.week.between(first_week, last_week))
        return await self._fetch_champions(guild_id, query)

    async def get_champions_page(self, guild_id: int, page: int) -> list[WeeklyChampion]:
        """Return page `page` of the champions, newest first, with one extra row if another page follows."""
        return await self._fetch_champions(
            guild_id, _build_champions_query(guild_id).offset(page * PAGE_SIZE).limit(PAGE_SIZE + 1)
        )

    async def _fetch_champions(self, guild_id: int, query: Select[*tuple[Any, ...]]) -> list[WeeklyChampion]:
        return [WeeklyChampion(*row) for row in await self._database.execute_report(guild_id, query)]


def _build_champions_query(guild_id: int) -> Select[*tuple[Any, ...]]:
    return (
        select(champions.c.week, champions.c.player_id, members.c.name, champions.c.points)
        .join(members, and_(members.c.player_id == champions.c.player_id, members.c.server_id == guild_id))
        .where(champions.c.server_id == guild_id, _IS_CHAMPION_LISTED)
        .order_by(champions.c.week.desc(), champions.c.player_id)
    )
