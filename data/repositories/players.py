"""Players' preferences."""

from sqlalchemy import Insert, Update, bindparam, select, true, update

from domain.preferences import PREFERENCE_KEYS, Preferences

from ..database import Database, Transaction
from ..schema import games, members, players
from .conditions import IS_RUNNING, is_listed

_SELECT_PREFERENCES = select(*players.c[PREFERENCE_KEYS]).where(players.c.id == bindparam("id"))
_SELECT_NAME = select(members.c.name).filter_by(
    player_id=bindparam("player_id"), server_id=bindparam("guild_id")
)
_SELECT_IS_LISTED = select(is_listed(bindparam("player_id"), bindparam("guild_id"), is_present=true()))


class PlayerRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_preferences(self, player_id: int) -> Preferences:
        result = await self._database.execute_query(_SELECT_PREFERENCES, {"id": player_id})
        return Preferences(*result.first() or ())

    async def is_listed(self, player_id: int, guild_id: int) -> bool:
        parameters = {"player_id": player_id, "guild_id": guild_id}
        return bool((await self._database.execute_query(_SELECT_IS_LISTED, parameters)).scalar())

    async def get_name(self, player_id: int, guild_id: int) -> str | None:
        """Return the display name stored for `player_id` in `guild_id`."""
        parameters = {"player_id": player_id, "guild_id": guild_id}
        return (await self._database.execute_query(_SELECT_NAME, parameters)).scalar()

    async def update_preferences(self, player_id: int, **columns: bool | str | None) -> None:
        """Store `columns`, keyed by `PREFERENCE_KEYS`, and invalidate the player's cached games."""
        await self._database.execute_statements(
            build_cache_invalidation(player_id), self._build_preferences_upsert(player_id, columns)
        )

    async def write_preferences(
        self, transaction: Transaction, player_id: int, **columns: bool | str | None
    ) -> None:
        """Store `columns` in `transaction`. Unlike `update_preferences`, don't invalidate cached games."""
        await transaction.execute(self._build_preferences_upsert(player_id, columns))

    def _build_preferences_upsert(self, player_id: int, columns: dict[str, bool | str | None]) -> Insert:
        return (
            self._database.build_upsert(players)
            .values({"id": player_id, **Preferences().to_stored_values(), **columns})
            .on_conflict_do_update(index_elements=["id"], set_=columns)
        )


def build_cache_invalidation(player_id: int) -> Update:
    """Build the version increment that makes every process reload the running games of `player_id`."""
    statement = update(games).where(games.c.player_id == player_id, IS_RUNNING)
    return statement.values(version=games.c.version + 1)
