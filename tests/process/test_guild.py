"""Guild features that need a real process: pings, user installs, roles and concurrent processes."""

import asyncio
import re
import time

import pytest
from discord import Permissions

from bot.ui.formatting import escape_display_name
from domain.contests import MAX_PINGS_PER_DAY
from tests.bot.guild_helpers import build_short_deal
from tests.loopback.guilds import generate_guild_id
from tests.loopback.ids import generate_snowflake
from tests.loopback.polling import wait_until
from tests.support import open_store

from .player import AutoPlayer
from .recaps import seed_pending_recaps

use_module_loop = pytest.mark.asyncio(loop_scope="module")
MANAGE_ROLES = Permissions(manage_roles=True).value


def list_public_messages(channel):
    return [message for message in channel.messages.values() if not message.is_ephemeral and message.text]


async def wait_for_message(channel, text, after=0):
    def list_matching_messages():
        return [
            message for message in channel.messages.values() if text in message.text and message.id > after
        ]

    return (await wait_until(list_matching_messages))[-1]


async def create_challenge(host, opponent):
    start_id = generate_snowflake()  # not the interaction's id, since a member's clock may run ahead
    await host.run_command("pyramid challenge", player=opponent)
    return await wait_for_message(
        host.channel, f"{escape_display_name(host.name)} challenges ", after=start_id
    )


async def join_challenge_and_resign(member, post):
    player, start_id = AutoPlayer(member), generate_snowflake()
    await member.tap_button(post, "Play")

    def list_new_boards():
        return [
            message
            for message in member.channel.messages.values()
            if "Give up" in message.labels and message.id > start_id
        ]

    (player.board,) = await wait_until(list_new_boards)
    await player.resign_game()
    return player.board


@use_module_loop
async def test_only_the_opponent_is_pinged_and_not_for_a_same_day_rematch(live_discord):
    ada, ben = live_discord.create_member(), live_discord.create_member("@everyone")
    post = await create_challenge(ada, ben)
    assert post.pings == {ben.id}
    for member in (ada, ben):
        await join_challenge_and_resign(member, post)
    await wait_until(lambda: "It's a tie" in post.text)
    assert post.mentions == set()
    await ada.tap_button(post, "Rematch")
    assert (await wait_for_message(live_discord.default_channel, "challenges", after=post.id)).pings == set()


@use_module_loop
async def test_concurrent_challenges_respect_the_ping_limit_and_the_opt_out(live_discord):
    ben, cy = live_discord.create_member("ben"), live_discord.create_member("cy")
    posts = await asyncio.gather(
        *(
            create_challenge(live_discord.create_member(f"host{index}"), ben)
            for index in range(MAX_PINGS_PER_DAY + 2)
        )
    )
    assert sum(bool(post.pings) for post in posts) == MAX_PINGS_PER_DAY
    await cy.tap_button((await cy.run_command("pyramid settings")).reply, "Challenge pings: on")
    assert (await create_challenge(ben, cy)).pings == set()


@use_module_loop
async def test_opponent_is_pinged_after_a_slow_deal(live_discord):
    for _ in range(3):  # more than the deal pool holds
        ada, ben = live_discord.create_member(), live_discord.create_member("ben")
        await ada.run_command("pyramid challenge", player=ben, variant="open-stock")
        assert (await wait_for_message(live_discord.default_channel, f"challenges <@{ben.id}>")).pings == {
            ben.id
        }


@use_module_loop
async def test_concurrent_mutual_challenges_post_one_message(live_discord):
    ada, ben = live_discord.create_member(), live_discord.create_member("ben")
    await asyncio.gather(
        ada.run_command("pyramid challenge", player=ben), ben.run_command("pyramid challenge", player=ada)
    )
    await wait_for_message(live_discord.default_channel, "still open")
    await wait_until(lambda: list_public_messages(live_discord.default_channel))
    assert len(list_public_messages(live_discord.default_channel)) == 1


@use_module_loop
async def test_deleted_invitation_is_reposted_without_a_ping(live_discord):
    ada, ben = live_discord.create_member(), live_discord.create_member("ben")
    post = await create_challenge(ada, ben)
    await join_challenge_and_resign(ada, post)
    post.delete_from_channel()
    reposted_message = await create_challenge(ada, ben)
    assert (reposted_message.is_ephemeral, reposted_message.pings) == (False, set())
    await join_challenge_and_resign(ben, reposted_message)
    await wait_until(lambda: "It's a tie" in reposted_message.text)


