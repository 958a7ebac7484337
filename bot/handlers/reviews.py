"""The handler for a finished game's review: one ephemeral message that opens on the top finding."""

import asyncio

from domain.game_record import GameRecord
from engine.review.findings import Finding
from services.reviews import ReviewService

from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..ui.components import MessagePayload
from ..views.reviews import ReviewView


class ReviewHandler:
    def __init__(self, review_service: ReviewService) -> None:
        self._review_service = review_service

    async def show_game_review(
        self, responder: InteractionResponder, custom_id: custom_ids.ReviewGameButton
    ) -> None:
        record = await self._review_service.get_owned_finished_game(responder.context, custom_id.game_id)
        await self._send_review(responder, record)

    async def show_attempt_review(
        self, responder: InteractionResponder, custom_id: custom_ids.ReviewAttemptButton
    ) -> None:
        record = await self._review_service.get_finished_attempt(responder.context, custom_id.contest_id)
        await self._send_review(responder, record)

    async def show_page(
        self, responder: InteractionResponder, custom_id: custom_ids.ReviewPageControl
    ) -> None:
        """Show the finding for the selected move, or the summary page if that move has no finding."""
        record = await self._review_service.get_owned_finished_game(responder.context, custom_id.game_id)
        view = await self._load_view(responder, record)
        number = responder.selected_values[0] if custom_id.move_number is None else str(custom_id.move_number)
        finding = next((finding for finding in view.review.findings if str(finding.number) == number), None)
        await responder.edit_message(await _render_page(view, finding))

    async def _send_review(self, responder: InteractionResponder, record: GameRecord) -> None:
        view = await self._load_view(responder, record)
        top_finding = next(iter(view.review.findings), None)
        await responder.send_message(await _render_page(view, top_finding), ephemeral=True)

    async def _load_view(self, responder: InteractionResponder, record: GameRecord) -> ReviewView:
        context = responder.context
        review = await self._review_service.get_review(context, record, responder.show_loading_state)
        contest = await self._review_service.get_contest(record.id)
        open_until = contest.closes_at if contest.is_open(context.now) else None
        return ReviewView(record, review, context.preferences, open_until)


async def _render_page(view: ReviewView, finding: Finding | None) -> MessagePayload:
    """Render the page for `finding`, or the summary page if `finding` is None.

    The summary's chart is rendered in a thread.
    """
    return view.build_finding_page(finding) if finding else await asyncio.to_thread(view.build_summary_page)
