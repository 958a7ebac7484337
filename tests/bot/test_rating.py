"""A player's rating, and the guards against manipulating it."""

import json
from dataclasses import replace

import pytest

from bot.views.recap import MAX_RANKING_ROWS
from data.errors import ConflictError
from domain.rating import PLACEMENT_GAME_COUNT, Rating, RatingKind

from ..support import parametrize_databases
from .guild_helpers import (
    build_short_deal,
    create_short_daily,
    delete_user_data,
    find_tables_containing,
    lose_daily,
    select_setup_option,
    toggle_setting,
    win_daily,
    win_game,
)
from .harness import GuildHarness

INITIAL_RATING = Rating()


@pytest.fixture
def ada_in_other_guild(harness, ada):
    """Ada, as a manager of a second guild."""
    return GuildHarness(harness.env, "Other").add_player(ada, manager=True)


async def add_rated_deal(harness, rating, seed=0, grade="hard"):
    await harness.store.deals.add_deal(deal := build_short_deal(seed, grade)._replace(rating=rating))
    return deal


async def start_rated_game(player, seed=0):
    deal = await add_rated_deal(player.harness, (await get_game_rating(player)).target_deal_rating, seed)
    await player.run_command("play", difficulty="rated")
    return deal


async def lose_rated_games(player, game_count=1):
    for _ in range(game_count):
        await start_rated_game(player)
        await player.resign_game()


async def get_game_rating(player):
    return await player.harness.store.ratings.get_rating(player.id, RatingKind.GAMES)


async def test_finished_board_shows_the_rating_change_after_five_placement_games(ada):
    for number in range(1, PLACEMENT_GAME_COUNT):
        await lose_rated_games(ada)
        assert ada.board.plain_text.endswith(f"Rated game {number} of 5 Your rating shows after game 5.")
    await lose_rated_games(ada)
    assert "Your rating: 508 This deal is rated 700." in ada.board.plain_text
    await win_game(ada, await start_rated_game(ada))
    assert "Your rating: 591 (+83) This deal is rated 700." in ada.board.plain_text
    await win_game(ada, await start_rated_game(ada), hint=True)
    assert "Your rating: 557 (-34) With help, it is rated as a loss." in ada.board.plain_text


async def test_dailies_chosen_grades_and_second_attempts_are_not_rated(harness, ada):
    await create_short_daily(harness, rating=INITIAL_RATING.target_deal_rating)
    await lose_daily(ada)
    for options in ({"variant": "three-pass", "difficulty": "hard"}, {"variant": "three-pass"}):
        await add_rated_deal(harness, INITIAL_RATING.target_deal_rating)
        assert "Rated" not in (await ada.run_command("play", **options)).plain_text
        await ada.resign_game()
    assert await get_game_rating(ada) == INITIAL_RATING
    deal = await start_rated_game(ada)
    await ada.resign_game()
    await ada.tap_buttons("Play the same deal")
    await ada.play_solution(deal)
    assert await get_game_rating(ada) == INITIAL_RATING.apply_result(INITIAL_RATING.target_deal_rating, False)


async def test_new_game_stays_rated_and_matches_the_players_rating(harness, ada):
    deals = {
        rating: await add_rated_deal(harness, rating, rating, "medium") for rating in (700, 1050, 1220, 1900)
    }
    assert "Rated · up to 50 points" in (await ada.run_command("play", difficulty="rated")).plain_text
    await ada.play_solution(deals[1050])
    await ada.tap_buttons("New game")
    await ada.play_solution(deals[1220])
    assert await get_game_rating(ada) == INITIAL_RATING.apply_result(1050, True).apply_result(1220, True)


