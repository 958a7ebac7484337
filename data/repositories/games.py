"""The game repository. Every write uses optimistic locking on the game's version."""

import asyncio
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from sqlalchemy import ColumnElement, CompoundSelect, Select, desc, func, or_, select, text, update
from sqlalchemy.exc import IntegrityError

from domain.adaptive_difficulty import AdaptiveResult
from domain.game_record import GameRecord, MessageRef
from domain.modes import DAILY_MODE
from domain.streaks import get_streak_cutoff
from engine.grades import Grade
from engine.variants import VARIANTS, Variant

from ..database import Database, Transaction
from ..errors import ConflictError
from ..mappers import ColumnValues, build_result_columns, deserialize_game, serialize_game, to_unix_time
from ..schema import ADAPTIVE_GAME_CONDITION, challenges, contests, games, used_tries
from .conditions import (
    IS_DAILY,
    IS_FINISHED,
    IS_PUZZLE,
    IS_RUNNING,
    IS_SINGLE_ATTEMPT,
    build_latest_streak_query,
    build_mode_filter,
    is_hidden,
)
from .moves import MoveRepository, build_move_columns
from .results import ResultRepository

_SELECT_GAMES = (
    select(*(column for column in games.c if column is not games.c.review))
    .add_columns(contests.c.closes_at, challenges.c.host_id, challenges.c.outcome)
    .outerjoin(contests, contests.c.id == games.c.origin_id)
    .outerjoin(challenges, challenges.c.id == games.c.origin_id)
)


