"""Tests of the rules that prevent cheating in the competition."""

import random

import pytest

from data.schema import games, results
from engine.cards import PACK, shuffle_deck
from engine.variants import VARIANTS

from ..support import parametrize_databases
from .guild_helpers import delete_user_data, lose_daily, toggle_setting, win_daily
from .harness import GuildHarness

SUIT_PERMUTATION = dict(zip("cdhs", "dhsc", strict=True))


@pytest.mark.parametrize("source", ["own game", "another's game", "daily", "challenge"])
async def test_practice_rejects_an_active_deal_even_with_permuted_suits(harness, ada, source):
    if source == "daily":
        deal = await harness.create_daily(seed=1)
    elif source == "challenge":
        deal = await harness.enqueue_deal("three-pass", grade="medium")
        await ada.run_command("challenge", variant="three-pass")
    else:
        deal = await (ada if source == "own game" else harness.add_player("Ben")).start_ranked_game(
            "three-pass"
        )
    dm_player = harness.create_dm_player(ada)
    for deck in (deal.deck, [card._replace(suit=SUIT_PERMUTATION[card.suit]) for card in deal.deck]):
        assert "too like a deal" in (await dm_player.start_practice_game(deck, "three-pass")).text
    assert "too like a deal" in (await dm_player.start_practice_game(deal.deck, "standard")).text
    assert (await dm_player.start_practice_game(shuffle_deck(1, random.Random(9)), "three-pass")).is_board


async def test_practice_accepts_a_finished_deal(harness, ada):
    daily = await harness.create_daily(seed=1)
    deal = await ada.start_and_resign_game()
    assert (await ada.start_practice_game(deal.deck)).cards
    await ada.resign_game()
    await harness.bot.stop_background_tasks()
    await harness.advance_clock_to("2026-01-02 00:59")
    assert "too like a deal" in (await ada.start_practice_game(daily.deck)).text
    await harness.advance_clock_to("2026-01-02 01:00")
    assert (await ada.start_practice_game(daily.deck)).cards


async def test_duplicate_deck_is_detected_above_the_inline_comparison_limit(ada, monkeypatch):
    monkeypatch.setattr("services.game_start.custom_decks.MAX_INLINE_COMPARISONS", 0)
    deal = await ada.start_ranked_game()
    assert "too like a deal" in (await ada.start_practice_game(deal.deck)).text
    assert (await ada.start_practice_game(PACK * VARIANTS["double"].packs, "double")).cards


@parametrize_databases
async def test_dailies_rank_equally_in_a_guild_and_in_direct_messages(harness, ada, ben):
    dm_player = harness.create_dm_player(ada)
    await harness.bot.stop_background_tasks()  # the clock advances faster without scheduled jobs
    for day, wins in enumerate((False, False, True, False, False), 1):
        await harness.advance_clock_to(f"2026-01-0{day} 12:00")
        deal = await harness.create_daily(seed=3)
        for player in (dm_player, ben):
            await player.run_command("daily")
            await (player.play_solution(deal) if wins else player.resign_game())
        if wins:
            await ada.run_command("daily")
    assert await ben.fetch_ranking("win-rate") == ["1 Ada 20.0% · 5 games", "1 Ben 20.0% · 5 games"]


async def test_hinted_win_ranks_below_a_longer_clean_win(ada, ben):
    deal = await ada.start_ranked_game()
    await ada.request_hint()
    await ada.play_solution(deal)
    await ben.start_ranked_game()
    await ben.play_solution(deal, stop=1)
    await ben.tap_buttons("Undo")  # an exempt undo, which costs only the move
    await ben.play_solution(deal)
    par = deal.best.par
    assert await ada.fetch_ranking("fewest-moves") == [f"1 Ben ✨ {par + 1} moves", f"2 Ada 💡 {par} moves"]
    assert await ada.fetch_ranking("points") == ["1 Ben 29 points", "2 Ada 10 points"]


async def test_win_leaderboards_filter_by_difficulty_and_describe_their_metric(ada, ben):
    for _ in range(2):
        await ada.play_solution(await ada.start_ranked_game())
    await ben.play_solution(await ben.start_ranked_game("three-pass", seed=3, grade="hard"))
    for _ in range(4):
        await ben.start_and_resign_game("three-pass", seed=3, grade="hard")
    board = await ada.run_command("leaderboard", board="wins")
    assert board.ranking == ["1 Ada 2 of 2", "2 Ben 1 of 5"]
    assert "Easy and hard wins count alike" in board.text
    await ada.tap_buttons("Filters", on=board)
    await ada.select_option(board, "Difficulty", "hard")
    assert board.ranking == ["1 Ben 1 of 5"]
    await ada.select_option(board, "Board", "win-rate")
    assert board.ranking == ["1 Ben 20.0% · 5 games"]
    assert "won without help" in board.text
    assert await ada.fetch_ranking("win-rate", difficulty="easy") == []
    assert await ada.fetch_ranking("points") == ["1 Ben 85 points", "2 Ada 60 points"]