async def test_rated_board_and_prompts_mention_the_rating_with_or_without_points(harness, ada):
    for player, points_text in ((ada, "up to 85 points"), (harness.create_dm_player(ada), "No points")):
        await start_rated_game(player)
        assert f"Rated · {points_text}" in player.board.plain_text
        await player.tap_buttons("Draw")
        for label in ("Hint", "Undo", "Give up"):
            await player.tap_buttons(label)
            assert "rated as a loss" in player.board.plain_text
            await player.tap_buttons("Keep playing")
        await player.resign_game()


@parametrize_databases
async def test_rated_game_resumes_from_any_command_and_scores_in_its_original_guild(
    harness, ada, ada_in_other_guild
):
    deal = await start_rated_game(ada)
    cards = ada.board.cards
    await add_rated_deal(harness, INITIAL_RATING.target_deal_rating, seed=1)
    await select_setup_option(ada_in_other_guild, "Difficulty", "rated")
    harness.env.backend.advance_clock(3 * 24 * 3600)
    for player in (ada, harness.create_dm_player(ada), ada_in_other_guild):
        for options in ({}, {"difficulty": "rated"}, {"variant": "three-pass"}, {"deals": "winnable"}):
            await player.run_command("play", **options)
            assert (player.board.cards, player.board.is_ephemeral) == (cards, player is not ada)
    assert "too like a deal" in (await ada_in_other_guild.start_practice_game(deal.deck, "three-pass")).text
    await ada_in_other_guild.play_solution(deal)
    assert await get_game_rating(ada) == INITIAL_RATING.apply_result(INITIAL_RATING.target_deal_rating, True)
    assert await ada.fetch_ranking("points") == ["1 Ada 85 points"]
    assert await ada_in_other_guild.fetch_ranking("points") == []


async def test_unrated_game_never_replaces_the_rated_game(harness, ada):
    await ada.start_ranked_game()
    await start_rated_game(ada)
    rated_cards = ada.board.cards
    await add_rated_deal(harness, INITIAL_RATING.target_deal_rating, seed=1, grade="medium")
    await ada.tap_buttons(
        "Give up and deal", on=await ada.run_command("play", variant="three-pass", difficulty="medium")
    )
    await ada.resign_game()
    assert ((await ada.run_command("play")).cards, await get_game_rating(ada)) == (
        rated_cards,
        INITIAL_RATING,
    )


async def test_rated_difficulty_can_be_a_guilds_default(harness, ada):
    await select_setup_option(ada, "Difficulty", "rated")
    await add_rated_deal(harness, 1100)
    await ada.run_command("play")
    await ada.resign_game()
    assert await get_game_rating(ada) == INITIAL_RATING.apply_result(1100, False)
    assert "has no deals" in (await ada.run_command("play", variant="classic", difficulty="rated")).plain_text


@parametrize_databases
async def test_store_rejects_a_second_concurrent_rated_game(harness, ada):
    await start_rated_game(ada)
    (first,) = await harness.store.games.list_running_games(ada.id, harness.guild.id)
    second = replace(first, id=first.id + 1, guild_id=1)
    with pytest.raises(ConflictError):
        await harness.store.games.insert_game(second, "Ada", first.day)
    await harness.store.games.insert_game(replace(second, rating_kind=None), "Ada", first.day)


async def delete_guild_data(manager):
    panel = await manager.run_command("pyramid-admin setup")
    await manager.tap_buttons("Delete this server's data", "Yes, delete everything", on=panel)


@parametrize_databases
@pytest.mark.parametrize("is_dealt_in_deleted_guild", [True, False])
async def test_guild_deletion_keeps_a_rated_game_and_removes_the_guilds_ids(
    harness, ada, ada_in_other_guild, is_dealt_in_deleted_guild
):
    await harness.create_dm_player(ada).start_ranked_game()
    deal = await start_rated_game(ada if is_dealt_in_deleted_guild else ada_in_other_guild)
    await ada.run_command("play")
    await delete_guild_data(ada)
    assert not await find_tables_containing(harness, harness.guild.id, harness.channel.id)
    assert await get_game_rating(ada) == INITIAL_RATING
    await ada_in_other_guild.run_command("play", difficulty="rated")
    await ada_in_other_guild.play_solution(deal)
    assert ("85 points" in ada_in_other_guild.board.plain_text) is not is_dealt_in_deleted_guild
    assert await get_game_rating(ada) == INITIAL_RATING.apply_result(INITIAL_RATING.target_deal_rating, True)


