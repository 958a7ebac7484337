"""The job that posts each guild's recap exactly once, across processes and crashes."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from functools import partial

import discord

from domain.calendar import DAILY_GRACE_PERIOD, DAY, get_closing_time, get_last_closed_day
from domain.contests import get_daily_contest_id
from domain.guild_config import GuildConfig, GuildFault, get_due_recap_hour
from locales import use_language
from services.guilds.language import get_guild_language
from services.guilds.recaps import DailySummary, RecapService
from services.guilds.reconciliation import ReconciliationService

from ..client.errors import DISCORD_ERRORS, ErrorCode
from ..client.throttle import RequestThrottle
from ..responses.delivery import DeliveryFallback, deliver_payload
from ..ui import custom_ids
from ..ui.components import MessagePayload, list_custom_ids
from ..views.recap import build_recap_message, build_recap_notification
from .scheduler import process_items_concurrently

HISTORY_PAGE_SIZE, MAX_HISTORY_MESSAGES = 100, 1000


class RecapJob:
    def __init__(
        self,
        client: discord.Client,
        throttle: RequestThrottle,
        recap_service: RecapService,
        reconciliation_service: ReconciliationService,
        get_time: Callable[[], datetime],
    ) -> None:
        self._client, self._throttle, self._get_time = client, throttle, get_time
        self._recap_service, self._reconciliation_service = recap_service, reconciliation_service

    async def post_due_recaps(self, now: datetime) -> None:
        day, due_guilds = get_last_closed_day(now), await self._recap_service.list_due_guilds(now)
        summary = await self._recap_service.build_daily_summary(day) if due_guilds else None

        async def deliver_recap(config: GuildConfig) -> None:
            await self._recap_service.deliver_recap(
                config, day, self._get_time(), partial(self._post_recap, config, day, summary)
            )

        while due_guilds:
            await process_items_concurrently(
                due_guilds, deliver_recap, lambda config: f"The recap in guild {config.id}"
            )
            due_guilds = await self._recap_service.list_due_guilds(now, after_id=due_guilds[-1].id)

    async def _post_recap(
        self, config: GuildConfig, day: date, summary: DailySummary | None
    ) -> GuildFault | None:
        recap = await self._recap_service.build_guild_recap(config, day)
        if recap.standings.rows or recap.champions:
            config = await self._reconciliation_service.validate_ping_role(config, self._get_time())
        with use_language(get_guild_language(config)):
            payload = build_recap_message(config, summary, recap)
            notification = build_recap_notification(config.ping_role_id) if config.ping_role_id else None
        if payload is None:
            return None
        assert config.recap_channel_id
        channel = self._client.get_partial_messageable(config.recap_channel_id, guild_id=config.id)

        async def send_payload(payload: MessagePayload, nonce_suffix: str = "") -> None:
            await self._throttle.acquire_slot()
            # Discord drops a second message with the same nonce, but only for a few minutes.
            await channel.send(**payload.to_send_kwargs(), nonce=f"{config.id:x}-{day:%y%m%d}{nonce_suffix}")

        try:
            if self._is_duplicate_possible(config, day) and await self._is_recap_posted(channel, day):
                return None
            delivery = await deliver_payload(
                payload, [send_payload], {DeliveryFallback.TEXT: _is_image_forbidden}
            )
        except discord.NotFound:
            return GuildFault.RECAP_CHANNEL_DELETED
        except discord.Forbidden:
            return GuildFault.RECAP_FORBIDDEN
        if notification:
            with suppress(*DISCORD_ERRORS):  # The recap is posted, so a failed ping isn't retried.
                await send_payload(notification, "p")
        return GuildFault.RECAP_IMAGE_FORBIDDEN if DeliveryFallback.TEXT in delivery.fallbacks else None

    def _is_duplicate_possible(self, config: GuildConfig, day: date) -> bool:
        """Return whether the recap of `day` may have been posted already.

        That is possible if an earlier attempt claimed the recap and then crashed. It is also possible if the
        recap is overdue, because the database may have been restored from a backup made before the post.
        """
        is_late = config.recap_hour < get_due_recap_hour(self._get_time()) or config.recap_day != day - DAY
        return is_late or config.recap_claimed_at is not None

    async def _is_recap_posted(self, channel: discord.PartialMessageable, day: date) -> bool:
        review_id = str(custom_ids.ReviewAttemptButton(get_daily_contest_id(day)))

        def is_recap(message_custom_ids: list[str | None]) -> bool:
            # A recap without a daily has only the play button. A scoreboard and a lobby have others too.
            return review_id in message_custom_ids or message_custom_ids == [
                str(custom_ids.PlayDailyButton())
            ]

        earliest_post_time = get_closing_time(day) - DAILY_GRACE_PERIOD
        message_count = 0
        await self._throttle.acquire_slot()
        with suppress(discord.Forbidden):
            async for message in channel.history(limit=MAX_HISTORY_MESSAGES):
                if message.created_at < earliest_post_time:
                    break
                if message.author == self._client.user and is_recap(list_custom_ids(message)):
                    return True
                if (message_count := message_count + 1) % HISTORY_PAGE_SIZE == 0:
                    await self._throttle.acquire_slot()
        return False


def _is_image_forbidden(error: Exception) -> bool:
    # Without access the text would be rejected too, and Discord bans a bot for many 403s.
    return isinstance(error, discord.Forbidden) and error.code != ErrorCode.MISSING_ACCESS
