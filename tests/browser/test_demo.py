"""End-to-end tests of `pyramid demo`, with touch input in a real browser."""

import re
import subprocess
import sys

import pytest
from playwright.async_api import expect

from runtime.demo_history import SIMULATED_PLAYER_NAMES

from .demo import (
    TIMEOUT_MS,
    get_latest_message,
    open_mobile_page,
    play_next_tap,
    press_button,
    run_demo,
    wait_until_ready,
)

MAX_TAPS = 400


async def run_command(page, command):
    await wait_until_ready(page)
    await page.get_by_role("textbox", name="Message", exact=True).press_sequentially(command)
    await page.get_by_role("option", name=command).first.click()
    await page.get_by_role("button", name="Send").click()


@pytest.mark.usefixtures("chromium")
async def test_first_win_reaches_the_leaderboard_and_buttons_start_the_other_modes(tmp_path):
    async with run_demo(tmp_path) as url, open_mobile_page(url, 360) as page:
        message = get_latest_message(page)
        await expect(page.get_by_role("button", name="Play", exact=True)).to_be_in_viewport(ratio=1)
        await press_button(message, "Play")
        await expect(message).to_contain_text("Easy · up to 30 points", timeout=TIMEOUT_MS)
        await expect(message.get_by_alt_text("Playable:")).to_have_js_property("naturalWidth", 900)
        await expect(message.locator(".component-button img").first).to_have_js_property("naturalWidth", 128)
        for _ in range(MAX_TAPS):  # usually one game; a lost game is followed by a new one
            await play_next_tap(message)
            if win_match := re.search(r"🏆.*?(\d+)\s+points", await message.inner_text(), re.DOTALL):
                break
        assert win_match

        await page.get_by_label("Viewing as").select_option(label="Ben")
        await run_command(page, "/pyramid leaderboard")
        await expect(message).to_contain_text(SIMULATED_PLAYER_NAMES[0], timeout=TIMEOUT_MS)
        await message.get_by_role("combobox").click()
        await page.get_by_role("option", name="Points", exact=True).click()
        await expect(message).to_contain_text(re.compile(r"Ada\W* · \d+ points"), timeout=TIMEOUT_MS)
        assert int(re.search(r"Ada\W* · (\d+) points", await message.inner_text())[1]) >= int(win_match[1])

        await page.get_by_label("Viewing as").select_option(label="Ada")
        await press_button(page.locator("article.channel-message", has_text="🏆").last, "Today's daily")
        for heading, next_label in (("Daily, one try", "Rated game"), ("Rated · up to", "Puzzle")):
            await expect(message).to_contain_text(heading, timeout=TIMEOUT_MS)
            for label in ("Give up", "Yes, give up", next_label):
                await press_button(message, label)
        await expect(message).to_contain_text("1 of 3", timeout=TIMEOUT_MS)


@pytest.mark.usefixtures("chromium")
async def test_manager_can_select_the_recap_channel_and_create_a_role(tmp_path):
    async with run_demo(tmp_path) as url, open_mobile_page(url, 360) as page:
        message = get_latest_message(page)
        await run_command(page, "/pyramid-admin setup")
        await press_button(message, "Recap")
        await message.get_by_role("combobox").first.click()
        await page.get_by_role("option", name="news").click()
        await expect(message).to_contain_text(re.compile("Saved:.*news"), timeout=TIMEOUT_MS)
        for label in ("Back", "Roles", "Make a champion role"):
            await press_button(message, label)
        await expect(message).to_contain_text("Pyramid Champion", timeout=TIMEOUT_MS)


@pytest.mark.usefixtures("chromium")
async def test_select_menu_below_an_image_opens_at_the_bottom_of_a_small_viewport(tmp_path):
    async with run_demo(tmp_path) as url, open_mobile_page(url, 360, 640) as page:
        message = get_latest_message(page)
        await run_command(page, "/pyramid help")
        await expect(message.get_by_alt_text("Playable:")).to_have_js_property(
            "naturalWidth", 900, timeout=TIMEOUT_MS
        )
        await wait_until_ready(page)
        await message.evaluate("message => message.scrollIntoView({block: 'end'})")
        await message.get_by_role("combobox").tap()
        await expect(page.get_by_role("option", name="Points and rating")).to_be_visible()


def test_demo_without_its_extra_prints_the_install_command():
    script = "import sys; sys.modules['simcord'] = None; import runtime.cli as c; c.app(['demo'])"
    demo = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert demo.returncode == 1
    (line,) = demo.stderr.splitlines()
    assert 'pip install ".[demo]"' in line
