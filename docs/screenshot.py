"""Regenerate `screenshot.png` by playing the demo in Chromium: `python -m docs.screenshot`."""

import asyncio
import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.async_api import Locator

from tests.browser.demo import get_latest_message, open_mobile_page, play_next_tap, press_button, run_demo

SCREENSHOT_VIEWPORT_WIDTH, SCREENSHOT_VIEWPORT_HEIGHT, DEVICE_SCALE_FACTOR = 360, 900, 1.5
OPENING_TAP_COUNT = 9


async def capture_screenshot(message: Locator) -> Image.Image:
    await message.page.wait_for_function("() => [...document.images].every(image => image.complete)")
    await message.evaluate("message => message.scrollIntoView({block: 'center'})")
    await message.page.mouse.click(1, 1)  # click outside the message to hide its toolbar
    return Image.open(io.BytesIO(await message.screenshot())).convert("RGB")


async def capture_screenshots(directory: Path) -> list[Image.Image]:
    """Capture a medium deal, the preceding win and the scoreboard, from a demo run in `directory`."""
    async with (
        run_demo(directory) as url,
        open_mobile_page(
            url, SCREENSHOT_VIEWPORT_WIDTH, SCREENSHOT_VIEWPORT_HEIGHT, DEVICE_SCALE_FACTOR
        ) as page,
    ):
        message, messages = get_latest_message(page), page.locator("article.channel-message")
        await press_button(messages.filter(has_text="How to play"), "Play")
        while "🏆" not in await message.inner_text():
            await play_next_tap(message)
        win_image = await capture_screenshot(message)
        await press_button(message, "New game")
        for _ in range(OPENING_TAP_COUNT):
            await play_next_tap(message)
        game_image = await capture_screenshot(message)
        return [game_image, win_image, await capture_screenshot(messages.filter(has_text="Leading the week"))]


def main() -> None:
    with TemporaryDirectory() as directory:
        images = asyncio.run(capture_screenshots(Path(directory)))
    width, height = images[0].width, max(image.height for image in images)
    composite = Image.new("RGB", (width * len(images), height), images[0].getpixel((2, height // 2)))
    for index, image in enumerate(images):
        composite.paste(image, (index * width, 0))
    composite.save(Path(__file__).with_suffix(".png"), optimize=True)


if __name__ == "__main__":
    main()
