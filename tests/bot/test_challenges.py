import json
from unittest.mock import AsyncMock

import pytest

from bot.ui.formatting import escape_display_name
from locales import _ as translate
from locales import use_language
from services.workers.pool import SolverBusyError

from ..support import parametrize_databases
from .guild_helpers import (
    build_short_deal,
    create_challenge,
    create_short_daily,
    delete_user_data,
    find_requests,
    find_tables_containing,
    lose_daily,
    toggle_setting,
    win_game,
)
from .harness import GuildHarness

CLEAN_WIN_TEXT, LOSS_TEXT = "✨ 16 moves", "1 card cleared"


async def join_challenge_and_resign(player, message):
    await player.tap_buttons("Play", on=message)
    await player.resign_game()


async def play_duel(winner, loser, message, deal):
    await winner.tap_buttons("Play", on=message)
    await win_game(winner, deal)
    await join_challenge_and_resign(loser, message)


def list_notices(harness, channel=None):
    return [
        message
        for message in harness.get_channel_messages(channel or harness.channel)
        if "is over." in message.text
    ]


def get_pinged_user_ids(message):
    """Return the user ids in `allowed_mentions` of the request that created `message`."""
    (body,) = (
        request.json
        for request in message.env.http_requests
        if request.method == "POST" and (request.json or {}).get("content") == message.stored_message.content
    )
    return set(map(int, body["allowed_mentions"].get("users", ())))


@parametrize_databases
async def test_invitation_becomes_the_result_and_rematch_updates_head_to_head(harness, ada, ben):
    message, deal = await create_challenge(ada, ben)
    # A push notification shows only the message content.
    assert f"{escape_display_name('Ada')} challenges <@{ben.id}>." in message.stored_message.content
    await play_duel(ada, ben, message, deal)
    assert ada.board.is_ephemeral and ben.board.is_ephemeral
    assert message.ranking == [f"1 Ada {CLEAN_WIN_TEXT}", f"2 Ben {LOSS_TEXT}"]
    assert "Winner: Ada Head to head: Ada 1, Ben 0, tied 0" in message.plain_text
    assert await ada.fetch_ranking("points") == await ada.fetch_ranking("wins") == []
    for player, expected in ((ada, "won 1, lost 0"), (ben, "won 0, lost 1")):
        assert f"Head to head: {expected}" in (await player.run_command("stats")).alt_text

    await harness.store.deals.add_deal(build_short_deal(1))
    rematch = await ben.tap_buttons("Rematch", on=message)
    assert f"Ben challenges <@{ada.id}>." in rematch.text
    assert "still open" in (await ada.tap_buttons("Rematch", on=message)).text
    await join_challenge_and_resign(ada, rematch)
    await join_challenge_and_resign(ben, rematch)
    assert "It's a tie. Head to head: Ben 0, Ada 1, tied 1" in rematch.plain_text
    for player, expected in ((ada, {"won", "tied"}), (ben, {"lost", "tied"})):
        export = await player.tap_buttons("Export my data", on=await player.run_command("data"))
        assert {row["outcome"] for row in json.loads(export.read_attachment())["challenges"]} == expected


@pytest.mark.slow
async def test_open_challenge_ranks_by_clean_win_then_cleared_cards_then_moves(harness, ada, ben):
    cy, di, ed, flo = map(harness.add_player, ("Cy", "Di", "Ed", "Flo"))
    message, deal = await create_challenge(ada)
    for player in (ada, ben, cy, di, ed):
        await player.tap_buttons("Play", on=message)
    await win_game(ada, deal, hint=True)
    await win_game(ben, deal, draws=2)
    await win_game(cy, deal, draws=1)
    await di.resign_game()
    await ed.play_solution(deal, stop=2)  # Ed leaves the game unfinished.
    await harness.restart_bot()
    await harness.advance_clock_to("2026-01-01 23:55")
    assert "challenges everyone" in message.text
    await harness.advance_clock_to("2026-01-02 00:35")
    assert message.ranking[:3] == ["1 Cy ✨ 17 moves", "2 Ben ✨ 18 moves", "3 Ada 💡 16 moves"]
    assert [row.split()[1] for row in message.ranking[3:]] == ["Ed", "Di"]
    assert "3 of 5 players solved it." in message.text
    await harness.store.deals.add_deal(build_short_deal(1))
    assert "Flo challenges everyone" in (await flo.tap_buttons("Rematch", on=message)).text


