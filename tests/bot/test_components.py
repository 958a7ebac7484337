from discord import PartialEmoji

from bot.ui import custom_ids
from bot.ui.components import build_button, build_text_message, hash_components

from ..components import serialize_components

DRAW_EMOJI = PartialEmoji(name="draw", id=5)


def build_draw_message(**options):
    button = build_button("Draw (24)", custom_ids.DrawButton(7), emoji=DRAW_EMOJI, **options)
    return build_text_message(f"Tap {DRAW_EMOJI}", button)


async def test_the_client_stores_no_view(harness, ada):
    await ada.start_ranked_game()
    await ada.tap_buttons("Draw")
    await ada.run_command("settings")
    view_store = harness.bot._connection._view_store
    assert (view_store._views, view_store._synced_message_views) == ({}, {})


def test_stripping_custom_emoji_leaves_the_original_payload_unchanged():
    payload = build_draw_message()
    text, row = serialize_components(payload.strip_custom_emoji().components)
    (button,) = row["components"]
    assert (text["content"], button["label"], "emoji" in button) == ("Tap **Draw**", "Draw (24)", False)
    assert serialize_components(payload.components) == serialize_components(build_draw_message().components)


def test_components_are_hashed_by_value():
    enabled_hash = hash_components(build_draw_message().components)
    assert enabled_hash == hash_components(build_draw_message().components)
    assert enabled_hash != hash_components(build_draw_message(enabled=False).components)
