"""The record types used by compiled code.

The *talon* is every card outside the pyramid, as one array of ranks: each waste from bottom to top, then the
stock from its top. That is the order of a redeal, so draws and redeals mostly just move a cursor. A *family*
is two ranks that sum to 13, identified by the lower one; Kings are family 0.
"""

from typing import Any

import numpy as np

from engine.cards import KING

MAX_PYRAMID_SIZE = 63
MAX_WASTES = 7
MAX_PACKS = 2
TALON_WORD_COUNT = 7  # 64-bit words, which hold 16 ranks each
RANK_PAIR_INDEX_COUNT = 7
RANK_PAIR_INDEX_BY_RANK = np.array([min(rank, KING - rank) for rank in range(KING + 1)])
INFINITE_MOVE_COUNT = 1 << 20  # more moves than any line has

# A *location* is the source of a removed card: a pyramid bit, or PILE_OFFSET plus a waste's index. The stock
# follows the last waste.
PILE_LOCATION_OFFSET = 64
NO_LOCATION = 255

# numba reads a record's fields as attributes, which no type can describe.
type State = Any
type Rules = Any
type Progress = Any
type Array = Any

STATE_DTYPE = np.dtype(
    [
        ("pyramid", "i8"),  # bit mask; each family's bits are adjacent
        ("moves", "i4"),  # made so far
        ("estimate", "i4"),  # no win through this state is shorter
        ("next_index", "i4"),  # the next state with this hash, or -1
        ("priority", "u2"),  # the lowest is expanded first
        ("length", "u1"),  # of the talon
        ("redeals_left", "u1"),
        ("ends", "u1", MAX_WASTES + 1),  # waste n is talon[ends[n] : ends[n + 1]], and the stock follows
        (
            "family_counts",
            "u1",
            RANK_PAIR_INDEX_COUNT,
        ),  # the pairs (or Kings) of each family that are still in play
        ("step", "i8"),  # how the state was reached; see `pack_step`
        ("talon", "i8", TALON_WORD_COUNT),
    ],
    align=True,
)

RULES_DTYPE = np.dtype(
    [
        ("draw", "i8"),
        ("wastes", "i8"),
        ("redeals", "i8"),  # left at the start; unlimited redeals are stored as 1, never reduced
        ("word_count", "i8"),  # the number of talon words in use
        ("either_cover", "?"),
        ("open_stock", "?"),
        ("unlimited", "?"),
        ("reversed_redeal", "?"),
        ("automatic_kings", "?"),
        ("clear_all", "?"),
        ("shortest", "?"),  # True to minimize the move count; False to accept any win
        ("single_draw", "?"),  # one card is drawn, onto one waste
        ("eager_kings", "?"),  # a playable talon King is removed immediately
        ("rank", "i8", MAX_PYRAMID_SIZE),  # the rank of each pyramid bit
        ("cover_bits", "i8", MAX_PYRAMID_SIZE),  # the bits that cover each pyramid bit
        ("partners", "i8", MAX_PYRAMID_SIZE),  # the bits that each can pair with
        ("rank_masks", "i8", KING + 1),  # the pyramid bits of each rank
        ("first_bit", "i8", RANK_PAIR_INDEX_COUNT + 1),  # of each family
        ("first_row", "i8", RANK_PAIR_INDEX_COUNT + 1),  # of each family, in the table of matchings
    ],
    align=True,
)

PROGRESS_DTYPE = np.dtype(
    [
        ("limit", "i8"),  # exclusive upper bound on the length of a useful win
        ("lower_bound", "i8"),  # the lowest estimate among the states that the quota cut off
        ("quota", "i8"),  # the number of states that this layer may still visit
        ("size", "i8"),  # of the layer being filled
        ("expanded", "i8"),  # the number of parents processed before the quota ran out
        ("winning_step", "i8"),  # the last step of the best win so far
        ("removal_count", "i8"),  # how many of `removals` are in use
        ("removals", "u2", 1024),  # the candidate removals, each as two one-byte locations
    ],
    align=True,
)
