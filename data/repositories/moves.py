"""The two statements on the hot path of a move. Concurrent moves in any games are batched into one."""

from sqlalchemy import JSON, BigInteger, ColumnElement, bindparam, cast, column, func, select, update

from domain.game_record import GameRecord

from ..database import Database
from ..database.batcher import Batcher
from ..mappers import ColumnValues, message_ref_to_columns
from ..notation import serialize_log
from ..schema import games

# Both databases have json_each, which turns the object {game id: changes} into rows.
_CHANGES_TABLE = func.json_each(bindparam("changes", type_=JSON)).table_valued("key", column("value", JSON))


def _extract_integer(name: str) -> ColumnElement[int]:
    return cast(_CHANGES_TABLE.c.value[name].as_string(), BigInteger)


_UPDATE_GAMES = (
    update(games)
    .where(
        games.c.id == cast(_CHANGES_TABLE.c.key, BigInteger), games.c.version == _extract_integer("version")
    )
    .values(
        version=games.c.version + 1,
        log=games.c.log + _CHANGES_TABLE.c.value["log"].as_string(),
        **{name: _extract_integer(name) for name in ("last_tap", "moves", "channel_id", "message_id")},
        **{name: _CHANGES_TABLE.c.value[name].as_boolean() for name in ("private", "chose_private")},
    )
    .returning(games.c.id)
)
_SELECT_VERSIONS = select(games.c.id, games.c.version).where(games.c.id.in_(bindparam("ids")))


class MoveRepository:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._save_batcher, self._version_batcher = Batcher(self._save_batch), Batcher(self._read_versions)

    async def save_move(self, before: GameRecord, after: GameRecord) -> bool:
        """Write the change from `before` to `after`. Return False, without writing, if `before` is stale."""
        changes = build_move_columns(before, after) | {"version": before.version}
        return await self._save_batcher.submit_item((before.id, changes))

    async def get_version(self, game_id: int) -> int | None:
        return await self._version_batcher.submit_item(game_id)

    async def _save_batch(self, batch: list[tuple[int, ColumnValues]]) -> list[bool]:
        # Of two changes to one game, only the last is written; the other is reported as a conflict.
        changes_by_id = dict(batch)
        saved_ids = set(
            (await self._database.execute_priority_write(_UPDATE_GAMES, {"changes": changes_by_id})).scalars()
        )
        return [game_id in saved_ids and changes is changes_by_id[game_id] for game_id, changes in batch]

    async def _read_versions(self, game_ids: list[int]) -> list[int | None]:
        versions = {
            row.id: row.version
            for row in await self._database.execute_query(_SELECT_VERSIONS, {"ids": game_ids})
        }
        return [versions.get(game_id) for game_id in game_ids]


def build_move_columns(before: GameRecord, after: GameRecord) -> ColumnValues:
    """Build the columns that a tap can change. `log` holds only the entries that `after` adds to `before`."""
    return {
        "log": serialize_log(after.log[len(before.log) :], before.game),
        "last_tap": after.last_interaction_id,
        "moves": after.game.move_count,
        "chose_private": after.ephemeral_override,
        **message_ref_to_columns(after.board_ref),
    }
