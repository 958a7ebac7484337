from datetime import date

import discord
import pytest
from simcord.components import walk_components

from ..support import parametrize_databases
from .guild_helpers import (
    build_short_deal,
    create_challenge,
    create_short_daily,
    select_setup_option,
    simulate_bot_removal,
    win_daily,
    win_game,
)
from .harness import GuildHarness

PUBLIC_PLACEHOLDER, RECAP_PLACEHOLDER = "Public in every channel", "No recap"


def get_text_below_select(panel, placeholder):
    """Return the text of the component after the select menu with `placeholder`."""
    components = panel.stored_message.components
    (index,) = (
        index
        for index, component in enumerate(components)
        if any(child.get("placeholder") == placeholder for child in walk_components([component]))
    )
    return components[index + 1].get("content", "")


def create_restricted_channel(harness, name, **permissions):
    """Create text channel `name`, in which the default role is denied `permissions`."""
    overwrite = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
    return harness.guild.create_text_channel(name, overwrites={harness.guild.default_role: overwrite})


@parametrize_databases
async def test_the_panel_counts_weekly_players_and_its_defaults_apply_to_new_games(harness, ada):
    await harness.add_player("Ben").start_ranked_game()
    panel = await select_setup_option(ada, "Variant", "three-pass")
    await select_setup_option(ada, "Difficulty", "hard", panel=panel)
    assert panel.is_ephemeral
    await ada.tap_buttons("Back", on=panel)
    assert "1 member played this week · Season 1" in panel.text
    assert "Games · Relaxed (Three Passes) · Hard · The server's language" in panel.plain_text
    await harness.restart_bot()
    await harness.store.deals.add_deal(deal := build_short_deal())
    await ada.run_command("play")
    await win_game(ada, deal)
    assert await ada.fetch_ranking("points", difficulty="hard") == ["1 Ada 85 points"]
    assert "has no deals" in get_text_below_select(
        await select_setup_option(ada, "Variant", "standard", panel=panel), "Variant"
    )
    await select_setup_option(ada, "Difficulty", "-", panel=panel)
    assert "⚠️" not in (await select_setup_option(ada, "Variant", "standard", panel=panel)).text


@pytest.mark.slow
async def test_only_shared_results_are_posted_outside_the_public_channel(harness, ben, ada):
    games = harness.guild.create_text_channel("pyramid")
    panel = await select_setup_option(ada, PUBLIC_PLACEHOLDER, games)
    deal = await ben.start_ranked_game()
    await ben.play_solution(deal, stop=3)
    await ben.run_command("play", private=False)
    await ben.play_solution(deal, start=3)
    finished_board = ben.board
    review = await ben.tap_buttons("Review")
    await ben.tap_buttons("Best line", on=review)
    await harness.enqueue_deal(seed=1)
    await ben.tap_buttons("New game", "Give up", "Yes, give up", "Try again", on=finished_board)
    await ben.start_practice_game(build_short_deal(1).deck, "three-pass")
    await win_daily(ben, await create_short_daily(harness))
    for command in ("stats", "leaderboard", "help", "settings", "data"):
        await ben.run_command(command)
    await harness.advance_clock_to("2026-01-02 01:05")
    assert [post.text for post in harness.get_channel_messages(harness.channel)] == []

    await ben.tap_buttons("Share result")
    assert len(harness.get_channel_messages(harness.channel)) == 1
    await ben.run_command("play", source_channel=games)
    assert not ben.board.is_ephemeral
    await select_setup_option(ada, PUBLIC_PLACEHOLDER, panel=panel)
    await ben.run_command("play")
    assert not ben.board.is_ephemeral


async def test_a_manager_who_lost_the_permission_can_no_longer_use_the_panel(harness, ada):
    panel = await ada.run_command("pyramid-admin setup")
    await ada.tap_buttons(
        "Delete this server's data", on=(confirmation := await ada.run_command("pyramid-admin setup"))
    )
    await ada.tap_buttons("Games", on=(games := await ada.run_command("pyramid-admin setup")))
    harness.env.backend.remove_member_role(harness.guild.id, ada.id, harness.guild.roles["Manager"].id)
    assert "Manage Server" in (await ada.select_option(games, "Variant", "classic")).text
    assert "Manage Server" in (await ada.tap_buttons("Post a lobby here", on=panel)).text
    assert "Manage Server" in (await ada.tap_buttons("Yes, delete everything", on=confirmation)).text
    assert (await harness.store.guilds.get_config(harness.guild.id)).variant is None


async def test_recap_channel_permissions_are_validated_on_selection(harness, ada):
    read_only_channel = create_restricted_channel(harness, "rules", send_messages=True)
    assert "I lack: **Send Messages**" in get_text_below_select(
        await select_setup_option(ada, RECAP_PLACEHOLDER, read_only_channel), RECAP_PLACEHOLDER
    )
    assert (
        "I lack: **Send Messages**"
        in (await ada.run_command("pyramid-admin recap", channel=read_only_channel)).text
    )
    assert (await harness.store.guilds.get_config(harness.guild.id)).recap_channel_id is None

    text_only_channel = create_restricted_channel(harness, "plain", attach_files=True)
    response = await ada.run_command("pyramid-admin recap", channel=text_only_channel)
    assert "I'll post a recap" in response.text and "Attach Files" in response.text
    assert "Attach Files" in (await ada.run_command("pyramid-admin setup")).text
    assert "⚠️" not in (await select_setup_option(ada, RECAP_PLACEHOLDER, harness.channel)).text


