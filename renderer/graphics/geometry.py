"""2D geometry: boxes, paths and transforms."""

from collections.abc import Sequence
from math import cos, radians, sin
from typing import NamedTuple

type Point = tuple[float, float]
type Path = Sequence[Point]

_BEZIER_SEGMENT_COUNT = 12


class BoundingBox(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> Point:
        return self.get_point(0.5, 0.5)

    def get_point(self, x_fraction: float, y_fraction: float) -> Point:
        """Return the point at `x_fraction` of the width and `y_fraction` of the height."""
        return self.left + x_fraction * self.width, self.top + y_fraction * self.height

    def inflate(self, margin: float) -> BoundingBox:
        return BoundingBox(
            self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin
        )

    def translate(self, dx: float, dy: float) -> BoundingBox:
        return BoundingBox(self.left + dx, self.top + dy, self.width, self.height)


def build_bezier_path(*points: Point) -> Path:
    """Flatten a chain of cubic Bézier curves into a path.

    `points` holds the start point, then two control points and an end point for each curve.
    """
    path = [points[0]]
    for start in range(0, len(points) - 1, 3):
        a, b, c, d = (complex(*point) for point in points[start : start + 4])
        for step in range(1, _BEZIER_SEGMENT_COUNT + 1):
            t = step / _BEZIER_SEGMENT_COUNT
            point = (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
            path.append((point.real, point.imag))
    return path


def polar_to_cartesian(radius: float, degrees: float) -> Point:
    """Return the point at `radius` from the origin, `degrees` clockwise from straight up."""
    return radius * sin(radians(degrees)), -radius * cos(radians(degrees))


def build_arc_path(radius: float, start: int = 0, end: int = 360) -> Path:
    return [polar_to_cartesian(radius, degrees) for degrees in range(start, end + 1, 5)]


def build_star_path(radius: float, point_count: int = 5, inner_ratio: float = 0.45) -> Path:
    return [
        polar_to_cartesian(radius * (inner_ratio if vertex % 2 else 1), 180 * vertex / point_count)
        for vertex in range(2 * point_count)
    ]


def flip_path(path: Path) -> Path:
    return [(-x, y) for x, y in path]


def build_symmetric_path(*right_half: Point) -> Path:
    """Return the outline, symmetric about x = 0, whose right half is `right_half`."""
    return [*right_half, *flip_path(right_half[::-1])]


def transform_path(path: Path, origin: Point, scale: float = 1) -> Path:
    """Scale `path` by `scale`, then translate it to `origin`."""
    return [(origin[0] + x * scale, origin[1] + y * scale) for x, y in path]
