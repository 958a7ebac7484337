"""Consistency checks that read the bot's database directly."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from sqlalchemy import select

from data.schema import games


async def load_all_games(store):
    """Return every game in `store` by id, each replayed from its log."""
    game_ids = list((await store.database.execute_query(select(games.c.id))).scalars())
    return {game_id: await store.games.get_game(game_id) for game_id in game_ids}


def get_logged_tap_ids(record):
    return [entry.interaction_id for entry in record.log]


async def check_statistics(store, records_by_id):
    """Assert that every player's statistics in `store` match a recount of `records_by_id`."""
    for player_key in {(record.player_id, record.guild_id) for record in records_by_id.values()}:
        player_records = [
            record for record in records_by_id.values() if (record.player_id, record.guild_id) == player_key
        ]
        counted_records = [
            record for record in player_records if record.result and record.mode.counts_in_stats
        ]
        stats = await store.stats.get_player_stats(*player_key, datetime.now(UTC))
        assert (stats.game_count, stats.win_count) == (
            len(counted_records),
            sum(record.game.table.is_won for record in counted_records),
        )


def check_integrity(database_path):
    with closing(sqlite3.connect(database_path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
