"""The daily limit on scored games under concurrent starts."""

import asyncio

from domain.rating import Rating

from ..support import parametrize_databases
from .test_rating import add_rated_deal


@parametrize_databases
async def test_concurrent_unrated_and_rated_starts_share_the_last_scored_game(harness, ada, monkeypatch):
    for _ in range(2):
        await ada.start_and_resign_game()
    await harness.enqueue_deal()
    await add_rated_deal(harness, Rating().target_deal_rating)
    insert_game, barrier, started_ids = harness.store.games.insert_game, asyncio.Barrier(2), set()

    async def insert_game_after_barrier(game, *arguments):
        if game.id not in started_ids:
            started_ids.add(game.id)
            await harness.env.external_wait(barrier.wait(), reason="the concurrent start")
        await insert_game(game, *arguments)

    monkeypatch.setattr(harness.store.games, "insert_game", insert_game_after_barrier)
    for options in ({"variant": "half-open"}, {"difficulty": "rated"}):
        await ada.actor.slash(harness.channel, "pyramid play", **options)
    await harness.env.settle()
    boards = harness.get_channel_messages(harness.channel)[-2:]
    assert [board.is_board for board in boards] == [True, True]
    assert sorted("No points after 3 games a day" in board.plain_text for board in boards) == [False, True]
    running_games = await harness.store.games.list_running_games(ada.id, harness.guild.id)
    assert sorted(game.earns_points for game in running_games) == [False, True]
