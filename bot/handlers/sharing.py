"""The handler for the buttons that share a finished game in a channel."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from cachetools import LRUCache

from locales import _
from renderer.replay import render_replay
from services.errors import UserError
from services.rate_limits import RateLimiter
from services.reviews import ReviewService
from services.stats import StatsService
from services.workers.pool import JobPriority, SolverBusyError, WorkerPool

from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..ui.attachments import get_render_options
from ..views.sharing import build_replay_message, build_result_message, format_deal_standings

SHARE_COOLDOWN = timedelta(minutes=10)  # per custom id and channel
MAX_TRACKED_SHARES = 1000


class ShareHandler:
    def __init__(
        self,
        review_service: ReviewService,
        stats_service: StatsService,
        worker_pool: WorkerPool,
        rate_limiter: RateLimiter,
        show_challenge: Callable[[InteractionResponder, int], Awaitable[None]],
    ) -> None:
        self._review_service = review_service
        self._stats_service = stats_service
        self._worker_pool = worker_pool
        self._rate_limiter = rate_limiter
        self._show_challenge = show_challenge
        self._share_times = LRUCache[tuple[custom_ids.GameCustomId, int | None], datetime](MAX_TRACKED_SHARES)

    async def share_result(
        self, responder: InteractionResponder, custom_id: custom_ids.ShareResultButton
    ) -> None:
        """Post the result of the daily `custom_id.game_id` publicly."""
        context = responder.context
        record = await self._review_service.get_owned_finished_game(context, custom_id.game_id)
        is_listed = await self._stats_service.is_listed(context)
        with self.enforce_cooldown(responder, custom_id):
            review = None
            with suppress(SolverBusyError, UserError):  # The result is still posted without a review.
                review = await self._review_service.get_review(context, record, on_wait=lambda: None)
            payload = build_result_message(record, context.display_name, review, show_points=is_listed)
            await responder.send_message(payload, ephemeral=False)

    async def share_replay(
        self, responder: InteractionResponder, custom_id: custom_ids.ShareReplayButton
    ) -> None:
        context = responder.context
        record = await self._review_service.get_owned_finished_game(context, custom_id.game_id)
        await self._review_service.get_closed_contest(context, record.id)
        with self.enforce_cooldown(responder, custom_id):
            # A loading state would leave a public message behind if rendering failed.
            await responder.acknowledge_interaction()
            animation = await self._worker_pool.run_job(
                render_replay,
                record.game,
                get_render_options(context.preferences),
                record.par,
                record.deal.best.exact,
                priority=JobPriority.NORMAL,
                player_id=context.player_id,
            )
            payload = build_replay_message(record, context.display_name, animation)
            await responder.send_message(payload, ephemeral=False)

    async def show_deal_standings(
        self, responder: InteractionResponder, custom_id: custom_ids.DealStandingsButton
    ) -> None:
        """Show the standings of `custom_id.contest_id` to any user, with no owner check."""
        context = responder.context
        contest = await self._review_service.get_contest(custom_id.contest_id)
        if contest.mode.is_challenge:  # An open challenge shows its invitation instead.
            await self._show_challenge(responder, contest.id)
            return
        await self._review_service.get_closed_contest(context, custom_id.contest_id)
        standings = await self._stats_service.get_deal_standings(
            context, responder.source_message_ref.channel_id, contest
        )
        await responder.send_ephemeral_text(format_deal_standings(standings))

    @contextmanager
    def enforce_cooldown(
        self, responder: InteractionResponder, custom_id: custom_ids.GameCustomId
    ) -> Iterator[None]:
        """Raise `UserError` if `custom_id` was shared in this channel within `SHARE_COOLDOWN`.

        This prevents duplicate posts when a user taps again during a slow render. An exception in the `with`
        block resets the cooldown.
        """
        key, now = (custom_id, responder.interaction.channel_id), responder.context.now
        if key in self._share_times and now - self._share_times[key] < SHARE_COOLDOWN:
            raise UserError(_("You have just shared that here."))
        self._rate_limiter.acquire_token(responder.context.player_id)
        self._share_times[key] = now
        try:
            yield
        except BaseException:
            self._share_times.pop(key, None)
            raise
