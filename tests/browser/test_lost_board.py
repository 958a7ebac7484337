"""The lost board of an arranged deal on a phone."""

import random

import pytest

from benchmarks.losses import generate_loss
from bot.board.message import build_board
from services.game_cache import CachedGame

from ..bot.boards import NOW
from .demo import open_mobile_page

pytestmark = pytest.mark.usefixtures("chromium")
LOSS_COUNT, MAX_BOARD_HEIGHT = 8, 540


async def test_lost_boards_with_their_reasons_fit_the_viewport(harness, ada):
    channel = harness.bot.get_partial_messageable(harness.channel.id)
    for seed in range(LOSS_COUNT):
        record = generate_loss(random.Random(seed))
        board = build_board(CachedGame(record.id, record), NOW, {}, ephemeral=True)
        await channel.send(**board.to_payload().to_send_kwargs())
    preview = harness.env.preview(harness.channel, viewers=[ada.actor], layout="channel")
    async with preview, open_mobile_page(preview.url, 360, 640) as page:
        await page.wait_for_function("() => [...document.images].every(image => image.complete)")
        boards = await page.locator("article", has_text="No other partner").all()
        heights = [(await board.bounding_box())["height"] for board in boards]
    assert 400 < max(heights) <= MAX_BOARD_HEIGHT
