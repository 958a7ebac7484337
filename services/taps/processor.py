"""Applies a tap on a board as one version-checked write, committed before the board is updated."""

import inspect
from collections.abc import Awaitable, Callable

from data.repositories.games import GameRepository
from domain.game_record import GameRecord, MessageRef
from locales import get_language, ngettext

from ..completion import GameCompletionService
from ..context import RequestContext, check_owner, set_preferred_language
from ..errors import StaleBoardError, UserError
from ..game_cache import CachedGame, GameCache
from .effects import TapEffect, ignore_tap

MAX_LOG_ENTRIES = 2000  # in one game's log; a long game has about 150

type EffectResolver = Callable[[CachedGame], TapEffect | Awaitable[TapEffect]]


class TapProcessor:
    def __init__(
        self, games: GameRepository, game_cache: GameCache, completion_service: GameCompletionService
    ) -> None:
        self._games, self._game_cache, self._completion_service = games, game_cache, completion_service

    async def process_tap(
        self, context: RequestContext, game_id: int, board_ref: MessageRef, resolver: EffectResolver
    ) -> CachedGame:
        """Apply and save the effect that `resolver` returns for a tap on the message `board_ref`."""
        fallback_language = get_language().code

        async def apply_tap(cached_game: CachedGame) -> GameRecord:
            check_owner(context, cached_game.record)
            set_preferred_language(cached_game.preferences, fallback_language)
            cached_game.loaded_record = record = await self._reconcile_board_ref(
                context, cached_game.record, board_ref
            )
            effect = await _resolve_effect(context, cached_game, resolver)
            updated = record.apply_action(effect.action, context.interaction_id) if effect.action else record
            if not record.result and (effect.is_resignation or updated.is_decided):
                updated = await self._completion_service.finish_game(cached_game, updated, context.guild_id)
            else:
                updated = await self._games.save_game(record, updated)
            cached_game.input_state = effect.input_state
            return updated

        return await self._game_cache.update_game(game_id, apply_tap)

    async def _reconcile_board_ref(
        self, context: RequestContext, record: GameRecord, board_ref: MessageRef
    ) -> GameRecord:
        """Store `board_ref` if it is newer than the board of `record`; raise `StaleBoardError` if older.

        Message ids increase with time. `board_ref` can be newer if the bot crashed after sending that message
        but before storing its id.
        """
        if board_ref.message_id < record.board_ref.message_id:
            raise StaleBoardError(await self._games.verify_version(record))
        if board_ref.message_id > record.board_ref.message_id:
            return await self._games.update_board_ref(
                record,
                context.sanitize_message_ref(board_ref),
                context.interaction_id,
                record.ephemeral_override,
            )
        return record


async def _resolve_effect(
    context: RequestContext, cached_game: CachedGame, resolver: EffectResolver
) -> TapEffect:
    record = cached_game.record
    # A tap can arrive twice, across a restart or in two processes.
    if record.result or record.has_interaction(context.interaction_id):
        return ignore_tap(cached_game)
    if record.is_overdue(context.now):
        return TapEffect(is_resignation=True)
    effect = resolver(cached_game)
    effect = await effect if inspect.isawaitable(effect) else effect
    if effect.action and len(record.log) >= MAX_LOG_ENTRIES:
        raise UserError(
            ngettext(
                "This game has reached its limit of {n} tap. Give up to start another.",
                "This game has reached its limit of {n} taps. Give up to start another.",
                MAX_LOG_ENTRIES,
            )
        )
    return effect
