"""Messages that share a finished game: a daily's result, a replay, and the standings on its deal."""

from textwrap import wrap

from discord import ButtonStyle

from domain.game_record import GameRecord
from domain.standings import Standings
from engine.review import Review
from engine.review.evaluator import MoveQuality
from engine.review.findings import FindingKind
from locales import _
from renderer.text.names import get_grade_name, get_variant_name

from ..ui import custom_ids
from ..ui.components import (
    MessagePayload,
    NewAttachment,
    build_button,
    build_media_gallery,
    build_row,
    build_text_display,
)
from ..ui.contest_buttons import build_daily_button
from ..ui.formatting import (
    escape_display_name,
    format_deal_name,
    format_mode_name,
    format_par,
    format_points,
    format_result,
    join_fields,
)
from ..ui.standings import format_contest_score, format_standings, format_win_legend

REPLAY_FILENAME = "replay.gif"
GOOD_MOVE_EMOJI, DETOUR_EMOJI, MISTAKE_EMOJI, HINT_EMOJI = "🟩", "🟨", "🟥", "💡"
EMOJI_BY_MOVE_QUALITY = {
    MoveQuality.GOOD: GOOD_MOVE_EMOJI,
    MoveQuality.MISTAKE: MISTAKE_EMOJI,
    MoveQuality.HINTED: HINT_EMOJI,
}
EMOJI_PER_LINE = 12


def build_result_message(
    record: GameRecord, display_name: str, review: Review | None, *, show_points: bool
) -> MessagePayload:
    """Build the public result of the daily `record`, which reveals no card. `review` adds an emoji grid."""
    assert record.result
    title = "**" + _("Pyramid daily {day}", day=record.day) + "**"
    grade_name = get_grade_name(record.grade) if record.grade else ""
    points = f"**{format_points(record.result.points)}**" if show_points else ""
    streak = "🔥 " + _("Streak {days}", days=record.streak) if record.result.won else ""
    text_display = build_text_display(
        join_fields(title, grade_name, escape_display_name(display_name)),
        *(_format_decision_grid(review) if review else []),
        _format_game_summary(record),
        join_fields(points, streak),
    )
    return MessagePayload([text_display, build_row(build_daily_button())])


def build_replay_message(record: GameRecord, display_name: str, animation: bytes) -> MessagePayload:
    alt_text = _(
        "An animation of a game of {variant}, move by move.", variant=get_variant_name(record.game.variant)
    )
    caption = build_text_display(
        join_fields(
            escape_display_name(display_name), format_mode_name(record), format_deal_name(record.deal)
        ),
        _format_game_summary(record),
    )
    button_row = build_row(
        build_button(_("Play this deal"), custom_ids.PracticeDealButton(record.id), ButtonStyle.primary),
        build_button(_("Who did best"), custom_ids.DealStandingsButton(record.id)),
    )
    components = [build_media_gallery(REPLAY_FILENAME, alt_text), caption, button_row]
    return MessagePayload(components, (NewAttachment(REPLAY_FILENAME, animation),))


def format_deal_standings(standings: Standings) -> str:
    lines = format_standings(standings, format_contest_score) or [_("No results to show.")]
    footnotes = [f"-# {format_win_legend()}", "-# " + _("Each player's first try counts.")]
    return "\n".join(["### " + _("Best on this deal"), *lines, *footnotes])


def _format_game_summary(record: GameRecord) -> str:
    assert record.result
    return join_fields(format_result(record.result), format_par(record.deal))


def _format_decision_grid(review: Review) -> list[str]:
    """Format one emoji for each decision in `review`, in order, with no card name or move number."""
    detour_numbers = {finding.number for finding in review.findings if finding.kind == FindingKind.DETOUR}
    grid = "".join(
        DETOUR_EMOJI if step.number in detour_numbers else EMOJI_BY_MOVE_QUALITY.get(step.quality, "")
        for step in review.steps
    )
    labels_by_emoji = {
        GOOD_MOVE_EMOJI: _("Right choice"),
        DETOUR_EMOJI: _("Cost moves"),
        MISTAKE_EMOJI: _("Mistake"),
        HINT_EMOJI: _("Hint"),
    }
    legend = join_fields(*(f"{emoji} {label}" for emoji, label in labels_by_emoji.items() if emoji in grid))
    return [*wrap(grid, EMOJI_PER_LINE), f"-# {legend}"] if grid else []