async def count_scored_games(player, game_count):
    """Start and resign `game_count` games as `player`, and return how many were eligible for points."""
    count = 0
    for _ in range(game_count):
        await player.start_ranked_game()
        count += "up to 30 points" in player.board.text
        await player.resign_game()
    return count


@parametrize_databases
async def test_data_deletion_does_not_reset_the_scored_game_limit(harness, ada):
    await harness.advance_clock_to("2026-01-01 12:00")
    for expected_count in (1, 1, 1, 0):
        assert await count_scored_games(ada, 1) == expected_count
        await delete_user_data(ada)
        await harness.restart_bot()
    await harness.advance_clock_to("2026-01-02 00:00")
    assert await count_scored_games(ada, 4) == 3


async def test_game_spanning_midnight_counts_on_its_start_date(harness, ada):
    await harness.advance_clock_to("2026-01-01 23:50")
    deal = await ada.start_ranked_game()
    await harness.advance_clock_to("2026-01-02 00:10")
    await ada.play_solution(deal)
    for _ in range(4):
        await ada.play_solution(await ada.start_ranked_game())
    assert await ada.fetch_ranking("points", period="today") == ["1 Ada 90 points"]
    assert await ada.fetch_ranking("points", period="week") == ["1 Ada 120 points"]


async def test_public_leaderboard_names_the_requester(ada, ben):
    await ada.play_solution(await ada.start_ranked_game())
    for player, expected_text in ((ada, "Asked for by Ada"), (ben, "Ben isn't on this board.")):
        board = await player.run_command("leaderboard", board="points")
        assert not board.is_ephemeral
        assert expected_text in board.text
        assert "(you)" not in board.text
        assert "You " not in board.text


@pytest.mark.parametrize("unlisting_method", ["hidden", "removed"])
async def test_unlisted_player_is_notified_and_excluded_from_every_leaderboard(
    harness, ada, unlisting_method
):
    ben = harness.add_player("Ben", manager=True)
    daily, deal = await harness.create_daily(seed=3), await ada.start_ranked_game()
    if unlisting_method == "hidden":
        await toggle_setting(ada, "Hide me: off")
    else:
        await ben.run_command("pyramid-admin remove", player=ada.actor)
    await ada.play_solution(deal, stop=1)
    assert "Off the leaderboards" in ada.board.text
    await ada.play_solution(deal, start=1)
    ranked = ada.board
    await win_daily(ada, daily)
    for screen in (ranked, ada.board, await ada.tap_buttons("Share result")):
        assert "point" not in screen.text
    replay = await ada.tap_buttons("Share replay", on=ranked)
    assert "No results" in (await ben.tap_buttons("Who did best", on=replay)).text
    for name in ("points", "daily", "streak", "wins", "fewest-moves"):
        other_board, own_board = [
            await player.run_command("leaderboard", board=name) for player in (ben, ada)
        ]
        assert "Ada" not in other_board.text
        assert own_board.is_ephemeral is (unlisting_method == "hidden")
        for board in (other_board, own_board):
            assert board.ranking == []
            assert "server's streak" not in board.text
            assert "first:" not in board.text


async def test_hidden_player_gets_an_ephemeral_copy_of_their_public_leaderboard(ada):
    board = await ada.run_command("leaderboard")
    before = board.text
    await toggle_setting(ada, "Hide me: off")
    copy = await ada.select_option(board, "Board", "wins")
    assert (copy.is_ephemeral, "You are hidden" in copy.text, board.text) == (True, True, before)


async def test_direct_message_ranking_excludes_other_players_of_the_daily(harness):
    ada, ben = (harness.create_dm_player(harness.add_player(name)) for name in ("Ada", "Ben"))
    await harness.create_daily(seed=1)
    await lose_daily(ben)
    await harness.advance_clock_to("2026-01-02 12:00")
    await ada.tap_buttons("Try it", on=await ada.run_command("daily", day="2026-01-01"))
    await ada.resign_game()
    rivals = await ada.click_legacy_button(
        ada.board.get_button("Review")["custom_id"].replace("review", "rivals")
    )
    assert [row.split()[1] for row in rivals.ranking] == ["Ada"]


async def test_scored_game_limit_applies_per_guild(harness, ada):
    assert [
        await count_scored_games(player, 4)
        for player in (ada, GuildHarness(harness.env, "Other").add_player(ada))
    ] == [3, 3]


async def test_win_rate_never_rounds_up_to_100_percent(harness, ada):
    await ada.start_and_resign_game()

    async def add_wins(connection):
        result_row = (await connection.execute(results.select())).one()._asdict()
        game_row = (await connection.execute(games.select())).one()._asdict()
        win_columns = {"won": True, "clean": True}
        await connection.execute(
            games.insert(), [game_row | win_columns | {"id": game_id} for game_id in range(1, 3001)]
        )
        await connection.execute(
            results.insert(), [result_row | win_columns | {"game_id": game_id} for game_id in range(1, 3001)]
        )

    await harness.store.database.run_transaction(add_wins)
    assert await ada.fetch_ranking("win-rate") == ["1 Ada 99.9% · 3,001 games"]
    assert "Wins: 3,000 (99%)" in (await ada.run_command("stats")).alt_text
