"""The coach's explanations and card highlights on a running board. None reveals an unseen card."""

from dataclasses import replace

from engine.coach.hints import get_hint_reason
from engine.coach.loss_reasons import LossReason, find_loss_reason
from engine.game import Game, LosingMove
from engine.table import Pile, Table
from locales import _
from renderer.scene import Scene
from renderer.text.reasons import (
    describe_alternative,
    describe_consequence,
    describe_move_cost,
    explain_hint,
    format_move,
    highlight_cards,
)


def format_explanation(game: Game) -> str:
    """Return the explanation shown above the image, or an empty string if `game` needs none."""
    if losing_move := _find_losing_move(game):
        table, reason = _analyze_losing_move(game, losing_move)
        move_text = format_move(table, losing_move.move)
        # Translators: "it" is the game. With the sentence that follows, this must fit two short lines.
        summary = _("Move {number} ({move}) lost it.", number=losing_move.number, move=move_text)
        if reason:
            return f"{summary} {describe_move_cost(table, losing_move.move, reason)}"
        return f"{summary} " + _("The reason is long; hints show a win.")
    if game.table.is_stuck:
        return _("Nothing can pair any more.")
    if game.is_known_lost:
        return _("No way to play on can win.")
    return explain_hint(game.table, hint_reason) if (hint_reason := get_hint_reason(game)) else ""


def format_loss_detail(game: Game) -> str:
    """Return why every alternative partner loses in `game`, or "" if its loss has no such reason."""
    return _build_loss_detail(game)[0]


def _build_loss_detail(game: Game) -> tuple[str, Pile]:
    """Return the text of `format_loss_detail` for `game`, and the card positions that the text mentions.

    Both are empty after a rewind, because the card buttons then need the vertical space.
    """
    if not (game.is_known_lost and game.losing_move):
        return "", ()
    table, reason = _analyze_losing_move(game, game.losing_move)
    if not reason or not _are_cards_seen(game, reason.blocked):
        return "", ()
    text = describe_consequence(table, reason, game.seen_count)
    groups = (other.positions for other in reason.blocked_partners)
    positions = sum((group for group in groups if _are_cards_seen(game, group)), reason.blocked)
    if reason.alternative and _are_cards_seen(game, reason.alternative):
        return f"{text} {describe_alternative(table, reason)}", positions + reason.alternative
    return text, positions


def _are_cards_seen(game: Game, positions: Pile) -> bool:
    return all(position < game.seen_count for position in positions)


def annotate_scene(scene: Scene, game: Game) -> Scene:
    """Mark the losing move of `game`, or the reason for its hint, on `scene`.

    A lost game shows the table before the losing move, which is the table that a rewind restores.
    """
    if not (losing_move := _find_losing_move(game)):
        return highlight_cards(scene, hint_reason.cards) if (hint_reason := get_hint_reason(game)) else scene
    table, reason = _analyze_losing_move(game, losing_move)
    if game.is_known_lost:
        scene = replace(
            scene, table=table, last_moves=(), moves=losing_move.number, upcoming=True, ending=None
        )
    scene = replace(scene, played=losing_move.move, undone=not game.is_known_lost)
    if not reason:
        return scene
    _text, detail_positions = _build_loss_detail(game)
    return highlight_cards(scene, (reason.consumed, reason.dependent, *detail_positions))


def _find_losing_move(game: Game) -> LosingMove | None:
    if game.is_known_lost:
        return game.losing_move
    return game.rewound if game.rewound in game.losing_moves and not game.hint else None


def _analyze_losing_move(game: Game, losing_move: LosingMove) -> tuple[Table, LossReason | None]:
    """Return the table before `losing_move` in `game`, and the reason why that move loses.

    The reason is omitted if it depends on a card that the player has not seen.
    """
    table = game.initial_table.apply_line(losing_move.before)
    reason = find_loss_reason(table, losing_move.move, losing_move.win)
    return table, reason if reason and reason.dependent < game.seen_count else None
