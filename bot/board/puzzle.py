"""Builds the text, scene and buttons of a puzzle's board."""

from dataclasses import replace
from datetime import datetime

from discord import ButtonStyle

from domain.game_record import GameRecord
from domain.puzzles import TUTORIAL_PUZZLES
from domain.rating import PLACEMENT_GAME_COUNT
from engine.game import Game
from engine.moves import Line, Move
from engine.puzzles.motifs import Motif, find_motifs
from engine.puzzles.search import get_puzzle_search, is_lost
from engine.table import Table
from locales import N_, _, ngettext
from renderer.scene import Scene
from renderer.text.board import format_instruction
from renderer.text.reasons import explain_losing_move, format_move, highlight_cards
from services.game_cache import CachedGame

from ..client.emoji_registry import EmojiIds
from ..ui import custom_ids, symbols
from ..ui.components import Component, build_button, build_rows
from ..ui.formatting import format_rating_change, join_fields
from .controls import build_running_controls
from .finished_controls import FINISHED_BUTTONS_PER_ROW, build_next_game_button
from .status import format_status

MOTIF_DESCRIPTIONS = {
    Motif.KEEP: N_("Leave every card a partner."),
    Motif.FREE: N_("Free the right card first."),
    Motif.WAIT: N_("Let a pair wait."),
    Motif.DIG: N_("Bury a card, then dig it out."),
    Motif.CLEAR: N_("Keep a card to dig into the waste."),
}
_TUTORIAL_NUMBERS = {puzzle.id: number for number, puzzle in enumerate(TUTORIAL_PUZZLES, 1)}


def format_puzzle_heading(cached_game: CachedGame) -> str:
    """Return the board heading for the puzzle in `cached_game`.

    The player's rating is hidden until they have finished `PLACEMENT_GAME_COUNT` rated puzzles. The puzzle's
    rating is hidden too, because it is close to the player's rating.
    """
    record = cached_game.record
    if number := _TUTORIAL_NUMBERS.get(record.contest_id):
        return _("Lesson {number} of {lessons}", number=number, lessons=len(TUTORIAL_PUZZLES))
    if not (change := record.rating_change):
        return (
            _("Rated puzzle")
            if cached_game.scoring_status.is_rated
            else join_fields(_("Puzzle"), _("Practice"))
        )
    if not change.is_placement_complete:
        return _(
            "Rated puzzle {number} of {puzzles}", number=change.game_number, puzzles=PLACEMENT_GAME_COUNT
        )
    return join_fields(
        _("Puzzle rated {rating}", rating=str(record.deal_rating)),
        _("You: {rating}", rating=format_rating_change(change)),
    )


def format_puzzle_status(cached_game: CachedGame) -> list[str]:
    """Return the status line, followed by any subtext lines if the puzzle is finished."""
    record, game = cached_game.record, cached_game.record.game
    if record.result:
        return _format_outcome_lines(record)
    if status := format_status(cached_game):
        return [status]
    if hint := _get_solution_move(record):
        return [f"{symbols.HINT_EMOJI} {format_instruction(game.table, hint)}"]
    if game.move_count:
        return ["✅ " + ngettext("{n} card to clear", "{n} cards to clear", game.table.remaining_count)]
    if record.contest_id in _TUTORIAL_NUMBERS:
        return _format_remaining_motifs(game.table)
    return [_("Plan ahead: one slip ends it.")]


def _format_outcome_lines(record: GameRecord) -> list[str]:
    game = record.game
    if game.table.is_won:
        return _format_solved_lines(game)
    if not is_lost(game):
        motif, *_others = _format_remaining_motifs(game.table) or [_("You were past the last trap.")]
        return ["**" + _("You gave up. It could be won.") + "**", f"-# {motif}"]
    table, move = game.tables[-2], game.taps[-1][0]
    reason = get_puzzle_search(table.deck).explain_losing_move(table, move)
    cost, detail = explain_losing_move(table, move, reason, _("Show me"))
    return ["❌ **" + _("{move} loses.", move=format_move(table, move)) + f"** {cost}", f"-# {detail}"]


def _format_solved_lines(game: Game) -> list[str]:
    notes = _format_motifs(game.initial_table, game.line)
    if any(move.positions for move in game.taps[-1][1:]):
        notes.insert(0, _("No move could lose, so I played the rest."))
    outcome = _("Solved!") if game.is_clean_win else _("Won with help")
    return [f"🏆 **{outcome}**", *(f"-# {note}" for note in notes)]


def _format_remaining_motifs(table: Table) -> list[str]:
    return _format_motifs(table, get_puzzle_search(table.deck).find_win(table))


def _format_motifs(table: Table, winning_line: Line) -> list[str]:
    return [
        f"{symbols.HINT_EMOJI} {_(MOTIF_DESCRIPTIONS[motif])}"
        for motif in find_motifs(get_puzzle_search(table.deck), table, winning_line)
    ]


def _get_solution_move(record: GameRecord) -> Move | None:
    """Return the next winning move if the player requested the solution, otherwise None."""
    if record.result or not record.game.hint_count:
        return None
    table = record.game.table
    return get_puzzle_search(table.deck).find_win(table)[0]


def build_puzzle_scene(record: GameRecord, base_scene: Scene) -> Scene:
    """Adapt `base_scene` to a puzzle.

    After a losing move, show the table before that move, with the move and its reason highlighted.
    """
    game = record.game
    if not is_lost(game):
        return replace(base_scene, par=None, hint=_get_solution_move(record))
    table, move = game.tables[-2], game.taps[-1][0]
    reason = get_puzzle_search(table.deck).explain_losing_move(table, move)
    return highlight_cards(
        Scene(table, moves=game.move_count, upcoming=True, played=move),
        reason.referenced_positions if reason else (),
    )


def build_puzzle_controls(cached_game: CachedGame, now: datetime, emoji_ids: EmojiIds) -> list[Component]:
    record = cached_game.record
    game_id, table = record.id, record.game.table
    if record.result:
        retry_buttons = [
            build_button(_("Try again"), custom_ids.RetryPuzzleButton(game_id)),
            build_button(_("Show me"), custom_ids.RetryPuzzleButton(game_id, True)),
        ]
        next_button = build_button(
            _("Next puzzle"), custom_ids.NextPuzzleButton(game_id), ButtonStyle.success
        )
        share_button = build_button(_("Share"), custom_ids.SharePuzzleButton(game_id))
        buttons = [
            next_button,
            build_next_game_button(cached_game, now),
            *([share_button] if table.is_won else retry_buttons),
        ]
        return build_rows(buttons, FINISHED_BUTTONS_PER_ROW)
    return build_running_controls(cached_game, _get_solution_move(record), emoji_ids)
