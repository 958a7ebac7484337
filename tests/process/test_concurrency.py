"""Concurrent taps under API latency, and isolation between players."""

import asyncio
import time
from copy import copy

import pytest

from tests.loopback.interactions import DEFERRED_UPDATE
from tests.loopback.polling import send_in_batches, wait_until
from tests.support import open_store

from .audit import get_logged_tap_ids
from .decks import DECK
from .player import AutoPlayer, get_game_id, get_move_count, is_finished

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_only_the_newest_tap_behind_a_slow_edit_updates_the_board(live_discord, ada):
    displayed_move_counts = []
    ada.board.on_write = lambda: displayed_move_counts.append(get_move_count(ada.board))
    with live_discord.faults.pause_requests("create_response") as request_received:
        ada.tap_button("Draw")
        await request_received.wait()
        *superseded_taps, _ = (ada.tap_button("Draw") for _ in range(8))
        await asyncio.gather(*superseded_taps)
    await wait_until(lambda: get_move_count(ada.board) == 9)
    assert displayed_move_counts == [1, 9]
    assert {tap.response for tap in superseded_taps} == {DEFERRED_UPDATE}


async def test_pending_discord_requests_do_not_trigger_load_shedding(live_discord, ada, monkeypatch):
    monkeypatch.setattr(live_discord, "checks_schema", False)  # validation would dominate the test's time
    with live_discord.faults.pause_requests("create_response", times=300):
        await send_in_batches(live_discord.create_member().tap_button(ada.board, "Draw") for _ in range(300))
        await wait_until(lambda: live_discord.faults.is_exhausted)
        await ada.tap_button("Draw")
    assert get_move_count(ada.board) == 1


async def test_rapid_taps_under_latency_are_answered_and_edits_stay_in_order(live_discord, monkeypatch):
    monkeypatch.setattr(live_discord.latency, "enabled", True)

    async def send_rapid_taps(name):
        player, displayed_move_counts, taps = (
            await AutoPlayer(live_discord.create_member(name)).start_game(deck=DECK),
            [],
            [],
        )
        player.board.on_write = lambda: displayed_move_counts.append(get_move_count(player.board))
        for label in ("Draw", "6♣", "7♣", "Draw", "K♣", "Draw", "A♣", "Draw"):
            taps.append(player.tap_button(label))
            await asyncio.sleep(0.2)
        await wait_until(lambda: get_move_count(player.board) == 7 and all(tap.response for tap in taps))
        assert displayed_move_counts == sorted(displayed_move_counts)
        return player.board.image

    assert len(set(await asyncio.gather(*map(send_rapid_taps, "abcdef")))) == 1


@pytest.mark.parametrize("label", ["Share replay", "Play the same deal", "Review"])
async def test_double_tap_under_latency_posts_once(live_discord, ada, label, monkeypatch):
    await ada.tap_button("K♣")
    await ada.resign_game()
    existing_message_ids = set(live_discord.default_channel.messages)
    monkeypatch.setattr(live_discord.latency, "enabled", True)
    first, second = await asyncio.gather(ada.tap_button(label), ada.tap_button(label, interval=0.1))
    await wait_until(lambda: first.reply is not ada.board)
    assert (second.response, second.follow_ups) == (DEFERRED_UPDATE, [])
    assert set(live_discord.default_channel.messages) - existing_message_ids == {first.reply.id}


async def send_delayed_tap(player, label, interval, message=None):
    """Send a tap `interval` seconds after the player's last one, whether or not that one is answered."""
    clock = player.member.discord.member_clocks[player.member.id]
    await asyncio.sleep(clock.last_tap_timestamp + interval - time.time())
    return player.member.tap_button(message or player.board, label, interval=interval)


async def start_players(live_discord, count):
    return [await AutoPlayer(live_discord.create_member()).start_game(deck=DECK) for _ in range(count)]


async def load_game(live_discord, player):
    async with open_store(live_discord.database) as store:
        return await store.games.get_game(get_game_id(player.board))


async def test_taps_at_least_350_ms_apart_are_not_debounced_under_latency(
    live_discord, wait_until_handled, monkeypatch
):
    intervals, labels = (0.35, 0.35, 0.4, 0.5, 0.7), ("Draw", "Draw", "6♣", "7♣", "K♣", "Draw")
    players = await start_players(live_discord, len(intervals))
    monkeypatch.setattr(live_discord.latency, "enabled", True)

    async def send_taps(player, interval):
        first_tap = player.tap_button(labels[0])
        return [first_tap, *[await send_delayed_tap(player, label, interval) for label in labels[1:]]]

    taps_by_player = await asyncio.gather(*map(send_taps, players, intervals, strict=False))
    await wait_until_handled()
    for player, taps in zip(players, taps_by_player, strict=True):
        # The tap on 6♣ only selects, so it is not logged.
        expected_ids = [tap.id for tap, label in zip(taps, labels, strict=True) if label != "6♣"]
        assert list(get_logged_tap_ids(await load_game(live_discord, player))) == expected_ids
        assert get_move_count(player.board) == len(expected_ids)
        assert not any(tap.follow_ups for tap in taps)


@pytest.mark.parametrize("label", ["Draw", "K♣"])
async def test_double_tap_under_latency_makes_one_move(live_discord, wait_until_handled, monkeypatch, label):
    intervals = (0, 0.05, 0.1, 0.2, 0.29)
    players = await start_players(live_discord, len(intervals))
    monkeypatch.setattr(live_discord.latency, "enabled", True)

    async def send_double_tap(player, interval):
        stale_board = copy(player.board)
        player.tap_button(label)
        return await send_delayed_tap(player, "Draw", interval, stale_board)

    second_taps = await asyncio.gather(*map(send_double_tap, players, intervals, strict=False))
    await wait_until_handled()
    assert [get_move_count(player.board) for player in players] == [1] * len(players)
    assert all((tap.response, tap.follow_ups) == (DEFERRED_UPDATE, []) for tap in second_taps)


@pytest.mark.parametrize(("interval", "ends_game"), [(0.29, False), (0.35, True)])
async def test_confirmation_under_latency_requires_the_debounce_interval(
    live_discord, ada, wait_until_handled, monkeypatch, interval, ends_game
):
    monkeypatch.setattr(live_discord.latency, "enabled", True)
    await ada.request_resignation()
    await ada.tap_button("Yes, give up", interval=interval)
    await wait_until_handled()
    assert is_finished(ada.board) is ends_game


async def test_ten_reviews_of_a_double_game_do_not_block_other_players(live_discord):
    ada = await AutoPlayer(live_discord.create_member()).start_game(variant="double", deals="any")
    ben = await AutoPlayer(live_discord.create_member("ben")).start_game(deck=DECK)
    for _ in range(5):
        await ada.play_next_tap()
    await ada.resign_game()
    board = copy(ada.board)
    reviews = [ada.member.tap_button(board, "Review") for _ in range(10)]
    new_player, _ = await asyncio.gather(
        AutoPlayer(live_discord.create_member("cyd")).start_game(variant="apophis"), ben.tap_button("Hint")
    )
    assert get_move_count(new_player.board) == 0
    await wait_until(lambda: "💡" in ben.board.text)
    await asyncio.gather(*reviews)
