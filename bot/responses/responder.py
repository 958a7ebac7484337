"""Responses to one interaction.

Discord requires an initial response within `RESPONSE_TIMEOUT`. A handler responds when it is ready: if that
takes too long, the responder defers automatically, and the same calls then send edits and follow-ups.
"""

import asyncio
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from time import perf_counter
from typing import NamedTuple

import discord

from domain.game_record import DM_GUILD_ID, MessageRef
from locales import _
from services.context import RequestContext
from services.errors import UserError

from ..client.command_sync import GUILD_INSTALL, USER_INSTALL
from ..client.errors import DISCORD_ERRORS, ErrorCode
from ..ui.components import Component, MessagePayload, build_text_message, get_image_attachment_id
from .delivery import DeliveryFallback, DeliveryStrategy, FallbackPolicy, deliver_payload

# In seconds since the interaction was created. The last three leave time for a deferral to reach Discord.
RESPONSE_TIMEOUT = 3
AUTO_DEFER_DELAY = 1.5
UPLOAD_TIMEOUT = 2
MAX_UPLOAD_START_DELAY = 0.6  # an upload that starts later may time out, so the responder defers first

# Seconds without uploads to a guild that rejected one. Discord bans a bot for too many rejected requests.
UPLOAD_BLOCK_TTL = 600


def _is_emoji_error(error: Exception) -> bool:
    """Return whether `error` names an emoji field, as in `In components.2.components.0.emoji.id`."""
    return (
        isinstance(error, discord.HTTPException)
        and error.code == ErrorCode.INVALID_FORM_BODY
        and ".emoji" in error.text
    )


def _is_upload_limit_error(error: Exception) -> bool:
    return isinstance(error, discord.HTTPException) and error.code == ErrorCode.UPLOADS_LIMITED


def _is_possible_image_error(error: Exception) -> bool:
    is_bad_request = isinstance(error, discord.HTTPException) and error.status == HTTPStatus.BAD_REQUEST
    return _is_upload_limit_error(error) or (is_bad_request and not _is_emoji_error(error))


# Discord is reported to reject valid emoji in up to 4% of edits, so one retry precedes the labels.
_EMOJI_FALLBACK_POLICY = {DeliveryFallback.RETRY: _is_emoji_error, DeliveryFallback.LABELS: _is_emoji_error}
_EDIT_FALLBACK_POLICY: FallbackPolicy = _EMOJI_FALLBACK_POLICY | {
    DeliveryFallback.TEXT: _is_upload_limit_error
}
_SEND_FALLBACK_POLICY: FallbackPolicy = _EMOJI_FALLBACK_POLICY | {
    DeliveryFallback.TEXT: _is_possible_image_error
}


class SendResult(NamedTuple):
    message_ref: MessageRef  # has the actual visibility, since some guilds force a message to be ephemeral
    attachment_id: int | None
    was_emoji_rejected: bool = False  # if so, the buttons were sent with labels


