"""The handler for `/pyramid puzzle`, a puzzle's buttons and shared puzzle posts."""

from contextlib import suppress

from cachetools import LRUCache

from domain.game_record import GameRecord
from locales import use_language
from services.game_cache import GameCache
from services.game_start.puzzles import PuzzleService
from services.guilds.config import GuildConfigService
from services.guilds.language import get_guild_language

from ..board.updater import BoardUpdater
from ..client.errors import DISCORD_ERRORS
from ..responses.editing import INTERACTION_TOKEN_TTL
from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..ui.components import MessagePayload
from ..views.puzzles import build_puzzle_post
from .guild_config import load_guild_config
from .sharing import ShareHandler

MAX_TRACKED_ATTEMPTS = 200


class PuzzleHandler:
    def __init__(
        self,
        puzzle_service: PuzzleService,
        game_cache: GameCache,
        guild_config_service: GuildConfigService,
        board_updater: BoardUpdater,
        share_handler: ShareHandler,
    ) -> None:
        self._puzzle_service = puzzle_service
        self._game_cache = game_cache
        self._guild_config_service = guild_config_service
        self._board_updater = board_updater
        self._share_handler = share_handler
        # By game id, the interaction on a post that started the game. Its token can edit the post
        # without any channel permission.
        self._post_responders = LRUCache[int, InteractionResponder](MAX_TRACKED_ATTEMPTS)

    async def start_next_puzzle(
        self, responder: InteractionResponder, custom_id: custom_ids.NextPuzzleButton | None = None
    ) -> None:
        record = await self._puzzle_service.start_next_puzzle(responder.context)
        is_from_board = bool(custom_id and custom_id.previous_game_id)
        await self._send_board(responder, record, is_from_board=is_from_board)
        await self._puzzle_service.pregenerate_puzzles(responder.context.player_id)

    async def update_shared_post(self, responder: InteractionResponder, record: GameRecord) -> None:
        """Refresh the post that `record` was started from, if the game is finished."""
        post_responder = self._post_responders.pop(record.id, None) if record.result else None
        if not post_responder:
            return
        token_age = responder.context.now - post_responder.context.now
        if token_age.total_seconds() < INTERACTION_TOKEN_TTL:
            with suppress(*DISCORD_ERRORS):  # The next attempt refreshes the post again.
                await post_responder.edit_message(await self._load_post(post_responder, record.contest_id))

    async def retry_puzzle(
        self, responder: InteractionResponder, custom_id: custom_ids.RetryPuzzleButton
    ) -> None:
        previous_attempt = await self._game_cache.get_owned_record(responder.context, custom_id.game_id)
        record = await self._puzzle_service.retry_puzzle(
            responder.context, previous_attempt, show_solution=custom_id.show_solution
        )
        await self._send_board(responder, record, is_from_board=True)

    async def share_puzzle(
        self, responder: InteractionResponder, custom_id: custom_ids.SharePuzzleButton
    ) -> None:
        record = await self._game_cache.get_owned_record(responder.context, custom_id.game_id)
        with self._share_handler.enforce_cooldown(responder, custom_id):
            await responder.send_message(await self._load_post(responder, record.contest_id), ephemeral=False)

    async def start_shared_puzzle(
        self, responder: InteractionResponder, custom_id: custom_ids.StartSharedPuzzleButton
    ) -> None:
        record = await self._puzzle_service.start_practice_puzzle(responder.context, custom_id.puzzle_id)
        # Acknowledging first makes the post, not the board, the message that `responder` can edit.
        await responder.acknowledge_interaction()
        self._post_responders[record.id] = responder
        await self._board_updater.send_board(responder, record, ephemeral=True, ephemeral_override=True)

    async def _send_board(
        self, responder: InteractionResponder, record: GameRecord, *, is_from_board: bool
    ) -> None:
        """Send the board of `record`, in place if `is_from_board` and the game has no newer message."""
        in_place = (
            is_from_board
            and responder.message_id >= record.board_ref.message_id
            and responder.source_message_ref.is_ephemeral
        )
        await self._board_updater.send_board(
            responder, record, ephemeral=True, ephemeral_override=True, in_place=in_place
        )

    async def _load_post(self, responder: InteractionResponder, puzzle_id: int) -> MessagePayload:
        """Load puzzle `puzzle_id` and its standings, and return its post in the guild's language."""
        puzzle = await self._puzzle_service.get_puzzle(puzzle_id)
        standings = await self._puzzle_service.get_first_attempt_standings(
            responder.context.guild_id, responder.source_message_ref.channel_id, puzzle_id
        )
        config = await load_guild_config(self._guild_config_service, responder)
        with use_language(get_guild_language(config)):
            return build_puzzle_post(puzzle, standings)
