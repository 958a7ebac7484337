from datetime import date
from itertools import chain
from unittest.mock import AsyncMock

import pytest

from bot.views.guild_config import GUILD_FAULT_MESSAGES
from data.repositories.role_holders import RoleHolder
from domain.calendar import get_closing_time
from engine.solver import solve_table
from engine.table import Table
from renderer.text.names import get_card_label

from ..support import find_winnable_deal, parametrize_databases
from .guild_helpers import (
    CHAMPION_ROLE_NAME,
    PING_ROLE_NAME,
    create_role,
    create_short_daily,
    delete_user_data,
    find_requests,
    get_role_names,
    lose_daily,
    select_setup_option,
    simulate_bot_removal,
    toggle_setting,
    win_daily,
)
from .harness import GuildHarness
from .scoreboards import is_scoreboard

WIN_SCORE_TEXT = "85 · ✨ 16 moves"
FUTURE_DATE = date(2027, 1, 1)


async def set_up_recap(harness, day=1):
    """Enable recaps and let Ada win the daily of January `day`; 4 is a Sunday. Return Ada and the channel."""
    ada, channel = harness.add_player("Ada", manager=True), harness.guild.create_text_channel("news")
    await harness.simulate_downtime_until(f"2026-01-0{day} 23:10")
    await ada.run_command("pyramid-admin recap", channel=channel)
    await win_daily(ada, await create_short_daily(harness))
    return ada, channel


async def fetch_panel_text(manager):
    return (await manager.run_command("pyramid-admin setup")).text


@parametrize_databases
async def test_the_recap_is_posted_once_and_its_buttons_work(harness):
    ada, channel = await set_up_recap(harness)
    ben, cy, di = map(harness.add_player, ("Ben", "Cy", "Di"))
    deal = await create_short_daily(harness)
    await win_daily(ben, deal, hint=True)
    await cy.run_command("daily")  # Cy never finishes the game.
    await toggle_setting(di, "Hide me: off")
    await win_daily(di, deal)
    await harness.advance_clock_to("2026-01-02 00:55")
    assert harness.get_channel_messages(channel) == []
    await harness.advance_clock_to("2026-01-02 01:05")
    await harness.restart_bot()
    await harness.advance_clock_to("2026-01-02 02:05")
    (recap,) = harness.get_channel_messages(channel)
    assert recap.ranking == [f"1 Ada {WIN_SCORE_TEXT}", "2 Ben 10 · 💡 16 moves", "3 Cy Lost"]
    for expected_text in (
        "Daily 2026-01-01",
        "Hard · Par 16",
        "2 of 3 players solved it.",
        "The Sphinx · ✨",
    ):
        assert expected_text in recap.plain_text
    assert "This server's streak: 1 daily" in recap.plain_text
    assert "Di" not in recap.text and "Champion" not in recap.text
    assert recap.read_attachment().startswith(b"\x89PNG")

    await create_short_daily(harness, seed=1)
    assert (await ada.tap_buttons("Review mine", on=recap)).is_ephemeral
    assert "didn't play" in (await harness.add_player("Ed").tap_buttons("Review mine", on=recap)).text
    assert "Practice" in (await ada.tap_buttons("Try it", on=recap)).text
    closing_timestamp = get_closing_time(date(2026, 1, 2)).timestamp()
    assert f"closes <t:{closing_timestamp:.0f}:" in (await ada.tap_buttons("Play today's", on=recap)).text


def find_losing_moves(deal):
    """Yield `(step, table, removal)` for each losing removal available along the best line of `deal`."""
    table = Table.from_deck(deal.variant, deal.deck)
    for step, move in enumerate(deal.best.line):
        for removal in () if table.automatic_move else table.removals:
            if solve_table(table.apply_move(removal), shortest=False).winnable is False:
                yield step, table, removal
        table = table.apply_move(move)


async def test_the_common_losing_move_requires_two_listed_players(harness, ada):
    channel = harness.guild.create_text_channel("news")
    ben = GuildHarness(harness.env, "South").add_player("Ben")
    await ada.run_command("pyramid-admin recap", channel=channel)
    deal = find_winnable_deal("three-pass", 1)
    step, table, losing_move = next(find_losing_moves(deal))
    await harness.advance_clock_to("2026-01-01 01:05")
    for day in (2, 3):
        await harness.create_daily(seed=1)
        for player in (ada, ben):
            await player.disable_quick_play()
            await player.run_command("daily")
            await player.play_solution(deal, stop=step)
            await player.tap_buttons(*(get_card_label(table, position) for position in losing_move.positions))
        await harness.advance_clock_to(f"2026-01-0{day} 01:05")
        if day == 2:
            await toggle_setting(ben, "Hide me: off")
    first, second = harness.get_channel_messages(channel)
    cards = " + ".join(str(deal.deck[position]) for position in losing_move.positions)
    assert f"Removing {cards} caught 2 players" in first.text
    assert "caught" not in second.text


