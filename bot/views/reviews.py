"""The pages of a game's review: one for each finding, and a summary."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

from discord import ButtonStyle

from domain.game_record import GameRecord
from domain.preferences import Preferences
from engine.grades import Grade
from engine.review import Review
from engine.review.evaluator import MoveQuality
from engine.review.findings import Finding
from locales import _
from renderer.chart import render_win_chart

from ..ui import custom_ids
from ..ui.attachments import (
    SceneAttachment,
    build_image_payload,
    get_render_options,
    render_attachment,
)
from ..ui.components import (
    MAX_SELECT_OPTIONS,
    Component,
    MessagePayload,
    build_button,
    build_media_gallery,
    build_rows,
    build_select,
    build_text_display,
)
from ..ui.formatting import format_outcome, format_relative_time
from .review_finding import FINDING_EMOJI, explain_finding, format_headline, get_solution_button_label
from .review_summary import (
    build_chart_points,
    format_best_outcome,
    format_chart_text,
    format_decision_summary,
    format_inconclusive_notice,
    is_chart_flat,
    iter_detail_lines,
)

CHART_FILENAME = "chances.png"
SUMMARY_PAGE_NUMBER = 0  # other pages are numbered by their move


class ReviewView(NamedTuple):
    record: GameRecord
    review: Review
    preferences: Preferences
    # The closing time of an open contest. Practice is locked until then, since its board may be public.
    open_until: datetime | None

    def build_finding_page(self, finding: Finding) -> MessagePayload:
        game, review = self.record.game, self.review
        scene, lines = explain_finding(game, review, finding)
        header = build_text_display(
            f"**{format_headline(finding)}**", format_inconclusive_notice(game, review)
        )
        # The losing move's page shows only its explanation.
        decision_summary = "" if finding.fatal else format_decision_summary(game, review)
        explanation = build_text_display(*lines, decision_summary, self._format_locked_notice())
        summary_id = custom_ids.ReviewPageControl(self.record.id, SUMMARY_PAGE_NUMBER)
        buttons = [
            *self._build_practice_buttons(finding),
            build_button(_("Whole game"), summary_id),
            *self._build_rated_game_buttons(),
        ]
        if self.preferences.text_board:  # `explanation` already names both moves
            scene = replace(scene, played=None, hint=None)
        footer = [explanation, *build_rows(buttons, 2)]
        return SceneAttachment(scene, self.preferences).build_payload([header], footer)

    def build_summary_page(self) -> MessagePayload:
        game, review, points = self.record.game, self.review, build_chart_points(self.review)
        headline = (
            format_headline(review.losing_move) if review.losing_move else format_best_outcome(game, review)
        )
        header = build_text_display(self._format_title(), headline, format_inconclusive_notice(game, review))
        lines = list(filter(None, (format_decision_summary(game, review), *iter_detail_lines(game, review))))
        best_line_button = build_button(_("Best line"), custom_ids.ReviewLineButton(self.record.id))
        footer = [
            *([build_text_display(*lines)] if lines else []),
            *self._build_finding_select(),
            *build_rows(
                [best_line_button, *self._build_rated_game_buttons()] if review.best.winnable else []
            ),
        ]
        if not review.initial_win_probability or is_chart_flat(points):
            return MessagePayload([header, *footer])
        chart_text = format_chart_text(points)
        render_chart = partial(render_win_chart, points, get_render_options(self.preferences))
        return build_image_payload(
            None if self.preferences.text_board else render_attachment(CHART_FILENAME, render_chart),
            [header, build_media_gallery(CHART_FILENAME, chart_text), *footer],
            lambda notice: [header, build_text_display(chart_text, notice), *footer],
        )

    def _format_title(self) -> str:
        game = self.record.game
        return "### " + format_outcome(
            game.table.is_won, game.is_clean_win, game.move_count, game.table.cleared_count
        )

    def _format_locked_notice(self) -> str:
        if not self.open_until:
            return ""
        return "-# 🔒 " + _(
            "You can practise this deal once it closes {when}.", when=format_relative_time(self.open_until)
        )

    def _build_finding_select(self) -> list[Component]:
        findings = sorted(self.review.findings[:MAX_SELECT_OPTIONS], key=lambda finding: finding.number)
        if not findings:
            return []
        options = {
            str(finding.number): f"{FINDING_EMOJI[finding.kind]} {format_headline(finding)}"
            for finding in findings
        }
        return [build_select(custom_ids.ReviewPageControl(self.record.id), _("Look at a move"), options, "")]

    def _build_practice_buttons(self, finding: Finding) -> list[Component]:
        game_id, buttons = self.record.id, list[Component]()
        if finding.location and not self.open_until:
            tap_index, draw_count = finding.location
            practice_id = custom_ids.PracticeDealButton(game_id, tap_index, draw_count=draw_count or None)
            buttons.append(build_button(_("Try from here"), practice_id, ButtonStyle.success))
        if finding.win:
            line_id = custom_ids.ReviewLineButton(game_id, move_number=finding.number)
            buttons.append(build_button(get_solution_button_label(), line_id, ButtonStyle.primary))
        return buttons

    def _build_rated_game_buttons(self) -> list[Component]:
        """Return a list with the "Rated game" button if the reviewed game is an easy win with no mistakes.

        Return an empty list otherwise, or if the game is rated or single-attempt.
        """
        record = self.record
        is_flawless = record.game.table.is_won and not self.review.get_move_numbers(MoveQuality.MISTAKE)
        is_casual = not (record.rating_kind or record.mode.is_single_attempt)
        if not (is_flawless and is_casual and record.grade is Grade.EASY):
            return []
        return [build_button(_("Rated game"), custom_ids.NewGameButton(record.id, is_rated=True))]
