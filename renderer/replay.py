"""Rendering of a finished game as an animated GIF."""

from io import BytesIO

from engine.game import Game

from .board import render_board_pixels
from .graphics.palette import apply_palette
from .options import RenderOptions
from .scene import Scene

MAX_FRAMES = 80
# Frame durations.
FIRST_FRAME_MS, REMOVAL_FRAME_MS, DRAW_FRAME_MS, LAST_FRAME_MS = 1200, 450, 200, 3000


def render_replay(game: Game, options: RenderOptions, par: int | None, exact: bool) -> bytes:
    """Render `game` as a looping GIF: the deal, each tap that was not undone, and the win or loss overlay.

    Each frame shows `par`, the move count of the shortest known solution, unless it is None. `exact` is true
    if `par` is proven minimal.
    """
    tables, frames = game.tables, list[tuple[Scene, int]]()
    for tap in _select_taps(game):
        moves = game.snapshots[tap].move_count + len(game.taps[tap])
        duration = (
            FIRST_FRAME_MS if not tap else REMOVAL_FRAME_MS if _has_removal(game, tap) else DRAW_FRAME_MS
        )
        previous_table = tables[tap - 1] if tap else None
        scene = Scene(
            tables[tap], game.taps[tap], previous_table=previous_table, moves=moves, par=par, exact=exact
        )
        frames.append((scene, duration))
    final_scene = Scene(
        game.table, moves=game.move_count, par=par, exact=exact, ending="won" if game.table.is_won else "lost"
    )
    frames.append((final_scene, LAST_FRAME_MS))
    # Frames are rendered lazily as Pillow consumes them, which bounds the memory of a long replay.
    images = (apply_palette(render_board_pixels(scene), options) for scene, _ in frames)
    durations, buffer = [duration for _, duration in frames], BytesIO()
    next(images).save(
        buffer, "GIF", save_all=True, append_images=images, duration=durations, loop=0, optimize=False
    )
    return buffer.getvalue()


def _has_removal(game: Game, tap: int) -> bool:
    return any(move.positions for move in game.taps[tap])


def _select_taps(game: Game) -> list[int]:
    """Return the indexes of the taps of `game` that get a frame.

    The deal and every removal are included, then evenly spaced other taps up to `MAX_FRAMES`.
    """
    taps = range(len(game.taps))
    required = {tap for tap in taps if tap == 0 or _has_removal(game, tap)}
    optional = [tap for tap in taps if tap not in required]
    capacity = min(len(optional), MAX_FRAMES - 1 - len(required))
    return sorted(required | {optional[index * len(optional) // capacity] for index in range(capacity)})
