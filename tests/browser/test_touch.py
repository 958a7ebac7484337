"""Touch input on known deals, with the board at the end of a channel and in the middle of one."""

from contextlib import asynccontextmanager

import pytest

from runtime.demo import upload_emoji

from ..buttons import is_card
from ..loopback.member_clock import MIN_TAP_INTERVAL
from ..support import build_deck
from .demo import (
    get_buttons,
    get_latest_message,
    open_mobile_page,
    scroll_to_button,
    tap_button_position,
    wait_until_ready,
)

pytestmark = pytest.mark.usefixtures("chromium")
parametrize_scroll_positions = pytest.mark.parametrize(
    ("width", "later_messages"), [(360, 0), (390, 6)], ids=["end", "middle"]
)
VIEWPORT_HEIGHT = 1050  # fits a whole board, or simcord would scroll to its top on the first tap
DOUBLE_TAP_INTERVAL = 0.25  # seconds
EDGE_X_FRACTION = 0.9  # of a button's width, close to the adjacent button


@pytest.fixture(autouse=True)
async def emoji_assets(harness):
    harness.emoji_assets = await upload_emoji(harness.env.application.emoji_registry)


class TouchDriver:
    def __init__(self, player, page):
        self.player, self.page = player, page

    def _locate_message(self, screen):
        return self.page.locator(f'article[data-message-id="{screen.message.id}"]')

    def _count_messages(self):
        return len(self.player.harness.channel.history(viewer=self.player.actor))

    async def reload_page(self):
        """Reload the page, so that it shows the changes made outside the browser."""
        await self.page.reload()
        await wait_until_ready(self.page)

    async def get_board_buttons(self):
        return await get_buttons(self._locate_message(self.player.board))

    async def tap_button(self, label):
        self.player.harness.env.backend.advance_clock(MIN_TAP_INTERVAL)
        await tap_button_position(
            self.page, await scroll_to_button(self._locate_message(self.player.board), label)
        )

    async def double_tap_button(self, label, on=None, expected_new_messages=0):
        """Tap `label`, wait for the response, and tap the same coordinates again."""
        button = await scroll_to_button(self._locate_message(on or self.player.board), label)
        message_count = self._count_messages()
        self.player.harness.env.backend.advance_clock(MIN_TAP_INTERVAL)
        await tap_button_position(self.page, button, EDGE_X_FRACTION)
        self.player.harness.env.backend.advance_clock(DOUBLE_TAP_INTERVAL)
        await tap_button_position(self.page, button, EDGE_X_FRACTION)
        await self.page.keyboard.press("Escape")  # a tap on an image opens its lightbox
        assert self._count_messages() == message_count + expected_new_messages, (
            f"Message count after {label!r}"
        )


async def send_chat_messages(player, message_count=12):
    """Send `message_count` messages as `player`.

    The default fills the viewport even while an image is loading; otherwise simcord may scroll to the top.
    """
    for _ in range(message_count):
        await player.actor.send(player.harness.channel, "Chat\ngoes\non")


@asynccontextmanager
async def open_touch_driver(player, width, later_messages=0):
    harness = player.harness
    await send_chat_messages(player, later_messages)
    preview = harness.env.preview(
        harness.channel, viewers=[player.actor], layout="channel", assets=harness.emoji_assets
    )
    async with preview, open_mobile_page(preview.url, width, VIEWPORT_HEIGHT) as page:
        yield TouchDriver(player, page)


async def get_running_game(player):
    (record,) = await player.harness.store.games.list_running_games(player.id, player.harness.guild.id)
    return record


