"""The message for a closed daily."""

from domain.contests import Contest
from domain.preferences import Preferences
from engine.game import Game
from locales import _
from renderer.scene import Scene
from services.game_start.dailies import ClosedDaily

from ..ui import custom_ids
from ..ui.attachments import SceneAttachment
from ..ui.components import MessagePayload, build_button, build_rows, build_text_display
from ..ui.contest_buttons import build_practice_button, build_review_attempt_button
from ..ui.formatting import format_deal_name, format_par, format_result, join_fields


def build_closed_daily_message(daily: ClosedDaily, preferences: Preferences) -> MessagePayload:
    """Build a message with the initial table of `daily` and the player's result."""
    contest, attempt = daily
    buttons = [
        build_practice_button(contest),
        build_button(_("Best line"), custom_ids.BestLineButton(contest.id)),
    ]
    if attempt is None:
        result_text = _("You didn't play it.")
    else:
        result_text = format_result(attempt.result) if attempt.result else _("You didn't finish it.")
        buttons.insert(0, build_review_attempt_button(contest))
    header = [build_text_display(*_format_heading(contest))]
    footer = [build_text_display(result_text), *build_rows(buttons)]
    return SceneAttachment(build_initial_scene(contest), preferences).build_payload(header, footer)


def build_initial_scene(contest: Contest) -> Scene:
    deal = contest.deal
    game = Game.from_deck(deal.variant, deal.deck)
    return Scene(game.table, moves=game.move_count, par=deal.best.par, exact=deal.best.exact)


def _format_heading(contest: Contest) -> tuple[str, str]:
    subtitle = join_fields(format_deal_name(contest.deal), format_par(contest.deal))
    return "## " + _("Pyramid daily {day}", day=contest.day), subtitle
