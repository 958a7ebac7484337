"""The message that steps through a winning line."""

from dataclasses import replace
from typing import NamedTuple

from domain.preferences import Preferences
from engine.deals import Solution
from engine.moves import Line
from engine.table import Table
from locales import _, ngettext
from renderer.scene import Scene
from renderer.text.board import format_instruction

from ..ui import custom_ids
from ..ui.attachments import SceneAttachment
from ..ui.components import Component, MessagePayload, build_button, build_rows, build_text_display

SKIP_MOVE_COUNT = 5


class WinningLine(NamedTuple):
    best_solution: Solution  # of the whole deal; the source of the par
    start_table: Table
    moves: Line
    move_offset: int = 0  # the number of moves made before `start_table`


def build_step_message(
    line: WinningLine, custom_id: custom_ids.BestLineButton, preferences: Preferences
) -> MessagePayload:
    """Build a message with the table after `custom_id.step` moves of `line`, and the next move marked."""
    step = max(0, min(custom_id.step or 0, len(line.moves)))
    applied_moves = line.moves[:step]
    next_move = line.moves[step] if step < len(line.moves) else None
    table = line.start_table.apply_line(applied_moves)
    move_number = line.move_offset + step + bool(next_move)
    move_count = line.move_offset + len(line.moves)
    scene = Scene(
        table,
        last_moves=applied_moves[-1:],
        previous_table=line.start_table.apply_line(applied_moves[:-1]),
        hint=next_move,
        moves=move_number,
        upcoming=bool(next_move),
        par=line.best_solution.par,
        exact=line.best_solution.exact,
        ending=None if next_move else "won",
        seen=len(table.deck),
    )
    if next_move:
        caption = _(
            "Move {number} of {moves}: {instruction}",
            number=move_number,
            moves=move_count,
            instruction=format_instruction(table, next_move),
        )
    else:
        caption = ngettext("Won in {n} move.", "Won in {n} moves.", move_count)
    buttons = _build_step_buttons(custom_id, step, has_next_move=bool(next_move))
    footer = [build_text_display(caption), *build_rows(buttons)]
    return SceneAttachment(scene, preferences).build_payload([], footer)


def _build_step_buttons(
    custom_id: custom_ids.BestLineButton, step: int, *, has_next_move: bool
) -> list[Component]:
    labels_by_delta = {
        -SKIP_MOVE_COUNT: f"−{SKIP_MOVE_COUNT}",
        -1: _("Back"),
        1: _("Next"),
        SKIP_MOVE_COUNT: f"+{SKIP_MOVE_COUNT}",
    }
    return [
        build_button(
            label,
            replace(custom_id, step=step + delta, step_delta=delta),
            enabled=step > 0 if delta < 0 else has_next_move,
        )
        for delta, label in labels_by_delta.items()
    ]
