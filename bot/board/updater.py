"""Sends board messages and keeps them current, in whatever order Discord processes the edits."""

import asyncio
import logging
from http import HTTPStatus

import discord
from cachetools import LRUCache

from domain.game_record import GameRecord, MessageRef
from locales import _
from services.game_cache import MAX_CACHED_GAMES, CachedGame, GameCache, InputState

from ..client.emoji_registry import EmojiRegistry
from ..client.errors import DISCORD_ERRORS, ErrorCode
from ..responses.editing import (
    EDIT_TIMEOUT,
    EditStrategy,
    EditToken,
    edit_with_fallbacks,
    get_edit_strategies,
)
from ..responses.responder import InteractionResponder, SendResult
from ..ui.components import MessagePayload, build_text_message
from ..ui.formatting import format_player_name
from ..views.error_messages import build_resume_here_button, build_stale_board_message
from .message import BoardMessage, build_board
from .message_state import MessageState

log = logging.getLogger(__name__)

# One commit can complete hundreds of moves. Limiting concurrent renders keeps the event loop responsive.
RENDER_CONCURRENCY = 32
REJECTED_HTTP_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN)


class _EditRejectedError(Exception):
    """Discord permanently rejects edits of a board's message."""


class BoardUpdater:
    def __init__(self, game_cache: GameCache, emoji_registry: EmojiRegistry) -> None:
        self._game_cache, self._emoji_registry = game_cache, emoji_registry
        self._render_semaphore = asyncio.Semaphore(RENDER_CONCURRENCY)
        self._message_states = LRUCache[int, MessageState](MAX_CACHED_GAMES)  # by message id

    async def send_board(
        self,
        responder: InteractionResponder,
        record: GameRecord,
        *,
        ephemeral: bool,
        ephemeral_override: bool | None = None,
        in_place: bool = False,
    ) -> None:
        """Send a new board for `record`, which makes the game's older boards stale.

        With `in_place`, edit the tapped message instead of sending a new message. `ephemeral_override` is
        stored with the game as the player's explicit choice of visibility.
        """
        cached_game = await self._game_cache.cache_game(record, responder.context.preferences)
        try:
            await self._send_board(responder, cached_game, ephemeral, ephemeral_override, in_place=in_place)
        except discord.HTTPException as error:
            if error.code != ErrorCode.AUTOMOD_BLOCKED:
                raise
            await self._replace_rejected_board(responder, cached_game, ephemeral_override)

    async def _replace_rejected_board(
        self, responder: InteractionResponder, cached_game: CachedGame, ephemeral_override: bool | None
    ) -> None:
        """Continue `cached_game` on a new ephemeral board, and tell the player why.

        `ephemeral_override` is stored as the player's explicit choice of visibility.
        """
        await responder.send_ephemeral_text(
            _("Discord refused that board, so here is a private one. Your game is saved.")
        )
        await self._send_board(responder, cached_game, ephemeral=True, ephemeral_override=ephemeral_override)

    async def _send_board(
        self,
        responder: InteractionResponder,
        cached_game: CachedGame,
        ephemeral: bool,
        ephemeral_override: bool | None,
        *,
        in_place: bool = False,
    ) -> None:
        context, rendered_record = responder.context, cached_game.record
        cached_game.input_state = InputState()
        board = build_board(cached_game, context.now, self._emoji_registry.ids_by_name, ephemeral=ephemeral)
        if in_place:
            state = self._get_message_state(responder.message_id)
            state.game_id = rendered_record.id
            async with state.acquire_edit_lock() as is_acquired:  # The previous game may be mid-edit.
                if not is_acquired:
                    return
                state.record_content(None)
                send_result = await responder.edit_message(board.to_payload())
        else:
            send_result = await responder.send_message(board.to_payload(), ephemeral=ephemeral)
        board_ref = context.sanitize_message_ref(send_result.message_ref)
        state = self._get_message_state(board_ref.message_id)
        state.edit_token = EditToken.from_responder(responder)

        known_refs = {rendered_record.board_ref, board_ref}
        if replaced_ref := await self._game_cache.save_board_ref(
            rendered_record.id, board_ref, context.interaction_id, ephemeral_override
        ):
            known_refs.add(replaced_ref)
            self._record_edit(state, board, send_result)
        current_record = cached_game.record
        # A move may have been committed while the board was being sent.
        if (current_record.log, current_record.result) != (rendered_record.log, rendered_record.result):
            await self.refresh_board(responder, cached_game)
        if not rendered_record.result:
            for message_ref in known_refs:
                if message_ref.message_id != current_record.board_ref.message_id:
                    notice = _build_moved_notice(cached_game, ephemeral=message_ref.is_ephemeral)
                    await self._replace_stale_board(responder, message_ref, notice)

    async def refresh_board(self, responder: InteractionResponder, cached_game: CachedGame) -> None:
        """Edit the board of `cached_game`, if outdated, from an interaction on a different message."""
        board_ref = cached_game.record.board_ref
        state = self._get_message_state(board_ref.message_id)
        if state.is_superseded(cached_game.game_id):
            return
        async with state.acquire_edit_lock() as is_acquired:
            if not (is_acquired and board_ref.message_id):
                return
            board = self._build_board(responder, cached_game)
            if not state.is_showing(board):
                state.record_content(None)
                strategies = self._get_fallback_strategies(responder, board_ref)
                if await edit_with_fallbacks(strategies, board.to_payload()):
                    state.record_content(board)

    async def update_board(self, responder: InteractionResponder, cached_game: CachedGame) -> None:
        """Edit the tapped board, if outdated, to show `cached_game`.

        If several taps are queued while an edit is in progress, only the newest tap edits the message.
        """
        if cached_game.record.board_ref.message_id > responder.message_id:  # A newer board was sent since.
            await self.refresh_board(responder, cached_game)
            return
        state = self._get_message_state(responder.message_id)
        if state.is_superseded(cached_game.game_id):
            return
        try:
            async with state.acquire_edit_lock() as is_acquired:
                # If the edit is skipped, the next tap shows the move.
                if is_acquired and not await responder.has_expired():
                    await self._edit_board(responder, cached_game, state)
        except _EditRejectedError:  # Handled outside the edit lock, which `_replace_stale_board` acquires.
            await self._replace_rejected_board(responder, cached_game, cached_game.record.ephemeral_override)

    async def _edit_board(
        self, responder: InteractionResponder, cached_game: CachedGame, state: MessageState
    ) -> None:
        async with self._render_semaphore:
            board = self._build_board(responder, cached_game)
            if cached_game.record.board_ref.message_id != responder.message_id or state.is_showing(board):
                return
            existing_attachment = state.find_existing_attachment(board)
            # Yielding here renders a burst of boards consecutively, while the CPU caches are warm.
            await asyncio.sleep(0)
            payload = board.to_payload(existing_attachment)
            await asyncio.sleep(0)
        state.record_content(None)
        try:
            async with asyncio.timeout(EDIT_TIMEOUT):
                send_result = await responder.edit_message(payload)
            state.edit_token = EditToken.from_responder(responder)
            self._record_edit(state, board, send_result)
        except DISCORD_ERRORS as error:
            log.warning("Editing a board failed (%r); retrying", error)
            retry_payload = board.to_payload() if existing_attachment else payload
            await self._retry_failed_edit(responder, cached_game.record, retry_payload, error)

    async def _retry_failed_edit(
        self, responder: InteractionResponder, record: GameRecord, payload: MessagePayload, error: Exception
    ) -> None:
        """Retry the edit to `payload` that raised `error`, with each remaining strategy.

        The move is already committed, so if every strategy fails, the next tap displays the move. Raise
        `_EditRejectedError` if Discord rejects the edit itself, since every later edit would also fail.
        """
        if isinstance(error, discord.NotFound) and error.code == ErrorCode.UNKNOWN_MESSAGE:
            await responder.send_ephemeral_text(
                _("That board was deleted, but your move is saved."), build_resume_here_button(record.id)
            )
            return
        is_token_expired = isinstance(error, discord.NotFound)
        strategies = [
            *([] if is_token_expired else [responder.edit_message]),
            *self._get_fallback_strategies(responder, record.board_ref),
        ]
        if not (isinstance(error, discord.HTTPException) and error.status in REJECTED_HTTP_STATUSES):
            await edit_with_fallbacks(strategies, payload)
            return
        await responder.acknowledge_interaction()  # The retries may exceed the deadline for a first response.
        # AutoMod would block each retry too, and may alert the moderators every time.
        if error.code == ErrorCode.AUTOMOD_BLOCKED or not await edit_with_fallbacks(strategies, payload):
            raise _EditRejectedError from error

    async def _replace_stale_board(
        self, responder: InteractionResponder, message_ref: MessageRef, payload: MessagePayload
    ) -> None:
        """Replace the board at `message_ref` with `payload`, if that message is still editable."""
        state = self._get_message_state(message_ref.message_id)
        async with state.acquire_edit_lock() as is_acquired:
            if is_acquired and message_ref.message_id:
                state.record_content(None)
                await edit_with_fallbacks(self._get_fallback_strategies(responder, message_ref), payload)

    def _build_board(self, responder: InteractionResponder, cached_game: CachedGame) -> BoardMessage:
        emoji_ids, ephemeral = self._emoji_registry.ids_by_name, cached_game.record.board_ref.is_ephemeral
        return build_board(cached_game, responder.context.now, emoji_ids, ephemeral=ephemeral)

    def _record_edit(self, state: MessageState, board: BoardMessage, send_result: SendResult) -> None:
        state.record_content(board, send_result.attachment_id)
        if send_result.was_emoji_rejected:
            self._emoji_registry.request_resync()

    def _get_fallback_strategies(
        self, responder: InteractionResponder, message_ref: MessageRef
    ) -> list[EditStrategy]:
        client = responder.interaction.client if responder.has_channel_access else None
        edit_token = self._get_message_state(message_ref.message_id).edit_token
        return get_edit_strategies(message_ref, edit_token, client)

    def _get_message_state(self, message_id: int) -> MessageState:
        return self._message_states.setdefault(message_id, MessageState())


def _build_moved_notice(cached_game: CachedGame, *, ephemeral: bool) -> MessagePayload:
    """Build the message that replaces an older board of `cached_game`.

    An `ephemeral` board may be displayed outside the game's guild, so the message omits the player's guild
    display name.
    """
    record = cached_game.record
    if ephemeral:
        return build_stale_board_message(record)
    player = format_player_name(record.player_id, cached_game.player_name)
    return build_text_message(
        _("{player}'s game has moved to a newer board.", player=player), build_resume_here_button(record.id)
    )
