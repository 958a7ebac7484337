"""The bot offers no action that it would reject, and drops no option silently."""

import pytest

from engine.cards import PACK

from .guild_helpers import create_short_daily, delete_user_data, lose_daily, select_setup_option
from .harness import MessageInspector

FILTER_NOTICE = "Filters don't apply to this board."


async def test_a_used_daily_is_not_offered_even_after_a_deletion(harness, ada):
    await create_short_daily(harness)
    await ada.run_command("daily")
    assert "can join by winning" in (await ada.run_command("leaderboard")).text
    await ada.resign_game()
    assert "can join" not in (await ada.run_command("leaderboard")).text
    await delete_user_data(ada)
    assert "can join" not in (await ada.run_command("leaderboard")).text
    await ada.start_and_resign_game()
    assert "Today's daily" not in ada.board.buttons
    await harness.simulate_downtime_until("2026-01-02 00:01")
    assert "can join by winning" in (await ada.run_command("leaderboard")).text


async def test_a_replaced_game_does_not_offer_a_used_daily(harness, ada):
    await create_short_daily(harness)
    await lose_daily(ada)
    await ada.start_ranked_game()
    replaced_board = ada.board
    await harness.enqueue_deal("three-pass")
    await ada.tap_buttons("Give up and deal", on=await ada.run_command("play", variant="three-pass"))
    assert "Rated game" in replaced_board.buttons and "Today's daily" not in replaced_board.buttons


async def test_a_second_season_in_one_day_is_not_offered(ada):
    await ada.tap_buttons("Start the new season", on=await ada.run_command("pyramid-admin new-season"))
    response = await ada.run_command("pyramid-admin new-season")
    assert "Season 2 began today" in response.text and not response.buttons


async def test_a_leaderboard_says_when_it_ignores_a_filter(ada):
    for board, options, is_ignored in (
        ("streak", {"variant": "classic"}, True),
        ("rating", {"difficulty": "hard"}, True),
        ("race", {"period": "month"}, True),
        ("race", {"period": "week"}, False),
        ("daily", {"period": "week"}, False),
        ("wins", {"period": "today"}, False),
    ):
        leaderboard = await ada.run_command("leaderboard", board=board, **options)
        assert (FILTER_NOTICE in leaderboard.text) == is_ignored, (board, options)
    for board, is_ignored in (("points", False), ("streak", True), ("wins", False), ("race", False)):
        await ada.select_option(leaderboard, "Board", board)
        assert (FILTER_NOTICE in leaderboard.text) == is_ignored, board


async def test_help_says_that_a_variant_does_not_apply_to_a_topic(harness, ada):
    result = await ada.actor.slash(harness.channel, "pyramid help", topic="decks", variant="classic")
    page, notice = (
        MessageInspector(harness.env, message) for message in (result.response, *result.followups)
    )
    assert "Your own deck" in page.text
    assert "`variant` doesn't apply" in notice.text


async def test_play_says_when_it_ignores_an_option(harness, ada):
    assert "`deals` doesn't apply" in (await ada.start_practice_game(PACK, deals="winnable")).text
    assert (await ada.run_command("play", private=False, deals="any")).is_board
    await select_setup_option(ada, "Public in every channel", harness.guild.create_text_channel("lounge"))
    assert "keeps boards private" in (await ada.start_practice_game(PACK, private=False)).text
    assert ada.board.is_ephemeral


@pytest.mark.parametrize("answer", ["Give up and deal", "Back to that game"])
async def test_an_answered_prompt_has_no_enabled_button(harness, ada, answer):
    await ada.start_and_resign_game()
    finished_board = ada.board
    await ada.start_practice_game(PACK)
    await ada.run_command("play", deals="any")
    for request_game in (
        lambda: ada.start_practice_game(PACK[::-1]),
        lambda: ada.tap_buttons("Play the same deal", on=finished_board),
        lambda: ada.run_command("play", variant="open-stock", deals="any"),
    ):
        text = (prompt := await request_game()).text
        board = await ada.tap_buttons(answer, on=prompt)
        assert ada.board.cards and not ada.board.is_ephemeral, board.text
        assert (prompt.text, prompt.enabled_custom_ids) == (text, [])
    assert finished_board.enabled_custom_ids
