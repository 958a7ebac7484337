"""The four suit symbols. Their outlines are distinguishable without colour."""

from ..graphics.canvas import Canvas
from ..graphics.geometry import Point, build_arc_path, build_bezier_path, build_symmetric_path, transform_path
from ..graphics.palette_indexes import SUIT_COLOURS

# Right halves of the outlines, in coordinates from -1 to 1.
_STEM_PATH = build_bezier_path((0.07, 0), (0.07, 0.6), (0.16, 0.86), (0.42, 1))
_DIAMOND_PATH = build_bezier_path(
    (0, -1.05), (0.22, -0.66), (0.5, -0.3), (0.84, 0), (0.5, 0.3), (0.22, 0.66), (0, 1.05)
)
_HEART_PATH = build_bezier_path(
    (0, -0.48), (0.18, -1.14), (1, -1.1), (1, -0.36), (1, 0.14), (0.34, 0.5), (0, 1)
)
_SPADE_PATH = build_bezier_path(
    (0, -1.05), (0.3, -0.56), (0.92, -0.26), (0.92, 0.24), (0.92, 0.76), (0.2, 0.8), (0, 0.24)
)
_CLUB_CENTRE_PATH = ((0.14, -0.3), (0.12, -0.08), (0.3, 0), (0.3, 0.25))

_CLUB_LEAF_PATHS = [
    transform_path(build_arc_path(0.41), centre) for centre in ((0, -0.6), (-0.59, 0.2), (0.59, 0.2))
]
_SUIT_PATHS = {
    "c": (*_CLUB_LEAF_PATHS, build_symmetric_path(*_CLUB_CENTRE_PATH), build_symmetric_path(*_STEM_PATH)),
    "d": (build_symmetric_path(*_DIAMOND_PATH),),
    "h": (build_symmetric_path(*_HEART_PATH),),
    "s": (build_symmetric_path(*_SPADE_PATH), build_symmetric_path(*_STEM_PATH)),
}


def draw_suit(canvas: Canvas, suit: str, centre: Point, radius: float) -> None:
    for path in _SUIT_PATHS[suit]:
        canvas.draw_polygon(transform_path(path, centre, radius), SUIT_COLOURS[suit])