@use_module_loop
async def test_failed_invitation_is_posted_on_retry(live_discord):
    ada, ben = live_discord.create_member(), live_discord.create_member("ben")
    async with open_store(live_discord.database) as store:  # so that the invitation is the initial response
        await store.deals.add_deal(build_short_deal())
    live_discord.faults.inject_error("create_response", 400)
    await ada.run_command("pyramid challenge", player=ben, variant="three-pass", difficulty="hard")
    await wait_for_message(live_discord.default_channel, "didn't take my answer")
    assert not (await create_challenge(ada, ben)).is_ephemeral


@use_module_loop
async def test_user_install_edits_the_result_through_an_interaction_token(live_discord):
    channel, edit_count = (
        live_discord.create_channel(generate_guild_id(), user_install=True),
        live_discord.request_counts["edit_message"],
    )
    ada, ben = live_discord.create_member(channel=channel), live_discord.create_member("ben", channel)
    post = await create_challenge(ada, ben)
    for interaction in live_discord.interactions.values():
        interaction.sent_at -= 15 * 60 * (interaction.channel is channel)
    for member in (ada, ben):
        await join_challenge_and_resign(member, post)
    await wait_until(lambda: "It's a tie" in post.text)
    assert live_discord.request_counts["edit_message"] == edit_count


@use_module_loop
async def test_opponent_joins_by_counter_challenge_when_responses_are_forced_ephemeral(live_discord):
    channel = live_discord.create_channel(generate_guild_id(), user_install=True, force_ephemeral=True)
    ada, ben = live_discord.create_member(channel=channel), live_discord.create_member("ben", channel)
    ada_message = await create_challenge(ada, ben)
    await wait_for_message(channel, "challenging you in turn")
    await ben.run_command("pyramid challenge", player=ada)
    ben_message = await wait_for_message(channel, "challenges", after=ada_message.id)
    await join_challenge_and_resign(ada, ada_message)
    board = await join_challenge_and_resign(ben, ben_message)
    await wait_until(lambda: "It's a tie" in ada_message.text)
    await wait_until(lambda: "Who did best" in board.labels)
    await ben.tap_button(board, "Who did best")
    await wait_for_message(channel, "It's a tie", after=ben_message.id)
    await ada.run_command("pyramid challenge")
    await wait_for_message(channel, "challenge one `player` instead")


@use_module_loop
async def test_role_is_created_and_assigned_only_with_permission(live_discord):
    guild, ada, ben = (
        live_discord.default_channel.guild,
        live_discord.create_member(manager=True),
        live_discord.create_member("ben"),
    )
    config_message = (await ada.run_command("pyramid-admin setup")).reply
    await ada.tap_button(config_message, "Roles")
    await ada.tap_button(config_message, "Make a ping role")
    await wait_until(lambda: "I need **Manage Roles**" in config_message.text)
    guild.bot_role.permissions = MANAGE_ROLES
    await asyncio.gather(*(ada.tap_button(config_message, "Make a ping role") for _ in range(2)))
    await wait_until(lambda: "<@&" in config_message.text and len(guild.roles) == 3)
    (role,) = (role for role in guild.roles.values() if role.name == "Pyramid Daily")
    await ada.tap_button((await ada.run_command("pyramid-admin setup")).reply, "Post a lobby here")
    (lobby,) = await wait_until(lambda: list_public_messages(live_discord.default_channel))
    assert "I'll ping you" in (await ben.tap_button(lobby, "Pings on/off")).reply.text
    assert ben.roles == {role}

    role.position, request_count = 11, live_discord.request_counts["add_member_role"]
    assert "can't change that role" in (await ada.tap_button(lobby, "Pings on/off")).reply.text
    assert live_discord.request_counts["add_member_role"] == request_count
    assert "Manage Roles" in (await ada.run_command("pyramid-admin setup")).reply.text


async def open_role_config(discord):
    discord.default_channel.guild.bot_role.permissions = MANAGE_ROLES
    ada = discord.create_member(manager=True)
    await ada.tap_button(config_message := (await ada.run_command("pyramid-admin setup")).reply, "Roles")
    return ada, config_message


def list_created_role_names(discord):
    return [
        role.name for role in discord.default_channel.guild.roles.values() if role.name.startswith("Pyramid ")
    ]


