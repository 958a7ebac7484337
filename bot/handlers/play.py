"""The handler for `/pyramid play`, and for the buttons that start or resume a game outside a contest."""

from dataclasses import replace

import discord

from domain.guild_config import GuildConfig
from engine.grades import RATED
from engine.variants import DAILY_VARIANT, DEFAULT_VARIANT, Variant
from locales import _
from services.errors import UserError
from services.game_cache import GameCache
from services.game_start.custom_decks import CustomDeckService
from services.game_start.deal_options import DealOptions
from services.game_start.games import GameConflict, GameStartService, StartResult, build_opening_actions
from services.guilds.config import GuildConfigService
from services.reviews import ReviewService

from ..board.updater import BoardUpdater
from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..views.play import (
    DECK_COMPONENT_ID,
    build_answered_prompt,
    build_custom_deck_prompt,
    build_other_game_buttons,
    build_practice_deal_prompt,
    build_ranked_game_prompt,
)
from .guild_config import load_guild_config


class PlayHandler:
    """The handler that starts and resumes ranked and practice games.

    In its methods, `ephemeral` is the player's explicit choice of visibility, or None for the default.
    """

    def __init__(
        self,
        start_service: GameStartService,
        custom_deck_service: CustomDeckService,
        review_service: ReviewService,
        game_cache: GameCache,
        guild_config_service: GuildConfigService,
        board_updater: BoardUpdater,
    ) -> None:
        self._start_service = start_service
        self._custom_deck_service = custom_deck_service
        self._review_service = review_service
        self._game_cache = game_cache
        self._guild_config_service = guild_config_service
        self._board_updater = board_updater

    async def handle_command(
        self,
        responder: InteractionResponder,
        options: DealOptions,
        deck_text: str | None,
        ephemeral: bool | None,
    ) -> None:
        if deck_text is None:
            await self._start_game(responder, options, ephemeral)
        elif options.grade:
            raise UserError(_("Your own deck has no difficulty. Leave out `deck` or `difficulty`."))
        else:
            await self._start_custom_deck(responder, deck_text, options.variant or DEFAULT_VARIANT, ephemeral)
            if options.is_proven_winnable is not None:
                await responder.send_ephemeral_text(_("`deals` doesn't apply to your own deck."))
        if ephemeral is False:
            config = await self._guild_config_service.get_config(responder.context.guild_id)
            if not config.is_public_channel(*responder.channel_ids):
                await responder.send_ephemeral_text(_("This server keeps boards private in this channel."))

    async def handle_play_button(
        self, responder: InteractionResponder, custom_id: custom_ids.StartGameButton
    ) -> None:
        variant = custom_id.variant or (DAILY_VARIANT if custom_id.grade else None)
        options = DealOptions(variant, custom_id.grade, excludes_practice=custom_id.excludes_practice)
        await self._start_game(responder, options)

    async def start_new_game(
        self, responder: InteractionResponder, custom_id: custom_ids.NewGameButton
    ) -> None:
        record = await self._game_cache.get_owned_record(responder.context, custom_id.game_id)
        options = DealOptions(grade=RATED) if custom_id.is_rated else DealOptions.from_game_record(record)
        await self._start_game(
            responder, options, record.ephemeral_override, expects_new=True, in_place=not custom_id.is_rated
        )

    async def start_own_game(
        self, responder: InteractionResponder, custom_id: custom_ids.StartOwnGameButton
    ) -> None:
        """Resume a spectator's running game, or start a new game of `custom_id.variant`."""
        config = await self._configure_visibility(responder, None)
        await self._start_game(responder, DealOptions(), config=config._replace(variant=custom_id.variant))

    async def replace_game(
        self, responder: InteractionResponder, custom_id: custom_ids.ReplaceGameButton
    ) -> None:
        await _close_replacement_prompt(responder)
        options = DealOptions(custom_id.variant, custom_id.grade, custom_id.is_proven_winnable)
        await self._start_game(responder, options, custom_id.is_ephemeral, resign_game_id=custom_id.game_id)

    async def replace_with_custom_deck(
        self, responder: InteractionResponder, custom_id: custom_ids.ReplaceWithDeckButton
    ) -> None:
        await _close_replacement_prompt(responder)
        prompt = responder.interaction.message
        assert prompt
        deck_display = discord.ui.LayoutView.from_message(prompt).find_item(DECK_COMPONENT_ID)
        if not isinstance(deck_display, discord.ui.TextDisplay):
            raise UserError(
                _("That question is out of date, and nothing has changed. Please send the deck again.")
            )
        await self._start_custom_deck(
            responder, deck_display.content, custom_id.variant, custom_id.is_ephemeral, custom_id.game_id
        )

    async def start_practice_deal(
        self, responder: InteractionResponder, custom_id: custom_ids.PracticeDealButton
    ) -> None:
        await _close_replacement_prompt(responder)
        context, contest_id = responder.context, custom_id.contest_id
        contest = await self._review_service.get_closed_contest(context, contest_id)
        opening = None
        if custom_id.start_tap_index:
            record = await self._review_service.get_owned_finished_game(context, contest_id)
            opening = build_opening_actions(record.game, custom_id.start_tap_index, custom_id.draw_count or 0)
        ephemeral = await self._start_service.get_ephemeral_override(context, contest_id)
        config = await self._configure_visibility(responder, ephemeral)
        result = await self._start_service.start_practice_game(
            context, contest.deal, contest.id, custom_id.resign_game_id, opening, ephemeral
        )
        if isinstance(result, GameConflict):
            confirm_id = replace(custom_id, resign_game_id=result.running_game.id)
            prompt = build_practice_deal_prompt(result.running_game, contest.deal, confirm_id, ephemeral)
            await responder.send_message(prompt, ephemeral=True)
        else:
            await self._send_board(responder, result, config, ephemeral)

    async def resume_game(
        self, responder: InteractionResponder, custom_id: custom_ids.ResumeGameButton
    ) -> None:
        await _close_replacement_prompt(responder)
        record = await self._game_cache.get_owned_record(responder.context, custom_id.game_id)
        config = await self._configure_visibility(responder, custom_id.is_ephemeral)
        await self._send_board(responder, StartResult(record, is_new=False), config, custom_id.is_ephemeral)

    async def _start_game(
        self,
        responder: InteractionResponder,
        options: DealOptions,
        ephemeral: bool | None = None,
        *,
        resign_game_id: int | None = None,
        config: GuildConfig | None = None,
        expects_new: bool = False,
        in_place: bool = False,
    ) -> None:
        config = config or await self._configure_visibility(responder, ephemeral)
        context, options = responder.context, options.validate_options(config)
        # After a "thinking…" placeholder, an edit would apply to the placeholder instead of the board.
        on_wait = (lambda: None) if in_place else responder.show_loading_state
        result = await self._start_service.start_ranked_game(
            context, options, config, on_wait, resign_game_id, ephemeral
        )
        if isinstance(result, GameConflict):
            options = options.apply_defaults(config)
            remaining_game_count = await self._start_service.count_remaining_scored_games(
                context, result.running_game, bool(options.is_proven_winnable)
            )
            prompt = build_ranked_game_prompt(result.running_game, options, ephemeral, remaining_game_count)
            await responder.send_message(prompt, ephemeral=True)
            return
        await self._send_board(responder, result, config, ephemeral, in_place=in_place)
        # The second tap of a slow double tap finds the game on this message, or not yet on any.
        if expects_new and result.record.board_ref.message_id not in (0, responder.message_id):
            await responder.send_ephemeral_text(_("You had this game running already, so I brought it back."))
        elif not expects_new and (buttons := build_other_game_buttons(result, options)):
            await responder.send_ephemeral_text(_("Or go to another game:"), *buttons)

    async def _start_custom_deck(
        self,
        responder: InteractionResponder,
        deck_text: str,
        variant: Variant,
        ephemeral: bool | None,
        resign_game_id: int | None = None,
    ) -> None:
        config = await self._configure_visibility(responder, ephemeral)
        deal = await self._custom_deck_service.parse_custom_deal(responder.context, deck_text, variant)
        result = await self._start_service.start_practice_game(
            responder.context, deal, resign_game_id=resign_game_id, ephemeral=ephemeral
        )
        if isinstance(result, GameConflict):
            prompt = build_custom_deck_prompt(result.running_game, deal, ephemeral)
            await responder.send_message(prompt, ephemeral=True)
        else:
            await self._send_board(responder, result, config, ephemeral)

    async def _configure_visibility(
        self, responder: InteractionResponder, ephemeral: bool | None
    ) -> GuildConfig:
        """Set whether `responder` defers ephemerally, and return the guild config used for that decision.

        `ephemeral` overrides the player's visibility preference unless it is None.
        """
        config = await load_guild_config(self._guild_config_service, responder)
        responder.defer_ephemeral = _is_ephemeral(responder, config, ephemeral)
        return config

    async def _send_board(
        self,
        responder: InteractionResponder,
        result: StartResult,
        config: GuildConfig,
        ephemeral: bool | None,
        *,
        in_place: bool = False,
    ) -> None:
        """Send the board of `result`.

        If `in_place` is true, edit the tapped message instead of sending a new message, unless the tapped
        message's visibility differs from the board's or the game has a newer message. `ephemeral` overrides
        the visibility choice stored with the game unless it is None.
        """
        record = result.record
        override = record.ephemeral_override if ephemeral is None else ephemeral
        # A public rated game from another guild would show points that this guild doesn't count.
        must_be_ephemeral = record.mode.is_single_attempt or record.guild_id != responder.context.guild_id
        ephemeral = must_be_ephemeral or _is_ephemeral(responder, config, override)
        in_place = (
            in_place
            and responder.source_message_ref.is_ephemeral == ephemeral
            and responder.message_id >= record.board_ref.message_id
        )
        await self._board_updater.send_board(
            responder, record, ephemeral=ephemeral, ephemeral_override=override, in_place=in_place
        )
        if result.resigned_game:
            await self._board_updater.refresh_board(responder, result.resigned_game)


async def _close_replacement_prompt(responder: InteractionResponder) -> None:
    """Disable the buttons of the tapped message, if it is a replacement prompt.

    Call this before any other response: after sending a new message, the interaction can no longer edit an
    ephemeral prompt.
    """
    assert responder.interaction.message
    if payload := build_answered_prompt(responder.interaction.message):
        await responder.edit_message(payload)


def _is_ephemeral(responder: InteractionResponder, config: GuildConfig, override: bool | None) -> bool:
    is_requested = responder.context.preferences.ephemeral_boards if override is None else override
    return is_requested or not config.is_public_channel(*responder.channel_ids)
