"""The denormalized rows that leaderboards aggregate: one per finished game and attributed guild."""

from datetime import date

from sqlalchemy import BigInteger, Integer, bindparam, select

from domain.attribution import FinishedDaily, GuildMembership, ResultAttribution, attribute_recent_dailies
from domain.calendar import ARCHIVE_WINDOW

from ..database import Database, Transaction
from ..mappers import parse_seasons
from ..schema import games, guild_deletions, members, results, servers
from .conditions import IS_DAILY, IS_FINISHED

_COPIED_COLUMNS = ("player_id", "day", "variant", "grade", "won", "clean", "moves", "points")
_SELECT_RESULT_ROW = select(
    games.c.id,
    bindparam("server_id", type_=BigInteger),
    bindparam("season", type_=Integer),
    IS_DAILY,
    *(games.c[name] for name in _COPIED_COLUMNS),
).where(games.c.id == bindparam("game_id"))
_SELECT_MEMBERSHIPS = (
    select(members.c.server_id, members.c.played_on, servers.c.seasons)
    .outerjoin(servers, servers.c.id == members.c.server_id)
    .where(members.c.player_id == bindparam("player_id"))
)
_SELECT_ATTRIBUTION = select(results).filter_by(
    server_id=bindparam("server_id"), player_id=games.c.player_id, game_id=games.c.id
)
_COVERING_TOMBSTONE = select(guild_deletions).where(
    guild_deletions.c.id == bindparam("server_id"), guild_deletions.c.last_daily_game_id >= games.c.id
)
_SELECT_UNATTRIBUTED_DAILIES = select(games.c.id, games.c.day).where(
    games.c.player_id == bindparam("player_id"),
    games.c.day >= bindparam("since"),
    IS_DAILY,
    IS_FINISHED,
    ~_SELECT_ATTRIBUTION.exists(),
    ~_COVERING_TOMBSTONE.exists(),
)


class ResultRepository:
    def __init__(self, database: Database) -> None:
        columns = ("game_id", "server_id", "season", "daily", *_COPIED_COLUMNS)
        self._insert_result = (
            database.build_upsert(results).from_select(columns, _SELECT_RESULT_ROW).on_conflict_do_nothing()
        )
        insert = database.build_upsert(members)
        self._upsert_member = insert.on_conflict_do_update(
            index_elements=["player_id", "server_id"],
            set_={"name": insert.excluded.name, "played_on": insert.excluded.played_on},
        )

    async def list_memberships(self, transaction: Transaction, player_id: int) -> list[GuildMembership]:
        rows = await transaction.execute(_SELECT_MEMBERSHIPS, {"player_id": player_id})
        return [GuildMembership(row.server_id, row.played_on, parse_seasons(row.seasons)) for row in rows]

    async def add_results(self, transaction: Transaction, attributions: list[ResultAttribution]) -> None:
        """Insert a result row for each of `attributions`, whose games must be stored as finished."""
        parameters = [
            {"game_id": game_id, "server_id": guild_id, "season": season}
            for game_id, guild_id, season in attributions
        ]
        if parameters:
            await transaction.execute(self._insert_result, parameters)

    async def record_guild_activity(
        self, transaction: Transaction, player_id: int, guild_id: int, name: str, today: date
    ) -> None:
        """Record that `player_id` played in `guild_id` on `today`, and attribute recent dailies to it.

        `name` is stored as the player's display name in the guild.
        """
        member = {"player_id": player_id, "server_id": guild_id}
        await transaction.execute(self._upsert_member, member | {"name": name, "played_on": today})
        rows = await transaction.execute(
            _SELECT_UNATTRIBUTED_DAILIES, member | {"since": today - ARCHIVE_WINDOW}
        )
        if dailies := [FinishedDaily(*row) for row in rows]:
            seasons = parse_seasons(
                await transaction.scalar(select(servers.c.seasons).filter_by(id=guild_id))
            )
            await self.add_results(transaction, attribute_recent_dailies(dailies, guild_id, seasons, today))
