"""The handler for the buttons that step through a winning line."""

from engine.table import Table
from locales import _
from services.context import RequestContext
from services.errors import UserError
from services.reviews import ReviewService

from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..views.best_line import WinningLine, build_step_message


class BestLineHandler:
    def __init__(self, review_service: ReviewService) -> None:
        self._review_service = review_service

    async def show_step(self, responder: InteractionResponder, custom_id: custom_ids.BestLineButton) -> None:
        """Edit the message to show `custom_id.step`, or send a new message if `custom_id.step` is None."""
        line = await self._load_line(responder.context, custom_id)
        payload = build_step_message(line, custom_id, responder.context.preferences)
        if custom_id.step is None:
            await responder.send_message(payload, ephemeral=True)
        else:
            await responder.edit_message(payload)

    async def _load_line(self, context: RequestContext, custom_id: custom_ids.BestLineButton) -> WinningLine:
        """Load the winning line of the finding in `custom_id`, or else the deal's best solution."""
        if isinstance(custom_id, custom_ids.ReviewLineButton):
            # The review may hold a shorter win than the one stored with the deal.
            record = await self._review_service.get_owned_finished_game(context, custom_id.contest_id)
            review = await self._review_service.get_review(context, record, lambda: None)
            solution, table = review.best, record.game.initial_table
            for finding in review.findings:
                if finding.number == custom_id.move_number and finding.win:
                    start_table = table.apply_line(finding.before)
                    return WinningLine(solution, start_table, finding.win, finding.number - 1)
        else:
            deal = (await self._review_service.get_closed_contest(context, custom_id.contest_id)).deal
            solution, table = deal.best, Table.from_deck(deal.variant, deal.deck)
        if not solution.line:
            raise UserError(_("No winning line is known for this deal."))
        return WinningLine(solution, table, solution.line)
