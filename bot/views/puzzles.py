"""The public post that shares a puzzle."""

from discord import ButtonStyle

from domain.preferences import Preferences
from domain.puzzles import Puzzle
from domain.standings import Standings
from engine.puzzles.search import get_puzzle_search
from locales import _
from renderer.scene import Scene

from ..ui import custom_ids
from ..ui.attachments import SceneAttachment
from ..ui.components import MessagePayload, build_button, build_row, build_text_display
from ..ui.formatting import escape_display_name
from ..ui.standings import format_solved_count

MAX_LISTED_SOLVERS = 5


def build_puzzle_post(puzzle: Puzzle, standings: Standings) -> MessagePayload:
    """Build the post for `puzzle`, with the solve count and the solvers from `standings`."""
    solver_names = [escape_display_name(row.name) for row in standings.rows if row.won]
    solver_list = ", ".join(solver_names[:MAX_LISTED_SOLVERS])
    status = format_solved_count(standings) if standings.player_count else _("Plan ahead: one slip ends it.")
    button = build_button(_("Try it"), custom_ids.StartSharedPuzzleButton(puzzle.id), ButtonStyle.success)
    header = [build_text_display("-# " + _("Puzzle rated {rating}", rating=str(puzzle.rating)))]
    footer = [build_text_display(status, solver_list and f"-# 🏆 {solver_list}"), build_row(button)]
    scene = Scene(get_puzzle_search(puzzle.deck).start)
    return SceneAttachment(scene, Preferences()).build_payload(header, footer)
