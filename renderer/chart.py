"""A review's chart of win probability by move."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import dist
from typing import Literal, NamedTuple

from locales import format_number, format_percent, pgettext

from .graphics.canvas import Canvas
from .graphics.font import use_supported_language
from .graphics.geometry import BoundingBox, Point
from .graphics.palette import encode_png
from .graphics.palette_indexes import PaletteIndex, apply_shade
from .graphics.sprite import Layer, composite_layers
from .options import RenderOptions
from .sprites import markers
from .sprites.background import render_plain_background
from .sprites.layout import BOARD_MARGIN, IMAGE_WIDTH
from .sprites.widgets import MUTED_COLOUR, TRACK_COLOUR, WIDGET_PADDING, create_flat_panel

IMAGE_HEIGHT = 580
PANEL_BOX = BoundingBox(0, 0, IMAGE_WIDTH - 2 * BOARD_MARGIN, IMAGE_HEIGHT - 2 * BOARD_MARGIN)
PLOT_BOX = BoundingBox(116, 84, 684, 298)
AXIS_LABEL_OFFSET_Y, LEGEND_OFFSET_Y = 44, 98  # below the plot
TITLE_OFFSET_Y = 34  # below the top of the panel
TEXT_HEIGHT, PLOT_LINE_WIDTH, GRID_LINE_WIDTH = 24, 7, 2
MAX_TICKS = 6
LEGEND_SCALE = 0.8
LEGEND_COLUMN_COUNT = 3  # a game has one losing move, so a chart never has all four markers

# "lost" marks a losing move that the review classified as neither a mistake nor bad luck.
type MarkerKind = Literal["mistake", "unlucky", "lost", "hinted"]
# In z-order: where markers overlap, later entries are drawn on top.
MARKER_STYLES: dict[MarkerKind, markers.MarkerStyle] = {
    "hinted": markers.HINT_MARKER,
    "lost": markers.UNCLASSIFIED_MARKER,
    "unlucky": markers.BAD_LUCK_MARKER,
    "mistake": markers.MISTAKE_MARKER,
}


class ChartPoint(NamedTuple):
    move: int
    probability: float
    marker: MarkerKind | None = None


def render_win_chart(points: Sequence[ChartPoint], options: RenderOptions) -> bytes:
    last_move = max((point.move for point in points), default=0) or 1

    def to_plot_point(point: ChartPoint) -> Point:
        return PLOT_BOX.get_point(point.move / last_move, 1 - point.probability)

    canvas = create_flat_panel(PANEL_BOX)
    path = [to_plot_point(point) for point in points]
    if path:
        canvas.draw_polygon(
            [(path[0][0], PLOT_BOX.bottom), *path, (path[-1][0], PLOT_BOX.bottom)],
            apply_shade(PaletteIndex.BLUE, 1),
        )
    with use_supported_language():
        title = pgettext("picture", "Chance to win, with perfect play")
        canvas.draw_text(
            (PANEL_BOX.centre[0], TITLE_OFFSET_Y),
            title,
            TEXT_HEIGHT,
            PaletteIndex.WHITE,
            max_width=PLOT_BOX.width,
        )
        _draw_axes(canvas, last_move)
        badges = list(
            _draw_legend(
                canvas,
                [
                    marker
                    for marker in reversed(MARKER_STYLES)
                    if marker in {point.marker for point in points}
                ],
            )
        )
    if path:
        canvas.draw_line([path[0], *path], PaletteIndex.GOLD, PLOT_LINE_WIDTH)
        canvas.draw_circle(path[-1], PLOT_LINE_WIDTH, PaletteIndex.GOLD)
    with use_supported_language():
        losing_moves = {
            to_plot_point(point): point.move for point in points if point.marker and point.marker != "hinted"
        }
        for centre in _filter_overlapping_points(losing_moves):
            _draw_move_number(canvas, losing_moves[centre], centre)
    for marker in MARKER_STYLES:
        badges += (
            _build_badge_layer(marker, centre, 1.0)
            for centre in _filter_overlapping_points(
                to_plot_point(point) for point in points if point.marker == marker
            )
        )
    return encode_png(
        composite_layers(
            render_plain_background(IMAGE_HEIGHT),
            [canvas.to_sprite().create_layer_at(BOARD_MARGIN, BOARD_MARGIN), *badges],
        ),
        options,
        high_compression=True,
    )


def _filter_overlapping_points(points: Iterable[Point]) -> list[Point]:
    """Return `points` without each point whose badge would overlap the badge of an earlier point.

    Otherwise the badges of consecutive hints would hide the chart line.
    """
    selected = list[Point]()
    for point in points:
        if all(dist(point, other) >= 2 * markers.BADGE_RADIUS for other in selected):
            selected.append(point)
    return selected


def _draw_move_number(canvas: Canvas, move: int, badge_centre: Point) -> None:
    """Draw the number `move` as a label beside the badge at `badge_centre`."""
    x, y = badge_centre
    dx = (
        markers.BADGE_RADIUS + WIDGET_PADDING
        if x < PLOT_BOX.right - 4 * markers.BADGE_RADIUS
        else -markers.BADGE_RADIUS - WIDGET_PADDING
    )
    dy = -markers.BADGE_RADIUS if y > PLOT_BOX.centre[1] else markers.BADGE_RADIUS + WIDGET_PADDING
    canvas.draw_text(
        (x + dx, y + dy), format_number(move), TEXT_HEIGHT, PaletteIndex.WHITE, "l" if dx > 0 else "r"
    )


def _build_badge_layer(marker: MarkerKind, centre: Point, scale: float) -> Layer:
    return markers.render_badge(MARKER_STYLES[marker], scale).create_centred_layer(
        BOARD_MARGIN + round(centre[0]), BOARD_MARGIN + round(centre[1])
    )


def _draw_axes(canvas: Canvas, last_move: int) -> None:
    for fraction in (0, 0.5, 1):
        left, y = PLOT_BOX.get_point(0, 1 - fraction)
        canvas.draw_box(
            BoundingBox(left, y - GRID_LINE_WIDTH / 2, PLOT_BOX.width, GRID_LINE_WIDTH), TRACK_COLOUR
        )
        label_right = left - markers.BADGE_RADIUS - GRID_LINE_WIDTH
        canvas.draw_text(
            (label_right, y),
            format_percent(fraction),
            TEXT_HEIGHT,
            MUTED_COLOUR,
            "r",
            label_right - WIDGET_PADDING,
        )
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    for move in range(0, last_move + 1, next(step for step in steps if last_move <= step * MAX_TICKS)):
        x, axis_y = PLOT_BOX.get_point(move / last_move, 1)
        canvas.draw_box(
            BoundingBox(x - GRID_LINE_WIDTH / 2, axis_y, GRID_LINE_WIDTH, WIDGET_PADDING), MUTED_COLOUR
        )
        canvas.draw_text((x, axis_y + AXIS_LABEL_OFFSET_Y), format_number(move), TEXT_HEIGHT, MUTED_COLOUR)


def _draw_legend(canvas: Canvas, used_markers: list[MarkerKind]) -> Iterator[Layer]:
    """Draw the x-axis title and the names of `used_markers`, and yield a badge layer for each marker."""
    names = {
        "mistake": pgettext("picture", "Mistake"),
        "unlucky": pgettext("picture", "Bad luck"),
        "lost": pgettext("picture", "Lost here"),
        "hinted": pgettext("picture", "Hint"),
    }
    content_box, y = PANEL_BOX.inflate(-2 * WIDGET_PADDING), PLOT_BOX.bottom + LEGEND_OFFSET_Y
    pitch, indent = content_box.width / (LEGEND_COLUMN_COUNT + 0.7), 2 * markers.BADGE_RADIUS
    canvas.draw_text(
        (content_box.right, y), pgettext("picture", "Moves"), TEXT_HEIGHT, MUTED_COLOUR, "r", 0.7 * pitch
    )
    for column, marker in enumerate(used_markers):
        left = content_box.left + column * pitch
        canvas.draw_text(
            (left + indent, y),
            names[marker],
            TEXT_HEIGHT,
            PaletteIndex.WHITE,
            "l",
            pitch - indent - WIDGET_PADDING,
        )
        yield _build_badge_layer(marker, (left + LEGEND_SCALE * markers.BADGE_RADIUS, y), LEGEND_SCALE)
