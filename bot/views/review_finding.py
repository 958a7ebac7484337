"""One finding as a scene and text lines: the move played, the better move, and the reason."""

from collections.abc import Iterator

from engine.coach.hint_reasons import find_hint_reason
from engine.coach.loss_reasons import LossReason, find_loss_reason
from engine.game import Game
from engine.review import Review
from engine.review.findings import Finding, FindingKind
from engine.table import Pile, Table
from locales import N_, _, ngettext
from renderer.scene import Scene
from renderer.text.reasons import (
    describe_alternative,
    explain_hint,
    explain_losing_move,
    format_move,
    highlight_cards,
)

FINDING_EMOJI = {
    FindingKind.MISTAKE: "❌",
    FindingKind.BAD_LUCK: "🎲",
    FindingKind.UNSURE: "❔",
    FindingKind.DETOUR: "🐢",
    FindingKind.GAVE_UP: "🏳️",
}
_LOSING_MOVE_HEADLINES = {
    FindingKind.MISTAKE: N_("Move {number} lost the game: a mistake."),
    FindingKind.BAD_LUCK: N_("Move {number} lost the game: bad luck."),
    FindingKind.UNSURE: N_("Move {number} lost the game."),
}
_UNDONE_MOVE_HEADLINES = {
    FindingKind.MISTAKE: N_("You took back move {number}, which lost: a mistake."),
    FindingKind.BAD_LUCK: N_("You took back move {number}, which lost: bad luck."),
    FindingKind.UNSURE: N_("You took back move {number}, which lost."),
}
_SUGGESTION_TEMPLATES = {FindingKind.MISTAKE: N_("Better: {move}."), FindingKind.GAVE_UP: N_("Next: {move}.")}


def format_headline(finding: Finding) -> str:
    number = finding.number
    if finding.fatal:
        headlines = _LOSING_MOVE_HEADLINES if finding.location else _UNDONE_MOVE_HEADLINES
        return _(headlines[finding.kind], number=number)
    if finding.kind == FindingKind.DETOUR:
        extra_moves = round(finding.cost)
        return ngettext(
            "Move {number} cost {n} extra move.",
            "Move {number} cost {n} extra moves.",
            extra_moves,
            number=number,
        )
    if finding.kind == FindingKind.GAVE_UP:
        return _("A win was still there when the game ended.")
    return _("Move {number} was a mistake.", number=number)


def explain_finding(game: Game, review: Review, finding: Finding) -> tuple[Scene, list[str]]:
    """Return the scene and text lines for `finding`, with every card visible since `game` is over.

    The scene marks every card that the lines name.
    """
    table, played_move, win = game.initial_table.apply_line(finding.before), finding.played, finding.win
    loss_reason = find_loss_reason(table, played_move, win) if played_move and finding.fatal else None
    hint_reason = (
        find_hint_reason(table, win, played_move, len(table.deck)) if win and not loss_reason else None
    )
    lines = [f"❌ **{format_move(table, played_move)}.**"] if played_move else []
    if played_move and finding.fatal:
        cost_text, detail = explain_losing_move(table, played_move, loss_reason, get_solution_button_label())
        lines = [f"{lines[0]} {cost_text}", f"-# {detail}"]
    template = _SUGGESTION_TEMPLATES.get(finding.kind, N_("With hindsight: {move}."))
    if loss_reason:
        advice, remark, positions = _build_loss_advice(table, finding, loss_reason)
        positions += loss_reason.referenced_positions
    else:
        advice = format_move(table, finding.better)
        remark, positions = (explain_hint(table, hint_reason), hint_reason.cards) if hint_reason else ("", ())
    lines.append(f"⭐ **{_(template, move=advice)}** {remark}".rstrip())
    if caveats := " ".join(_iter_caveats(finding)):
        lines.append(f"-# {caveats}")
    scene = Scene(
        table,
        played=played_move,
        hint=None if loss_reason else finding.better,
        moves=finding.number,
        upcoming=True,
        par=review.best.par,
        exact=review.best.exact,
        seen=len(table.deck),
    )
    return highlight_cards(scene, positions), lines


def _build_loss_advice(table: Table, finding: Finding, reason: LossReason) -> tuple[str, str, Pile]:
    """Return the recommended move as text, an explanatory sentence, and the card positions to highlight.

    Recommend `finding.better` if it removes `reason.consumed` or the first card of `reason.alternative`.
    Otherwise, recommend pairing `reason.consumed` with `reason.dependent`.
    """
    better = finding.better
    if {reason.consumed, *reason.alternative[:1]}.intersection(better.positions):
        return format_move(table, better), "", better.positions
    cards = {"card": table.deck[reason.consumed], "needy": table.deck[reason.dependent]}
    if finding.played and finding.played.positions:
        # Translators: this and the next text complete "Better: {move}." and "With hindsight: {move}."
        advice = _("keep {card} for {needy}", **cards)
        return advice, describe_alternative(table, reason), reason.alternative
    remark = _("Start with {move}.", move=format_move(table, better))
    return _("{card} + {needy} first", **cards), remark, better.positions


def get_solution_button_label() -> str:
    # Translators: a button that steps through a win from the move that the review shows.
    return _("Show me how")


def _iter_caveats(finding: Finding) -> Iterator[str]:
    if finding.kind == FindingKind.UNSURE:
        yield _("I can't tell whether you could have known.")
    if finding.kind == FindingKind.MISTAKE and not finding.fatal:
        yield _("It could have lost you the game.")
