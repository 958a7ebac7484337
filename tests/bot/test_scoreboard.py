"""The daily scoreboard, through the real bot. A process test covers timing and concurrent processes."""

import asyncio

import discord
import pytest

from bot.responses.live_messages import EditOutcome, RefreshCoalescer

from ..support import parametrize_databases
from .guild_helpers import (
    create_short_daily,
    delete_user_data,
    find_requests,
    find_tables_containing,
    lose_daily,
    select_setup_option,
    toggle_setting,
    win_daily,
)
from .harness import GuildHarness
from .scoreboards import list_scoreboards

MONDAY, TUESDAY, SUNDAY, NEXT_MONDAY = "2030-01-07", "2030-01-08", "2030-01-13", "2030-01-14"


@pytest.fixture
async def deal(harness):
    await harness.simulate_downtime_until(f"{MONDAY} 12:05")
    return await create_short_daily(harness)


async def start_day(harness, time):
    await harness.simulate_downtime_until(time)
    return await create_short_daily(harness)


async def finish_daily_in_channel(player, channel):
    await player.run_command("daily", source_channel=channel)
    await player.resign_game()


@parametrize_databases
async def test_first_finisher_posts_and_later_ones_edit_across_a_restart(harness, deal, ada, ben):
    await ben.run_command("daily")
    assert not list_scoreboards(harness)
    await ben.resign_game()
    await harness.restart_bot()
    await win_daily(ada, deal)
    await finish_daily_in_channel(
        harness.add_player("**@everyone**"), harness.guild.create_text_channel("other")
    )

    (scoreboard,) = list_scoreboards(harness)
    assert "1 of 3 players solved it." in scoreboard.text and "Leading the week: Ada" in scoreboard.text
    assert "\\*\\*@\u200beveryone\\*\\*" in scoreboard.raw_text
    assert scoreboard.ranking == await ada.fetch_ranking("daily")
    assert len(find_requests(harness, "POST", "/messages")) == 1
    assert (await harness.add_player("Di").tap_buttons("Play today's", on=scoreboard)).is_board


async def test_hidden_and_deleted_members_drop_off_at_the_next_edit(harness, deal, ada, ben):
    for player in (ada, ben):
        await lose_daily(player)
    await toggle_setting(ada, "Hide me: off")
    await delete_user_data(ben)
    await lose_daily(harness.add_player("Cy"))
    assert list_scoreboards(harness)[0].ranking == ["1 Cy Lost"]


async def test_it_is_posted_only_where_a_board_would_be_public_and_editable(harness, deal, ada, ben):
    other = harness.guild.create_text_channel("other")
    overwrites = {harness.guild.default_role: discord.PermissionOverwrite(read_message_history=False)}
    restricted = harness.guild.create_text_channel("restricted", overwrites=overwrites)
    await select_setup_option(ada, "Public in every channel", harness.channel, restricted)
    await harness.store.players.update_preferences(ada.id, private_boards=True)
    await harness.store.players.update_preferences(ben.id, hidden=True)
    for player in (ada, ben):
        await lose_daily(player)
    await finish_daily_in_channel(harness.add_player("Cy"), other)
    await finish_daily_in_channel(harness.add_player("Di"), restricted)
    assert not find_requests(harness, "POST", "/messages")

    await lose_daily(harness.add_player("Ed"))
    assert len(list_scoreboards(harness)[0].ranking) == 4


async def test_manager_turns_it_off_and_on(harness, deal, ada, ben):
    panel = await select_setup_option(ada, "Scoreboard", "True")
    assert "Scoreboard off" in panel.text
    await lose_daily(ben)
    assert not list_scoreboards(harness)
    await select_setup_option(ada, "Scoreboard", "-")
    await lose_daily(ada)
    assert len(list_scoreboards(harness)[0].ranking) == 2


@parametrize_databases
async def test_rejected_post_is_not_repeated_and_another_channel_gets_it(harness, deal, ada, ben):
    other = harness.guild.create_text_channel("other")
    harness.env.inject_error("POST", f"/channels/{other.id}/messages", status=403, code=50013, times=None)
    for player in (ada, ben):
        await finish_daily_in_channel(player, other)
        assert "Share result" in player.board.buttons
    await lose_daily(harness.add_player("Cy"))
    assert len(find_requests(harness, "POST", f"/channels/{other.id}/messages")) == 1
    assert len(list_scoreboards(harness)[0].ranking) == 3


