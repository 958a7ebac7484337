"""Storage of a guild's config, seasons and removed players, and deletion of its data."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Insert,
    Row,
    bindparam,
    delete,
    exists,
    func,
    literal,
    or_,
    select,
    union,
    update,
)

from domain.calendar import ARCHIVE_WINDOW
from domain.game_record import DM_GUILD_ID
from domain.guild_config import GuildConfig, GuildFault
from domain.seasons import SeasonCalendar
from engine.grades import DIFFICULTIES
from engine.variants import VARIANTS, Variant

from ..database import Database, Transaction
from ..mappers import ColumnValues, parse_seasons
from ..schema import (
    challenges,
    champions,
    contests,
    games,
    guild_deletions,
    members,
    removals,
    results,
    scoreboards,
    servers,
)
from .conditions import IS_DAILY, IS_PUZZLE, IS_SINGLE_ATTEMPT, is_listed
from .players import build_cache_invalidation

SELECT_GUILD_CONFIGS = select(servers)
_SELECT_GUILD_CONFIG = SELECT_GUILD_CONFIGS.where(servers.c.id == bindparam("id"))
DELETE_BATCH_SIZE = 50  # players per transaction, so that moves can commit while a large guild is deleted


class GuildRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get_config(self, guild_id: int) -> GuildConfig:
        row = (await self._database.execute_query(_SELECT_GUILD_CONFIG, {"id": guild_id})).first()
        return deserialize_guild_config(row) if row else GuildConfig(guild_id)

    async def update_config(self, guild_id: int, **columns: Any) -> None:
        """Write `columns`, which are keyed by column name, creating the row of `guild_id` if necessary."""
        values = {name: _serialize_value(value) for name, value in columns.items()}
        insert = self._database.build_upsert(servers).values(id=guild_id, **values)
        await self._database.execute_statements(
            insert.on_conflict_do_update(index_elements=["id"], set_=values)
        )

    async def save_config_changes(self, original: GuildConfig, updated: GuildConfig) -> None:
        """Write the fields of `updated` that differ from `original`."""
        if changes := _diff_columns(original, updated):
            await self.update_config(original.id, **changes)

    async def update_config_if_unchanged(self, original: GuildConfig, updated: GuildConfig) -> None:
        """Write the fields of `updated` that differ from `original`, as a compare-and-swap.

        Nothing is written if the stored value of any of these fields no longer matches `original`.
        """
        values = {name: _serialize_value(value) for name, value in _diff_columns(original, updated).items()}
        if not values:
            return
        expected = _serialize_guild_config(original)
        conditions = (
            servers.c[name].is_not_distinct_from(_serialize_value(expected[name])) for name in values
        )
        await self._database.execute_statements(
            update(servers).filter_by(id=original.id).where(*conditions).values(values)
        )

    async def list_unchecked_ids(self, day: date) -> list[int]:
        """Return the guilds with a role or a public channel that were not checked on or after `day`."""
        column = servers.c
        query = select(column.id).where(
            or_(column.checked_on.is_(None), column.checked_on < day),
            or_(
                column.ping_role_id.is_not(None),
                column.champion_role_id.is_not(None),
                column.public_channels != "",
            ),
        )
        return list((await self._database.execute_report(0, query)).scalars())

    async def list_inactive_ids(self, day: date) -> list[int]:
        """Return the guilds that have stored data but no activity on or after `day`."""
        known_ids = union(select(servers.c.id), select(members.c.server_id), select(removals.c.server_id))
        guild_id = known_ids.subquery().c[0]
        query = select(guild_id).where(
            guild_id != DM_GUILD_ID,
            ~exists().where(servers.c.id == guild_id, servers.c.used_on >= day),
            ~exists().where(members.c.server_id == guild_id, members.c.played_on >= day),
        )
        return list((await self._database.execute_report(0, query)).scalars())

    async def start_season(self, guild_id: int, seasons: SeasonCalendar, today: date) -> bool:
        """Start a season on `today`, and reassign the results of `today` to the new season.

        Return False, without writing, if the stored seasons differ from `seasons`.
        """
        updated_seasons = seasons.add_season(today)
        upsert = self._database.build_upsert(servers).values(
            id=guild_id, seasons=_serialize_value(updated_seasons)
        )
        upsert = upsert.on_conflict_do_update(
            index_elements=["id"],
            set_={"seasons": upsert.excluded.seasons},
            where=func.coalesce(servers.c.seasons, "") == _serialize_value(seasons),
        )
        # The condition on `daily` always holds. It lets the database use the index that includes `day`.
        update_results = update(results).where(
            results.c.server_id == guild_id, results.c.daily.in_((False, True)), results.c.day >= today
        )

        async def update_season(transaction: Transaction) -> bool:
            if is_started := await transaction.scalar(upsert.returning(servers.c.id)) is not None:
                await transaction.execute(update_results.values(season=updated_seasons.current_season))
            return is_started

        return await self._database.run_transaction(update_season)

    async def count_active_players(self, guild_id: int, day: date) -> int:
        conditions = (members.c.server_id == guild_id, members.c.played_on >= day)
        query = select(func.count()).where(*conditions, is_listed(members.c.player_id, guild_id))
        return (await self._database.execute_report(guild_id, query)).scalar() or 0

    async def remove_player(self, guild_id: int, player_id: int) -> None:
        removal = self._database.build_upsert(removals).values(server_id=guild_id, player_id=player_id)
        await self._database.execute_statements(
            build_cache_invalidation(player_id), removal.on_conflict_do_nothing()
        )

    async def restore_player(self, guild_id: int, player_id: int) -> bool:
        removal = delete(removals).filter_by(server_id=guild_id, player_id=player_id)
        result = await self._database.execute_statements(build_cache_invalidation(player_id), removal)
        return bool(result.rowcount)

    async def delete_guild_data(self, guild_id: int) -> None:
        """Delete the data of `guild_id`. The operation is idempotent.

        Players keep their dailies, puzzles and rated games, which are detached from the guild.
        """
        is_retained = or_(IS_DAILY, IS_PUZZLE, games.c.rated.is_not(None))
        detached_values: ColumnValues = {
            "server_id": DM_GUILD_ID,
            "channel_id": 0,
            "version": games.c.version + 1,
        }
        # Only dailies count in other guilds.
        detached_values["earns_points"] = games.c.earns_points & IS_DAILY
        # Challenges are deleted first, so that nobody can join one after their games have been deleted.
        challenge_ids = select(challenges.c.id).filter_by(server_id=guild_id)
        await self._database.execute_statements(
            self._build_tombstone_upsert(guild_id),
            delete(contests).where(contests.c.id.in_(challenge_ids)),
            delete(games).where(games.c.origin_id.in_(challenge_ids), IS_SINGLE_ATTEMPT),
            delete(challenges).filter_by(server_id=guild_id),
        )
        while player_ids := await self._fetch_player_batch(guild_id):
            in_batch = (games.c.player_id.in_(player_ids), games.c.server_id == guild_id)
            await self._database.execute_statements(
                update(games).where(*in_batch, is_retained).values(detached_values),
                delete(games).where(*in_batch),
                delete(results).filter_by(server_id=guild_id).where(results.c.player_id.in_(player_ids)),
                delete(members).filter_by(server_id=guild_id).where(members.c.player_id.in_(player_ids)),
            )
        await self._database.execute_statements(
            *(delete(table).filter_by(server_id=guild_id) for table in (champions, removals, scoreboards)),
            delete(servers).filter_by(id=guild_id),
        )
        await self._database.purge_deleted_rows()

    async def delete_expired_tombstones(self, now: datetime) -> None:
        """Delete the `guild_deletions` rows whose dailies are all older than `ARCHIVE_WINDOW` at `now`."""
        is_expired = guild_deletions.c.last_daily_day < now.date() - ARCHIVE_WINDOW
        await self._database.execute_statements(delete(guild_deletions).where(is_expired))

    def _build_tombstone_upsert(self, guild_id: int) -> Insert:
        """Build the upsert that stores the id and date of the newest daily game in `guild_deletions`.

        The row marks the point at which the data of `guild_id` was deleted.
        """
        daily_games = select(literal(guild_id, BigInteger), games.c.id, games.c.day).where(IS_DAILY)
        newest_game = daily_games.order_by(games.c.id.desc()).limit(1)
        insert = self._database.build_upsert(guild_deletions).from_select(
            list(guild_deletions.c), newest_game
        )
        return insert.on_conflict_do_update(index_elements=["id"], set_=dict(insert.excluded))

    async def _fetch_player_batch(self, guild_id: int) -> list[int]:
        query = select(members.c.player_id).filter_by(server_id=guild_id).limit(DELETE_BATCH_SIZE)
        return list((await self._database.execute_query(query)).scalars())


def deserialize_guild_config(row: Row[Any]) -> GuildConfig:
    return GuildConfig(
        id=row.id,
        public_channel_ids=tuple(map(int, (row.public_channels or "").split())),
        is_scoreboard_disabled=row.scoreboard_disabled,
        variant=VARIANTS.get(row.variant),
        difficulty=DIFFICULTIES.get(row.grade),
        language=row.language,
        locale=row.locale,
        recap_channel_id=row.recap_channel_id,
        recap_hour=row.recap_hour,
        recap_day=row.recap_day,
        recap_claimed_at=row.recap_claimed_at,
        ping_role_id=row.ping_role_id,
        champion_role_id=row.champion_role_id,
        seasons=parse_seasons(row.seasons),
        fault=GuildFault(row.trouble) if row.trouble else None,
        fault_date=row.trouble_day,
        last_checked_on=row.checked_on,
        last_used_on=row.used_on,
    )


def _serialize_guild_config(config: GuildConfig) -> dict[str, object]:
    """Return the fields of `config` by column name."""
    return {
        "public_channels": config.public_channel_ids,
        "scoreboard_disabled": config.is_scoreboard_disabled,
        "variant": config.variant,
        "grade": config.difficulty,
        "language": config.language,
        "locale": config.locale,
        "recap_channel_id": config.recap_channel_id,
        "recap_hour": config.recap_hour,
        "recap_day": config.recap_day,
        "recap_claimed_at": config.recap_claimed_at,
        "ping_role_id": config.ping_role_id,
        "champion_role_id": config.champion_role_id,
        "seasons": config.seasons,
        "trouble": config.fault,
        "trouble_day": config.fault_date,
        "checked_on": config.last_checked_on,
        "used_on": config.last_used_on,
    }


def _diff_columns(original: GuildConfig, updated: GuildConfig) -> dict[str, object]:
    """Return the fields of `updated` that differ from `original`, by column name."""
    original_columns = _serialize_guild_config(original)
    return {
        name: value
        for name, value in _serialize_guild_config(updated).items()
        if value != original_columns[name]
    }


def _serialize_value(value: object) -> object:
    if isinstance(value, SeasonCalendar):
        value = value.start_dates
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return value.id if isinstance(value, Variant) else value