async def test_the_recap_is_posted_at_the_configured_hour_or_after_an_outage(harness):
    ada, channel = await set_up_recap(harness)
    await select_setup_option(ada, "Hour", "3")
    await harness.advance_clock_to("2026-01-02 02:55")
    assert harness.get_channel_messages(channel) == []
    await harness.advance_clock_to("2026-01-02 03:05")
    assert len(harness.get_channel_messages(channel)) == 1
    await create_short_daily(harness, seed=1)
    await lose_daily(ada)
    await harness.simulate_downtime_until("2026-01-03 09:00")
    await harness.advance_clock_to("2026-01-03 09:01")
    recap_text = harness.get_channel_messages(channel)[1].text
    assert "It ends unless someone wins the next daily." in recap_text and "Points" not in recap_text


async def test_a_recap_that_was_posted_just_before_a_crash_is_not_repeated(harness, monkeypatch):
    ada, channel = await set_up_recap(harness)
    with monkeypatch.context() as patch:
        patch.setattr(harness.store.recaps, "complete_recap", AsyncMock(side_effect=OSError))
        await harness.advance_clock_to("2026-01-02 01:01")
    harness.expected_errors = 1
    assert len(harness.get_channel_messages(channel)) == 1
    for _ in range(120):
        await ada.actor.send(channel, "well played")
    await harness.restart_bot()
    await harness.advance_clock_to("2026-01-02 03:00")
    assert len(find_requests(harness, "POST", f"/channels/{channel.id}/messages")) == 1
    assert await harness.store.recaps.list_due_guilds(date(2026, 1, 1), 23, 0, 9) == []


async def test_the_recap_is_retried_after_an_http_503(harness):
    _, channel = await set_up_recap(harness)
    harness.env.inject_error("POST", "/channels/*/messages", status=503)
    await harness.advance_clock_to("2026-01-02 01:01")
    assert harness.get_channel_messages(channel) == []
    await harness.advance_clock_to("2026-01-02 01:31")
    assert len(harness.get_channel_messages(channel)) == 1


async def test_a_missing_permission_skips_one_recap_and_a_deleted_channel_disables_recaps(harness):
    ada, channel = await set_up_recap(harness)
    for day, status, code, expected_text in (
        (2, 403, 50001, "wasn't allowed"),
        (3, 404, 10003, "was deleted"),
    ):
        harness.env.inject_error("POST", "/channels/*/messages", status=status, code=code)
        await harness.advance_clock_to(f"2026-01-0{day} 02:00")
        assert harness.get_channel_messages(channel) == []
        assert bool(await harness.store.recaps.list_due_guilds(FUTURE_DATE, 23, 0, 9)) is (status == 403)
        assert f"2026-01-0{day}" in await fetch_panel_text(ada) and expected_text in await fetch_panel_text(
            ada
        )
        await win_daily(ada, await create_short_daily(harness, seed=day))


async def test_the_recap_falls_back_to_text_without_attach_files(harness):
    ada, channel = await set_up_recap(harness)
    harness.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await harness.advance_clock_to("2026-01-02 01:05")
    (recap,) = harness.get_channel_messages(channel)
    assert (recap.ranking, recap.attachments) == ([f"1 Ada {WIN_SCORE_TEXT}"], [])
    assert "Attach Files" in await fetch_panel_text(ada)


async def test_a_removed_players_win_is_excluded_from_the_streak_and_the_recap(harness):
    ada, channel = await set_up_recap(harness)
    assert "server's streak" in (await ada.run_command("leaderboard", board="streak")).text
    await ada.run_command("pyramid-admin remove", player=ada.actor)
    assert "server's streak" not in (await ada.run_command("leaderboard", board="streak")).text
    await harness.advance_clock_to("2026-01-02 01:05")
    assert harness.get_channel_messages(channel) == []


async def test_no_recap_is_posted_when_recaps_are_disabled(harness):
    ada, _ = await set_up_recap(harness, day=4)
    assert "off" in (await ada.run_command("pyramid-admin recap")).text
    await harness.advance_clock_to("2026-01-05 02:00")
    (only_message,) = chain(*map(harness.get_channel_messages, harness.guild.channels.values()))
    assert is_scoreboard(only_message)