@parametrize_databases
async def test_guild_deletion_keeps_its_members_puzzles(harness, ada, ada_in_other_guild):
    await ada.run_command("puzzle")
    while "Rated puzzle" not in ada.board.plain_text:
        await ada.resign_game()
        await ada.tap_buttons("Next puzzle")
    running_puzzle = await harness.store.games.find_running_puzzle(ada.id)
    await delete_guild_data(ada)
    assert not await find_tables_containing(harness, harness.guild.id, harness.channel.id)
    assert "Rated puzzle" in (await ada_in_other_guild.run_command("puzzle")).plain_text
    await ada_in_other_guild.resign_game()
    assert "Rated puzzle 1 of 5" in ada_in_other_guild.board.plain_text
    assert (
        await harness.store.games.get_game(running_puzzle.id)
    ).rating_change.after < INITIAL_RATING.rounded_value


@parametrize_databases
async def test_leaderboard_lists_members_after_placement_except_hidden_ones(harness, ada, ada_in_other_guild):
    await lose_rated_games(ada_in_other_guild, PLACEMENT_GAME_COUNT - 1)
    board = await ada_in_other_guild.run_command("leaderboard", board="rating")
    assert board.ranking == [] and "Ada needs 1 more rated game." in board.text
    assert (
        "Ada needs 5 more puzzles."
        in (await ada_in_other_guild.run_command("leaderboard", board="puzzles")).text
    )
    await lose_rated_games(ada_in_other_guild)
    expected_rows = [f"1 Ada {(await get_game_rating(ada)).rounded_value}"]
    assert (await ada_in_other_guild.fetch_ranking("rating"), await ada.fetch_ranking("rating")) == (
        expected_rows,
        [],
    )
    assert "Rating" not in (await harness.add_player("Ben").run_command("stats", player=ada.actor)).alt_text
    await ada.start_ranked_game()
    assert (await ada.fetch_ranking("rating"), await ada.fetch_ranking("puzzles")) == (expected_rows, [])

    await toggle_setting(ada, "Hide me: off")
    assert await ada_in_other_guild.fetch_ranking("rating") == []


@pytest.mark.slow
async def test_leaderboard_omits_a_player_inactive_for_thirty_days_until_their_next_game(harness, ada):
    await harness.bot.stop_background_tasks()  # The clock advances faster without scheduled jobs.
    await lose_rated_games(ada, PLACEMENT_GAME_COUNT)
    await harness.advance_clock_to("2026-01-31 23:00")
    assert len(await ada.fetch_ranking("rating")) == 1
    await harness.advance_clock_to("2026-02-01 00:00")
    await start_rated_game(ada)
    board = await ada.run_command("leaderboard", board="rating")
    assert board.ranking == [] and "Ada needs 1 more rated game." in board.text
    await ada.resign_game()
    assert len(await ada.fetch_ranking("rating")) == 1


async def test_hidden_member_gets_their_rating_in_an_ephemeral_message(ada):
    await lose_rated_games(ada, PLACEMENT_GAME_COUNT)
    await toggle_setting(ada, "Hide me: off")
    await start_rated_game(ada)
    response = await ada.tap_buttons("Give up", "Yes, give up")
    assert response.is_ephemeral
    assert f"Your rating: {(await get_game_rating(ada)).rounded_value} (-" in response.plain_text
    assert "rating" not in ada.board.plain_text


