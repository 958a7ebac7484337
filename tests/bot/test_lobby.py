import discord

from .guild_helpers import (
    PING_ROLE_NAME,
    click_roles_button,
    create_role,
    create_short_daily,
    find_requests,
    get_role_names,
)

PING_BUTTON_LABEL = "Pings on/off"


async def post_lobby(manager):
    response = await manager.tap_buttons(
        "Post a lobby here", on=await manager.run_command("pyramid-admin setup")
    )
    assert response.is_ephemeral and "Pin that message" in response.text
    return manager.harness.get_channel_messages(manager.harness.channel)[-1]


async def test_every_button_works_for_any_member_after_a_restart_without_editing_the_lobby(harness, ben, ada):
    lobby = await post_lobby(ada)
    original_content = lobby.text, lobby.rows
    assert list(lobby.buttons) == ["Play", "Daily", "Puzzle", "Leaderboard", "How to play"]
    assert "Daily is today's deal for everyone, with one try each" in lobby.plain_text
    await harness.restart_bot()
    deal = await harness.enqueue_deal()
    assert not (await ben.tap_buttons("Play", on=lobby)).is_ephemeral
    await ben.play_solution(deal, stop=1)
    assert (await ben.tap_buttons("Play", on=lobby)).move_count == 1
    await ben.play_solution(deal, start=1)
    await create_short_daily(harness)
    assert "Daily, one try" in (await ben.tap_buttons("Daily", on=lobby)).text
    leaderboard = await ben.tap_buttons("Leaderboard", on=lobby)
    rules = await ben.tap_buttons("How to play", on=lobby)
    assert leaderboard.is_ephemeral and "This week's race" in leaderboard.text
    assert rules.is_ephemeral and "add up to 13" in rules.text
    assert (lobby.text, lobby.rows) == original_content


async def test_the_lobby_is_a_channel_message_unless_the_bot_lacks_send_messages(harness, ada):
    await post_lobby(ada)
    assert len(find_requests(harness, "POST", f"/channels/{harness.channel.id}/messages")) == 1
    overwrites = {harness.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    rules = harness.guild.create_text_channel("rules", overwrites=overwrites)
    await ada.tap_buttons(
        "Post a lobby here", on=await ada.run_command("pyramid-admin setup", source_channel=rules)
    )
    assert len(harness.get_channel_messages(rules)) == 1
    assert find_requests(harness, "POST", f"/channels/{rules.id}/messages") == []


async def toggle_ping_role(player, lobby):
    return (await player.tap_buttons(PING_BUTTON_LABEL, on=lobby)).text


async def test_members_toggle_the_ping_role_within_a_rate_limit(harness, ada):
    await create_role(ada, "ping")
    lobby, ben = await post_lobby(ada), harness.add_player("Ben")
    for expected_text, roles in [("I'll ping you", {PING_ROLE_NAME}), ("I won't ping you", set())] * 2:
        assert expected_text in await toggle_ping_role(ben, lobby)
        assert get_role_names(ben) == roles
    assert "a lot of role changes" in await toggle_ping_role(ben, lobby)
    await ada.tap_buttons("Yes, delete the role", on=await click_roles_button(ada, "Delete the ping role"))
    assert "no role for recap pings" in await toggle_ping_role(ada, lobby)


async def test_the_two_factor_fault_is_shown_until_a_role_update_succeeds(harness, ada):
    await create_role(ada, "ping")
    lobby = await post_lobby(ada)
    harness.env.inject_error("PUT", "/guilds/*/roles/*", status=403, code=60003)
    assert "can't change that role" in await toggle_ping_role(ada, lobby)
    assert "two-factor" in (await ada.run_command("pyramid-admin setup")).text
    assert "I'll ping you" in await toggle_ping_role(ada, lobby)
    assert "⚠️" not in (await ada.run_command("pyramid-admin setup")).text