async def test_dailies_attributed_after_a_week_closes_create_no_champion(harness):
    ada, _ = await set_up_recap(harness, day=4)
    await harness.advance_clock_to("2026-01-05 01:05")
    ada_in_other_guild = GuildHarness(harness.env, "South").add_player(ada)
    await create_short_daily(harness, seed=1)
    await ada_in_other_guild.run_command("daily")
    await harness.advance_clock_to("2026-01-05 01:35")
    assert "Ada" in (await ada.run_command("leaderboard", board="champions")).text
    assert "👑" not in (await ada_in_other_guild.run_command("leaderboard", board="champions")).text


@pytest.fixture
async def tied_leaders(harness):
    """Ada and Ben, tied for first place as the week ends, with the champion role and the recap channel."""
    ada, channel = await set_up_recap(harness, day=4)
    ben = harness.add_player("Ben")
    await win_daily(ben, await create_short_daily(harness))
    return ada, ben, await create_role(ada, "champion"), channel


def get_champion_role_flags(*players):
    return [CHAMPION_ROLE_NAME in get_role_names(player) for player in players]


async def test_tied_champions_get_the_role_until_they_hide_or_delete_their_data(harness, tied_leaders):
    ada, ben, _, channel = tied_leaders
    await harness.advance_clock_to("2026-01-05 01:05")
    (recap,) = harness.get_channel_messages(channel)
    assert "Champion of the week 👑 Ada · 85 points 👑 Ben · 85 points" in recap.plain_text
    assert get_champion_role_flags(ada, ben) == [True, True]
    await toggle_setting(ada, "Hide me: off")
    await delete_user_data(ben)
    await harness.advance_clock_to("2026-01-05 01:35")
    assert get_champion_role_flags(ada, ben) == [False, False]
    assert "👑" not in (await ben.run_command("leaderboard", board="champions")).text


@pytest.mark.parametrize(
    ("restart_day", "has_role"), [("2026-01-06", True), ("2026-01-13", False), ("2026-04-01", False)]
)
async def test_champions_are_recorded_and_announced_after_an_outage(
    harness, tied_leaders, restart_day, has_role
):
    ada, ben, _, channel = tied_leaders
    await harness.simulate_downtime_until(f"{restart_day} 12:00")
    await harness.advance_clock_to(f"{restart_day} 13:05")
    (recap,) = harness.get_channel_messages(channel)
    assert "Champion of the week 👑 Ada" in recap.plain_text and "👑 Ben" in recap.plain_text
    assert get_champion_role_flags(ada, ben) == [has_role, has_role]


async def test_a_champion_who_left_causes_no_fault_and_blocks_no_assignment(harness, tied_leaders):
    ada, ben, _, _ = tied_leaders
    harness.guild.remove_member(ben.actor)
    await harness.advance_clock_to("2026-01-05 02:05")
    assert get_champion_role_flags(ada) == [True]
    assert len(find_requests(harness, "GET", f"/members/{ben.id}")) == 1
    assert "⚠️" not in await fetch_panel_text(ada)


async def test_roles_have_no_permissions_are_created_once_and_are_deleted_with_guild_data(
    harness, tied_leaders
):
    ada, *_ = tied_leaders
    panels = [await ada.run_command("pyramid-admin setup") for _ in range(2)]
    for label in ("Roles", "Make a ping role"):
        for panel in panels:
            await ada.tap_buttons(label, on=panel)
    assert len(find_requests(harness, "POST", "/roles")) == 2
    for name in (PING_ROLE_NAME, CHAMPION_ROLE_NAME):
        role = harness.env.backend.get_role(harness.guild.id, harness.guild.roles[name].id)
        assert (role.permissions, role.mentionable) == (0, name == PING_ROLE_NAME)
    await harness.advance_clock_to("2026-01-05 01:05")
    await ada.tap_buttons("Back", "Delete this server's data", "Yes, delete everything", on=panel)
    await harness.advance_clock_to("2026-01-05 01:35")
    assert not {PING_ROLE_NAME, CHAMPION_ROLE_NAME} & set(harness.guild.roles)
    assert await harness.store.role_holders.list_out_of_sync_guild_ids(FUTURE_DATE) == set()


async def test_a_legacy_role_is_revoked_and_its_select_menu_is_ignored(harness, ada):
    legacy_role = harness.guild.create_role("Key")
    harness.env.backend.add_member_role(harness.guild.id, ada.id, legacy_role.id)
    await harness.store.role_holders.record_holder(
        RoleHolder(harness.guild.id, legacy_role.id, ada.id), has_role=True
    )
    await harness.advance_clock_to("2026-01-01 01:05")
    assert get_role_names(ada) == {"Manager"}
    panel = await ada.run_command("pyramid-admin setup")
    panel.stored_message.components = [
        {"type": 1, "components": [{"type": 6, "custom_id": "setup:ping_role_id"}]}
    ]
    await ada.actor.select(panel.message, [legacy_role], custom_id="setup:ping_role_id")
    assert "No role to ping" in panel.text and "Make a ping role" in panel.buttons


