"""Rule variants as values. Other code reads a variant's fields, or uses its id as a lookup key."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple


class Coordinates(NamedTuple):
    """The 0-based location of a pyramid card: rows from the apex, columns from the left."""

    pyramid: int
    row: int
    column: int


@dataclass(frozen=True)
class Variant:
    id: str
    pyramids: tuple[int, ...] = (7,)  # the number of rows in each pyramid
    packs: int = 1
    either_cover: bool = False  # a card is playable once one of its two covers is gone
    draw: int = 1  # cards turned by one draw
    wastes: int = 1  # waste piles, which a draw fills in rotation
    open_stock: bool = False  # the top of the stock is face up and playable
    passes: int | None = 3  # times through the stock; None is unlimited
    reversed_redeal: bool = False
    automatic_kings: bool = False
    clear_all: bool = False  # a win also requires an empty stock and waste
    rated: bool = False  # its deals have ratings and an exact par, as dailies and rated games need
    face_up: ClassVar[bool] = False  # every card of the stock and the waste is visible

    @property
    def deck_size(self) -> int:
        return 52 * self.packs

    @cached_property
    def coordinates(self) -> tuple[Coordinates, ...]:
        """The coordinates of each pyramid card, indexed by position."""
        return tuple(
            Coordinates(pyramid, row, column)
            for pyramid, rows in enumerate(self.pyramids)
            for row in range(rows)
            for column in range(row + 1)
        )

    @cached_property
    def cover_masks(self) -> tuple[int, ...]:
        """For each pyramid position, a bit mask of the two positions that cover it; 0 in a base row."""
        return tuple(
            0 if row == self.pyramids[pyramid] - 1 else 0b11 << (position + row + 1)
            for position, (pyramid, row, _) in enumerate(self.coordinates)
        )

    @cached_property
    def blocker_masks(self) -> tuple[int, ...]:
        """For each pyramid position, a bit mask of the positions to remove before it is playable."""
        masks = list(self.cover_masks)
        for position, cover_mask in reversed(list(enumerate(self.cover_masks))):
            if self.either_cover:
                masks[position] = 0
            elif cover_mask:
                masks[position] |= masks[cover_mask.bit_length() - 1] | masks[cover_mask.bit_length() - 2]
        return tuple(masks)

    def can_pair(self, first: int, second: int) -> bool:
        """Return whether pyramid positions `first` and `second` can ever be playable at the same time."""
        return not (self.blocker_masks[first] >> second | self.blocker_masks[second] >> first) & 1

    @property
    def clear_target_count(self) -> int:
        return self.deck_size if self.clear_all else len(self.coordinates)

    @property
    def stock_size(self) -> int:
        return self.deck_size - len(self.coordinates)


VARIANTS = {
    variant.id: variant
    for variant in (
        Variant("half-open", either_cover=True, passes=2, reversed_redeal=True),
        Variant("three-pass", automatic_kings=True, rated=True),
        Variant("standard", passes=1),
        Variant("open-stock", open_stock=True),
        Variant("classic", open_stock=True, clear_all=True),
        Variant("tuts-tomb", draw=3, passes=None),
        Variant("apophis", draw=3, wastes=3, clear_all=True),
        Variant("pharaohs", pyramids=(7, 6, 2), draw=0, wastes=0, passes=1, clear_all=True),
        Variant("double", pyramids=(9,), packs=2, open_stock=True),
    )
}
DEFAULT_VARIANT = VARIANTS["half-open"]
DAILY_VARIANT = VARIANTS["three-pass"]


class EndgameVariant(Variant):
    """A puzzle variant: a small pyramid and a short stock.

    It isn't dealt from a pack, so no menu lists it.
    """

    face_up = True


ENDGAME_VARIANT = EndgameVariant("endgame", pyramids=(4,), passes=1)
LONG_ENDGAME_VARIANT = EndgameVariant("long-endgame", pyramids=(5,), passes=1)
STORED_VARIANTS = VARIANTS | {variant.id: variant for variant in (ENDGAME_VARIANT, LONG_ENDGAME_VARIANT)}
