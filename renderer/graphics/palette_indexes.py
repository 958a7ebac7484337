"""The 256 palette indexes of an image. Each names a role, which `palette.py` maps to an RGB colour.

The low six bits select a base colour or a blend of two. The high two bits are the shade level.
"""

from enum import IntEnum
from itertools import count


class PaletteIndex(IntEnum):
    TRANSPARENT = 0  # keeps the underlying pixel
    DARK = 1
    WHITE = 2
    DIMMED = 3  # the face of an unplayable card
    CLUBS = 4
    DIAMONDS = 5
    HEARTS = 6
    SPADES = 7
    GOLD = 8
    SKIN = 9
    BLUE = 10
    CARD_BACK = 11
    HINT = 12
    ALERT = 13
    BORDER = 14
    BACKGROUND = 15
    HIGHLIGHT = 16
    LABEL = 17  # text drawn directly on the background


SUIT_COLOURS = {
    "c": PaletteIndex.CLUBS,
    "d": PaletteIndex.DIAMONDS,
    "h": PaletteIndex.HEARTS,
    "s": PaletteIndex.SPADES,
}

COLOUR_MASK = 0b0011_1111
SHADE_STEP = COLOUR_MASK + 1
SHADE_OPACITIES = (0.0, 0.18, 0.38, 0.62)  # the opacity of DARK at each shade level


def apply_shade(colour: int, level: int) -> int:
    """Return palette index `colour` darkened to shade `level`, an index into `SHADE_OPACITIES`."""
    return colour | level * SHADE_STEP


_BLEND_COUNTS = {
    **{(PaletteIndex.WHITE, suit): 3 for suit in SUIT_COLOURS.values()},
    **{
        (PaletteIndex.DIMMED, suit): 2 for suit in SUIT_COLOURS.values()
    },  # a third step costs bytes for little gain
    (PaletteIndex.DIMMED, PaletteIndex.GOLD): 1,
    (PaletteIndex.BACKGROUND, PaletteIndex.HIGHLIGHT): 7,
    (PaletteIndex.BACKGROUND, PaletteIndex.LABEL): 2,
    (PaletteIndex.WHITE, PaletteIndex.GOLD): 1,
    (PaletteIndex.WHITE, PaletteIndex.ALERT): 2,
    (PaletteIndex.WHITE, PaletteIndex.CARD_BACK): 1,
    (PaletteIndex.GOLD, PaletteIndex.CARD_BACK): 2,
    (PaletteIndex.GOLD, PaletteIndex.BLUE): 1,
    (PaletteIndex.GOLD, PaletteIndex.SKIN): 1,
}
_free_indexes = count(len(PaletteIndex))
# For each pair of frequently adjacent colours, the indexes of a linear gradient, including both endpoints.
COLOUR_RAMPS: dict[tuple[int, int], tuple[int, ...]] = {
    (start, end): (start, *(next(_free_indexes) for _ in range(blend_count)), end)
    for (start, end), blend_count in _BLEND_COUNTS.items()
}