async def test_one_ping_follows_the_recap_as_message_content(harness, tied_leaders):
    ada, _ben, _champion, channel = tied_leaders
    role = await create_role(ada, "ping")
    await harness.advance_clock_to("2026-01-05 02:05")
    recap, ping = harness.get_channel_messages(channel)
    assert "<@&" not in recap.text
    assert ping.stored_message.content == f"<@&{role.id}> The recap is in, and today's daily is open."
    allowed_mentions = find_requests(harness, "POST", f"/channels/{channel.id}/messages")[-1].json[
        "allowed_mentions"
    ]
    assert list(map(int, allowed_mentions["roles"])) == [role.id]


async def test_a_deleted_role_is_never_mentioned_and_can_be_recreated(harness, tied_leaders):
    ada, ben, champion, channel = tied_leaders
    ping = await create_role(ada, "ping")
    await select_setup_option(ada, "Hour", "3")
    await harness.advance_clock_to("2026-01-05 02:05")
    for role in (ping, champion):
        harness.env.backend.delete_role(harness.guild.id, role.id)
    await harness.advance_clock_to("2026-01-05 03:05")
    assert ["<@&" in post.text for post in harness.get_channel_messages(channel)] == [False]
    assert "One of my roles was deleted" in await fetch_panel_text(ada)
    await create_role(ada, "champion")
    await harness.advance_clock_to("2026-01-05 03:35")
    assert get_champion_role_flags(ada, ben) == [True, True]


async def test_the_champion_role_is_assigned_after_the_bot_rejoins(harness, tied_leaders):
    ada, ben, _, _ = tied_leaders
    with simulate_bot_removal(harness):
        await harness.advance_clock_to("2026-01-05 01:05")
        request_count = len(harness.env.http_requests)
        await harness.advance_clock_to("2026-01-05 05:05")
        assert len(harness.env.http_requests) == request_count
        assert "not a member" in await fetch_panel_text(ada)
    await harness.advance_clock_to("2026-01-06 01:05")
    assert get_champion_role_flags(ada, ben) == [True, True]
    assert "⚠️" not in await fetch_panel_text(ada)


async def test_a_champion_who_rejoins_has_the_role_again_by_the_next_day(harness, tied_leaders):
    _, ben, _, _ = tied_leaders
    await harness.advance_clock_to("2026-01-05 01:05")
    harness.guild.remove_member(ben.actor)
    ben = harness.add_player(ben)
    await harness.advance_clock_to("2026-01-06 01:05")
    assert get_champion_role_flags(ben) == [True]


@pytest.mark.parametrize(
    ("status", "code", "expected_text", "retry_time"),
    [
        (503, 0, "", "05 01:35"),
        (403, 50013, "Manage Roles", "06 01:05"),
        (403, 60003, "two-factor", "06 01:05"),
    ],
)
async def test_a_role_request_is_retried_next_run_after_503_and_next_day_after_403(
    harness, tied_leaders, status, code, expected_text, retry_time
):
    ada, ben, _, _ = tied_leaders
    harness.env.inject_error("PUT", "/guilds/*/roles/*", status=status, code=code)
    await harness.advance_clock_to("2026-01-05 01:05")
    if expected_text:
        await harness.advance_clock_to("2026-01-05 23:05")
        assert (
            expected_text
            in GUILD_FAULT_MESSAGES[(await harness.store.guilds.get_config(harness.guild.id)).fault]
        )
    assert len(find_requests(harness, "PUT", "")) - len(find_requests(harness, "PUT", "/commands")) == 1
    await harness.advance_clock_to(f"2026-01-{retry_time}")
    assert get_champion_role_flags(ada, ben) == [True, True]
    assert "⚠️" not in await fetch_panel_text(ada)


async def test_a_recap_failure_does_not_block_role_assignment(harness, tied_leaders, monkeypatch):
    ada, ben, _, channel = tied_leaders
    with monkeypatch.context() as patch:
        patch.setattr(harness.store.games, "list_unclean_attempts", AsyncMock(side_effect=OSError))
        await harness.advance_clock_to("2026-01-05 01:05")
    harness.expected_errors = 1
    assert (get_champion_role_flags(ada, ben), harness.get_channel_messages(channel)) == ([True, True], [])
    await harness.advance_clock_to("2026-01-05 01:35")
    assert "👑 Ada" in harness.get_channel_messages(channel)[0].text
