"""Language-independent icons. Each function draws within the circle given by `centre` and `radius`."""

from collections.abc import Callable

from ..graphics import geometry
from ..graphics.canvas import Canvas
from ..graphics.geometry import Point, build_arc_path, transform_path

type IconDrawFunction = Callable[[Canvas, Point, float, int], None]

STROKE_WIDTH_RATIO = 0.32  # as a fraction of the radius
ARROW_PATH = ((-1, -0.3), (0.1, -0.3), (0.1, -0.8), (1, 0), (0.1, 0.8), (0.1, 0.3), (-1, 0.3))
_LOOP_PATH = transform_path(build_arc_path(0.8, 65, 360), (0, 0.12))
_LOOP_ARROWHEAD_PATH = ((-0.06, -1.14), (0.62, -0.66), (-0.06, -0.2))


def draw_star(canvas: Canvas, centre: Point, radius: float, colour: int) -> None:
    canvas.draw_polygon(transform_path(geometry.build_star_path(1.1), centre, radius), colour)


def draw_cross(canvas: Canvas, centre: Point, radius: float, colour: int) -> None:
    for slope in (-1, 1):
        canvas.draw_line(
            transform_path(((-1, -slope), (1, slope)), centre, 0.72 * radius),
            colour,
            1.2 * STROKE_WIDTH_RATIO * radius,
        )


def draw_check_mark(canvas: Canvas, centre: Point, radius: float, colour: int) -> None:
    canvas.draw_line(
        transform_path(((-0.85, 0), (-0.25, 0.6), (0.9, -0.7)), centre, radius),
        colour,
        1.2 * STROKE_WIDTH_RATIO * radius,
    )


def draw_die(canvas: Canvas, centre: Point, radius: float, colour: int) -> None:
    """Draw the five pips of a die face."""
    for pip in transform_path(((0, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)), centre, 0.65 * radius):
        canvas.draw_circle(pip, 0.27 * radius, colour)


def draw_arrow(canvas: Canvas, centre: Point, radius: float, colour: int) -> None:
    canvas.draw_polygon(transform_path(ARROW_PATH, centre, radius), colour)


def draw_loop_arrow(canvas: Canvas, centre: Point, radius: float, colour: int) -> None:
    canvas.draw_line(transform_path(_LOOP_PATH, centre, radius), colour, STROKE_WIDTH_RATIO * radius)
    canvas.draw_polygon(transform_path(_LOOP_ARROWHEAD_PATH, centre, radius), colour)
