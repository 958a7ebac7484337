import random

import numpy as np
import pytest

from renderer.chart import MARKER_STYLES, PLOT_BOX, ChartPoint, render_win_chart
from renderer.graphics.palette_indexes import PaletteIndex
from renderer.options import RenderOptions
from renderer.sprites.layout import BOARD_MARGIN

from ..support import open_image


def build_random_points(move_count: int) -> list[ChartPoint]:
    rng = random.Random(0)
    return [ChartPoint(move, rng.random(), rng.choice([*MARKER_STYLES, None])) for move in range(move_count)]


@pytest.mark.parametrize(
    "points",
    [
        [],
        [ChartPoint(0, 1.0)],
        [ChartPoint(7, 0.0, "mistake")],
        build_random_points(60),
        build_random_points(150),
        build_random_points(3000),
    ],
    ids=len,
)
def test_chart_aspect_ratio_and_file_size_are_bounded(points: list[ChartPoint]) -> None:
    chart = render_win_chart(points, RenderOptions())
    width, height = open_image(chart).size
    assert width / height <= 11 / 7
    assert len(chart) <= 60_000


def test_line_passes_through_each_point() -> None:
    points = [ChartPoint(0, 0.9), ChartPoint(10, 0.25), ChartPoint(30, 0.6), ChartPoint(40, 0.0)]
    pixels = np.asarray(open_image(render_win_chart(points, RenderOptions())))
    for move, probability, _ in points:
        x, y = PLOT_BOX.translate(BOARD_MARGIN, BOARD_MARGIN).get_point(move / 40, 1 - probability)
        assert np.flatnonzero(pixels[:, round(x)] == PaletteIndex.GOLD).mean() == pytest.approx(y, abs=4)


def test_each_marker_renders_differently_in_the_plot() -> None:
    charts = (
        render_win_chart([ChartPoint(0, 1), ChartPoint(5, 0.5, marker)], RenderOptions())
        for marker in (None, *MARKER_STYLES)
    )
    plots = {np.asarray(open_image(chart))[: round(PLOT_BOX.bottom)].tobytes() for chart in charts}
    assert len(plots) == len(MARKER_STYLES) + 1