async def test_deal_stays_secret_until_settled_and_each_player_has_one_attempt(harness, ada, ben):
    message, deal = await create_challenge(ada, ben)
    assert "between two others" in (await harness.add_player("Cy").tap_buttons("Play", on=message)).text
    await join_challenge_and_resign(ada, message)
    assert not {"Review", "Share replay", "Try again", "Who did best"} & set(ada.board.buttons)
    assert message.ranking == []
    assert "Game over" in (await ada.tap_buttons("Play", on=message)).text
    assert "Hint" not in (await ada.start_practice_game(deal.deck, "three-pass")).buttons
    await join_challenge_and_resign(ben, message)
    assert {"Review", "Rematch"} <= set(ben.board.buttons)
    assert (await ada.tap_buttons("Try it", on=message)).cards


async def test_data_deletion_does_not_grant_a_second_attempt(ada, ben):
    message, _ = await create_challenge(ada)
    await join_challenge_and_resign(ben, message)
    await delete_user_data(ben)
    assert "your one try" in (await ben.tap_buttons("Play", on=message)).text


@pytest.mark.slow
async def test_duel_has_no_winner_if_the_opponent_never_plays(harness, ada, ben):
    message, deal = await create_challenge(ada, ben)
    await ada.tap_buttons("Play", on=message)
    await win_game(ada, deal)
    await harness.advance_clock_to("2026-01-02 00:35")
    assert f"\nAda · {CLEAN_WIN_TEXT}" in message.text and "no winner is named" in message.text
    assert "Your rival didn't play" in (await ada.tap_buttons("My result", on=message)).text
    assert "no winner is named" in (await ben.tap_buttons("My result", on=message)).text
    assert get_pinged_user_ids(*list_notices(harness)) == {ada.id}
    assert "won 1" not in (await ada.run_command("stats")).alt_text


async def test_invalid_opponents_and_options_are_rejected(harness, ada, ben):
    assert "Choose another member" in (await ada.run_command("challenge", player=ada.actor)).text
    bot_member = harness.guild.add_member(harness.env.create_user("Robot", bot=True))
    assert "Choose another member" in (await ada.run_command("challenge", player=bot_member)).text
    assert "has no deals" in (await ada.run_command("challenge", variant="classic", difficulty="easy")).text
    assert harness.get_channel_messages(harness.channel) == []


@pytest.mark.parametrize("hidden", [False, True])
async def test_direct_message_opponent_is_the_sphinx(harness, ada, hidden):
    dm_player = harness.create_dm_player(ada)
    if hidden:
        await toggle_setting(dm_player, "Hide me: off")
    message, _ = await create_challenge(dm_player)
    assert "challenges The Sphinx" in message.text
    await join_challenge_and_resign(dm_player, message)
    assert "Winner: The Sphinx Head to head: Ada 0, The Sphinx 1" in message.plain_text
    assert "🥇" not in message.text and "You lost the duel" in dm_player.board.text
    await harness.store.deals.add_deal(build_short_deal(1))
    assert "challenges The Sphinx" in (await dm_player.tap_buttons("Rematch", on=message)).text


@pytest.mark.parametrize("restarted", [False, True])
@pytest.mark.slow
async def test_expired_direct_message_challenge_keeps_the_player_language(harness, ada, restarted):
    dm_player = harness.create_dm_player(ada)
    await harness.store.players.update_preferences(ada.id, language="de")
    message, _ = await create_challenge(dm_player)
    # A language preference persists across a restart. Without one, the invitation's language is used.
    if restarted:
        await harness.restart_bot()
    else:
        await harness.store.players.update_preferences(ada.id, language=None)
    await harness.advance_clock_to("2026-01-02 00:35")
    with use_language("de"):
        assert translate("Rematch") in message.buttons.keys() - {"Rematch"}