@use_module_loop
async def test_role_creation_rate_limit_reports_the_retry_time(live_discord, monkeypatch):
    monkeypatch.setattr(live_discord.rate_limits, "role_creation_limit", (2, 80_000))
    ada, config_message = await open_role_config(live_discord)
    for label in ("Make a ping role", "Make a champion role", "Delete the ping role", "Yes, delete the role"):
        await ada.tap_button(config_message, label)
        await wait_until(lambda: config_message.labels, lambda labels, label=label: label not in labels)
    await ada.tap_button(config_message, "Make a ping role")
    notice = await wait_for_message(live_discord.default_channel, "told me to wait")
    assert int(re.search(r"<t:(\d+):R>", notice.text)[1]) == pytest.approx(time.time() + 80_000, abs=100)
    assert list_created_role_names(live_discord) == ["Pyramid Champion"]


@use_module_loop
async def test_guild_role_limit_is_reported(live_discord):
    ada, config_message = await open_role_config(live_discord)
    for index in range(248):
        live_discord.default_channel.guild.create_role(str(index))
    await ada.tap_button(config_message, "Make a ping role")
    await wait_until(lambda: "as many roles as Discord allows" in config_message.text)


@use_module_loop
# Discord.py retries only a 502.
@pytest.mark.parametrize(("status", "expected_role_count"), [(502, 1), (503, 0)])
async def test_lost_response_leaves_no_duplicate_role_and_preserves_a_same_name_role(
    live_discord, wait_until_handled, status, expected_role_count
):
    ada, config_message = await open_role_config(live_discord)
    same_name_role = live_discord.default_channel.guild.create_role("Pyramid Daily")
    live_discord.faults.inject_error("create_role answer", status)
    await ada.tap_button(config_message, "Make a ping role")
    await wait_until_handled()
    assert live_discord.default_channel.guild.roles.pop(same_name_role.id)
    role_ids = [int(role_id) for role_id in re.findall(r"<@&(\d+)>", config_message.text)]
    assert (
        list(live_discord.default_channel.guild.roles)[2:] == role_ids
        and len(role_ids) == expected_role_count
    )


@use_module_loop
async def test_concurrent_role_deletions_cause_no_error(live_discord, wait_until_handled):
    ada, config_message = await open_role_config(live_discord)
    await ada.tap_button(config_message, "Make a ping role")
    await wait_until_handled()
    ben, other_config_message = await open_role_config(live_discord)
    await asyncio.gather(
        ada.tap_button(config_message, "Delete the ping role"),
        ben.tap_button(other_config_message, "Delete the ping role"),
    )
    with live_discord.faults.pause_requests("delete_role"):
        taps = (
            ada.tap_button(config_message, "Yes, delete the role"),
            ben.tap_button(other_config_message, "Yes, delete the role"),
        )
        await wait_until(lambda: all(tap.response for tap in taps))
    await wait_until_handled()
    assert list_created_role_names(live_discord) == [] and not any(tap.follow_ups for tap in taps)
    assert "Make a ping role" in config_message.labels and "Make a ping role" in other_config_message.labels


async def test_long_rate_limit_on_a_recap_does_not_block_scheduled_jobs(discord):
    async with open_store(str(discord.database)) as store:
        await seed_pending_recaps(store, [discord.default_channel], champion_role_id=1)
        discord.faults.inject_error("create_message", 429, seconds=80_000)
        bot = await discord.start_bot()
        await wait_until(
            lambda: store.guilds.get_config(discord.default_channel.guild_id),
            lambda config: config.last_checked_on,
        )
    assert "tried again in half an hour" in bot.output and not discord.default_channel.messages


async def test_two_processes_post_each_recap_once_and_ping_only_its_role(discord, postgres_url):
    channels = [discord.create_channel(generate_guild_id()) for _ in range(20)]
    role = channels[0].guild.create_role("daily", mentionable=True)
    async with open_store(postgres_url) as store:
        await seed_pending_recaps(store, channels[:1], ping_role_id=role.id)
        await seed_pending_recaps(store, channels[1:])
    discord.latency.enabled = True
    with (
        discord.faults.pause_requests("fetch_application") as first,
        discord.faults.pause_requests("fetch_application") as second,
    ):
        bots = [await discord.spawn_process(PYRAMID_DATABASE=postgres_url) for _ in range(2)]
        await wait_until(lambda: first.is_set() and second.is_set())
    await wait_until(
        lambda: len(discord.gateway.connected_sessions) == 2 and all(channel.messages for channel in channels)
    )
    await wait_until(lambda: len(channels[0].messages) == 2)
    await asyncio.gather(*(bot.stop_process() for bot in bots))
    assert discord.request_counts["create_message"] == len(channels) + 1
    pings = [[post.pings for post in list_public_messages(channel)] for channel in channels]
    assert pings == [[set(), {role.id}]] + [[set()]] * 19
    assert not any(" ERROR " in bot.output for bot in bots)
