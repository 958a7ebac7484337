"""A whole game's review, as summary lines and as chart points."""

from collections.abc import Iterator
from itertools import pairwise

from engine.game import Game
from engine.review import Review
from engine.review.evaluator import MoveQuality
from engine.review.findings import FindingKind
from locales import _, format_number, format_percent, ngettext
from renderer.chart import ChartPoint, MarkerKind

from ..ui.formatting import ASSISTED_WIN_EMOJI, join_fields
from .review_finding import FINDING_EMOJI

MAX_LISTED_MOVES = 20  # move numbers in a line
MAX_LISTED_PROBABILITY_CHANGES = 4  # changes of win probability in the chart's text fallback
MIN_PROBABILITY_CHANGE = 0.1


def format_best_outcome(game: Game, review: Review) -> str:
    best = review.best
    if best.winnable is None:
        return _("I couldn't settle whether this deal can be won.")
    if not best.winnable:
        return _("Nobody could have won this deal.")
    if best.exact and game.table.is_won and game.move_count == best.par:
        return _("No win is shorter.")
    if best.exact:
        return ngettext("It could be won in {n} move.", "It could be won in {n} moves.", len(best.line))
    return ngettext(
        "It could be won in {n} move, or perhaps fewer.",
        "It could be won in {n} moves, or perhaps fewer.",
        len(best.line),
    )


def format_inconclusive_notice(game: Game, review: Review) -> str:
    if game.table.is_won or review.losing_move or review.still_winnable or not review.best.winnable:
        return ""
    if review.still_winnable is None:
        return _("I couldn't settle whether a win was left at the end.")
    return _("I couldn't settle which move lost it.")


def format_decision_summary(game: Game, review: Review) -> str:
    """Format how many of the decisions in `review` were neither mistakes nor losing moves."""
    if _is_risk_free_win(game, review):
        return "🎯 " + _("I found no move that would have risked the win.")
    losing_moves = {finding.number for finding in review.findings if finding.fatal}
    decisions = losing_moves.union(
        review.get_move_numbers(MoveQuality.ROUTINE, MoveQuality.GOOD, MoveQuality.MISTAKE)
    )
    if not (safe_moves := decisions.difference(losing_moves, review.get_move_numbers(MoveQuality.MISTAKE))):
        return ""
    return "🎯 " + ngettext(
        "You got safely through {safe} of {n} choice.",
        "You got safely through {safe} of {n} choices.",
        len(decisions),
        safe=len(safe_moves),
    )


def _is_risk_free_win(game: Game, review: Review) -> bool:
    routine_moves = review.get_move_numbers(MoveQuality.ROUTINE, MoveQuality.NO_CHOICE)
    return game.table.is_won and len(routine_moves) == len(review.steps) and not game.losing_moves


def iter_detail_lines(game: Game, review: Review) -> Iterator[str]:
    good_moves, mistakes, unsure_moves = map(
        review.get_move_numbers, (MoveQuality.GOOD, MoveQuality.MISTAKE, MoveQuality.UNSURE)
    )
    if review.still_winnable and not game.table.is_won:
        yield f"{FINDING_EMOJI[FindingKind.GAVE_UP]} " + _("A win was still there when the game ended.")
    if good_moves:
        yield "✅ " + ngettext(
            "Avoided a trap: move {moves}",
            "Avoided traps: moves {moves}",
            len(good_moves),
            moves=_format_move_numbers(good_moves),
        )
    if mistakes:
        yield "❌ " + ngettext(
            "{n} mistake: move {moves}",
            "{n} mistakes: moves {moves}",
            len(mistakes),
            moves=_format_move_numbers(mistakes),
        )
    if _is_risk_free_win(game, review):
        yield _("The art here is to win in few moves. In a harder game, one wrong pair can lose it.")
    if unsure_moves:
        yield "❔ " + ngettext(
            "Too hard to judge: move {moves}",
            "Too hard to judge: moves {moves}",
            len(unsure_moves),
            moves=_format_move_numbers(unsure_moves),
        )
    yield from _iter_assistance_lines(game)
    yield from _iter_sphinx_lines(review)


def _format_move_numbers(numbers: list[int]) -> str:
    return ", ".join(map(format_number, numbers[:MAX_LISTED_MOVES])) + "…" * (len(numbers) > MAX_LISTED_MOVES)


def _iter_assistance_lines(game: Game) -> Iterator[str]:
    undone_count = game.move_count - len(game.line)
    hint_text = ngettext("{n} hint", "{n} hints", game.hint_count) if game.hint_count else ""
    undo_text = ngettext("{n} move undone", "{n} moves undone", undone_count) if undone_count else ""
    if hint_text or undo_text:
        yield f"{ASSISTED_WIN_EMOJI if hint_text else '↩️'} {join_fields(hint_text, undo_text)}"


def _iter_sphinx_lines(review: Review) -> Iterator[str]:
    if not (review.sphinx and review.best.winnable):
        return
    won, move_count, cleared_count = review.sphinx
    if won:
        yield "🦁 " + ngettext("The Sphinx won in {n} move", "The Sphinx won in {n} moves", move_count)
    else:
        yield "🦁 " + ngettext(
            "The Sphinx lost with {n} card cleared", "The Sphinx lost with {n} cards cleared", cleared_count
        )


def build_chart_points(review: Review) -> list[ChartPoint]:
    markers: dict[int, MarkerKind] = dict.fromkeys(review.get_move_numbers(MoveQuality.HINTED), "hinted")
    for losing_move in (finding for finding in review.findings if finding.fatal):
        markers[losing_move.number] = "unlucky" if losing_move.kind == FindingKind.BAD_LUCK else "lost"
    markers |= dict.fromkeys(review.get_move_numbers(MoveQuality.MISTAKE), "mistake")
    move_points = (
        ChartPoint(step.number, step.win_probability, markers.get(step.number)) for step in review.steps
    )
    return [ChartPoint(0, review.initial_win_probability), *move_points]


def is_chart_flat(points: list[ChartPoint]) -> bool:
    """Return whether `points` have no marker and vary by less than `MIN_PROBABILITY_CHANGE`."""
    probabilities = [point.probability for point in points]
    return max(probabilities) - min(probabilities) < MIN_PROBABILITY_CHANGE and not any(
        point.marker for point in points
    )


def format_chart_text(points: list[ChartPoint]) -> str:
    """Describe `points`: the start, the largest changes, and the losing move or else the last move."""
    changes = sorted(
        (-abs(after.probability - before.probability), after.move) for before, after in pairwise(points)
    )
    listed_moves = {
        move for change, move in changes[:MAX_LISTED_PROBABILITY_CHANGES] if -change >= MIN_PROBABILITY_CHANGE
    }
    listed_moves.add(next((point for point in points[1:] if not point.probability), points[-1]).move)
    entries = (
        _("{chance} after move {number}", chance=format_percent(point.probability), number=point.move)
        for point in points
        if point.move in listed_moves
    )
    initial_chance = format_percent(points[0].probability)
    # Translators: {later} is a list of "{chance} after move {number}".
    return _("Chance to win: {first} at the start, {later}.", first=initial_chance, later=", ".join(entries))
