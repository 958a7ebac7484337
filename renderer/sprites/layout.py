"""Image size and card coordinates, computed from the variant."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from engine.variants import Variant

from .cards import CARD_BOX

IMAGE_WIDTH = 900
BOARD_MARGIN = 30
PYRAMID_GAP_Y = 20
# Above the tray, above its cards, and below them.
TRAY_GAP, TRAY_LABEL_HEIGHT, TRAY_BOTTOM_PADDING = 16, 38, 24
MAX_COLUMNS = 9
MAX_COLUMN_PITCH = 156  # keeps a puzzle's five rows no taller than the standard seven
MAX_TRAY_SCALE, TRAY_SCALE_FACTOR = 0.84, 0.9  # any larger and 24 cards would exceed the image width
# In card units, which are scaled down as the column count grows.
COLUMN_PITCH = 120
ROW_PITCH = 56

type PixelPoint = tuple[int, int]


class CardSlot(NamedTuple):
    """The coordinates and scale of one card."""

    left: int
    top: int
    scale: float  # pixels per card unit

    @property
    def top_left(self) -> PixelPoint:
        return self.left, self.top

    @property
    def width(self) -> int:
        return round(CARD_BOX.width * self.scale)

    def get_point(self, x_fraction: float, y_fraction: float) -> PixelPoint:
        """Return the point at `x_fraction` of the card's width and `y_fraction` of its height."""
        width, height = CARD_BOX.width * self.scale, CARD_BOX.height * self.scale
        return self.left + round(width * x_fraction), self.top + round(height * y_fraction)

    def is_overlapping(self, other: CardSlot) -> bool:
        """Return whether a card in this slot partly covers a card in `other`."""
        width, height = CARD_BOX.width * self.scale, CARD_BOX.height * self.scale
        return abs(self.left - other.left) < width and 0 < self.top - other.top < height


@dataclass(frozen=True, eq=False)
class BoardLayout:
    height: int
    scale: float
    slots: tuple[CardSlot, ...]  # indexed by position
    overlap_masks: tuple[int, ...]  # per position, a bit mask of the positions that overlap it
    tray_top: int  # the tray holds the stock; equals `height` if the variant has no stock
    tray_slot: CardSlot  # the top coordinate and scale of the tray's cards


def get_layout(variant: Variant) -> BoardLayout:
    """Return the layout of `variant`. Variants of the same shape share one object, and its cached sprites."""
    return _compute_layout(variant.pyramids, bool(variant.wastes))


@cache
def _compute_layout(pyramids: tuple[int, ...], has_stock: bool) -> BoardLayout:
    bands = _group_into_bands(pyramids)
    pitch = min(MAX_COLUMN_PITCH, (IMAGE_WIDTH - 2 * BOARD_MARGIN) // max(map(_count_columns, bands)))
    scale = pitch / COLUMN_PITCH
    slots, bottom = list[CardSlot](), BOARD_MARGIN - PYRAMID_GAP_Y
    for band in bands:
        slots += _compute_slots(band, bottom + PYRAMID_GAP_Y, pitch)
        bottom = slots[-1].get_point(0, 1)[1]
    tray_slot = CardSlot(
        BOARD_MARGIN, bottom + TRAY_GAP + TRAY_LABEL_HEIGHT, min(MAX_TRAY_SCALE, TRAY_SCALE_FACTOR * scale)
    )
    height = tray_slot.get_point(0, 1)[1] + TRAY_BOTTOM_PADDING if has_stock else bottom + BOARD_MARGIN
    return BoardLayout(
        height=height,
        scale=scale,
        slots=tuple(slots),
        overlap_masks=tuple(
            sum(other.is_overlapping(slot) << bit for bit, other in enumerate(slots)) for slot in slots
        ),
        tray_top=bottom + TRAY_GAP if has_stock else height,
        tray_slot=tray_slot,
    )


def _group_into_bands(pyramids: tuple[int, ...]) -> list[list[int]]:
    """Group `pyramids` (row counts) into horizontal bands of at most `MAX_COLUMNS` columns."""
    bands: list[list[int]] = []
    for row_count in pyramids:
        if bands and _count_columns([*bands[-1], row_count]) <= MAX_COLUMNS:
            bands[-1].append(row_count)
        else:
            bands.append([row_count])
    return bands


def _count_columns(band: list[int]) -> int:
    """Return the width of `band` in card columns, with one empty column between pyramids."""
    return sum(band) + len(band) - 1


def _compute_slots(band: list[int], top: int, pitch: int) -> list[CardSlot]:
    scale = pitch / COLUMN_PITCH
    row_pitch = round(ROW_PITCH * scale)
    base_top = top + (max(band) - 1) * row_pitch
    left = (IMAGE_WIDTH - (_count_columns(band) - 1) * pitch - round(CARD_BOX.width * scale)) // 2
    slots = list[CardSlot]()
    for row_count in band:
        slots += [
            CardSlot(left + column * pitch + level * pitch // 2, base_top - level * row_pitch, scale)
            for level in reversed(range(row_count))
            for column in range(row_count - level)
        ]
        left += (row_count + 1) * pitch
    return slots
