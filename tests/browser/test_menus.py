"""Tests that a closed select menu shows each of its labels in full at 360 points, in every language."""

import pytest
from discord import ComponentType
from simcord.components import walk_components

from bot.views.guild_config import CONFIG_SECTIONS
from locales.catalogues import get_language_codes

from .demo import get_latest_message, open_mobile_page
from .test_screens import ScreenCollector

pytestmark = pytest.mark.usefixtures("chromium")

# An open menu wraps its options, but a closed one truncates its selected option or placeholder.
FIND_TRUNCATED_LABELS_SCRIPT = """(element, labels) => labels.filter(label => {
    element.textContent = label;
    return element.scrollWidth > element.clientWidth;
})"""


async def collect_menu_labels(viewer):
    """Return the placeholders and option labels of the menus on every panel that `viewer` can open."""
    collector = ScreenCollector(viewer)
    await collector.capture_command("settings")
    await collector.capture_command("settings", "settings:1")
    await collector.capture_command("leaderboard", board="points")
    await collector.capture_command("leaderboard", ":filters:", board="points")
    for section in CONFIG_SECTIONS:
        await collector.capture_command("pyramid-admin setup", f"setup::{section}")
    await collector.capture_command("help", topic="scoring")
    labels = set()
    for screen in collector.screens.values():
        for component in walk_components(screen.stored_message.components):
            if component["type"] == ComponentType.select.value:
                labels.update(option["label"] for option in component["options"])
            if "placeholder" in component:
                labels.add(component["placeholder"])
    return labels


async def test_no_menu_label_is_truncated(harness):
    viewer, labels = harness.add_player("Ada", manager=True), set()
    harness.env.application.rate_limits.commands.burst_size = 1000  # the test exceeds the default limit
    for language in get_language_codes():
        await harness.store.players.update_preferences(viewer.id, language=language)
        labels |= await collect_menu_labels(viewer)
    overlong_label = "W" * 30  # proves that the script detects truncation
    preview = harness.env.preview(harness.channel, viewers=[viewer.actor], layout="channel")
    async with preview, open_mobile_page(preview.url, 360, 640) as page:
        element = get_latest_message(page).locator(".select-value-label")
        truncated = await element.evaluate(FIND_TRUNCATED_LABELS_SCRIPT, [*sorted(labels), overlong_label])
    assert len(labels) > 300
    assert truncated == [overlong_label]
