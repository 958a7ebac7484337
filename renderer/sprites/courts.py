"""Court card figures (a guard, a queen and a pharaoh), drawn in their suit's colour.

Coordinates are in card units, relative to the centre of the figure's face.
"""

from dataclasses import dataclass

from ..graphics.canvas import Canvas
from ..graphics.geometry import (
    Path,
    Point,
    build_bezier_path,
    build_symmetric_path,
    flip_path,
    transform_path,
)
from ..graphics.palette_indexes import PaletteIndex

_ROBE_PATH = build_symmetric_path(*build_bezier_path((0, 18), (20, 20), (42, 22), (45, 42)))
_COLLAR_PATH = build_symmetric_path((0, 18), *build_bezier_path((25, 21), (24, 34), (12, 39), (0, 39)))
_BEADS_PATH = build_symmetric_path((0, 18), *build_bezier_path((18, 20), (17, 29), (9, 33), (0, 33)))
_NECK_PATH = build_symmetric_path((7, 10), (7, 19), *build_bezier_path((11, 20), (10, 25), (5, 27), (0, 27)))
_FACE_PATH = build_symmetric_path((13, -13), *build_bezier_path((13.5, -2), (13.5, 10), (6, 17), (0, 17)))
_EYE_PATH = [
    *build_bezier_path((2.8, -1), (5, -4), (8, -4), (12.5, -1.6)),
    *build_bezier_path((12.5, -1.6), (8, 1), (5, 1), (2.8, -1)),
]
_BROW_PATH = build_bezier_path((2.5, -6), (5, -7.6), (8, -7.6), (11.5, -6))
_NOSE_PATH = ((-2, 5.5), (0, 6.5), (2, 5.5))
_LIPS_PATH = build_symmetric_path((0, 10), (1.5, 9.4), (4.4, 10.4), (2, 12.4))
_HEADBAND_PATH = build_symmetric_path((15, -15), (15, -10))


@dataclass(frozen=True)
class _CourtFigure:
    canvas: Canvas
    origin: Point
    suit_colour: PaletteIndex

    def draw_polygon(self, path: Path, colour: int, outlined: bool = True) -> None:
        self.canvas.draw_polygon(transform_path(path, self.origin), colour, outlined)

    def draw_mirrored_pair(self, path: Path, colour: int, outlined: bool = False) -> None:
        self.draw_polygon(path, colour, outlined)
        self.draw_polygon(flip_path(path), colour, outlined)

    def draw_jewel(self, centre: Point, radius: float, colour: int) -> None:
        self.canvas.draw_circle(transform_path([centre], self.origin)[0], radius, colour, outlined=True)

    def draw_shoulders(self) -> None:
        for path, colour in (
            (_ROBE_PATH, self.suit_colour),
            (_COLLAR_PATH, PaletteIndex.GOLD),
            (_BEADS_PATH, PaletteIndex.BLUE),
        ):
            self.draw_polygon(path, colour)

    def draw_head(self) -> None:
        self.draw_polygon(_NECK_PATH, PaletteIndex.SKIN)
        self.draw_polygon(_FACE_PATH, PaletteIndex.SKIN)
        self.draw_mirrored_pair(_EYE_PATH, PaletteIndex.DARK)
        for stroke in (_BROW_PATH, flip_path(_BROW_PATH), _NOSE_PATH):
            self.canvas.draw_line(transform_path(stroke, self.origin), PaletteIndex.DARK)
        self.draw_polygon(_LIPS_PATH, PaletteIndex.ALERT, outlined=False)
        self.draw_polygon(_HEADBAND_PATH, PaletteIndex.GOLD)


def _draw_jack(figure: _CourtFigure) -> None:
    figure.draw_polygon(((-37, -16), (-34, -16), (-34, 40), (-37, 40)), PaletteIndex.BORDER)
    figure.draw_polygon(
        transform_path(build_symmetric_path((0, -38), (6, -21), (1.5, -13)), (-35.5, 0)), PaletteIndex.GOLD
    )
    figure.draw_shoulders()
    figure.draw_polygon(
        build_bezier_path((6, -22), (10, -38), (28, -42), (40, -31), (28, -31), (22, -20), (6, -22)),
        PaletteIndex.BLUE,
    )
    figure.draw_polygon(
        build_symmetric_path(*build_bezier_path((0, -30), (18, -30), (20, -14), (20, 9))), figure.suit_colour
    )
    figure.draw_head()


def _draw_queen(figure: _CourtFigure) -> None:
    figure.draw_shoulders()
    figure.draw_polygon(
        build_symmetric_path(*build_bezier_path((0, -24), (22, -24), (24, -2), (26, 22))), PaletteIndex.DARK
    )
    figure.draw_mirrored_pair(((11, 19), (26, 19), (26.5, 24), (11, 24)), PaletteIndex.GOLD, outlined=True)
    figure.draw_head()
    figure.draw_polygon(
        build_symmetric_path((0, -37), (6, -24), (12, -33), (15, -22), (24, -29), (17, -12)),
        PaletteIndex.GOLD,
    )
    figure.draw_jewel((0, -19), 3, figure.suit_colour)
    for side in (-1, 1):
        figure.draw_jewel((16 * side, 8), 3, PaletteIndex.GOLD)


def _draw_king(figure: _CourtFigure) -> None:
    figure.draw_shoulders()
    headdress = build_symmetric_path(
        *build_bezier_path((0, -33), (12, -33), (20, -30), (24, -22)),
        (38, 13),
        (24, 21),
        (22, 38),
        (12, 38),
        (11, 14),
    )
    figure.draw_polygon(headdress, PaletteIndex.GOLD)
    for y in (-19, -9, 1):
        outer_x = 24 + 0.4 * (y + 22)
        figure.draw_mirrored_pair(
            ((12, y + 2), (outer_x, y), (outer_x + 2, y + 5), (12, y + 7)), PaletteIndex.BLUE
        )
    for y in (14, 22, 30):
        figure.draw_mirrored_pair(((12, y + 1), (23, y + 1), (22.5, y + 5), (12, y + 5)), PaletteIndex.BLUE)
    figure.draw_mirrored_pair(((5, -15), (7, -32), (13, -31), (10, -15)), PaletteIndex.BLUE)
    figure.draw_head()
    figure.draw_polygon(build_symmetric_path((3, 16), (4.5, 31)), PaletteIndex.DARK)
    figure.draw_jewel((0, -19), 3.5, figure.suit_colour)


COURT_DRAW_FUNCTIONS = {11: _draw_jack, 12: _draw_queen, 13: _draw_king}


def draw_court(canvas: Canvas, rank: int, face_centre: Point, colour: PaletteIndex) -> None:
    COURT_DRAW_FUNCTIONS[rank](_CourtFigure(canvas, face_centre, colour))
