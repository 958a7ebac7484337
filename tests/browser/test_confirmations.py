"""No destructive button overlaps its opener, whether the chat keeps a message's top or its bottom fixed."""

import pytest
from simcord.components import walk_components

from bot.ui.components import build_text_display
from locales.catalogues import get_language_codes
from runtime.demo import upload_emoji

from ..bot.confirmations import CONFIRMATIONS, record_transition
from ..bot.harness import GuildHarness
from ..components import post_serialized_components, serialize_components
from .demo import open_mobile_page

pytestmark = pytest.mark.usefixtures("chromium")
MEDIA_GALLERY, BUTTON = 12, 2


async def post_components_without_image(harness, components, custom_id):
    """Post `components` without their image. Return the message's id and the index of button `custom_id`."""
    copied_components = [component for component in components if component["type"] != MEDIA_GALLERY]
    buttons = [
        component["custom_id"]
        for component in walk_components(copied_components)
        if component["type"] == BUTTON
    ]
    heading = serialize_components([build_text_display("Top")])
    message_id = await post_serialized_components(
        harness.bot, harness.channel.id, [*heading, *copied_components]
    )
    return message_id, buttons.index(custom_id)


async def measure_button(page, message_id, button_index):
    """Return the button's box relative to the message's top, and relative to its bottom."""
    message = page.locator(f'article[data-message-id="{message_id}"]')
    box = await message.locator(".component-button").nth(button_index).bounding_box()
    top = (await message.locator(".text-display").first.bounding_box())["y"]
    message_box = await message.bounding_box()
    return box | {"y": box["y"] - top}, box | {"y": box["y"] - message_box["y"] - message_box["height"]}


def is_overlapping(first, second):
    axes = ("x", "width"), ("y", "height")
    return all(
        first[start] < second[start] + second[size] and second[start] < first[start] + first[size]
        for start, size in axes
    )


@pytest.mark.parametrize("language", get_language_codes())
async def test_no_destructive_button_overlaps_its_opener(harness, ada, language):
    assets, cases = await upload_emoji(harness.env.application.emoji_registry), {}
    for name in CONFIRMATIONS:
        player = GuildHarness(harness.env).add_player("Manager", manager=True)
        await harness.store.players.update_preferences(player.id, language=language)
        transition = await record_transition(player, name)
        opener = await post_components_without_image(harness, transition.before, transition.opener_id)
        cases[name] = (
            opener,
            await post_components_without_image(harness, transition.after, transition.destructive_id),
            transition,
        )
    preview = harness.env.preview(harness.channel, viewers=[ada.actor], layout="channel", assets=assets)
    overlaps = []
    async with preview, open_mobile_page(preview.url, 360, 640) as page:
        for name, (opener, destructive, transition) in cases.items():
            boxes = await measure_button(page, *opener), await measure_button(page, *destructive)
            at_top, at_bottom = map(is_overlapping, *boxes, strict=False)
            if at_bottom or (at_top and transition.is_edit):
                overlaps.append((name, boxes))
    assert overlaps == []