async def test_busy_solver_delays_the_sphinx_result_without_an_error(harness, ada, monkeypatch):
    dm_player = harness.create_dm_player(ada)
    message, _ = await create_challenge(dm_player)
    await dm_player.tap_buttons("Play", on=message)
    with monkeypatch.context() as patch:
        patch.setattr(harness.env.application.worker_pool, "run_job", AsyncMock(side_effect=SolverBusyError))
        assert await dm_player.tap_buttons("Give up", "Yes, give up") is None
    await harness.advance_clock_to("2026-01-01 00:35")
    assert "Winner: The Sphinx" in message.plain_text


async def test_duplicate_challenge_is_reposted_only_if_its_message_was_deleted(harness, ada, ben):
    message, deal = await create_challenge(ada, ben)
    assert "still open" in (await ben.run_command("challenge", player=ada.actor)).text
    assert len(harness.get_channel_messages(harness.channel)) == 1
    harness.env.backend.delete_message(harness.channel.id, message.message.id)
    await ben.run_command("challenge", player=ada.actor)
    (repost,) = harness.get_channel_messages(harness.channel)
    assert "Ada challenges Ben." in repost.text
    await play_duel(ada, ben, repost, deal)
    assert "Winner: Ada" in repost.text


async def test_result_is_available_from_the_board_if_the_message_was_deleted(harness, ada, ben):
    message, deal = await create_challenge(ada, ben)
    for player in (ada, ben):
        await player.tap_buttons("Play", on=message)
    harness.env.backend.delete_message(harness.channel.id, message.message.id)
    await win_game(ada, deal)
    await ben.resign_game()
    assert "Winner: Ada" in (await ben.tap_buttons("Who did best")).text
    assert await harness.store.challenges.list_unannounced_challenges() == []


async def test_failed_result_edit_is_retried(harness, ada, ben):
    message, deal = await create_challenge(ada, ben)
    await harness.restart_bot()
    harness.env.inject_error("PATCH", "/channels/*/messages/*", status=503, times=2)
    await play_duel(ada, ben, message, deal)
    assert "Who did best" in ben.board.buttons
    await harness.advance_clock_to("2026-01-01 00:35")
    assert message.ranking == []
    await harness.advance_clock_to("2026-01-01 01:05")
    assert "Winner: Ada" in message.text


@pytest.mark.parametrize("deleted_role", ["host", "opponent", "open challenge host"])
@pytest.mark.parametrize("is_playing", [False, True])
async def test_data_deletion_closes_the_challenge_without_interrupting_games(
    harness, ada, ben, deleted_role, is_playing
):
    players = {"host": (ben, ada), "opponent": (ada, ben)}.get(deleted_role, (ben,))
    message, deal = await create_challenge(*players)
    if is_playing:
        await ada.tap_buttons("Play", on=message)
    await delete_user_data(ben)
    assert "the challenge is closed" in message.text and "Ben" not in message.text
    if not is_playing:
        assert (message.buttons, list_notices(harness)) == ({}, [])
        return
    assert not (await harness.add_player("Cy").tap_buttons("Play", on=message)).is_board
    await win_game(ada, deal)
    assert f"Ada · {CLEAN_WIN_TEXT}" in message.text and "Review" in ada.board.buttons
    assert len(list_notices(harness)) == 1
    if deleted_role != "open challenge host":
        assert "no longer plays" in (await ada.tap_buttons("Rematch", on=message)).text


@pytest.mark.parametrize("reason", ["hidden", "removed"])
async def test_unlisted_participant_is_omitted_from_results_and_stats(harness, ada, ben, reason):
    if reason == "hidden":
        await toggle_setting(ben, "Hide me: off")
    else:
        await ada.run_command("pyramid-admin remove", player=ben.actor)
    message, deal = await create_challenge(ada, ben)
    await play_duel(ben, ada, message, deal)
    (notice,) = list_notices(harness)
    loser_result, winner_result = (
        await ada.tap_buttons("My result", on=message),
        await ben.tap_buttons("My result", on=notice),
    )
    assert f"\nAda · {LOSS_TEXT}" in message.text and "no winner is named" in message.text
    assert loser_result.is_ephemeral and "You lost the duel" in loser_result.text
    assert winner_result.is_ephemeral and "You won the duel" in winner_result.text
    assert "no winner is named" in (await harness.add_player("Cy").tap_buttons("My result", on=message)).text
    for visible_message in (message, notice, loser_result):
        assert not any(secret in visible_message.text for secret in ("Ben", str(ben.id), "16 moves", "🥇"))
    assert "lost 1" not in (await ada.run_command("stats")).alt_text