@parametrize_scroll_positions
async def test_double_tap_has_no_side_effect_in_a_lost_game(harness, ada, width, later_messages):
    await ada.disable_quick_play()
    await ada.start_and_resign_game("standard", seed=2)  # or the new-variant tip would shift the buttons
    await send_chat_messages(ada)
    await ada.start_ranked_game("standard")
    board = ada.board
    await ada.tap_buttons(*board.cards[:1] * 2)  # the first edit adds "(edited)" to the message
    async with open_touch_driver(ada, width, later_messages) as driver:
        await driver.double_tap_button("Draw")
        for label in ("Hint", "Undo"):  # the second tap may land on Keep playing
            await driver.double_tap_button(label)
            if "Keep playing" in board.buttons:
                await driver.tap_button("Keep playing")
        record = await get_running_game(ada)
        assert (record.game.move_count, record.game.helped) == (1, False)

        while "Go back" not in board.buttons:
            await ada.tap_buttons("Draw")
        await driver.reload_page()
        await driver.double_tap_button("Give up")
        assert not (await get_running_game(ada)).result
        await driver.double_tap_button("Yes, give up")
        assert "Game over" in board.plain_text

        await harness.enqueue_deal("standard", seed=1)
        await driver.double_tap_button("New game")
        assert not (await get_running_game(ada)).log


@parametrize_scroll_positions
async def test_double_tap_has_no_side_effect_in_a_won_game(ada, width, later_messages):
    await send_chat_messages(ada)
    deal = await ada.start_ranked_game()
    board = ada.board
    await ada.play_solution(deal, 0, -1)
    async with open_touch_driver(ada, width, later_messages) as driver:
        last_label = min(name for name in board.cards if name.split()[0] in get_final_move_labels(deal))
        await driver.reload_page()
        await driver.double_tap_button(last_label)
        assert "Clean win" in board.plain_text

        await driver.double_tap_button("Share replay", expected_new_messages=1)
        await driver.double_tap_button("Play the same deal", expected_new_messages=1)
        assert not (await get_running_game(ada)).game.move_count


def get_final_move_labels(deal):
    return [str(deal.deck[position]) for position in deal.best.line[-1].positions]


async def test_double_tap_never_confirms_a_prompt_in_a_separate_message(ada):
    await send_chat_messages(ada)
    await ada.start_and_resign_game()
    finished = ada.board
    await ada.start_practice_game(build_deck(), private=True)
    await ada.tap_buttons("Draw")
    async with open_touch_driver(ada, 360) as driver:
        await driver.double_tap_button("Delete my data", on=await run_command_and_reload(driver, "data"))
        await driver.double_tap_button(
            "Delete this server's data", on=await run_command_and_reload(driver, "pyramid-admin setup")
        )
        await driver.double_tap_button("Play the same deal", on=finished, expected_new_messages=1)
    assert (await get_running_game(ada)).game.move_count == 1


async def run_command_and_reload(driver, command):
    screen = await driver.player.run_command(command)
    await driver.reload_page()
    return screen


async def test_selecting_moves_no_button_and_no_row_wraps(ada):
    await ada.disable_quick_play()
    board = await ada.start_practice_game(build_deck(base="10d 10h Qh Qd 3c 3d Ah", stock="10c"))
    await ada.tap_buttons("Draw")
    async with open_touch_driver(ada, 360) as driver:
        await scroll_to_button(get_latest_message(driver.page), "Give up")
        before = await driver.get_board_buttons()
        for label in ("10♦", "Q♥", "10♣", "10♣"):
            await driver.tap_button(label)
            assert [button.box for button in await driver.get_board_buttons()] == [
                pytest.approx(button.box, abs=1) for button in before
            ]
            assert board.selected_cards or label == "10♣"
        assert len({button.box["top"] for button in before}) == len(board.rows)
        assert len({round(button.box["width"]) for button in before if is_card(button.label)}) == 1


@pytest.mark.parametrize("label", ["Review", "Today's daily"])
@parametrize_scroll_positions
async def test_a_double_tap_after_a_win_opens_one_message(harness, ada, width, later_messages, label):
    await send_chat_messages(ada)
    await ada.play_solution(await ada.start_ranked_game())
    await harness.create_daily(seed=1)
    async with open_touch_driver(ada, width, later_messages) as driver:
        await driver.double_tap_button(label, expected_new_messages=1)
        running = await harness.store.games.list_running_games(ada.id, harness.guild.id)
        assert [record.log for record in running] == ([()] if label == "Today's daily" else [])
