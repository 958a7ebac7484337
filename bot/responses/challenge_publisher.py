"""Delivery of each challenge's public messages: the invitation, the result and the completion notice."""

from datetime import datetime
from functools import partial

import discord
from cachetools import LRUCache

from domain.contests import Challenge, Contest
from domain.duels import DuelOutcome
from domain.game_record import DM_GUILD_ID, MessageRef
from locales import get_language, use_language
from locales.catalogues import resolve_language
from services.game_start.challenges import ChallengeScoreboard, ChallengeService
from services.guilds.config import GuildConfigService
from services.guilds.language import get_guild_language
from services.preferences import PreferencesService

from ..client.errors import DISCORD_ERRORS
from ..client.throttle import RequestThrottle
from ..ui.components import MessagePayload
from ..views import challenge_messages
from .delivery import DeliveryStrategy
from .editing import EditToken, get_edit_strategies
from .live_messages import EditOutcome, RefreshCoalescer, try_delivery_strategies
from .responder import InteractionResponder

MAX_CACHED_CHALLENGES = 1000


class ChallengePublisher:
    def __init__(
        self,
        client: discord.Client,
        throttle: RequestThrottle,
        coalescer: RefreshCoalescer,
        challenge_service: ChallengeService,
        config_service: GuildConfigService,
        preferences_service: PreferencesService,
    ) -> None:
        self._client = client
        self._throttle = throttle
        self._coalescer = coalescer
        self._challenge_service = challenge_service
        self._config_service = config_service
        self._preferences_service = preferences_service
        # Where the bot isn't a member, only an interaction's webhook can edit the message.
        self._edit_tokens = LRUCache[int, EditToken](MAX_CACHED_CHALLENGES)
        # Cached because the scheduled job has no interaction to read the language from.
        self._invitation_languages = LRUCache[int, str](MAX_CACHED_CHALLENGES)

    async def build_ephemeral_message(
        self, challenge: Challenge, contest: Contest, viewer_id: int
    ) -> MessagePayload:
        if not challenge.is_settled:
            if result := await self._challenge_service.get_player_result(challenge, viewer_id):
                return challenge_messages.build_waiting_message(challenge, contest, viewer_id, result)
            return await self._build_invitation(challenge, contest)
        scoreboard = await self._challenge_service.get_scoreboard(challenge, contest, viewer_id)
        is_only_finisher = await self._challenge_service.is_only_finisher(challenge, viewer_id)
        return challenge_messages.build_ephemeral_result(
            challenge, contest, scoreboard, viewer_id, is_only_finisher=is_only_finisher
        )

    async def build_public_message(
        self, challenge: Challenge, contest: Contest, *, ping: bool = False
    ) -> MessagePayload:
        with use_language(await self._get_challenge_language(challenge)):
            if not challenge.is_settled:
                return await self._build_invitation(challenge, contest, ping=ping)
            scoreboard = await self._challenge_service.get_scoreboard(challenge, contest)
            return challenge_messages.build_public_result(challenge, contest, scoreboard)

    async def post_invitation(
        self, responder: InteractionResponder, challenge: Challenge, contest: Contest, *, ping: bool
    ) -> MessageRef:
        self._invitation_languages[challenge.id] = get_language().code
        payload = await self.build_public_message(challenge, contest, ping=ping)
        send_result = await responder.send_message(payload, ephemeral=False)
        self._edit_tokens[challenge.id] = EditToken.from_responder(responder)
        await self._challenge_service.update_message_ref(
            challenge.id, send_result.message_ref, bot_is_member=responder.has_channel_access
        )
        return send_result.message_ref

    async def record_interaction(self, responder: InteractionResponder, challenge: Challenge) -> None:
        """Update the message reference, bot membership and edit token of `challenge` from `responder`."""
        message_ref, has_channel_access = challenge.message_ref, responder.has_channel_access
        if not (message_ref.message_id or responder.source_message_ref.is_ephemeral):
            message_ref = responder.source_message_ref  # The post succeeded, but Discord's response was lost.
        if (message_ref, has_channel_access) != (challenge.message_ref, challenge.bot_is_member):
            await self._challenge_service.update_message_ref(
                challenge.id, message_ref, bot_is_member=has_channel_access
            )
        if responder.message_id == message_ref.message_id and not has_channel_access:
            # The interaction's webhook can edit the message only after an acknowledgement.
            await responder.acknowledge_interaction()
            self._edit_tokens[challenge.id] = EditToken.from_responder(responder)

    async def refresh_message(
        self, challenge_id: int, now: datetime, *, has_channel_access: bool
    ) -> EditOutcome:
        """Edit the public message of `challenge_id` to show its current state.

        The edit may use the bot's token only if `has_channel_access` is true. Raise one of `DISCORD_ERRORS`
        on a transient failure.
        """

        async def edit_message() -> EditOutcome:
            challenge, contest = await self._challenge_service.refresh_challenge(challenge_id, now)
            if not challenge.message_ref.message_id:
                return EditOutcome.UNREACHABLE
            payload = await self.build_public_message(challenge, contest)
            client = self._client if has_channel_access else None
            token = self._edit_tokens.get(challenge.id)
            return await try_delivery_strategies(
                payload, get_edit_strategies(challenge.message_ref, token, client)
            )

        return await self._coalescer.request_refresh(challenge_id, edit_message)

    async def announce_result(
        self, challenge_id: int, now: datetime, responder: InteractionResponder | None = None
    ) -> None:
        """Update the message of `challenge_id` with the result, and post the completion notice once.

        `responder` is the interaction that may have ended the challenge. This method is idempotent. If the
        message can't be edited, the next interaction on that message updates it.
        """
        challenge, contest = await self._challenge_service.refresh_challenge(challenge_id, now)
        refresh_message = partial(
            self.refresh_message,
            challenge_id,
            now,
            has_channel_access=_has_channel_access(challenge, responder),
        )
        if not challenge.is_settled:
            if challenge.is_open_to_all or challenge.is_abandoned:
                await refresh_message()
            return
        edit_outcome = await refresh_message()
        if not await self._challenge_service.claim_announcement(challenge_id):
            return
        if challenge.guild_id == DM_GUILD_ID or challenge.message_ref.is_ephemeral:
            return
        scoreboard = await self._challenge_service.get_scoreboard(challenge, contest)
        has_outcome = challenge.outcome not in (None, DuelOutcome.WITHDRAWN)
        if not (scoreboard.standings.rows or has_outcome or edit_outcome is EditOutcome.ARCHIVED):
            return
        try:
            is_posted = await self._post_notice(challenge, scoreboard, edit_outcome, responder)
        except DISCORD_ERRORS:
            await self._challenge_service.release_announcement(challenge_id)
            raise
        if is_posted and edit_outcome is EditOutcome.ARCHIVED:
            await refresh_message()

    async def _build_invitation(
        self, challenge: Challenge, contest: Contest, *, ping: bool = False
    ) -> MessagePayload:
        finisher_count = await self._challenge_service.count_finished_attempts(challenge)
        return challenge_messages.build_invitation(challenge, contest, finisher_count, ping=ping)

    async def _post_notice(
        self,
        challenge: Challenge,
        scoreboard: ChallengeScoreboard,
        edit_outcome: EditOutcome,
        responder: InteractionResponder | None,
    ) -> bool:
        """Post the completion notice to the channel, or else as a follow-up of `responder`.

        The channel is skipped if `edit_outcome`, the result of editing the message of `challenge`, is
        `UNREACHABLE`. Return whether the notice was posted.
        """
        requester_id = responder.context.player_id if responder else 0
        recipient_ids = await self._challenge_service.list_ping_recipients(
            challenge, scoreboard, requester_id
        )
        with use_language(await self._get_challenge_language(challenge)):
            payload = challenge_messages.build_completion_notice(challenge, scoreboard, recipient_ids)
        channel_id = challenge.message_ref.channel_id
        strategies: list[DeliveryStrategy[object]] = []
        if edit_outcome is not EditOutcome.UNREACHABLE and _has_channel_access(challenge, responder):
            await self._throttle.acquire_slot()
            channel = self._client.get_partial_messageable(channel_id)
            strategies.append(lambda payload: channel.send(**payload.to_send_kwargs(), nonce=challenge.id))
        if responder and responder.interaction.channel_id == channel_id:
            strategies.append(lambda payload: responder.interaction.followup.send(**payload.to_send_kwargs()))
        return await try_delivery_strategies(payload, strategies) is EditOutcome.SUCCEEDED

    async def _get_challenge_language(self, challenge: Challenge) -> str:
        if challenge.guild_id != DM_GUILD_ID:
            return get_guild_language(await self._config_service.get_config(challenge.guild_id))
        language = (await self._preferences_service.get_preferences(challenge.host_id or 0)).language
        return resolve_language(language, self._invitation_languages.get(challenge.id, get_language().code))


def _has_channel_access(challenge: Challenge, responder: InteractionResponder | None) -> bool:
    return responder.has_channel_access if responder else challenge.bot_is_member
