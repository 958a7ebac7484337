import re
from datetime import UTC, datetime

import pytest

from bot.handlers.dailies import list_matching_dates

from ..support import parametrize_databases
from .guild_helpers import lose_daily, win_daily
from .harness import GuildHarness


async def test_the_daily_is_ephemeral_and_runs_alongside_the_ranked_game(harness, ada):
    await ada.start_ranked_game()
    ranked_cards = ada.board.cards
    await harness.create_daily(seed=1)
    daily = await ada.run_command("daily")
    assert "Daily, one try · up to 85 points" in daily.plain_text
    await ada.tap_buttons("Draw")
    cards, resumed = daily.cards, await ada.run_command("daily")
    assert daily.is_ephemeral
    assert resumed.is_ephemeral
    assert resumed.cards == cards
    assert [*daily.buttons] == ["Bring it here"]
    assert (await ada.run_command("play")).cards == ranked_cards


@pytest.mark.slow
async def test_no_public_message_reveals_the_deal_until_it_closes(harness, ada):
    deal = await harness.create_daily(seed=1)
    await win_daily(ada, deal, undone_moves=10)
    assert {*ada.board.buttons} - {*ada.board.cards} == {"Rated game", "Review", "Share result"}
    review = await ada.tap_buttons("Review")
    assert review.is_ephemeral and "Try from here" not in review.buttons
    game_id = ada.board.game_id
    for custom_id_name in ("replay", "line", "try", "rivals"):
        assert (
            "would give the deal away" in (await ada.click_legacy_button(f"{custom_id_name}:{game_id}")).text
        )
    await ada.tap_buttons("Share result")
    scoreboard, post = harness.get_channel_messages(harness.channel)
    assert "Won with help in 74 moves · Par 64\n**10 points** · 🔥 Streak 1" in post.text
    assert not re.search("[♣♦♥♠]", scoreboard.text + post.text)
    assert not post.attachments
    assert (await harness.add_player("Ben").tap_buttons("Play today's", on=post)).is_ephemeral
    await harness.advance_clock_to("2026-01-02 01:00")
    assert "Try it" in (await ada.run_command("daily", day="2026-01-01")).buttons
    assert (await ada.click_legacy_button(f"replay:{game_id}")).attachments


async def test_resigning_switching_guild_or_deleting_data_grants_no_second_attempt(harness, ada):
    other_guild_player = GuildHarness(harness.env, "Other").add_player(ada)
    await harness.advance_clock_to("2026-01-01 12:00")
    await harness.create_daily(seed=1)
    await lose_daily(ada)
    for player in (ada, other_guild_player, harness.create_dm_player(ada)):
        assert "Game over" in (await player.run_command("daily")).text
    for _ in range(2):
        await ada.tap_buttons("Delete my data", "Yes, delete everything", on=await ada.run_command("data"))
        assert "your one try" in (await other_guild_player.run_command("daily")).text
    await harness.advance_clock_to("2026-01-02 00:01")
    await harness.create_daily(seed=2)
    assert (await ada.run_command("daily")).cards


async def test_a_tap_after_closing_time_loses_the_daily_before_the_scheduled_job_runs(harness, ada):
    await harness.create_daily(seed=1)
    move_count = (await ada.run_command("daily")).move_count
    await harness.bot.stop_background_tasks()
    await harness.advance_clock_to("2026-01-02 01:00")
    await ada.tap_buttons("Draw")
    assert "Game over" in ada.board.text
    assert ada.board.move_count == move_count


async def test_a_finished_daily_is_shown_with_the_current_preferences(harness, ada):
    await harness.create_daily(seed=1)
    await lose_daily(ada)
    await ada.tap_buttons("Text board: off", on=await ada.run_command("settings"))
    board = await ada.run_command("daily")
    assert "Game over" in board.text
    assert not board.attachments


@pytest.mark.slow
@parametrize_databases
async def test_yesterdays_open_daily_is_resumed_first_and_the_streak_continues(harness, ada):
    yesterday_deal = await harness.create_daily(seed=3)
    await ada.run_command("daily")
    await harness.advance_clock_to("2026-01-02 00:10")
    today_deal = await harness.create_daily(seed=2)
    await harness.restart_bot()
    assert "yesterday's daily" in (await ada.run_command("daily", day="2026-01-02")).text
    await ada.play_solution(yesterday_deal)
    await win_daily(ada, today_deal)
    assert "🔥 2" in ada.board.text
    assert await ada.fetch_ranking("daily") == ["1 Ada 85 · ✨ 57 moves"]
    assert await ada.fetch_ranking("streak") == ["1 Ada 2 dailies"]
    assert await ada.fetch_ranking("points", period="today") == ["1 Ada 85 points"]


@pytest.mark.slow
async def test_requesting_yesterday_in_its_last_hour_never_starts_a_daily(harness, ada, ben):
    await harness.create_daily(seed=1)
    await lose_daily(ada)
    await harness.advance_clock_to("2026-01-02 00:10")
    await harness.create_daily(seed=2)
    board = await ada.run_command("daily", day="2026-01-01")
    assert "Daily 2026-01-01" in board.text
    assert "Try again" not in board.buttons
    assert "too late" in (await ben.run_command("daily", day="2026-01-01")).text
    for player in (ada, ben):
        assert await harness.store.games.list_running_games(player.id, harness.guild.id) == []


async def test_a_closed_daily_can_be_reviewed_and_practised_for_thirty_days(harness, ada, ben):
    deal = await harness.create_daily(seed=3)
    await win_daily(ada, deal)
    await harness.bot.stop_background_tasks()
    await harness.advance_clock_to("2026-01-31 23:00")
    message = await ada.run_command("daily", day=" 2026-01-01 ")
    assert message.is_ephemeral
    assert "Clean win in 48 moves" in message.text
    assert (await ada.tap_buttons("Review mine", on=message)).is_ephemeral

    message = await ben.run_command("daily", day="2026-01-01")
    assert "Review mine" not in message.buttons
    assert "Move 1 of 48" in (await ben.tap_buttons("Best line", on=message)).text
    await ben.tap_buttons("Try it", on=message)
    await ben.play_solution(deal)
    assert "Practice" in ben.board.text
    assert await ben.fetch_ranking("points") == ["1 Ada 85 points"]

    assert "no daily on 2026-01-02" in (await ben.run_command("daily", day="2026-01-02")).text
    for day in ("2025-12-31", "2026-02-01", "yesterday", "1"):
        assert "from 2026-01-01 to 2026-01-30" in (await ben.run_command("daily", day=day)).text


def test_autocomplete_reaches_every_date_of_the_archive():
    now = datetime(2026, 3, 10, 0, 30, tzinfo=UTC)
    assert list_matching_dates("", now)[:2] == ["2026-03-08", "2026-03-07"]
    assert len(list_matching_dates("", now)) == 25
    assert len({*list_matching_dates("-02-", now), *list_matching_dates("-03-", now)}) == 30
    assert list_matching_dates("03-09", now) == []
