"""Anti-aliasing for indexed-colour images."""

from functools import cache

import numpy as np

from .palette_indexes import COLOUR_MASK, COLOUR_RAMPS, SHADE_OPACITIES, PaletteIndex, apply_shade
from .sprite import Pixels

OVERSAMPLING_FACTOR = 3
_SAMPLES_PER_PIXEL = OVERSAMPLING_FACTOR**2


def downsample_pixels(oversampled: Pixels) -> Pixels:
    """Reduce `oversampled` by `OVERSAMPLING_FACTOR`, giving each edge pixel the nearest blend index."""
    offsets = range(OVERSAMPLING_FACTOR)
    samples = np.stack(
        [oversampled[y::OVERSAMPLING_FACTOR, x::OVERSAMPLING_FACTOR] for y in offsets for x in offsets]
    )
    low: Pixels = samples.min(axis=0)
    high = samples.max(axis=0)
    edges = rows, columns = np.nonzero(low != high)
    high_count = (samples[:, rows, columns] == high[edges]).sum(axis=0)
    low[edges] = _build_blend_table()[low[edges], high[edges], high_count]
    return low


@cache
def _build_blend_table() -> Pixels:
    """Build the lookup table whose entry `[a, b, n]` is a pixel's blended palette index.

    The pixel has `n` samples of colour `b`, and its other samples are of colour `a`.
    """
    fractions = np.linspace(0, 1, _SAMPLES_PER_PIXEL + 1)
    values = np.arange(256, dtype=np.uint8)
    table = np.where(fractions < 0.5, values[:, None, None], values[None, :, None])

    def add_ramp(ramp: tuple[int, ...], stops: tuple[float, ...]) -> None:
        nearest = np.array(ramp)[np.abs(fractions[:, None] - stops).argmin(axis=1)]
        table[ramp[0], ramp[-1]], table[ramp[-1], ramp[0]] = nearest, nearest[::-1]

    for ramp in COLOUR_RAMPS.values():
        add_ramp(ramp, tuple(np.linspace(0, 1, len(ramp))))
    # A colour's shade levels already interpolate toward DARK, so they serve as its blends with DARK.
    for colour in set(range(COLOUR_MASK + 1)) - {PaletteIndex.DARK}:
        for first_level, start in enumerate(SHADE_OPACITIES):
            shades = [apply_shade(colour, depth) for depth in range(first_level, len(SHADE_OPACITIES))]
            stops = [(depth - start) / (1 - start) for depth in SHADE_OPACITIES[first_level:]]
            add_ramp((*shades, PaletteIndex.DARK), (*stops, 1))
    return table
