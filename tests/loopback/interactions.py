"""An interaction, and the responses and webhook requests that its token permits."""

import asyncio
import secrets
import time
from contextlib import suppress

from .errors import ApiError, ProtocolViolationError, require_condition
from .ids import APPLICATION_ID, generate_snowflake
from .limits import BUTTON, EPHEMERAL, LOADING
from .messages import Message

COMMAND, COMPONENT = 2, 3
MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, UPDATE = 4, 5, 6, 7
INITIAL_RESPONSE_TIMEOUT = 3
TOKEN_TTL_SECONDS = 15 * 60
MAX_USER_INSTALL_FOLLOW_UPS = 5
TOKEN_PREFIX = "aW50ZXJhY3Rpb246"
# Seconds to wait for the response after a deferral. The first search on a machine compiles the solver.
_DEFERRAL_TIMEOUTS = {DEFERRED_MESSAGE: 120, DEFERRED_UPDATE: 8}
# A tap deferred sooner than this may get no further response; a later deferral comes from a busy bot.
_LATE_DEFERRAL_SECONDS = 1


class InteractionTimeoutError(Exception):
    """The bot didn't respond in time, so Discord would show "This interaction failed"."""


class Interaction:
    """An interaction. Awaiting it waits for the initial response or, after a deferral, the next one."""

    def __init__(self, member, data, source_message=None, age=0.0, interval=None):
        """Create an interaction of `member` that is already `age` seconds old.

        `source_message` is the tapped message as the member saw it. A tap's id is dated `interval` seconds
        after the member's last tap; see `MemberClock.record_tap`.
        """
        clock = member.discord.member_clocks[member.id]
        now = clock.record_tap(interval) if data.get("component_type") == BUTTON else clock.get_timestamp()
        self.id, self.token = generate_snowflake(age, now), TOKEN_PREFIX + secrets.token_hex(16)
        self.member, self.channel = member, member.channel
        self.data, self.source_message = data, source_message
        # A tap is authorized by the installation that authorized its message, whoever taps.
        self.installer_id = (source_message and source_message.installer_id) or member.id
        self.kind = COMPONENT if source_message else COMMAND
        self.sent_at = time.perf_counter() - age
        self.delivery_count = 0
        self.response = None  # the type of the first response
        self.response_seconds = self.finished_seconds = None  # to the first and the last response
        self.uploaded = False
        self.original = None
        self.follow_ups = []
        self._answered = asyncio.Event()

    def __await__(self):
        return self._wait_for_response().__await__()

    async def _wait_for_response(self):
        await self._wait_until_age(INITIAL_RESPONSE_TIMEOUT)
        if self.response in _DEFERRAL_TIMEOUTS:
            await self._wait_until_age(_DEFERRAL_TIMEOUTS[self.response])
        if self.finished_seconds is None:
            raise InteractionTimeoutError(self.data)
        return self

    async def _wait_until_age(self, age):
        with suppress(TimeoutError):
            async with asyncio.timeout(age - self.age):
                await self._answered.wait()

    @property
    def age(self):
        return time.perf_counter() - self.sent_at

    @property
    def reply(self):
        """The newest message that this interaction created or edited."""
        return self.follow_ups[-1] if self.follow_ups else self.original

    def create_response(self, response_type, body, uploads):
        if self.response is not None:
            error_message = "Interaction has already been acknowledged"
            # An upload that the bot aborts in order to defer may still take effect.
            is_aborted_upload = {self.response, response_type} == {MESSAGE, DEFERRED_MESSAGE} and (
                self.uploaded or uploads
            )
            is_unavoidable = self.delivery_count > 1 or is_aborted_upload
            raise (
                ApiError(400, 40060, error_message)
                if is_unavoidable
                else ProtocolViolationError(error_message, code=40060)
            )
        if self.age > INITIAL_RESPONSE_TIMEOUT:
            raise ApiError(404, 10062, "Unknown interaction")
        if response_type in (UPDATE, DEFERRED_UPDATE):
            require_condition(self.source_message, "a command has no message to update")
            message = self._get_message(self.source_message.id)
            if response_type == UPDATE:
                message.apply_update(body, uploads)
        else:
            require_condition(
                response_type in (MESSAGE, DEFERRED_MESSAGE),
                f"response type {response_type} is not supported here",
            )
            message = self._create_message(body, uploads, loading=response_type == DEFERRED_MESSAGE)
        self.response, self.original, self.response_seconds = response_type, message, self.age
        if response_type == DEFERRED_UPDATE and self.response_seconds > _LATE_DEFERRAL_SECONDS:
            self.finished_seconds = self.response_seconds
        elif response_type != DEFERRED_MESSAGE:
            self._record_finish_time(uploads)

    def create_follow_up(self, body, uploads):
        self._check_token()
        if self.original.flags & LOADING:
            return self.edit_message("@original", body, uploads)
        if self.channel.user_install and len(self.follow_ups) >= MAX_USER_INSTALL_FOLLOW_UPS:
            raise ProtocolViolationError(
                "This interaction has hit the maximum number of follow up messages", code=40094
            )
        self.follow_ups.append(self._create_message(body, uploads))
        self._record_finish_time(uploads)
        return self.reply

    def edit_message(self, message_key, body, uploads):
        message = self.fetch_message(message_key)
        message.apply_update(body, uploads)
        if body.get("content") != "…":  # the placeholder before a follow-up of other visibility
            self._record_finish_time(uploads)
        return message

    def fetch_message(self, message_key):
        self._check_token()
        message_id = self.original.id if message_key == "@original" else int(message_key)
        if all(message.id != message_id for message in (self.original, *self.follow_ups)):
            raise ProtocolViolationError("Unknown Message: it belongs to another token", 404, 10008)
        return self._get_message(message_id)

    def _check_token(self):
        if self.original is None:
            raise ApiError(404, 10015, "Unknown Webhook")
        if self.age > TOKEN_TTL_SECONDS:
            raise ApiError(401, 50027, "Invalid Webhook Token")

    def _get_message(self, message_id):
        if message_id not in self.channel.messages:
            raise ApiError(404, 10008, "Unknown Message")
        return self.channel.messages[message_id]

    def _create_message(self, body, uploads, loading=False):
        is_ephemeral = self.channel.force_ephemeral or (body.get("flags") or 0) & EPHEMERAL
        message = Message(self.channel, LOADING | (EPHEMERAL if is_ephemeral else 0))
        message.installer_id = self.installer_id
        if loading:
            self.channel.messages[message.id] = message
        else:
            message.post_to_channel(body, uploads)
        return message

    def _record_finish_time(self, uploads):
        self.finished_seconds = self.age
        self.uploaded |= bool(uploads)
        self._answered.set()

    def to_payload(self):
        channel = self.channel
        owners = {"1": str(self.installer_id)} if channel.user_install else {"0": str(channel.guild_id or 0)}
        payload = {
            "id": str(self.id),
            "application_id": str(APPLICATION_ID),
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": self.data,
            "channel": channel.to_payload(),
            "channel_id": str(channel.id),
            "context": 0 if channel.guild_id else 1,
            "authorizing_integration_owners": owners,
            "app_permissions": str(channel.bot_permissions),
            "attachment_size_limit": channel.upload_limit,
            "locale": self.member.locale,
        }
        if self.source_message:
            payload["message"] = self.source_message.to_payload()
        if not channel.guild_id:
            return payload | {"user": self.member.to_user_payload()}
        guild_payload = {"id": str(channel.guild_id), "locale": channel.guild.locale, "features": []}
        payload["guild_locale"] = channel.guild.locale
        return payload | {
            "guild_id": guild_payload["id"],
            "guild": guild_payload,
            "member": self.member.to_payload(),
        }