class InteractionResponder:
    def __init__(
        self, interaction: discord.Interaction, upload_blocks: MutableMapping[int, float], age_seconds: float
    ) -> None:
        """Start the deferral timer for `interaction`, which was created `age_seconds` ago.

        `upload_blocks` maps a guild id or DM user id to the time until which its uploads are blocked.
        """
        self.interaction = interaction
        self.context = RequestContext(
            interaction.id,
            interaction.user.id,
            interaction.guild_id or DM_GUILD_ID,
            interaction.user.display_name,
            interaction.created_at,  # by Discord's clock, not the host's
        )
        self.message_id = interaction.message.id if interaction.message else 0
        self.defer_ephemeral = True  # a deferral's "thinking…" placeholder fixes the response's visibility
        self.started_at = perf_counter() - age_seconds
        self.response_latency: float | None = None
        # Not `interaction.response`, which creates a reference cycle that only the garbage collector frees.
        self._response = discord.InteractionResponse(interaction)
        self._upload_blocks = upload_blocks
        self._is_response_started = self._has_responded = False
        self._is_placeholder_ephemeral: bool | None = None  # None unless "thinking…" is showing
        self._defer_task: asyncio.Task[None] | None = None
        self._defer_timer = asyncio.get_running_loop().call_later(
            AUTO_DEFER_DELAY - age_seconds, self._start_deferral, not self.message_id
        )

    @property
    def elapsed_seconds(self) -> float:
        """The response's latency, or the interaction's age if no message has been delivered."""
        return self.response_latency or perf_counter() - self.started_at

    @property
    def is_select(self) -> bool:
        """Whether the interaction comes from a select menu."""
        return "values" in (self.interaction.data or ())

    @property
    def selected_values(self) -> list[str]:
        return list(self.interaction.data["values"])  # type: ignore[index, typeddict-item]

    @property
    def source_message_ref(self) -> MessageRef:
        assert self.interaction.message
        return self._build_message_ref(self.message_id, self.interaction.message.flags.ephemeral)

    @property
    def channel_ids(self) -> tuple[int | None, int | None]:
        """The id of the channel, and of its parent if it is a thread."""
        channel = self.interaction.channel
        return self.interaction.channel_id, channel.parent_id if isinstance(channel, discord.Thread) else None

    @property
    def has_channel_access(self) -> bool:
        """Whether the bot can access the channel. A user install alone grants no access.

        `is_user_integration()` is insufficient, because it detects only an install by the interaction's own
        user.
        """
        owners = self.interaction._integration_owners
        return GUILD_INSTALL in owners or USER_INSTALL not in owners

    def show_loading_state(self) -> None:
        """Defer with a "thinking…" placeholder for a new message that is slow to build."""
        self._start_deferral(thinking=True)

    async def has_expired(self) -> bool:
        """Return whether the interaction has timed out, after which Discord rejects any response."""
        await self._wait_for_deferral()
        return not self._has_responded and self.elapsed_seconds > RESPONSE_TIMEOUT

    async def acknowledge_interaction(self) -> None:
        """Defer the interaction, unless it has a response or has expired."""
        await self._prepare_response()
        if not (self._has_responded or await self.has_expired()):
            await self._send_deferral(thinking=not self.message_id)

    async def send_message(self, payload: MessagePayload, *, ephemeral: bool) -> SendResult:
        """Send `payload` as a new message."""
        self.defer_ephemeral = ephemeral
        if payload.attachments and self._is_past_upload_deadline:
            self.show_loading_state()
        send = partial(self._send_payload, ephemeral=ephemeral)
        return await self._deliver_response(payload, send, _SEND_FALLBACK_POLICY, thinking=True)

    async def send_ephemeral_text(self, text: str, *buttons: Component) -> None:
        await self.send_message(build_text_message(text, *buttons), ephemeral=True)

    async def edit_message(self, payload: MessagePayload) -> SendResult:
        """Replace the interaction's source message with `payload`."""
        return await self._deliver_response(payload, self._edit_payload, _EDIT_FALLBACK_POLICY)

    async def show_panel(self, payload: MessagePayload) -> None:
        """Show `payload` ephemerally: as an edit if the source message is ephemeral, or as a new message."""
        if self.message_id and self.source_message_ref.is_ephemeral:
            await self._deliver_response(payload, self._edit_payload, _SEND_FALLBACK_POLICY)
        else:
            await self.send_message(payload, ephemeral=True)

    @property
    def _is_past_upload_deadline(self) -> bool:
        return perf_counter() - self.started_at > MAX_UPLOAD_START_DELAY

    async def _deliver_response(
        self,
        payload: MessagePayload,
        strategy: DeliveryStrategy[SendResult],
        policy: FallbackPolicy,
        *,
        thinking: bool = False,
    ) -> SendResult:
        """Deliver `payload` by `strategy` under `policy`. `thinking` applies to a deferral before a retry."""
        block_key = self.context.guild_id or self.context.player_id

        async def attempt_delivery(payload: MessagePayload) -> SendResult:
            try:
                return await strategy(payload)
            except discord.HTTPException as error:
                if _is_upload_limit_error(error):
                    self._upload_blocks[block_key] = self.started_at + UPLOAD_BLOCK_TTL
                    _require_text_fallback(payload)
                elif _is_emoji_error(error) and self._is_past_upload_deadline and not self._has_responded:
                    await self._send_deferral(thinking)
                raise

        await self._prepare_response()
        if payload.attachments and self._upload_blocks.get(block_key, 0) > self.started_at:
            payload = _require_text_fallback(payload)()
        result, fallbacks = await deliver_payload(payload, [attempt_delivery], policy)
        self.response_latency = self.elapsed_seconds
        return result._replace(was_emoji_rejected=DeliveryFallback.LABELS in fallbacks)

    async def _send_payload(self, payload: MessagePayload, *, ephemeral: bool) -> SendResult:
        if not self._has_responded:
            timeout = self.started_at + UPLOAD_TIMEOUT - perf_counter() if payload.attachments else None
            try:
                async with asyncio.timeout(timeout):
                    response = await self._response.send_message(
                        **payload.to_send_kwargs(), ephemeral=ephemeral
                    )
            except TimeoutError:  # after a deferral, the upload has no deadline
                await self._send_deferral(thinking=True)
            else:
                self._has_responded = True
                message_ref = self._build_message_ref(response.message_id or 0, response.is_ephemeral())
                return SendResult(message_ref, get_image_attachment_id(response.resource))
        message = await self._send_followup(payload, ephemeral=ephemeral)
        self._is_placeholder_ephemeral = None
        message_ref = self._build_message_ref(message.id, message.flags.ephemeral)
        return SendResult(message_ref, get_image_attachment_id(message))

    async def _send_followup(self, payload: MessagePayload, *, ephemeral: bool) -> discord.Message:
        """Send `payload` after the initial response, replacing any "thinking…" placeholder."""
        interaction, has_placeholder = self.interaction, self._is_placeholder_ephemeral is not None
        if self._is_placeholder_ephemeral == ephemeral:
            return await interaction.edit_original_response(**payload.to_edit_kwargs())
        if has_placeholder:
            # Discord would put the first follow-up in the placeholder, which has the wrong visibility.
            await interaction.edit_original_response(content="…")
        message: discord.Message = await interaction.followup.send(
            **payload.to_send_kwargs(), ephemeral=ephemeral, wait=True
        )
        if has_placeholder:
            await interaction.delete_original_response()
        return message

    async def _edit_payload(self, payload: MessagePayload) -> SendResult:
        if self._has_responded:
            message = await self.interaction.edit_original_response(**payload.to_edit_kwargs())
            return SendResult(self.source_message_ref, get_image_attachment_id(message))
        response = await self._response.edit_message(**payload.to_edit_kwargs())
        self._has_responded = True
        return SendResult(self.source_message_ref, get_image_attachment_id(response and response.resource))

    def _begin_response(self) -> bool:
        """Cancel the automatic deferral. Return True if no response had been started."""
        self._defer_timer.cancel()
        is_first, self._is_response_started = not self._is_response_started, True
        return is_first

    async def _prepare_response(self) -> None:
        self._begin_response()
        await self._wait_for_deferral()

    async def _wait_for_deferral(self) -> None:
        if self._defer_task:
            await asyncio.shield(self._defer_task)

    def _start_deferral(self, thinking: bool) -> None:
        if self._begin_response():
            self._defer_task = asyncio.create_task(self._send_deferral(thinking))

    async def _send_deferral(self, thinking: bool) -> None:
        ephemeral = self.defer_ephemeral
        with suppress(*DISCORD_ERRORS):  # if Discord is failing, the next response reports the error
            try:
                await self._response.defer(ephemeral=ephemeral, thinking=thinking)
            except discord.HTTPException as error:
                # An upload that timed out may still have reached Discord.
                if error.code != ErrorCode.ALREADY_ACKNOWLEDGED:
                    raise
            self._has_responded = True
            self._is_placeholder_ephemeral = ephemeral if thinking else None

    def _build_message_ref(self, message_id: int, ephemeral: bool) -> MessageRef:
        return MessageRef(self.interaction.channel_id or 0, message_id, ephemeral)


def _require_text_fallback(payload: MessagePayload) -> Callable[[], MessagePayload]:
    """Return `payload.text_fallback`, or raise `UserError` if the payload has no text equivalent."""
    if payload.text_fallback is None:
        raise UserError(_("Discord won't take pictures here just now."))
    return payload.text_fallback