@pytest.mark.slow
async def test_the_recap_channel_can_be_a_thread(harness, ada):
    read_only_channel = create_restricted_channel(harness, "rules", send_messages_in_threads=True)
    for parent, expected_text in (
        (read_only_channel, "I lack: **Send Messages**"),
        (harness.channel, "I'll post a recap"),
    ):
        harness.env.backend.create_thread(parent.id, "recaps", ada.id)
        (thread,) = parent.threads
        assert expected_text in (await ada.run_command("pyramid-admin recap", channel=thread)).text
    await win_daily(ada, await create_short_daily(harness))
    await harness.advance_clock_to("2026-01-02 01:05")
    assert "Daily 2026-01-01" in harness.get_channel_messages(thread)[0].text


async def test_a_deleted_public_channel_is_pruned_and_a_hidden_one_is_retained(harness, ada, monkeypatch):
    listed_channel, hidden_channel = (
        harness.guild.create_text_channel("first"),
        create_restricted_channel(harness, "hidden", view_channel=True),
    )
    await harness.store.guilds.update_config(
        harness.guild.id, public_channels=(listed_channel.id, hidden_channel.id)
    )

    async def return_empty_channel_list(*_):  # simcord lists hidden channels too, and Discord doesn't
        return []

    monkeypatch.setattr(discord.http.HTTPClient, "get_all_guild_channels", return_empty_channel_list)
    harness.env.backend.delete_channel(listed_channel.id)
    panel = await ada.run_command("pyramid-admin setup")
    assert (
        "A public channel was deleted" in panel.text
        and f"Channels · <#{hidden_channel.id}>" in panel.plain_text
    )
    await ada.start_ranked_game()
    assert ada.board.is_ephemeral

    harness.env.backend.delete_channel(hidden_channel.id)
    await harness.advance_clock_to("2026-01-01 01:05")
    await ada.run_command("play")
    assert not ada.board.is_ephemeral
    assert "⚠️" not in (await select_setup_option(ada, PUBLIC_PLACEHOLDER, harness.channel)).text


@parametrize_databases
async def test_a_guild_that_removed_the_bot_is_deleted_after_a_year_of_inactivity(harness, ada):
    await ada.play_solution(await ada.start_ranked_game())
    await select_setup_option(ada, "Variant", "classic")
    await ada.run_command("pyramid-admin remove", player=harness.add_player("Ben").actor)

    async def is_guild_retained_on(day):
        await harness.simulate_downtime_until(f"{day} 12:00")
        await harness.env.advance_time(60)
        return harness.guild.id in await harness.store.guilds.list_inactive_ids(date(2030, 1, 1))

    with simulate_bot_removal(harness):
        assert await is_guild_retained_on("2027-01-01")
    assert await is_guild_retained_on("2027-01-02")  # The bot rejoined, which restarts the retention period.
    with simulate_bot_removal(harness):
        assert await is_guild_retained_on("2028-01-02")
        assert not await is_guild_retained_on("2028-01-03")
    assert await ada.fetch_ranking("points", period="all") == []


@parametrize_databases
async def test_deleting_guild_data_deletes_running_games_except_dailies(harness, ben, ada):
    other_guild = GuildHarness(harness.env, "South")
    ben_in_other_guild = other_guild.add_player(ben)
    await ben_in_other_guild.play_solution(await ben_in_other_guild.start_ranked_game())
    panel = await select_setup_option(ada, RECAP_PLACEHOLDER, harness.channel)
    await ben.start_ranked_game(seed=1)
    ranked_board = ben.board
    post, _ = await create_challenge(ada, ben)
    duel_board = await ben.tap_buttons("Play", on=post)
    deal = await create_short_daily(harness, seed=1)
    await ben.run_command("daily")
    daily_board = ben.board

    await ada.tap_buttons("Back", on=panel)
    await ada.tap_buttons("Delete this server's data", "Keep the data", on=panel)
    assert await ben.tap_buttons("Draw", on=ranked_board) is None
    await ada.tap_buttons("Delete this server's data", "Yes, delete everything", on=panel)
    assert "is deleted" in panel.text
    for board in (ranked_board, duel_board):
        assert "deleted" in (await ben.tap_buttons("Draw", on=board)).text
    assert "was deleted" in (await ada.tap_buttons("Play", on=post)).text
    ben.board = daily_board
    await win_game(ben, deal)
    assert await ben_in_other_guild.fetch_ranking("points") == ["1 Ben 115 points"]
    assert await ada.fetch_ranking("points") == []
    assert (await harness.store.guilds.get_config(harness.guild.id)).recap_channel_id is None
