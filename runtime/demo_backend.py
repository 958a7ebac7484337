"""The demo's simcord backend, which shortens the alt text of the images that it stores.

While a select menu opens, simcord briefly shows each image's alt text in place of the image. Text that is
taller than its image pushes the menu off a phone's screen, and simcord then closes the menu.
"""

import textwrap
from typing import Any, override

from simcord.backend import Backend
from simcord.backend.models import Message
from simcord.components import walk_components

MAX_ALT_TEXT_LENGTH = 250


class DemoBackend(Backend):
    @override
    def prepare_message(self, *arguments: Any, **options: Any) -> Message:
        return _shorten_alt_text(super().prepare_message(*arguments, **options))

    @override
    def edit_message(self, channel_id: int, message_id: int, fields: dict[str, Any]) -> Message:
        return _shorten_alt_text(super().edit_message(channel_id, message_id, fields))


def _shorten_alt_text(message: Message) -> Message:
    """Shorten the description of each media gallery item of `message` in place, and return `message`."""
    for component in walk_components(message.components):
        for item in component.get("items", ()):
            item["description"] = textwrap.shorten(item["description"], MAX_ALT_TEXT_LENGTH, placeholder="…")
    return message
