import io
import json
import random
import tracemalloc
import zipfile
from datetime import UTC, datetime

import pytest

from data.mappers import serialize_game
from data.schema import games, members
from domain.game_record import GameRecord
from domain.modes import RANKED_MODE
from domain.scoring_status import finalize_result
from engine.cards import shuffle_deck
from engine.decks.text import format_deck
from services.user_data.export import generate_export_files

from ..support import find_winnable_deal, parametrize_databases

PLAYER_ID, GUILD_ID, NOW = 1, 2, datetime(2026, 1, 1, tzinfo=UTC)
UPLOAD_LIMIT = 10 * 2**20  # Discord's minimum


async def insert_games(store, count):
    """Insert `count` games with full-length, poorly compressible logs, and return the logs."""
    rng = random.Random(0)
    row = serialize_game(
        finalize_result(
            GameRecord.from_deal(0, PLAYER_ID, GUILD_ID, RANKED_MODE, NOW.date(), find_winnable_deal())
        )
    )
    rows = [
        row | {"id": game_id, "deck": format_deck(shuffle_deck(1, rng)), "log": rng.randbytes(500).hex()}
        for game_id in range(count)
    ]
    member_row = {"player_id": PLAYER_ID, "server_id": GUILD_ID, "name": "Ada", "played_on": NOW.date()}
    await store.database.execute_statements(members.insert().values(member_row))
    await store.database.run_transaction(lambda connection: connection.execute(games.insert(), rows))
    return [row["log"] for row in rows]


def parse_export_file(name, data):
    is_compressed = name.endswith("zip")
    return json.loads(zipfile.ZipFile(io.BytesIO(data)).read(name[:-3] + "json") if is_compressed else data)


@parametrize_databases
@pytest.mark.parametrize(
    ("limit", "extension", "expected_counts"),
    [(10**7, "json", [1]), (10**6, "zip", [1]), (200_000, "zip", [4, 5])],
)
async def test_export_over_the_upload_limit_is_compressed_and_split(store, limit, extension, expected_counts):
    logs = await insert_games(store, 1000)
    files = [file async for file in generate_export_files(store.user_data, PLAYER_ID, NOW, limit)]
    assert len(files) in expected_counts
    assert all(file.name.endswith(extension) for file in files)
    assert all(len(file.data) < limit for file in files)
    parts = [parse_export_file(*file) for file in files]
    assert [game["log"] for part in parts for game in part["games"]] == logs
    assert [row["name"] for part in parts for row in part["names"]] == ["Ada"]


async def test_twenty_thousand_games_export_to_two_files_in_bounded_memory(store):
    await insert_games(store, 20_000)
    tracemalloc.start()
    try:
        sizes = [
            len(file.data)
            async for file in generate_export_files(store.user_data, PLAYER_ID, NOW, UPLOAD_LIMIT)
        ]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(sizes) == 2
    assert peak < 2.5 * UPLOAD_LIMIT
    await store.user_data.delete_user_data(PLAYER_ID, NOW)
    assert {table async for table, _ in store.user_data.stream_rows(PLAYER_ID)} == set()
