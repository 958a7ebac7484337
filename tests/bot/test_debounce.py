"""A tap less than 0.3 s after the player's last accepted tap is ignored, and any later one is accepted."""

from datetime import UTC, datetime, timedelta

import pytest
from discord import ComponentType

from bot.debounce import Debouncer

from ..support import build_deck

DECK = build_deck(base="6d 7c 7h Ks 2c 9d 9h", stock="3c 5c Jd 4c")
DOUBLE_TAP_INTERVAL = 0.25  # seconds


async def get_persisted_state(harness, player):
    games = await harness.store.games.list_running_games(player.id, harness.guild.id)
    return [record.log for record in games], len(harness.channel.history(viewer=player.actor))


async def start_running_game(player):
    await player.start_ranked_game("three-pass", grade="hard")
    await player.tap_buttons("Draw", "Draw")


async def open_prompt(player, label):
    await start_running_game(player)
    await player.tap_buttons(label)


async def finish_game(player):
    await start_running_game(player)
    await player.resign_game()
    await player.harness.enqueue_deal("three-pass", seed=1, grade="hard")


async def resign_puzzle(player):
    await player.run_command("puzzle")
    await player.resign_game()


SETUPS_BY_LABEL = {
    **dict.fromkeys(("Draw", "Undo", "Hint", "Give up"), start_running_game),
    **dict.fromkeys(("Keep playing", "Take the hint"), lambda player: open_prompt(player, "Hint")),
    "Undo anyway": lambda player: open_prompt(player, "Undo"),
    "Yes, give up": lambda player: open_prompt(player, "Give up"),
    **dict.fromkeys(("New game", "Review", "Share replay"), finish_game),
    **dict.fromkeys(("Show me", "Next puzzle"), resign_puzzle),
}


@pytest.mark.parametrize("label", SETUPS_BY_LABEL)
async def test_the_second_tap_of_a_double_tap_is_ignored_on_every_button(harness, ada, label):
    await SETUPS_BY_LABEL[label](ada)
    first_screen, tapped_id = ada.board, ada.board.get_button(label)["custom_id"]
    screen = await ada.tap_buttons(label) or first_screen
    expected_state = await get_persisted_state(harness, ada), screen.text, screen.rows
    assert await ada.click_legacy_button(tapped_id, on=first_screen, interval=DOUBLE_TAP_INTERVAL) is None
    select_ids = [select["custom_id"] for select in screen._get_components(ComponentType.select)]
    for custom_id in screen.enabled_custom_ids:
        if custom_id not in select_ids:
            assert await ada.click_component(screen, custom_id, interval=0) is None
    assert (await get_persisted_state(harness, ada), screen.text, screen.rows) == expected_state


@pytest.mark.parametrize(
    ("milliseconds", "expected"),
    [
        ((0, 299), [True, False]),
        ((0, 300), [True, True]),
        ((0, 200, 400, 600), [True, False, True, False]),
        ((100, 0), [True, False]),
        ((350, 0), [True, True]),
    ],
    ids=["below the interval", "at the interval", "no extension", "reordered double tap", "reordered taps"],
)
def test_the_interval_is_measured_from_the_last_accepted_tap(milliseconds, expected):
    debouncer, start = Debouncer(), datetime(2026, 1, 1, tzinfo=UTC)
    assert [debouncer.accept_tap(1, start + timedelta(milliseconds=ms)) for ms in milliseconds] == expected


@pytest.mark.parametrize(("interval", "move_count"), [(DOUBLE_TAP_INTERVAL, 1), (0.35, 2)])
async def test_a_freed_card_in_the_tapped_slot_counts_after_the_interval(ada, interval, move_count):
    board = await ada.start_practice_game(build_deck(base="Kd 6s 7h 2d 2c 9d 9h", above="Kc Ad Ah As 2h 2s"))
    await ada.tap_buttons("K♦")
    assert board.cards[0] == "K♣"
    assert await ada.tap_buttons("K♣", interval=interval) is None
    assert board.move_count == move_count


async def test_players_are_debounced_separately(ada, ben):
    await ada.start_practice_game(DECK)
    await ben.start_practice_game(DECK)
    await ada.tap_buttons("K♠")
    await ben.tap_buttons("K♠", interval=0)
    assert (ada.board.move_count, ben.board.move_count) == (1, 1)


async def test_a_menu_is_not_debounced(harness, ada):
    panel = await ada.run_command("settings")
    await ada.tap_buttons("Hide me: off", on=panel)
    await ada.select_option(panel, "Language", "de")
    assert (await harness.store.players.get_preferences(ada.id)).language == "de"
