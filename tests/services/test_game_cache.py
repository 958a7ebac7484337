import asyncio
from datetime import date

from domain.game_record import GameRecord
from domain.modes import PRACTICE_MODE
from domain.preferences import Preferences
from services.game_cache import GameCache

from ..support import find_winnable_deal


def build_record(game_id):
    return GameRecord.from_deal(game_id, 7, 9, PRACTICE_MODE, date(2026, 3, 2), find_winnable_deal())


async def test_entry_evicted_during_an_update_is_reused_and_stays_locked(store, monkeypatch):
    monkeypatch.setattr("services.game_cache.MAX_CACHED_GAMES", 1)
    game_cache = GameCache(store.games, store.players)
    started, released, entries = asyncio.Event(), asyncio.Event(), []

    async def wait_for_release(cached_game):
        entries.append(cached_game)
        started.set()
        await released.wait()
        return cached_game.record

    await game_cache.cache_game(build_record(1), Preferences())
    first_update = asyncio.create_task(game_cache.update_game(1, wait_for_release))
    await started.wait()
    await game_cache.cache_game(build_record(2), Preferences())  # evicts game 1
    second_update = asyncio.create_task(game_cache.update_game(1, wait_for_release))
    await asyncio.sleep(0)
    assert len(entries) == 1
    released.set()
    assert await first_update is await second_update
    assert len(entries) == 2