async def test_deleted_scoreboard_stays_deleted_for_its_day(harness, deal, ada, ben):
    await lose_daily(ada)
    message_id = list_scoreboards(harness)[0].message.id
    harness.env.backend.delete_message(harness.channel.id, message_id)
    await lose_daily(ben)
    await harness.restart_bot()
    await lose_daily(harness.add_player("Cy"))
    assert not list_scoreboards(harness)
    assert len(find_requests(harness, "PATCH", f"/messages/{message_id}")) == 1

    await start_day(harness, f"{TUESDAY} 12:00")
    await lose_daily(ada)
    assert len(list_scoreboards(harness)) == 1


@parametrize_databases
async def test_it_gets_dailies_from_other_guilds_and_from_the_scheduler(harness, deal, ada, ben):
    other_guild = GuildHarness(harness.env, "Other")
    await lose_daily(ada)
    await ben.run_command("daily")
    await harness.add_player("Cy").run_command("daily")
    await lose_daily(other_guild.add_player(ben))
    (scoreboard,) = list_scoreboards(harness)
    assert scoreboard.ranking == ["1 Ada Lost", "1 Ben Lost"]

    await harness.simulate_downtime_until(f"{TUESDAY} 09:00")
    assert scoreboard.ranking == ["1 Ada Lost", "1 Ben Lost", "1 Cy Lost"]
    assert list_scoreboards(other_guild)[0].ranking == ["1 Ben Lost"]
    assert not await harness.store.scoreboards.list_due_scoreboards(harness.env.now().date())


@parametrize_databases
@pytest.mark.parametrize("crash_point", ["build_content", "record_post"], ids=["before", "after"])
async def test_crash_around_the_post_leaves_one_scoreboard(harness, deal, ada, ben, monkeypatch, crash_point):
    with monkeypatch.context() as patch:
        patch.setattr(f"services.guilds.scoreboards.ScoreboardService.{crash_point}", None)
        harness.expected_errors = 1
        await lose_daily(ada)
    await lose_daily(ben)
    await harness.simulate_downtime_until(f"{MONDAY} 12:10")
    (scoreboard,) = list_scoreboards(harness)
    assert scoreboard.ranking == ["1 Ada Lost", "1 Ben Lost"]


async def test_monday_scoreboard_names_the_champion_once_the_week_closes(harness, ada, ben):
    await win_daily(ada, await start_day(harness, f"{SUNDAY} 23:00"))
    await start_day(harness, f"{NEXT_MONDAY} 00:10")
    await lose_daily(ben)
    scoreboard = list_scoreboards(harness)[-1]
    assert "champion" not in scoreboard.text
    await harness.advance_clock_to(f"{NEXT_MONDAY} 01:01")
    assert "Last week's champion 👑 Ada" in scoreboard.plain_text

    await start_day(harness, "2030-01-15 12:00")
    await lose_daily(ben)
    assert "champion" not in list_scoreboards(harness)[-1].text


async def test_champion_is_named_after_a_week_without_play(harness, deal, ada):
    await win_daily(ada, deal)
    await start_day(harness, "2030-01-23 12:00")
    await lose_daily(ada)
    assert f"Week of {MONDAY} 👑 Ada" in list_scoreboards(harness)[-1].plain_text


async def test_daily_finished_in_its_grace_period_starts_no_scoreboard(harness, ada):
    await start_day(harness, f"{MONDAY} 23:55")
    await ada.run_command("daily")
    await harness.advance_clock_to(f"{TUESDAY} 00:05")
    await ada.resign_game()
    assert not list_scoreboards(harness)


async def test_deleting_guild_data_deletes_its_scoreboards(harness, deal, ada):
    await lose_daily(ada)
    assert "scoreboards" in await find_tables_containing(harness, harness.channel.id)
    panel = await ada.run_command("pyramid-admin setup")
    await ada.tap_buttons("Delete this server's data", "Yes, delete everything", on=panel)
    assert not await find_tables_containing(harness, harness.channel.id)


async def test_coalescer_serves_waiting_requests_with_one_refresh_and_retries_a_failure():
    coalescer, started, release, calls = RefreshCoalescer(), asyncio.Event(), asyncio.Event(), []
    coalescer.interval = 0

    def request_refresh(index):
        async def refresh():
            calls.append(index)
            started.set()
            await release.wait()
            if len(calls) == 2:
                raise TimeoutError
            return EditOutcome.SUCCEEDED

        return asyncio.create_task(coalescer.request_refresh("message", refresh))

    tasks = [request_refresh(0)]
    await started.wait()
    tasks += map(request_refresh, range(1, 50))
    release.set()
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    assert calls == [0, 49, 49]
    assert outcomes.count(EditOutcome.SUCCEEDED) == 49
