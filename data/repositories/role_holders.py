"""The expected and the recorded holders of each guild's champion role."""

from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Select, and_, delete, literal, select

from domain.guild_config import GuildConfig

from ..database import Database
from ..schema import champions, members, role_holders, servers
from .conditions import is_listed


class RoleHolder(NamedTuple):
    guild_id: int
    role_id: int
    player_id: int


class RoleHolderRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_out_of_sync_guild_ids(self, week: date) -> set[int]:
        """Return the guilds whose recorded holders differ from the listed champions of `week`."""
        expected, recorded = _build_expected_holders_query(week), select(role_holders)
        to_assign = await self._database.execute_report(0, expected.except_(recorded))
        to_revoke = await self._database.execute_report(0, recorded.except_(expected))
        return {*to_assign.scalars(), *to_revoke.scalars()}

    async def get_expected_and_recorded_holders(
        self, guild_id: int, week: date
    ) -> tuple[set[RoleHolder], set[RoleHolder]]:
        expected = await self._database.execute_query(
            _build_expected_holders_query(week).where(servers.c.id == guild_id)
        )
        recorded = await self._database.execute_query(select(role_holders).filter_by(server_id=guild_id))
        return {RoleHolder(*row) for row in expected}, {RoleHolder(*row) for row in recorded}

    async def record_holder(self, holder: RoleHolder, *, has_role: bool) -> None:
        values = {"server_id": holder.guild_id, "role_id": holder.role_id, "player_id": holder.player_id}
        insert = self._database.build_upsert(role_holders).values(values).on_conflict_do_nothing()
        await self._database.execute_statements(
            insert if has_role else delete(role_holders).filter_by(**values)
        )

    async def record_possible_holders(self, config: GuildConfig, played_since: date) -> None:
        """Record each member active since `played_since` as a role holder, to be reconciled later."""
        if config.champion_role_id:
            role_id = literal(config.champion_role_id, BigInteger)
            recent_players = select(members.c.server_id, role_id, members.c.player_id).where(
                members.c.server_id == config.id, members.c.played_on >= played_since
            )
            insert = self._database.build_upsert(role_holders).from_select(
                list(role_holders.c), recent_players
            )
            await self._database.execute_statements(insert.on_conflict_do_nothing())


def _build_expected_holders_query(week: date) -> Select[*tuple[Any, ...]]:
    return (
        select(servers.c.id, servers.c.champion_role_id, champions.c.player_id)
        .join(champions, and_(champions.c.server_id == servers.c.id, champions.c.week == week))
        .where(
            servers.c.champion_role_id.is_not(None), is_listed(champions.c.player_id, champions.c.server_id)
        )
    )