async def test_head_to_head_is_scoped_to_the_guild(harness, ada, ben):
    await play_duel(ada, ben, *await create_challenge(ada, ben))
    other_guild = GuildHarness(harness.env, "Other")
    ada, ben = other_guild.add_player(ada), other_guild.add_player(ben)
    message, deal = await create_challenge(ada, ben, seed=1)
    await play_duel(ben, ada, message, deal)
    assert "Ada 0, Ben 1" in message.text


@parametrize_databases
async def test_earlier_resignation_ties_and_a_loss_gets_no_medal(harness, ada, ben):
    message, _ = await create_challenge(ada, ben)
    await join_challenge_and_resign(ada, message)
    await ben.tap_buttons("Play", on=message)
    await ben.tap_buttons("Draw")
    await ben.resign_game()
    assert "It's a tie" in message.text and "The duel is a tie" in ben.board.text
    assert message.ranking == [f"1 Ada {LOSS_TEXT}", f"1 Ben {LOSS_TEXT}"]

    await create_short_daily(harness, seed=1)
    await lose_daily(ada)
    await ben.run_command("daily")
    await ben.tap_buttons("Draw")
    await ben.resign_game()
    daily = await ada.run_command("leaderboard", board="daily")
    assert [row.split()[0] for row in daily.ranking] == ["1", "1"]
    assert "🥇" not in message.text + daily.text


@pytest.mark.parametrize("pings_enabled", [True, False])
async def test_both_players_see_the_result_with_review_and_rematch_buttons(harness, ada, ben, pings_enabled):
    if not pings_enabled:
        await toggle_setting(ada, "Challenge pings: on")
    message, deal = await create_challenge(ada, ben)
    await ada.tap_buttons("Play", on=message)
    await win_game(ada, deal)
    waiting_message = await ada.tap_buttons("My result")
    assert (
        "Clean win in 16 moves Waiting for Ben. Closes" in waiting_message.plain_text
        and not waiting_message.buttons
    )
    await join_challenge_and_resign(ben, message)
    assert "You lost the duel" in ben.board.text and "No points" not in ben.board.text
    assert {"Review", "Rematch"} <= ben.board.buttons.keys()

    await harness.advance_clock_to("2026-01-01 00:35")
    assert "Winner: Ada" in (await ada.tap_buttons("My result")).text
    (notice,) = list_notices(harness)
    assert f"Winner: {escape_display_name('Ada')}" in notice.stored_message.content
    assert get_pinged_user_ids(notice) == ({ada.id} if pings_enabled else set())
    assert {"Review mine", "Rematch"} <= (await ada.tap_buttons("My result", on=notice)).buttons.keys()
    await harness.store.deals.add_deal(build_short_deal(1))
    rematch = await ben.tap_buttons("Rematch")
    opponent = f"<@{ada.id}>" if pings_enabled else "Ada"
    assert not rematch.is_ephemeral and f"Ben challenges {opponent}." in rematch.text


@pytest.mark.parametrize(("status", "immediate_count"), [(403, 1), (503, 0)])
async def test_notice_is_posted_once_after_a_channel_error(harness, ada, ben, status, immediate_count):
    message, deal = await create_challenge(ada, ben)
    harness.env.inject_error("POST", "/channels/*/messages", status=status)
    await play_duel(ada, ben, message, deal)
    assert len(list_notices(harness)) == immediate_count
    await harness.advance_clock_to("2026-01-01 01:05")
    assert len(list_notices(harness)) == 1


