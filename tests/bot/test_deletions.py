"""The effects of deleting a guild's or a player's data on other guilds, other players and later games."""

import json

import pytest

from domain.rating import PLACEMENT_GAME_COUNT

from ..support import parametrize_databases
from .guild_helpers import (
    create_challenge,
    create_short_daily,
    delete_user_data,
    find_tables_containing,
    toggle_setting,
    win_daily,
    win_game,
)
from .harness import GuildHarness
from .test_rating import delete_guild_data, lose_rated_games, start_rated_game

pytestmark = parametrize_databases


@pytest.fixture
def ada_in_other_guild(harness, ada):
    return GuildHarness(harness.env, "Other").add_player(ada)


async def test_deleted_daily_points_do_not_return_and_later_dailies_count(
    harness, ada, ben, ada_in_other_guild
):
    deal = await create_short_daily(harness)
    await win_daily(ada, deal)
    await delete_guild_data(ada)
    await ada.start_ranked_game()
    await ada.run_command("daily")
    for board in ("points", "daily", "race", "wins", "streak"):
        assert await ada.fetch_ranking(board) == []

    await ada_in_other_guild.start_ranked_game()
    assert await ada_in_other_guild.fetch_ranking("points") == ["1 Ada 85 points"]
    await win_daily(ada_in_other_guild.harness.add_player(ben), deal)
    await ben.start_ranked_game()
    assert await ada.fetch_ranking("points") == ["1 Ben 85 points"]
    await delete_guild_data(ada)
    await ben.start_ranked_game()
    assert await ada.fetch_ranking("points") == []


@pytest.mark.slow
async def test_the_tombstone_of_a_guild_expires_with_its_last_daily(harness, ada):
    await win_daily(ada, await create_short_daily(harness))
    await delete_guild_data(ada)
    for day, expected_tables in (("2026-01-31", {"guild_deletions"}), ("2026-02-01", set())):
        await harness.simulate_downtime_until(f"{day} 12:00")
        await harness.env.advance_time(60)
        assert await find_tables_containing(harness, harness.guild.id) == expected_tables
    await ada.start_ranked_game()
    assert await ada.fetch_ranking("points", period="all") == []


async def test_deleting_a_guild_leaves_ratings_in_other_guilds_unchanged(harness, ada, ada_in_other_guild):
    async def get_rating_views():
        statistics = await harness.store.stats.get_player_stats(
            ada.id, ada_in_other_guild.harness.guild.id, harness.env.now()
        )
        return await ada_in_other_guild.fetch_ranking("rating"), statistics.rating.history

    await lose_rated_games(ada, PLACEMENT_GAME_COUNT + 1)
    await ada_in_other_guild.start_ranked_game()
    ranking, history = await get_rating_views()
    assert (len(ranking), len(history)) == (1, 2)
    await delete_guild_data(ada)
    assert await get_rating_views() == (ranking, history)
    assert await find_tables_containing(harness, harness.guild.id, harness.channel.id) == set()


async def test_channel_0_is_neither_linked_nor_requested_after_a_guild_is_deleted(harness, ada):
    await start_rated_game(ada)
    stale_board = ada.board
    draw_custom_id = stale_board.get_button("Draw")["custom_id"]
    await ada.run_command("play")
    await delete_guild_data(ada)
    await harness.restart_bot()
    response = await ada.click_legacy_button(draw_custom_id, on=stale_board)
    assert response.text == "This is an old board. The game went on in a newer one."
    assert (await ada.tap_buttons("Bring it here", on=response)).is_board
    assert [request.path for request in harness.env.http_requests if "/channels/0/" in request.path] == []


async def play_duel(host, opponent, winner, seed):
    """Finish a duel that `winner` wins, or that ties if `winner` is None. Return its closing notice."""
    message, deal = await create_challenge(host, opponent, seed)
    for player in (host, opponent):
        await player.tap_buttons("Play", on=message)
        await (win_game(player, deal) if player is winner else player.resign_game())
    return host.harness.get_channel_messages(host.harness.channel)[-1]


@pytest.mark.parametrize("deleted_role", ["host", pytest.param("opponent", marks=pytest.mark.slow)])
async def test_duel_results_stay_when_the_opponent_deletes_their_data(harness, ada, ben, deleted_role):
    host, opponent = (ben, ada) if deleted_role == "host" else (ada, ben)
    messages = {
        "You won the duel": await play_duel(host, opponent, ada, seed=0),
        "You lost the duel": await play_duel(host, opponent, ben, seed=1),
        "The duel is a tie": await play_duel(host, opponent, None, seed=2),
    }
    await delete_user_data(ben)

    assert "won 1, lost 1, tied 1" in (await ada.run_command("stats")).alt_text
    for expected_text, message in messages.items():
        response = await ada.tap_buttons("My result", on=message)
        assert expected_text in response.text and "Ben" not in response.text
    export = json.loads(
        (await ada.tap_buttons("Export my data", on=await ada.run_command("data"))).read_attachment()
    )
    assert sorted((row["outcome"], row["hosted"]) for row in export["challenges"]) == [
        (outcome, ada is host) for outcome in ("lost", "tied", "won")
    ]
    assert await find_tables_containing(harness, ben.id) == set()


@pytest.mark.parametrize("reason", ["hidden", "removed"])
async def test_an_unlisted_opponent_stays_out_of_the_public_record_after_deletion(ada, ben, reason):
    message = await play_duel(ada, ben, None, seed=0)
    if reason == "hidden":
        await toggle_setting(ben, "Hide me: off")
    else:
        await ada.run_command("pyramid-admin remove", player=ben.actor)
    await delete_user_data(ben)
    assert "Head to head" not in (await ada.run_command("stats")).alt_text
    response = await ada.tap_buttons("My result", on=message)
    assert "The duel is a tie" in response.text
