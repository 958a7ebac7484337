"""Syncing the application emoji that card buttons display."""

import asyncio
import hashlib
import logging
from collections.abc import Mapping

import discord

from renderer.emoji import Icon, render_emoji_set

from .errors import DISCORD_ERRORS
from .rate_limits import get_retry_after

log = logging.getLogger(__name__)

# In seconds. A failure may only mean that another process is uploading too, so the first delay is short.
INITIAL_RETRY_DELAY, MAX_RETRY_DELAY = 10, 3600
MIN_SYNC_INTERVAL = 10

type EmojiIds = Mapping[str, int]  # by name


class EmojiRegistry:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.ids_by_name: EmojiIds = {}  # complete or empty, so that no board mixes emoji with labels
        self._stale_event = asyncio.Event()

    def request_resync(self) -> None:
        """Schedule a sync. Call this when Discord rejects a board's emoji, which may have been deleted."""
        self._stale_event.set()

    async def run_sync_loop(self) -> None:
        """Sync at startup and after each `request_resync`, retrying with exponential backoff."""
        backoff = INITIAL_RETRY_DELAY
        while True:
            self._stale_event.clear()
            try:
                await self.sync_emoji()
            except DISCORD_ERRORS as error:
                delay = get_retry_after(error) or backoff
                log.warning("Could not upload the card emoji; retrying in %d s: %r", delay, error)
                await asyncio.sleep(delay)
                backoff = min(2 * backoff, MAX_RETRY_DELAY)
            else:
                backoff = INITIAL_RETRY_DELAY
                await self._stale_event.wait()
                await asyncio.sleep(MIN_SYNC_INTERVAL)

    async def sync_emoji(self) -> None:
        """Upload the emoji that are missing or outdated. Buttons use text labels until the upload completes.

        Discord's API provides no image hash, so a marker emoji, named after the hash of the emoji set, is
        uploaded first. Emoji ids increase with time, so an emoji with a lower id than the marker is outdated.
        """
        images = await asyncio.to_thread(render_emoji_set)
        existing = {emoji.name: emoji for emoji in await self._client.fetch_application_emojis()}
        create_emoji, marker_name = self._client.create_application_emoji, get_version_marker_name(images)
        marker = existing.get(marker_name) or await create_emoji(name=marker_name, image=images[Icon.BLANK])
        outdated_names = [name for name in images if name not in existing or existing[name].id < marker.id]
        if outdated_names:
            self.ids_by_name = {}
            log.info("Uploading %d emoji for the card buttons", len(outdated_names))
        for name in outdated_names:
            if name in existing:
                await existing[name].delete()
            existing[name] = await create_emoji(name=name, image=images[name])
        self.ids_by_name = {name: existing[name].id for name in images}


def get_version_marker_name(images: Mapping[str, bytes]) -> str:
    return "artwork_" + hashlib.sha256(b"".join(images.values())).hexdigest()[:12]
