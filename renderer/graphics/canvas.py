"""An oversampled indexed-colour canvas over Pillow's `ImageDraw`."""

from math import ceil

import numpy as np
from PIL import Image, ImageDraw

from .antialiasing import OVERSAMPLING_FACTOR, downsample_pixels
from .font import CAP_HEIGHT_RATIO, iter_line_wrappings, load_font, replace_missing_glyphs
from .geometry import BoundingBox, Path, Point
from .palette_indexes import PaletteIndex, apply_shade
from .sprite import Sprite

OUTLINE_WIDTH = 1.2
SHADOW_LAYERS = ((1, 5, 2), (2, 3, 1.5), (3, 1.5, 1))  # (shade level, spread, y offset) of each layer
SHADOW_MARGIN = 8
LINE_SPACING = 1.5  # baseline to baseline, in cap heights
# Rows downsampled per batch, which bounds memory because downsampling makes several copies.
_DOWNSAMPLE_BATCH_ROWS = 64 * OVERSAMPLING_FACTOR


class Canvas:
    """A drawing surface measured in units of `scale` pixels, with `bleed` extra units past each edge."""

    def __init__(
        self,
        width: float,
        height: float,
        scale: float = 1,
        bleed: float = 0,
        background: int = PaletteIndex.TRANSPARENT,
    ) -> None:
        self.bounds = BoundingBox(0, 0, width, height)
        self._zoom = scale * OVERSAMPLING_FACTOR
        self._bleed = ceil(bleed * scale)
        pixel_width, pixel_height = (
            (round(side * scale) + 2 * self._bleed) * OVERSAMPLING_FACTOR for side in (width, height)
        )
        self._image = Image.new("L", (pixel_width, pixel_height), background)
        self._draw = ImageDraw.Draw(self._image)
        # Disable anti-aliasing: interpolating two palette indexes gives an unrelated colour.
        self._draw.fontmode = "1"

    def to_sprite(self) -> Sprite:
        width, height = self._image.size
        strips = (
            self._image.crop((0, top, width, min(top + _DOWNSAMPLE_BATCH_ROWS, height)))
            for top in range(0, height, _DOWNSAMPLE_BATCH_ROWS)
        )
        return Sprite(np.concatenate([downsample_pixels(np.asarray(strip)) for strip in strips]), self._bleed)

    def draw_box(self, box: BoundingBox, colour: int, radius: float = 0) -> None:
        self._draw.rounded_rectangle(self._snap_corners(box), round(radius * self._zoom), colour)

    def draw_shadowed_box(self, box: BoundingBox, colour: int, radius: float) -> None:
        """Draw `box` in `colour`, with corner radius `radius`, an outline and a drop shadow."""
        for level, spread, y_offset in SHADOW_LAYERS:
            self.draw_box(
                box.inflate(spread).translate(0, y_offset),
                apply_shade(PaletteIndex.TRANSPARENT, level),
                radius + spread,
            )
        self.draw_box(box, PaletteIndex.DARK, radius)
        self.draw_box(box.inflate(-1), colour, radius - 1)

    def draw_circle(self, centre: Point, radius: float, colour: int, outlined: bool = False) -> None:
        if outlined:
            self.draw_circle(centre, radius + OUTLINE_WIDTH, PaletteIndex.DARK)
        self._draw.ellipse(self._snap_corners(BoundingBox(*centre, 0, 0).inflate(radius)), colour)

    def draw_polygon(self, path: Path, colour: int, outlined: bool = False) -> None:
        self._draw.polygon([self._to_pixel(point) for point in path], colour)
        if outlined:
            self.draw_line([*path, *path[:2]], PaletteIndex.DARK)

    def draw_line(self, path: Path, colour: int, width: float = OUTLINE_WIDTH) -> None:
        self._draw.line([self._to_pixel(point) for point in path], colour, round(width * self._zoom), "curve")

    def draw_text(
        self,
        anchor: Point,
        text: str,
        height: float,
        colour: int,
        align: str = "m",
        max_width: float | None = None,
    ) -> None:
        """Draw `text` with cap height `height`, vertically centred on `anchor`.

        The font size is reduced until the text fits `max_width`, if that is given. `align` is the horizontal
        alignment: "l" (left), "m" (middle) or "r" (right).
        """
        text, font_size = replace_missing_glyphs(text), self._get_font_size(height)
        while (
            max_width
            and font_size > 1
            and (text_width := self._measure_at_font_size(text, font_size)) > max_width
        ):
            font_size = max(1, int(font_size * max_width / text_width))
        x, y = self._to_pixel(anchor)
        self._draw.text(
            (x, round(y + font_size * CAP_HEIGHT_RATIO / 2)),
            text,
            colour,
            load_font(font_size),
            anchor=f"{align}s",
        )

    def draw_paragraph(
        self, box: BoundingBox, text: str, height: float, colour: int, align: str = "m"
    ) -> None:
        """Draw `text` wrapped at the largest size that fits `box`, with a cap height of at most `height`.

        `align` is the horizontal alignment, as in `draw_text`.
        """

        def compute_text_height(lines: list[str]) -> float:
            max_line_width = max(1, *(self.measure_text(line, height) for line in lines))
            return min(height, height * box.width / max_line_width, box.height / (LINE_SPACING * len(lines)))

        lines = max(iter_line_wrappings(text), key=compute_text_height)
        text_height, (x, y) = (
            compute_text_height(lines),
            box.get_point({"l": 0, "m": 0.5, "r": 1}[align], 0.5),
        )
        for row, line in enumerate(lines):
            self.draw_text(
                (x, y + (row - (len(lines) - 1) / 2) * LINE_SPACING * text_height),
                line,
                text_height,
                colour,
                align,
                box.width,
            )

    def measure_text(self, text: str, height: float) -> float:
        return self._measure_at_font_size(replace_missing_glyphs(text), self._get_font_size(height))

    def _measure_at_font_size(self, text: str, font_size: int) -> float:
        # The font mode affects glyph spacing.
        return load_font(font_size).getlength(text, self._draw.fontmode) / self._zoom

    def _get_font_size(self, height: float) -> int:
        return max(1, round(height / CAP_HEIGHT_RATIO * self._zoom))

    def _to_pixel(self, point: Point) -> tuple[int, int]:
        margin = self._bleed * OVERSAMPLING_FACTOR
        return round(point[0] * self._zoom) + margin, round(point[1] * self._zoom) + margin

    def _snap_corners(self, box: BoundingBox) -> tuple[int, int, int, int]:
        """Return the corners of `box` rounded to output pixels, for sharper edges and better compression."""
        left, top, right, bottom = (
            round(edge / OVERSAMPLING_FACTOR) * OVERSAMPLING_FACTOR
            for edge in (*self._to_pixel((box.left, box.top)), *self._to_pixel((box.right, box.bottom)))
        )
        return left, top, max(left, right - 1), max(top, bottom - 1)
