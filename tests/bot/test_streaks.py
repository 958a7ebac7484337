"""A streak ends after two consecutive days without a win, on every screen that shows it."""

import pytest

from ..support import parametrize_databases
from .guild_helpers import create_short_daily, lose_daily, win_daily

pytestmark = pytest.mark.slow


async def open_daily_at_time(harness, time):
    await harness.simulate_downtime_until(time)
    return await create_short_daily(harness)


@parametrize_databases
async def test_a_streak_survives_one_missed_day_but_not_two(harness, ada):
    await win_daily(ada, await open_daily_at_time(harness, "2026-01-07 23:00"))  # Wednesday 18:00 in New York
    deal = await open_daily_at_time(harness, "2026-01-09 00:30")  # Thursday 19:30
    assert await ada.fetch_ranking("streak") == ["1 Ada 1 daily"]
    await win_daily(ada, deal)
    assert "🔥 2" in ada.board.text
    assert "🔥 Streak 2" in (await ada.tap_buttons("Share result")).text

    await harness.simulate_downtime_until("2026-01-11 23:00")
    leaderboard = await ada.run_command("leaderboard", board="streak")
    assert leaderboard.ranking == ["1 Ada 2 dailies"]
    assert "This server's streak: 2 dailies" in leaderboard.plain_text
    assert "Daily streak: 2, best 2." in (await ada.run_command("stats")).alt_text

    deal = await open_daily_at_time(harness, "2026-01-12 01:00")
    assert "server's streak" not in (await ada.run_command("leaderboard", board="streak")).text
    assert "Daily streak: 0, best 2." in (await ada.run_command("stats")).alt_text
    await win_daily(ada, deal)
    assert "🔥 1" in ada.board.text


@parametrize_databases
async def test_a_daily_finished_after_midnight_saves_the_streak(harness, ada, ben):
    deal = await create_short_daily(harness)
    for player in (ada, ben):
        await win_daily(player, deal)
    await open_daily_at_time(harness, "2026-01-03 23:50")
    await ada.run_command("daily")
    await open_daily_at_time(harness, "2026-01-04 00:10")
    assert await ben.fetch_ranking("streak") == ["1 Ada 1 daily"]
    for expected_streak in (2, 3):
        await win_daily(ada, deal)
        assert f"🔥 {expected_streak}" in ada.board.text
    await win_daily(ben, deal)
    assert await ben.fetch_ranking("streak") == ["1 Ada 3 dailies", "2 Ben 1 daily"]


@parametrize_databases
async def test_a_lost_daily_names_the_streak_that_is_at_stake(harness, ada, ben):
    await win_daily(ada, await create_short_daily(harness))
    await open_daily_at_time(harness, "2026-01-02 12:00")
    for player in (ada, ben):
        await lose_daily(player)
    assert "Win the next daily to keep 🔥 1" in ada.board.plain_text
    assert "🔥" not in ben.board.text
    assert await ada.fetch_ranking("streak") == ["1 Ada 1 daily"]

    await open_daily_at_time(harness, "2026-01-03 12:00")
    assert "Win the next daily" in (await ada.click_legacy_button(f"resume:{ada.board.game_id}")).text
    earlier_game_id = ada.board.game_id
    await lose_daily(ada)
    assert "Your streak of 1 has ended." in ada.board.text
    assert await ada.fetch_ranking("streak") == []
    assert "streak" not in (board := await ada.click_legacy_button(f"resume:{earlier_game_id}")).text
    assert "🔥" not in board.text
