"""Sprites and compositing."""

from collections.abc import Iterable
from functools import cached_property
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from .palette_indexes import COLOUR_MASK, PaletteIndex

type Pixels = NDArray[np.uint8]
type Layer = tuple[Sprite, int, int]  # a sprite and its left and top coordinates

# Sprites with the same outline, such as all cards of one size, share one mask to save memory.
_MASK_CACHE = WeakValueDictionary[tuple[tuple[int, ...], bytes], Pixels]()


class Sprite:
    """An indexed image whose pixels replace the background, or only shade it where TRANSPARENT."""

    def __init__(self, pixels: Pixels, bleed: int = 0) -> None:
        self.pixels = pixels
        self.bleed = bleed  # margin on every side for a shadow or a ring
        self.height, self.width = pixels.shape

    @cached_property
    def transparency_mask(self) -> Pixels:
        """A mask with all bits set wherever the sprite is transparent."""
        mask: Pixels = (self.pixels & COLOUR_MASK == PaletteIndex.TRANSPARENT) * np.uint8(0xFF)
        return _MASK_CACHE.setdefault((mask.shape, np.packbits(mask).tobytes()), mask)

    def create_layer_at(self, x: int, y: int) -> Layer:
        return self, x - self.bleed, y - self.bleed

    def create_centred_layer(self, x: int, y: int) -> Layer:
        return self, x - self.width // 2, y - self.height // 2


def composite_layers(background: Sprite, layers: Iterable[Layer]) -> Pixels:
    """Return a copy of `background` with `layers` drawn on it in order, clipped to its bounds."""
    pixels = background.pixels.copy()
    for sprite, left, top in layers:
        mask, source = sprite.transparency_mask, sprite.pixels
        bottom, right = top + sprite.height, left + sprite.width
        if top < 0 or left < 0 or bottom > background.height or right > background.width:
            rows = slice(max(0, -top), max(0, background.height - top))
            columns = slice(max(0, -left), max(0, background.width - left))
            mask, source, top, left = mask[rows, columns], source[rows, columns], max(0, top), max(0, left)
            bottom, right = top + source.shape[0], left + source.shape[1]
        region = pixels[top:bottom, left:right]
        patch = region.copy()  # numpy is faster on contiguous memory than on many short rows
        patch &= mask
        patch |= source
        region[:] = patch
    return pixels
