"""Handlers for `/pyramid challenge` and the buttons of its messages."""

from contextlib import suppress

import discord

from domain.contests import Challenge, Contest
from domain.game_record import GameRecord
from services.game_start.challenges import ChallengeService, Opponent, validate_opponent
from services.game_start.deal_options import DealOptions
from services.guilds.config import GuildConfigService
from services.workers.pool import SolverBusyError

from ..board.updater import BoardUpdater
from ..client.errors import DISCORD_ERRORS
from ..responses.challenge_publisher import ChallengePublisher
from ..responses.live_messages import EditOutcome
from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..views.challenge_messages import (
    format_delayed_close_notice,
    format_duplicate_notice,
    format_ephemeral_invitation_notice,
)
from .guild_config import load_guild_config


class ChallengeHandler:
    def __init__(
        self,
        challenge_service: ChallengeService,
        config_service: GuildConfigService,
        publisher: ChallengePublisher,
        board_updater: BoardUpdater,
    ) -> None:
        self._challenge_service = challenge_service
        self._config_service = config_service
        self._publisher = publisher
        self._board_updater = board_updater
        self._posting_ids = set[int]()  # challenges whose invitation is being posted

    async def handle_command(
        self, responder: InteractionResponder, player: discord.User | None, options: DealOptions
    ) -> None:
        if player:
            validate_opponent(responder.context, player.id, is_bot=player.bot)
        opponent = Opponent(player.id, player.display_name) if player else None
        await self._create_challenge(responder, opponent, options)

    async def create_rematch(
        self, responder: InteractionResponder, custom_id: custom_ids.RematchButton
    ) -> None:
        opponent, options = await self._challenge_service.get_rematch_options(
            responder.context, custom_id.contest_id
        )
        await self._create_challenge(responder, opponent, options)

    async def join_challenge(
        self, responder: InteractionResponder, custom_id: custom_ids.JoinChallengeButton
    ) -> None:
        challenge, contest = await self._challenge_service.refresh_challenge(
            custom_id.contest_id, responder.context.now
        )
        if record := await self._challenge_service.join_challenge(responder.context, challenge, contest):
            await self._publisher.record_interaction(responder, challenge)
            await self._board_updater.send_board(responder, record, ephemeral=True)
        else:  # The challenge is settled, but its message could not be edited until this interaction.
            await self._update_source_message(responder, challenge.id)

    async def close_challenge(
        self, responder: InteractionResponder, custom_id: custom_ids.CloseChallengeButton
    ) -> None:
        """Withdraw or decline a duel, or end an open challenge early."""
        context = responder.context
        challenge, contest = await self._challenge_service.refresh_challenge(
            custom_id.contest_id, context.now
        )
        if not challenge.is_settled:
            await self._challenge_service.close_challenge(context, challenge)
        challenge, contest = await self._update_source_message(responder, challenge.id)
        if contest.closes_at and not challenge.is_settled:
            await responder.send_ephemeral_text(format_delayed_close_notice(contest.closes_at))
        await self._announce_result(responder, challenge.id)

    async def show_challenge(self, responder: InteractionResponder, challenge_id: int) -> None:
        """Show `challenge_id` in an ephemeral message, since its public message may have been deleted."""
        challenge, contest = await self._challenge_service.refresh_challenge(
            challenge_id, responder.context.now
        )
        payload = await self._publisher.build_ephemeral_message(
            challenge, contest, responder.context.player_id
        )
        await responder.send_message(payload, ephemeral=True)

    async def handle_game_finished(self, responder: InteractionResponder, record: GameRecord) -> None:
        await self._announce_result(responder, record.contest_id)

    async def _announce_result(self, responder: InteractionResponder, challenge_id: int) -> None:
        with suppress(SolverBusyError, *DISCORD_ERRORS):  # The scheduled job retries.
            await self._publisher.announce_result(challenge_id, responder.context.now, responder)

    async def _update_source_message(
        self, responder: InteractionResponder, challenge_id: int
    ) -> tuple[Challenge, Contest]:
        challenge, contest = await self._challenge_service.refresh_challenge(
            challenge_id, responder.context.now
        )
        if responder.source_message_ref.is_ephemeral:
            payload = await self._publisher.build_ephemeral_message(
                challenge, contest, responder.context.player_id
            )
        else:
            payload = await self._publisher.build_public_message(challenge, contest)
        await responder.edit_message(payload)
        return challenge, contest

    async def _create_challenge(
        self, responder: InteractionResponder, opponent: Opponent | None, options: DealOptions
    ) -> None:
        context = responder.context
        # A duel defers ephemerally: a public deferral would be edited into the invitation, and an edit
        # pings nobody.
        responder.defer_ephemeral = bool(opponent and opponent.id)
        config = await load_guild_config(self._config_service, responder)
        options = options.validate_options(config)
        self._posting_ids.add(context.interaction_id)
        try:
            challenge_id = await self._challenge_service.create_challenge(
                context, opponent, options, config, responder.show_loading_state
            )
            is_posting = challenge_id in self._posting_ids
            challenge, contest = await self._challenge_service.refresh_challenge(challenge_id, context.now)
            if challenge_id == context.interaction_id:
                await self._post_invitation(responder, challenge, contest, ping=challenge.was_pinged)
                return
        finally:
            self._posting_ids.discard(context.interaction_id)
        if (
            is_posting
            or challenge.message_ref.is_ephemeral
            or await self._refresh_invitation(responder, challenge_id)
        ):
            await self.show_challenge(responder, challenge_id)
            await responder.send_ephemeral_text(format_duplicate_notice())
        else:
            await self._post_invitation(responder, challenge, contest, ping=False)

    async def _refresh_invitation(self, responder: InteractionResponder, challenge_id: int) -> bool:
        """Edit the invitation of `challenge_id`, and return whether the edit succeeded."""
        outcome = await self._publisher.refresh_message(
            challenge_id, responder.context.now, has_channel_access=responder.has_channel_access
        )
        return outcome is EditOutcome.SUCCEEDED

    async def _post_invitation(
        self, responder: InteractionResponder, challenge: Challenge, contest: Contest, *, ping: bool
    ) -> None:
        message_ref = await self._publisher.post_invitation(responder, challenge, contest, ping=ping)
        if message_ref.is_ephemeral and (notice := format_ephemeral_invitation_notice(challenge)):
            await responder.send_ephemeral_text(notice)
