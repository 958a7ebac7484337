"""Playwright helpers that run `pyramid demo` in Chromium and play it by touch."""

import asyncio
import re
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager
from typing import NamedTuple

from playwright.async_api import async_playwright

from bot.debounce import DEBOUNCE_INTERVAL
from runtime.demo import CLOCK_SYNC_INTERVAL
from tests.buttons import PRIMARY_STYLE, get_button_label, is_card, strip_count
from tests.loopback.polling import TIMEOUT_SECONDS
from tests.loopback.process import get_clean_environment
from tests.process.player import choose_next_label

CHROMIUM_PATH = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# Disable Chromium's background network requests.
CHROMIUM_ARGUMENTS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
TIMEOUT_MS = 2 * TIMEOUT_SECONDS * 1000  # the first deal on a machine compiles the solver


class Button(NamedTuple):
    label: str
    box: dict
    enabled: bool
    selected: bool


@asynccontextmanager
async def run_demo(directory):
    """Run the demo in `directory` and yield its URL. Assert that it exits with no log output or files."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "runtime", "demo", "--no-browser"),
        env=get_clean_environment() | {"TMPDIR": str(directory), "PYRAMID_DATABASE": f"{directory}/real.db"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    try:
        line = await asyncio.wait_for(process.stdout.readline(), TIMEOUT_SECONDS)
        yield re.search(r"http://127\.0\.0\.1:\S+", line.decode())[0]
    finally:
        if process.returncode is None:
            process.terminate()
        _, stderr = await asyncio.wait_for(process.communicate(), TIMEOUT_SECONDS)
        assert (process.returncode, stderr.decode(), list(directory.iterdir())) == (0, "", []), (
            stderr.decode()
        )


@asynccontextmanager
async def open_mobile_page(url, width, height=844, scale=1):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM_PATH, args=CHROMIUM_ARGUMENTS)
        page = await browser.new_page(
            viewport={"width": width, "height": height}, has_touch=True, device_scale_factor=scale
        )
        page.set_default_timeout(TIMEOUT_MS)
        await page.goto(url)
        await wait_until_ready(page)
        yield page
        await browser.close()


async def wait_until_ready(page):
    await page.wait_for_function("() => window.simcordPreview?.ready")


async def wait_for_paint(page):
    await page.evaluate("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def get_latest_message(page):
    return page.locator("article.channel-message").last


async def get_buttons(message):
    button_properties = await message.locator(".component-button").evaluate_all(
        """buttons => buttons.map(button => [
            button.querySelector(".button-label")?.textContent,
            button.querySelector("img")?.alt ?? button.querySelector(".button-emoji")?.textContent ?? "",
            button.getBoundingClientRect().toJSON(), !button.disabled, button.className
        ])"""
    )
    buttons = []
    for text, emoji_name, box, enabled, class_names in button_properties:
        label = get_button_label({"label": text, "emoji": {"name": emoji_name.strip(":")}})
        selected = is_card(label) and f"button-style-{PRIMARY_STYLE}" in class_names
        buttons.append(Button(label, box, enabled, selected))
    return buttons


async def tap_button_position(page, button, x_fraction=0.5):
    """Tap the coordinates recorded in `button`, whatever is there now, and wait for the response."""
    box = button.box
    await page.touchscreen.tap(box["x"] + x_fraction * box["width"], box["y"] + box["height"] / 2)
    await wait_for_paint(page)
    await wait_until_ready(page)


async def scroll_to_button(message, label):
    """Scroll `message` as close to the viewport's centre as possible, and return its button `label`."""
    await wait_until_ready(message.page)
    labels = [button.label for button in await get_buttons(message)]
    indexes = [index for index, name in enumerate(labels) if label in (name, strip_count(name))]
    assert indexes, f"No button {label!r} in {labels}"
    index = indexes[0]
    await message.evaluate("message => message.scrollIntoView({block: 'center'})")
    await message.locator(".component-button").nth(index).scroll_into_view_if_needed()
    await wait_for_paint(message.page)
    return (await get_buttons(message))[index]


async def press_button(message, label):
    # The demo's clock advances once per `CLOCK_SYNC_INTERVAL`.
    await asyncio.sleep(DEBOUNCE_INTERVAL.total_seconds() + 2 * CLOCK_SYNC_INTERVAL)
    await tap_button_position(message.page, await scroll_to_button(message, label))


async def play_next_tap(message):
    """Tap a removal on `message` if there is one, or else draw. Resign and replace a lost game."""
    buttons = [button for button in await get_buttons(message) if button.enabled]
    labels = [button.label for button in buttons]
    await press_button(
        message, choose_next_label(labels, [button.label for button in buttons if button.selected])
    )