class GameRepository:
    def __init__(self, database: Database, results: ResultRepository) -> None:
        self._database = database
        self._results = results
        self._moves = MoveRepository(database)

    async def get_game(self, game_id: int) -> GameRecord | None:
        return next(iter(await self._find_games(games.c.id == game_id)), None)

    async def list_running_games(self, player_id: int, guild_id: int) -> list[GameRecord]:
        """List the running games of `player_id` in `guild_id`, and their rated game in any guild.

        The games are ordered by last move, newest first.
        """
        is_in_scope = or_(games.c.server_id == guild_id, games.c.rated.is_not(None))
        records = await self._find_games(games.c.player_id == player_id, IS_RUNNING, ~IS_PUZZLE, is_in_scope)
        return sorted(records, key=lambda record: record.last_interaction_id, reverse=True)

    async def find_running_puzzle(self, player_id: int, puzzle_id: int | None = None) -> GameRecord | None:
        """Find the running attempt at `puzzle_id`, or by default the rated attempt, in any guild."""
        is_target = games.c.origin_id == puzzle_id if puzzle_id else games.c.rated.is_not(None)
        records = await self._find_games(
            games.c.player_id == player_id, IS_RUNNING, IS_PUZZLE, is_target, limit=1
        )
        return next(iter(records), None)

    async def find_attempt(self, player_id: int, contest_id: int) -> GameRecord | None:
        records = await self._find_games(
            games.c.origin_id == contest_id, games.c.player_id == player_id, IS_SINGLE_ATTEMPT
        )
        return next(iter(records), None)

    async def list_unclean_attempts(self, contest_id: int, limit: int) -> list[GameRecord]:
        """List up to `limit` finished attempts at `contest_id` whose `clean` flag is false.

        Attempts by hidden players are excluded.
        """
        conditions = (
            games.c.origin_id == contest_id,
            IS_SINGLE_ATTEMPT,
            ~games.c.clean,
            ~is_hidden(games.c.player_id),
        )
        return await self._find_games(*conditions, limit=limit)

    async def list_overdue_ids(self, now: datetime, limit: int, contest_id: int | None = None) -> list[int]:
        closes_at = select(contests.c.closes_at).where(contests.c.id == games.c.origin_id).scalar_subquery()
        query = (
            select(games.c.id)
            .where(IS_RUNNING, IS_SINGLE_ATTEMPT, closes_at <= to_unix_time(now))
            .limit(limit)
        )
        # This order makes SQLite use the index of running attempts, not that of all running games.
        query = query.order_by(games.c.origin_id)
        return await self._fetch_ids(query.where(games.c.origin_id == contest_id) if contest_id else query)

    async def list_ids_without_par(self, limit: int) -> list[int]:
        return await self._fetch_ids(
            select(games.c.id).where(games.c.best.is_(None), IS_FINISHED).limit(limit)
        )

    async def list_competitive_decks(self, player_id: int, limit: int) -> set[tuple[Variant, str]]:
        """Return the decks of running competitive games: the newest `limit`, and all of `player_id`."""
        query = select(games.c.variant, games.c.deck).where(
            IS_RUNNING, build_mode_filter(lambda mode: mode.is_competitive)
        )
        own_rows = await self._database.execute_report(player_id, query.where(games.c.player_id == player_id))
        newest_rows = await self._database.execute_report(
            player_id, query.order_by(games.c.id.desc()).limit(limit)
        )
        return {(VARIANTS[variant], deck) for variant, deck in (*own_rows, *newest_rows)}

    async def count_scored_games(self, record: GameRecord) -> int:
        """Count the scored games that have the same player, guild, day and mode as `record`.

        The count includes games that the player has deleted.
        """
        return int(await self._fetch_scalar(_build_scored_game_count_query(record)))

    async def has_deleted_attempt(self, player_id: int, contest_id: int) -> bool:
        """Return whether `player_id` attempted `contest_id` and then deleted their data."""
        query = select(used_tries.c.games).filter_by(player_id=player_id, subject_id=contest_id)
        return bool(await self._fetch_scalar(query))

    async def get_streak_before(self, player_id: int, day: date) -> int:
        """Return the streak of `player_id` that a win on `day` extends, or 0 if there is no such streak."""
        query = build_latest_streak_query(player_id, get_streak_cutoff(day)).where(games.c.day < day)
        return await self._fetch_scalar(query) or 0

    async def has_finished_variant(self, record: GameRecord) -> bool:
        """Return whether the player of `record` has finished any game of its variant."""
        query = select(games.c.id).filter_by(player_id=record.player_id, variant=record.game.variant.id)
        return bool(await self._fetch_scalar(query.where(IS_FINISHED).limit(1)))

    async def get_last_adaptive_result(self, player_id: int, variant: Variant) -> AdaptiveResult | None:
        """Return the newest adaptive result of `player_id` in `variant`, from any guild."""
        query = select(games.c.grade, games.c.clean).filter_by(player_id=player_id, variant=variant.id)
        query = query.where(text(ADAPTIVE_GAME_CONDITION)).order_by(games.c.id.desc()).limit(1)
        row = (await self._database.execute_query(query)).first()
        return AdaptiveResult(Grade(row.grade), row.clean) if row else None

    async def get_last_daily_date(self, player_id: int) -> date | None:
        """Return the date of the last daily that `player_id` finished, or attempted and then deleted."""
        finished = select(games.c.day).where(games.c.player_id == player_id, IS_DAILY, IS_FINISHED)
        deleted = (
            select(used_tries.c.day)
            .join(contests, contests.c.id == used_tries.c.subject_id)
            .where(used_tries.c.player_id == player_id, contests.c.kind == DAILY_MODE.id)
        )
        last_date: date | None = await self._fetch_scalar(
            finished.union_all(deleted).order_by(desc("day")).limit(1)
        )
        return last_date

    async def get_review(self, game_id: int) -> str | None:
        review: str | None = await self._fetch_scalar(select(games.c.review).filter_by(id=game_id))
        return review

    async def save_review(self, game_id: int, review: str) -> None:
        await self._database.execute_statements(update(games).filter_by(id=game_id).values(review=review))

    async def insert_game(self, record: GameRecord, name: str, today: date) -> None:
        """Insert `record`, and store the player's display `name` and activity in its guild.

        Raise `ConflictError` if the player has already entered the contest or has a conflicting running game.
        Also raise it if the game's challenge is settled or deleted, or if `record` earns points and the daily
        limit of scored games has been reached concurrently.
        """
        # The lock makes a concurrent cancellation or deletion of the challenge wait and see this game.
        lock_contest = select(contests.c.id).filter_by(id=record.origin_id).with_for_update(read=True)
        select_unsettled = select(challenges.c.id).filter_by(id=record.origin_id, settled=False)

        async def insert_rows(transaction: Transaction) -> None:
            if record.mode.is_challenge and not (
                await transaction.scalar(lock_contest) and await transaction.scalar(select_unsettled)
            ):
                raise ConflictError
            await transaction.execute(games.insert(), serialize_game(record))
            await self._results.record_guild_activity(
                transaction, record.player_id, record.guild_id, name, today
            )
            # The player's `members` row is now locked, so concurrent starts are counted serially.
            if record.earns_points:
                game_count = (await transaction.execute(_build_scored_game_count_query(record))).scalar_one()
                if game_count > record.mode.scored_games_per_day:
                    raise ConflictError

        try:
            await self._database.run_transaction(insert_rows)
        except IntegrityError:
            raise ConflictError from None

    async def record_guild_activity(self, player_id: int, guild_id: int, name: str, today: date) -> None:
        await self._database.run_transaction(
            lambda transaction: self._results.record_guild_activity(
                transaction, player_id, guild_id, name, today
            )
        )

    async def save_game(self, before: GameRecord, after: GameRecord) -> GameRecord:
        """Commit the change from `before` to `after`. Raise `ConflictError` if `before` is stale."""
        if after is before:
            return await self.verify_version(before)
        if not await self._moves.save_move(before, after):
            raise ConflictError
        return replace(after, version=before.version + 1)

    async def save_result(
        self, transaction: Transaction, before: GameRecord, finished: GameRecord
    ) -> GameRecord:
        """Write the last move and result of `finished`. Raise `ConflictError` if `before` is stale."""
        columns = build_move_columns(before, finished) | build_result_columns(finished)
        columns["log"] = games.c.log + columns["log"]
        await _update_versioned_row(transaction, before, IS_RUNNING, columns)
        return replace(finished, version=before.version + 1)

    async def save_par(self, record: GameRecord) -> GameRecord:
        """Write only the best solution of the finished `record`.

        Raise `ConflictError` if a solution is already stored.
        """
        columns = {"best": build_result_columns(record)["best"]}
        await self._database.run_transaction(
            lambda transaction: _update_versioned_row(transaction, record, games.c.best.is_(None), columns)
        )
        return replace(record, version=record.version + 1)

    async def verify_version(self, record: GameRecord) -> GameRecord:
        """Return `record`, or raise `ConflictError` if its version is stale."""
        if await self._moves.get_version(record.id) != record.version:
            raise ConflictError
        return record

    async def update_board_ref(
        self, record: GameRecord, board_ref: MessageRef, interaction_id: int, ephemeral_override: bool | None
    ) -> GameRecord:
        return await self.save_game(
            record,
            replace(
                record,
                board_ref=board_ref,
                last_interaction_id=interaction_id,
                ephemeral_override=ephemeral_override,
            ),
        )

    async def _find_games(
        self, *conditions: ColumnElement[bool], limit: int | None = None
    ) -> list[GameRecord]:
        rows = (await self._database.execute_query(_SELECT_GAMES.where(*conditions).limit(limit))).all()
        return await asyncio.to_thread(lambda: [deserialize_game(row) for row in rows]) if rows else []

    async def _fetch_ids(self, query: Select[Any]) -> list[int]:
        return list((await self._database.execute_report(0, query)).scalars())

    async def _fetch_scalar(self, query: Select[Any] | CompoundSelect[Any]) -> Any:
        return (await self._database.execute_query(query)).scalar()


def _build_scored_game_count_query(record: GameRecord) -> Select[int]:
    """Build the query that counts scored games with the player, guild, day and mode of `record`."""
    stored_count = select(func.count()).where(
        *(
            games.c.player_id == record.player_id,
            games.c.day == record.day,
            games.c.server_id == record.guild_id,
        ),
        *(games.c.kind == record.mode.id, games.c.earns_points),
    )
    deleted_count = select(func.coalesce(func.sum(used_tries.c.games), 0)).where(
        used_tries.c.day >= record.day,
        used_tries.c.player_id == record.player_id,
        used_tries.c.subject_id == (record.origin_id or record.guild_id),
    )
    return select(stored_count.scalar_subquery() + deleted_count.scalar_subquery())


async def _update_versioned_row(
    transaction: Transaction, record: GameRecord, condition: ColumnElement[bool], columns: ColumnValues
) -> None:
    statement = update(games).filter_by(id=record.id, version=record.version).where(condition)
    if not (await transaction.execute(statement.values(**columns, version=record.version + 1))).rowcount:
        raise ConflictError
