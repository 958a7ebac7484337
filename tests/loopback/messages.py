"""A stored message, and its content as a member sees it."""

import time
from typing import NamedTuple

from discord.utils import snowflake_time

from tests.buttons import get_button_label
from tests.support import hash_pixels

from . import limits
from .errors import ApiError, ProtocolViolationError, require_condition
from .ids import BOT_USER, generate_snowflake
from .limits import COMPONENTS_V2, EPHEMERAL, LOADING, iter_components
from .mentions import render_mentions, resolve_mentions

_CDN_URL = "https://cdn.invalid/attachments/"


def _extract_text(content, components):
    texts = (
        component["content"] for component in iter_components(components) if component["type"] == limits.TEXT
    )
    return "\n".join(filter(None, (content, *texts)))


class Attachment(NamedTuple):
    id: int
    filename: str
    data: bytes

    @property
    def url(self):
        return f"{_CDN_URL}{self.id}/{self.filename}"

    def to_payload(self):
        file = {"id": str(self.id), "filename": self.filename, "size": len(self.data)}
        return file | {"url": self.url, "proxy_url": self.url}


class Message:
    def __init__(self, channel, flags=0):
        self.id, self.channel, self.flags = generate_snowflake(), channel, flags
        self.content, self.embeds, self.components, self.attachments = "", [], [], []
        self.nonce = None
        self.installer_id = None  # the user whose installation of the app authorized this message
        self.mentions = set()  # the ids of users and roles, and `EVERYONE`, as last written
        self.pings = set()  # the notified subset; edits notify nobody
        self.updated_at = None  # `perf_counter` timestamp
        self.on_write = lambda: None

    def post_to_channel(self, body, uploads):
        self.apply_update(body, uploads)
        self.pings = set() if self.is_ephemeral else self.mentions
        self.channel.messages[self.id] = self

    def apply_update(self, body, uploads):
        """Apply the fields of `body` and the indexed files of `uploads`. A rejected update has no effect."""
        flags = self.flags & ~LOADING | (body.get("flags") or 0) & COMPONENTS_V2
        content = body.get("content", self.content) or ""
        embeds = body.get("embeds", self.embeds) or []
        components = body.get("components", self.components) or []
        attachments = self._resolve_attachments(body.get("attachments"), uploads)
        limits.check_message(flags, content, embeds, components, attachments)
        # The strictest reading of Discord: an existing attachment resolves only if the edit lists its name.
        listed_filenames = {file.get("filename") for file in body.get("attachments") or ()}
        listed_filenames |= {filename for filename, _ in uploads.values()}
        files = {
            f"attachment://{file.filename}": file for file in attachments if file.filename in listed_filenames
        }
        files |= {file.url: file for file in attachments}
        media = [
            item for component in iter_components(components) for item in limits.get_media_items(component)
        ]
        for item in media:
            require_condition(item["url"] in files, f"{item['url']} is not attached")
        text, keyword = _extract_text(content, components), self.channel.automod_keyword
        if keyword and keyword in text and not self.is_ephemeral:
            raise ApiError(400, 200000, "Message was blocked by automatic moderation")
        mentions = resolve_mentions(text, body.get("allowed_mentions"), self.channel)
        for item in media:
            item.update(url=files[item["url"]].url, attachment_id=str(files[item["url"]].id))
        self.flags, self.content, self.embeds = flags, content, embeds
        self.components, self.attachments = components, attachments
        self.mentions, self.updated_at = mentions, time.perf_counter()
        self.on_write()

    def _resolve_attachments(self, listed_files, uploads):
        if uploads and self.channel.uploads_blocked:
            raise ApiError(403, 400001, "Access to file uploads has been limited for this guild")
        if any(len(data) > self.channel.upload_limit for _, data in uploads.values()):
            raise ProtocolViolationError("Request entity too large", 413, 40005)
        files_by_id = {file.id: file for file in self.attachments}
        files_by_id |= {index: Attachment(generate_snowflake(), *upload) for index, upload in uploads.items()}
        if listed_files is None:
            return list(files_by_id.values())
        # Another process may have replaced it.
        if any(int(file["id"]) not in files_by_id for file in listed_files):
            raise ApiError(400, 50035, "Attachment data not found")
        return [files_by_id[int(file["id"])] for file in listed_files]

    def to_payload(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": 0,
            "author": BOT_USER,
            "timestamp": snowflake_time(self.id).isoformat(),
            "edited_timestamp": None,  # Discord is reported to stamp no edit that changes only components
            "flags": self.flags,
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": []
            if self.flags & COMPONENTS_V2
            else [file.to_payload() for file in self.attachments],
            "pinned": False,
            "mentions": [],
            "mention_roles": [],
        }

    def delete_from_channel(self):
        del self.channel.messages[self.id]

    @property
    def is_ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    def get_components(self, *kinds):
        return [component for component in iter_components(self.components) if component["type"] in kinds]

    @property
    def text(self):
        return render_mentions(_extract_text(self.content, self.components), self.mentions)

    @property
    def alt_text(self):
        items = (item for gallery in self.get_components(limits.GALLERY) for item in gallery["items"])
        return "\n".join(item.get("description") or "" for item in items)

    @property
    def image(self):
        (file,) = self.attachments
        return file.data

    @property
    def pixel_hash(self):
        return hash_pixels(self.image)

    @property
    def labels(self):
        """The labels of the enabled buttons."""
        return [
            get_button_label(button)
            for button in self.get_components(limits.BUTTON)
            if not button.get("disabled")
        ]

    def get_button(self, label):
        """Return the first enabled button whose label starts with `label`."""
        for button in self.get_components(limits.BUTTON):
            if get_button_label(button).startswith(label) and not button.get("disabled"):
                return button
        raise LookupError(f"No button {label!r} in {self.labels}; message text: {self.text!r}")