async def test_rating_is_exported_and_deleted(ada):
    await lose_rated_games(ada)
    response = await ada.tap_buttons("Export my data", on=await ada.run_command("data"))
    export = json.loads(response.read_attachment())
    assert [(entry["kind"], round(entry["value"])) for entry in export["ratings"]] == [("games", 853)]
    await delete_user_data(ada)
    assert await get_game_rating(ada) == INITIAL_RATING


@pytest.mark.slow
@parametrize_databases
async def test_weekly_standings_count_the_best_five_dailies_and_the_board_shows_the_rank(harness, ben, ada):
    await harness.bot.stop_background_tasks()  # The clock advances faster without scheduled jobs.
    for day in range(5, 12):  # Monday to Sunday
        await harness.advance_clock_to(f"2026-01-{day:02} 12:00")
        deal = await create_short_daily(harness, day)
        await win_daily(ben, deal, hint=day > 8)
        if day < 10:
            await win_daily(ada, deal)
    assert "This week: #2 of 2" in ben.board.plain_text
    leaderboard = await ada.run_command("leaderboard", board="daily")
    await ada.select_option(leaderboard, "Board", "race")
    assert leaderboard.ranking == await ada.fetch_ranking("daily", period="week")
    assert leaderboard.ranking == ["1 Ada 425 points", "2 Ben 350 points"]
    await ada.select_option(leaderboard, "Board", "daily")
    assert leaderboard.ranking == await ada.fetch_ranking("daily")


@pytest.mark.slow
async def test_recap_names_the_weekly_leader_and_shows_each_member_their_rank(harness, ada):
    await harness.advance_clock_to("2026-01-01 01:05")
    members = [harness.add_player(f"Member{number}") for number in range(MAX_RANKING_ROWS + 1)]
    deal = await create_short_daily(harness)
    await select_setup_option(ada, "No recap", recap_channel := harness.guild.create_text_channel("news"))
    for player in members[:-1]:
        await lose_daily(player)
    await win_daily(ada, deal)
    await win_daily(members[-1], deal, hint=True)
    await harness.advance_clock_to("2026-01-02 01:05")
    recap = harness.get_channel_messages(recap_channel)[-1]
    assert "Leading the week: Ada" in recap.plain_text
    top_ten = await ada.tap_buttons("Top 10", on=recap)
    assert (len(recap.ranking), len(top_ten.ranking), top_ten.is_ephemeral) == (4, 6, True)
    weekly_ranking = ["1 Ada 85 points", "2 Member4 10 points"]
    assert (await members[-1].tap_buttons("Week", on=recap)).ranking == weekly_ranking

    await harness.advance_clock_to("2026-01-04 12:00")
    await create_short_daily(harness, seed=1)
    await harness.advance_clock_to("2026-01-05 01:05")
    champion_recap = harness.get_channel_messages(recap_channel)[-1]
    assert "Champion of the week" in champion_recap.plain_text
    assert [(await ada.tap_buttons("Week", on=post)).ranking for post in (recap, champion_recap)] == [
        weekly_ranking,
        weekly_ranking,
    ]


async def test_challenge_in_a_guild_with_rated_difficulty_matches_its_creators_rating(harness, ada):
    await select_setup_option(ada, "Difficulty", "rated")
    for seed, (grade, rating) in enumerate((("easy", 700), ("medium", 1100), ("expert", 2000))):
        await add_rated_deal(harness, rating, seed, grade)
    assert "Medium" in (await ada.run_command("challenge")).plain_text


async def test_daily_shows_the_weekly_rank_in_its_boards_guild(harness, ada, ada_in_other_guild):
    deal = await create_short_daily(harness)
    await win_daily(ada_in_other_guild.harness.add_player("Ben"), deal)
    await ada.run_command("daily")
    await win_daily(ada_in_other_guild, deal, hint=True)
    assert "This week: #2 of 2" in ada_in_other_guild.board.plain_text
    assert "This week: #1 of 1" in (await ada.run_command("daily")).plain_text
