"""Delivery of each guild's daily scoreboard: one post per day, and the edits that keep it current."""

import asyncio
import zlib
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial

import discord
from cachetools import LRUCache

from domain.calendar import get_closing_time
from domain.game_record import MessageRef
from domain.scoreboards import CLAIM_TIMEOUT, Scoreboard, ScoreboardContent
from services.guilds.scoreboards import ScoreboardService

from ..client.throttle import RequestThrottle
from ..ui.components import list_custom_ids
from ..views.scoreboard import build_scoreboard_message, build_week_custom_id, format_scoreboard
from .editing import EDIT_TIMEOUT, get_edit_strategies
from .live_messages import EditOutcome, RefreshCoalescer, is_permanent_error, try_delivery_strategies

# The time without requests to a channel that rejected one. Discord bans a bot for too many rejected requests.
CHANNEL_BLOCK_TTL = timedelta(minutes=20)
MAX_CHANNEL_BLOCKS = 10_000


class ScoreboardPublisher:
    def __init__(
        self,
        client: discord.Client,
        throttle: RequestThrottle,
        coalescer: RefreshCoalescer,
        service: ScoreboardService,
    ) -> None:
        self._client, self._throttle, self._service = client, throttle, service
        self._coalescer = coalescer
        self._block_expiry_times = LRUCache[int, datetime](MAX_CHANNEL_BLOCKS)  # by channel id

    async def post_scoreboard(self, guild_id: int, day: date, channel_id: int, now: datetime) -> None:
        """Post the scoreboard of `day` in `channel_id`, unless it is already claimed or not permitted.

        A rejection by Discord releases the claim. A transient failure raises one of `DISCORD_ERRORS` and
        retains the claim, because the message may have been created.
        """
        if self._is_blocked(channel_id, now):
            return
        if not (scoreboard := await self._service.claim_scoreboard(guild_id, day, channel_id, now)):
            return
        content = await self._service.build_content(scoreboard)
        await self._throttle.acquire_slot()
        try:
            async with asyncio.timeout(EDIT_TIMEOUT):
                # Discord drops a second message with the same nonce, such as a retry after a lost response.
                message = await self._client.get_partial_messageable(channel_id).send(
                    **build_scoreboard_message(content).to_send_kwargs(), nonce=f"{guild_id:x}s{day:%y%m%d}"
                )
        except discord.HTTPException as error:
            if not is_permanent_error(error):
                raise
            self._block_expiry_times[channel_id] = now + CHANNEL_BLOCK_TTL
            await self._service.release_claim(scoreboard)
        else:
            await self._service.record_post(scoreboard, message.id, _calculate_checksum(content))

    async def refresh_scoreboard(self, scoreboard: Scoreboard, now: datetime) -> EditOutcome:
        """Edit the message of `scoreboard` to show the current standings.

        Raise one of `DISCORD_ERRORS` on a transient failure.
        """
        key = scoreboard.guild_id, scoreboard.day
        refresh, outcome = partial(self._edit_message, *key, now), EditOutcome.CONFLICTED
        while outcome is EditOutcome.CONFLICTED:
            outcome = await self._coalescer.request_refresh(key, refresh)
        return outcome

    async def _edit_message(self, guild_id: int, day: date, now: datetime) -> EditOutcome:
        scoreboard = await self._service.get_scoreboard(guild_id, day)
        if scoreboard and scoreboard.is_claim_expired(now):
            await self._recover_claim(scoreboard, now)
            scoreboard = await self._service.get_scoreboard(guild_id, day)
        if not (scoreboard and scoreboard.message_id) or self._is_blocked(scoreboard.channel_id, now):
            return EditOutcome.UNREACHABLE
        content = await self._service.build_content(scoreboard)
        if (checksum := _calculate_checksum(content)) != scoreboard.checksum:
            await self._throttle.acquire_slot()
            message_ref = MessageRef(scoreboard.channel_id, scoreboard.message_id)
            strategies = get_edit_strategies(message_ref, None, self._client)
            outcome = await try_delivery_strategies(build_scoreboard_message(content), strategies)
            if outcome is not EditOutcome.SUCCEEDED:
                await self._record_rejected_edit(scoreboard, outcome, now)
                return outcome
        is_current = await self._service.record_refresh(scoreboard, content, checksum)
        return EditOutcome.SUCCEEDED if is_current else EditOutcome.CONFLICTED

    async def _record_rejected_edit(
        self, scoreboard: Scoreboard, outcome: EditOutcome, now: datetime
    ) -> None:
        if outcome is EditOutcome.DELETED or now >= get_closing_time(scoreboard.day):
            await self._service.abandon_message(scoreboard)
        else:
            self._block_expiry_times[scoreboard.channel_id] = now + CHANNEL_BLOCK_TTL

    async def _recover_claim(self, scoreboard: Scoreboard, now: datetime) -> None:
        """Find and store the message of the unconfirmed `scoreboard`, or post it again if none exists."""
        if message_id := await self._find_message_id(scoreboard):
            await self._service.record_post(scoreboard, message_id)
        else:
            await self._service.release_claim(scoreboard)
            await self.post_scoreboard(scoreboard.guild_id, scoreboard.day, scoreboard.channel_id, now)

    async def _find_message_id(self, scoreboard: Scoreboard) -> int | None:
        history = self._client.get_partial_messageable(scoreboard.channel_id).history(
            limit=None,
            after=scoreboard.claimed_at - CLAIM_TIMEOUT,
            before=scoreboard.claimed_at + CLAIM_TIMEOUT,
        )
        expected_custom_id = str(build_week_custom_id(scoreboard.day))
        await self._throttle.acquire_slot()
        with suppress(discord.Forbidden, discord.NotFound):
            async for message in history:
                if message.author == self._client.user and expected_custom_id in list_custom_ids(message):
                    return message.id
        return None

    def _is_blocked(self, channel_id: int, now: datetime) -> bool:
        return self._block_expiry_times.get(channel_id, now) > now


def _calculate_checksum(content: ScoreboardContent) -> int:
    return zlib.crc32(format_scoreboard(content).encode())