@parametrize_databases
async def test_open_challenge_counts_listed_players_and_only_the_host_can_close_it(harness, ada, ben):
    message, deal = await create_challenge(ada)
    await toggle_setting(cy := harness.add_player("Cy"), "Hide me: off")
    await join_challenge_and_resign(cy, message)
    assert "played" not in message.text
    await play_duel(ben, ada, message, deal)
    assert "2 players have played" in message.plain_text
    assert "Only its host" in (await ben.tap_buttons("Close early", on=message)).text
    await ada.tap_buttons("Close early", on=message)
    assert message.ranking == [f"1 Ben {CLEAN_WIN_TEXT}", f"2 Ada {LOSS_TEXT}"]
    (notice,) = list_notices(harness)
    assert notice.ranking == message.ranking[:1] and get_pinged_user_ids(notice) == set()


async def test_early_close_has_a_grace_period_that_repeating_does_not_extend(harness, ada, ben):
    message, deal = await create_challenge(ada)
    for player in (ada, ben):
        await player.tap_buttons("Play", on=message)
    for time in ("00:05", "00:25"):
        await harness.advance_clock_to(f"2026-01-01 {time}")
        assert "still playing" in (await ada.tap_buttons("Close early", on=message)).text
    await win_game(ben, deal)
    assert message.ranking == []
    await harness.advance_clock_to("2026-01-01 00:31")
    assert message.ranking == [f"1 Ben {CLEAN_WIN_TEXT}", f"2 Ada {LOSS_TEXT}"]


@pytest.mark.parametrize("role", ["host", "opponent"])
async def test_either_player_can_cancel_an_unstarted_duel(harness, ada, ben, role):
    message, _ = await create_challenge(ada, ben)
    play_id, cancel_id = (message.get_button(label)["custom_id"] for label in ("Play", "Decline / Call off"))
    assert (
        "between two others"
        in (await harness.add_player("Cy").tap_buttons("Decline / Call off", on=message)).text
    )
    await (ada if role == "host" else ben).tap_buttons("Decline / Call off", on=message)
    expected_text = "Ada has called the duel off" if role == "host" else "Ben has declined"
    for stale_id in (play_id, cancel_id):
        assert await ada.click_legacy_button(stale_id, on=message) is None
        assert expected_text in message.text and not message.buttons
    notice_summaries = [
        (expected_text in notice.text, get_pinged_user_ids(notice)) for notice in list_notices(harness)
    ]
    assert notice_summaries == ([] if role == "host" else [(True, {ada.id})])
    assert "Play" in (await create_challenge(ada, ben, seed=1))[0].buttons


@parametrize_databases
async def test_cancellation_concurrent_with_the_first_join_creates_no_game(harness, ada, ben, monkeypatch):
    message, _ = await create_challenge(ada, ben)
    insert_game = harness.store.games.insert_game

    async def insert_game_after_cancellation(record, *args):
        await harness.store.challenges.cancel_challenge(record.contest_id, harness.env.now())
        await insert_game(record, *args)

    monkeypatch.setattr(harness.store.games, "insert_game", insert_game_after_cancellation)
    assert await ada.tap_buttons("Play", on=message) is None
    assert "no results to show" in message.text
    assert list(message.buttons) == ["Rematch", "My result"]
    assert await harness.store.games.list_running_games(ada.id, harness.guild.id) == []


async def test_cancellation_cannot_avoid_a_loss_or_interrupt_a_game(harness, ada, ben):
    message, _ = await create_challenge(ada, ben)
    await ada.tap_buttons("Play", on=message)
    assert "under way" in (await ben.tap_buttons("Decline / Call off", on=message)).text
    await ada.resign_game()
    assert "You have begun" in (await ada.tap_buttons("Decline / Call off", on=message)).text
    await ben.tap_buttons("Decline / Call off", on=message)
    assert "Ben has declined" in message.text
    assert get_pinged_user_ids(*list_notices(harness)) == {ada.id}


