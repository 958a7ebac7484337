"""The application's emoji."""

import base64
import random
import re
from functools import cache

from bot.client.emoji_registry import get_version_marker_name
from renderer.emoji import render_emoji_set

from .errors import ApiError, require_condition
from .ids import BOT_USER, generate_snowflake

MAX_EMOJI_BYTES = 256 * 1024


@cache
def _get_emoji_images():
    return render_emoji_set()


class EmojiStore:
    def __init__(self):
        """Start with the complete emoji set, as after an earlier run. First-start tests clear it."""
        self.images = {}  # (name, image bytes) by emoji id
        version_marker = {get_version_marker_name(_get_emoji_images()): b""}
        for name, image_bytes in (version_marker | _get_emoji_images()).items():
            self.images[generate_snowflake()] = name, image_bytes
        self.rejection_rate, self.rejection_count, self._rng = 0, 0, random.Random(0)

    @property
    def ids(self):
        return {name: emoji_id for emoji_id, (name, _) in self.images.items()}

    def create_emoji(self, name, image):
        image_bytes = base64.b64decode(image.removeprefix("data:image/png;base64,"))
        require_condition(
            re.fullmatch(r"\w{2,32}", name, re.ASCII), "an emoji's name has 2 to 32 letters, digits or _"
        )
        require_condition(len(image_bytes) <= MAX_EMOJI_BYTES, "an emoji has at most 256 KiB")
        if name in self.ids:
            raise ApiError(400, 50035, "An emoji with this name already exists")
        self.images[emoji_id := generate_snowflake()] = name, image_bytes
        return self.build_payload(emoji_id)

    def delete_emoji(self, emoji_id):
        if not self.images.pop(emoji_id, None):
            raise ApiError(404, 10014, "Unknown Emoji")

    def build_payload(self, emoji_id):
        attributes = {
            "roles": [],
            "require_colons": True,
            "managed": False,
            "animated": False,
            "available": True,
        }
        return {"id": str(emoji_id), "name": self.images[emoji_id][0], "user": BOT_USER, **attributes}

    def validate_components(self, components):
        """Raise `ApiError` if `components` use a deleted emoji, or at random with `rejection_rate`."""
        emoji_ids = [
            int(component["emoji"]["id"]) for component in components if component.get("emoji", {}).get("id")
        ]
        if emoji_ids and (self._rng.random() < self.rejection_rate or not self.images.keys() >= {*emoji_ids}):
            self.rejection_count += 1
            error = ApiError(400, 50035, "Invalid Form Body")
            field_error = {
                "_errors": [{"code": "BUTTON_COMPONENT_INVALID_EMOJI", "message": "Invalid emoji"}]
            }
            error.fields["errors"] = {
                "components": {"3": {"components": {"0": {"emoji": {"id": field_error}}}}}
            }
            raise error
