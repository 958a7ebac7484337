"""Handles taps on the buttons of a running game."""

from collections.abc import Awaitable, Callable
from functools import partial

from domain.game_record import GameRecord
from engine.coach.hints import is_loss_check_due
from engine.moves import DRAW, REDEAL
from services.completion import GameCompletionService, is_post_processing_required
from services.game_cache import ConfirmationPrompt
from services.taps import effects
from services.taps.effects import TapEffect
from services.taps.hints import HintService
from services.taps.processor import EffectResolver, TapProcessor

from ..board.result_text import format_rating_lines, is_rating_hidden
from ..board.updater import BoardUpdater
from ..load_shedding import LoadShedder
from ..responses.responder import InteractionResponder
from ..ui import custom_ids

_EFFECT_RESOLVERS: dict[type[custom_ids.BoardButton], EffectResolver] = {
    custom_ids.QuickDrawButton: effects.advance_stock,
    custom_ids.DrawButton: partial(effects.advance_stock, expected_move=DRAW),
    custom_ids.RedealButton: partial(effects.advance_stock, expected_move=REDEAL),
    custom_ids.RequestResignButton: lambda _: effects.request_confirmation(ConfirmationPrompt.GIVE_UP),
    custom_ids.DismissPromptButton: lambda _: TapEffect(),
    custom_ids.ConfirmResignButton: lambda _: TapEffect(is_resignation=True),
    custom_ids.SpacerButton: effects.ignore_tap,
}
BOARD_BUTTON_CLASSES = (
    custom_ids.CardButton,
    custom_ids.UndoButton,
    custom_ids.HintButton,
    custom_ids.RewindButton,
    *_EFFECT_RESOLVERS,
)


class BoardHandler:
    def __init__(
        self,
        tap_processor: TapProcessor,
        hint_service: HintService,
        completion_service: GameCompletionService,
        board_updater: BoardUpdater,
        load_shedder: LoadShedder,
        on_challenge_finished: Callable[[InteractionResponder, GameRecord], Awaitable[None]],
        on_daily_finished: Callable[[InteractionResponder, GameRecord], Awaitable[None]],
        on_puzzle_tap: Callable[[InteractionResponder, GameRecord], Awaitable[None]],
    ) -> None:
        self._tap_processor = tap_processor
        self._hint_service = hint_service
        self._completion_service = completion_service
        self._board_updater = board_updater
        self._load_shedder = load_shedder
        self._on_challenge_finished = on_challenge_finished
        self._on_daily_finished = on_daily_finished
        self._on_puzzle_tap = on_puzzle_tap

    async def handle_tap(self, responder: InteractionResponder, custom_id: custom_ids.BoardButton) -> None:
        """Commit the action of `custom_id`, then respond with the game's current board."""
        context, resolver = responder.context, self._get_effect_resolver(custom_id)
        with self._load_shedder.track_move(context.interaction_id):
            cached_game = await self._tap_processor.process_tap(
                context, custom_id.game_id, responder.source_message_ref, resolver
            )
        await self._board_updater.update_board(responder, cached_game)
        record = cached_game.record
        if is_rating_hidden(cached_game) and (rating_lines := format_rating_lines(record)):
            await responder.send_ephemeral_text("\n".join(rating_lines))
        if record.mode.is_puzzle:
            await self._on_puzzle_tap(responder, record)
        elif record.has_interaction(context.interaction_id) and is_loss_check_due(record.game):
            await responder.acknowledge_interaction()
            if await self._hint_service.detect_loss(record):
                await self._board_updater.update_board(responder, cached_game)
        elif is_post_processing_required(record):
            await responder.acknowledge_interaction()
            await self._completion_service.post_process_game(
                record, partial(self._on_challenge_finished, responder, record)
            )
            await self._board_updater.update_board(responder, cached_game)
        if record.mode.is_daily and record.result:
            await self._on_daily_finished(responder, record)

    def _get_effect_resolver(self, custom_id: custom_ids.BoardButton) -> EffectResolver:
        match custom_id:
            case custom_ids.CardButton(position=position):
                return partial(effects.select_card, position=position)
            case custom_ids.UndoButton(confirmed=confirmed):
                return partial(effects.undo_move, confirmed=confirmed)
            case custom_ids.HintButton(confirmed=confirmed):
                return partial(self._hint_service.request_hint, confirmed=confirmed)
            case custom_ids.RewindButton():
                return self._hint_service.request_rewind
        return _EFFECT_RESOLVERS[type(custom_id)]
