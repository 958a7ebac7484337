"""RGB palettes for each set of `RenderOptions`, and PNG encoding."""

from functools import cache
from io import BytesIO

from PIL import Image, ImageColor

from ..options import THEMES, RenderOptions
from .palette_indexes import COLOUR_RAMPS, SHADE_OPACITIES, SHADE_STEP, PaletteIndex
from .sprite import Pixels

type Colour = tuple[int, ...]

_BASE_COLOURS = {
    PaletteIndex.WHITE: "#fffdf6",
    PaletteIndex.DIMMED: "#c6c5bb",
    PaletteIndex.CLUBS: "#15151c",
    PaletteIndex.DIAMONDS: "#a40a18",
    PaletteIndex.HEARTS: "#a40a18",
    PaletteIndex.SPADES: "#15151c",
    PaletteIndex.GOLD: "#f5c451",
    PaletteIndex.SKIN: "#e3a872",
    PaletteIndex.BLUE: "#23569e",
    PaletteIndex.HINT: "#35e4ff",
    PaletteIndex.ALERT: "#a51d24",
}
_FOUR_COLOUR_OVERRIDES = {PaletteIndex.CLUBS: "#055c2e", PaletteIndex.DIAMONDS: "#1043b8"}
_HIGH_CONTRAST_OVERRIDES = {
    PaletteIndex.DARK: "#000000",
    PaletteIndex.WHITE: "#ffffff",
    PaletteIndex.DIMMED: "#c4c4c4",
    PaletteIndex.GOLD: "#ffd83d",
    PaletteIndex.LABEL: "#ffffff",
}
_HIGH_CONTRAST_DARKENING = {  # fraction blended toward black
    PaletteIndex.BACKGROUND: 0.7,
    PaletteIndex.HIGHLIGHT: 0.7,
    PaletteIndex.SPADES: 1.0,
    PaletteIndex.CLUBS: 0.35,
    PaletteIndex.DIAMONDS: 0.35,
    PaletteIndex.HEARTS: 0.35,
}
_LABEL_WHITE_FRACTION = 0.62
# zlib compression levels. Level 1 would save 0.2 ms per board but make the file 40% larger.
FAST_COMPRESSION_LEVEL, HIGH_COMPRESSION_LEVEL = 2, 6


def _blend_colours(start: Colour, end: Colour, fraction: float) -> Colour:
    return tuple(round(a + (b - a) * fraction) for a, b in zip(start, end, strict=True))


def resolve_colours(options: RenderOptions) -> dict[int, Colour]:
    """Return the RGB colour of each base palette index under `options`."""
    theme = THEMES[options.theme]
    hex_codes = _BASE_COLOURS | (_FOUR_COLOUR_OVERRIDES if options.four_colour else {})
    hex_codes |= {
        PaletteIndex.BACKGROUND: theme.background,
        PaletteIndex.HIGHLIGHT: theme.highlight,
        PaletteIndex.DARK: theme.dark,
    }
    hex_codes |= {PaletteIndex.BORDER: theme.border, PaletteIndex.CARD_BACK: theme.card_back} | (
        _HIGH_CONTRAST_OVERRIDES if options.high_contrast else {}
    )
    colours: dict[int, Colour] = {index: ImageColor.getrgb(hex_code) for index, hex_code in hex_codes.items()}
    colours.setdefault(
        PaletteIndex.LABEL,
        _blend_colours(colours[PaletteIndex.HIGHLIGHT], colours[PaletteIndex.WHITE], _LABEL_WHITE_FRACTION),
    )
    if options.high_contrast:
        colours |= {
            index: _blend_colours(colours[index], colours[PaletteIndex.DARK], fraction)
            for index, fraction in _HIGH_CONTRAST_DARKENING.items()
        }
    return colours


@cache
def build_palette(options: RenderOptions) -> bytes:
    """Return the 256-entry RGB palette for `options`, as 768 bytes."""
    colours = resolve_colours(options)
    for (start, end), ramp in COLOUR_RAMPS.items():
        for step, index in enumerate(ramp):
            colours[index] = _blend_colours(colours[start], colours[end], step / (len(ramp) - 1))
    dark = colours[PaletteIndex.DARK]
    return bytes(
        channel
        for opacity in SHADE_OPACITIES
        for index in range(SHADE_STEP)
        for channel in _blend_colours(colours.get(index, dark), dark, opacity)
    )


def apply_palette(pixels: Pixels, options: RenderOptions) -> Image.Image:
    image = Image.fromarray(pixels)
    image.putpalette(build_palette(options))
    return image


def encode_png(pixels: Pixels, options: RenderOptions, *, high_compression: bool = False) -> bytes:
    """Encode `pixels` as a PNG with the palette for `options`.

    `high_compression` gives a smaller file in three times the CPU time, which suits rarely rendered images.
    """
    buffer = BytesIO()
    apply_palette(pixels, options).save(
        buffer, "PNG", compress_level=HIGH_COMPRESSION_LEVEL if high_compression else FAST_COMPRESSION_LEVEL
    )
    return buffer.getvalue()