@pytest.mark.parametrize("played", [True, False])
@pytest.mark.slow
async def test_result_is_delivered_to_an_archived_thread(harness, ada, ben, played):
    message, _ = await create_challenge(ada, ben)
    if played:
        await join_challenge_and_resign(ada, message)
    await harness.restart_bot()
    # simcord lets an archived thread be edited, so the error is injected. A new message reopens a thread.
    harness.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083)
    await harness.advance_clock_to("2026-01-02 00:35")
    assert "Rematch" in message.buttons and len(list_notices(harness)) == 1
    assert [request.method for request in harness.env.http_requests[-3:]] == ["PATCH", "POST", "PATCH"]


@pytest.mark.slow
async def test_notice_is_not_posted_without_channel_access(harness, ada, ben):
    message, _ = await create_challenge(ada, ben)
    await join_challenge_and_resign(ada, message)
    await harness.restart_bot()
    harness.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001)
    await harness.advance_clock_to("2026-01-02 01:05")
    assert find_requests(harness, "POST", f"/channels/{harness.channel.id}/messages") == []


@parametrize_databases
async def test_data_deletion_removes_the_channel_id_of_a_sphinx_challenge(harness, ada):
    dm_player = harness.create_dm_player(ada)
    message, _ = await create_challenge(dm_player)
    await dm_player.tap_buttons("Play", on=message)
    assert "challenges" in await find_tables_containing(harness, message.message.channel_id)
    await delete_user_data(dm_player)
    assert await find_tables_containing(harness, message.message.channel_id) == set()
    assert "was deleted" in (await dm_player.tap_buttons("Play", on=message)).text


@parametrize_databases
async def test_join_concurrent_with_guild_deletion_leaves_no_rows(harness, ada, ben, monkeypatch):
    message, _ = await create_challenge(ada)
    insert_game = harness.store.games.insert_game

    async def insert_game_after_guild_deletion(*args):
        await harness.store.guilds.delete_guild_data(harness.guild.id)
        await insert_game(*args)

    monkeypatch.setattr(harness.store.games, "insert_game", insert_game_after_guild_deletion)
    assert "was deleted" in (await ben.tap_buttons("Play", on=message)).text
    assert await find_tables_containing(harness, harness.guild.id) == set()


@parametrize_databases
async def test_join_is_rejected_after_each_step_of_guild_deletion(harness, ada, ben, monkeypatch):
    message, _ = await create_challenge(ada)
    await ada.tap_buttons("Play", on=message)
    execute, responses = harness.store.database.execute_statements, []

    async def execute_statements_then_join_challenge(*statements):
        await execute(*statements)
        responses.append(await ben.tap_buttons("Play", on=message))

    monkeypatch.setattr(harness.store.database, "execute_statements", execute_statements_then_join_challenge)
    await harness.store.guilds.delete_guild_data(harness.guild.id)
    assert {"was deleted" in response.text for response in responses} == {True}
    assert await find_tables_containing(harness, harness.guild.id) == set()


@parametrize_databases
async def test_opponent_name_is_escaped_and_stored_until_data_deletion(harness, ada):
    name = "*[Cy](x)* <@1>"
    cy = harness.add_player(name)
    message, _ = await create_challenge(ada, cy)
    await cy.tap_buttons("Decline / Call off", on=message)
    await harness.restart_bot()
    assert f"{escape_display_name(name)} has declined" in message.raw_text
    assert f"{escape_display_name(name)} has declined" in list_notices(harness)[0].raw_text
    assert await find_tables_containing(harness, name) == {"challenges"}
    for player, expected in ((ada, "Ada"), (cy, name)):
        export = await player.tap_buttons("Export my data", on=await player.run_command("data"))
        assert [row["name"] for row in json.loads(export.read_attachment())["challenges"]] == [expected]
        await delete_user_data(player)
        assert await find_tables_containing(harness, expected) == set()


async def test_challenge_shows_the_most_recently_stored_name(harness, ada, ben):
    await harness.store.games.record_guild_activity(
        ada.id, harness.guild.id, "Old name", harness.env.now().date()
    )
    message, _ = await create_challenge(ada, ben)
    assert "Ada challenges" in message.text
    await harness.store.games.record_guild_activity(
        ben.id, harness.guild.id, "New name", harness.env.now().date()
    )
    await join_challenge_and_resign(ada, message)
    assert "Waiting for New name." in (await ada.tap_buttons("My result")).text
