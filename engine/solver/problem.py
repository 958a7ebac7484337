"""Conversion of a table to the records of the compiled search."""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain

import numpy as np

from engine.cards import KING
from engine.moves import Line
from engine.table import Table

from .matching import MATCHING_DTYPE, fill_matchings
from .records import (
    MAX_PACKS,
    MAX_PYRAMID_SIZE,
    MAX_WASTES,
    RANK_PAIR_INDEX_BY_RANK,
    RANK_PAIR_INDEX_COUNT,
    RULES_DTYPE,
    STATE_DTYPE,
    Array,
    Rules,
)
from .replay import SolutionReplayer, has_eager_kings, is_single_draw

# The `Variant` fields that are copied unchanged. The other rules are derived from the table.
COPIED_RULE_FIELDS = (
    "draw",
    "wastes",
    "either_cover",
    "open_stock",
    "reversed_redeal",
    "automatic_kings",
    "clear_all",
)
_RANK_PAIR_INDEX_LIST: list[int] = (
    RANK_PAIR_INDEX_BY_RANK.tolist()
)  # outside compiled code, a list is faster than an array


class SearchProblem:
    def __init__(self, table: Table, shortest: bool, opening: Line = ()) -> None:
        """Encode `table` for a search for the shortest win if `shortest` is true, or else for any win.

        `opening` holds the moves that led to `table`, which are prepended to any winning line.
        """
        variant = table.variant
        if (
            len(variant.coordinates) > MAX_PYRAMID_SIZE
            or variant.wastes > MAX_WASTES
            or variant.packs > MAX_PACKS
        ):
            raise ValueError(
                f"Variant {variant.id!r} exceeds the solver's limits of {MAX_PYRAMID_SIZE} pyramid cards, "
                f"{MAX_WASTES} wastes and {MAX_PACKS} packs."
            )
        self.shortest, self.table, self._opening = shortest, table, opening
        self._positions = sorted(  # the deck position that each bit of `State.pyramid` stands for
            (card for card in reversed(range(len(variant.coordinates))) if self.table.pyramid >> card & 1),
            key=self._get_family,
        )
        self.talon = [*chain(*self.table.wastes), *self.table.stock]
        self.rules = self._build_rules()
        self.root = self._build_root()
        self.matchings = np.zeros(self.rules["first_row"][-1], MATCHING_DTYPE)
        fill_matchings(self.rules, self.matchings)

    def build_line(self, steps: Iterable[tuple[int, list[int]]]) -> Line:
        """Convert `steps` to a winning move sequence.

        Each step holds a number of draws and redeals, and the locations of the cards that are then removed.
        """
        replay = SolutionReplayer(self.table, self.shortest)
        for turns, locations in steps:
            for _ in range(turns):
                replay.turn_stock()
            replay.remove_cards(locations, self._positions)
        assert replay.table.is_won
        return (*self._opening, *replay.line)

    def _get_family(self, position: int) -> int:
        return _RANK_PAIR_INDEX_LIST[self.table.deck[position].rank]

    def _build_rules(self) -> Rules:
        table, variant = self.table, self.table.variant
        rules = np.zeros(1, RULES_DTYPE)[0]
        for name in COPIED_RULE_FIELDS:
            rules[name] = getattr(variant, name)
        rules["redeals"] = 1 if table.remaining_redeal_count is None else table.remaining_redeal_count
        rules["unlimited"], rules["word_count"] = variant.passes is None, len(self.talon) // 16 + 1
        rules["shortest"], rules["single_draw"] = self.shortest, is_single_draw(variant)
        rules["eager_kings"] = has_eager_kings(variant, self.shortest)
        self._fill_layout(rules)
        return rules

    def _fill_layout(self, rules: Rules) -> None:
        table, variant, positions = self.table, self.table.variant, self._positions
        bits = {position: 1 << bit for bit, position in enumerate(positions)}
        positions_by_rank = [list[int]() for _ in range(KING + 1)]
        for position in positions:
            positions_by_rank[table.deck[position].rank].append(position)
        rules["rank_masks"] = [sum(bits[card] for card in cards) for cards in positions_by_rank]
        ranks, covers, partners = rules["rank"], rules["cover_bits"], rules["partners"]
        for bit, position in enumerate(positions):
            ranks[bit] = rank = table.deck[position].rank
            if position not in table.playable_positions:
                second = variant.cover_masks[position].bit_length() - 1
                covers[bit] = bits.get(second - 1, 0) | bits.get(second, 0)
            partners[bit] = sum(
                bits[other] for other in positions_by_rank[KING - rank] if variant.can_pair(position, other)
            )
        sizes = Counter(map(self._get_family, positions))
        rules["first_bit"] = [0, *accumulate(sizes[family] for family in range(RANK_PAIR_INDEX_COUNT))]
        rules["first_row"] = [0, *accumulate(1 << sizes[family] for family in range(RANK_PAIR_INDEX_COUNT))]

    def _build_root(self) -> Array:
        table, layer = self.table, np.zeros(1, STATE_DTYPE)
        root = layer[0]
        root["pyramid"] = (1 << len(self._positions)) - 1
        root["moves"], root["length"] = len(self._opening), len(self.talon)
        root["redeals_left"] = self.rules["redeals"]
        root["ends"][1 : len(table.wastes) + 1] = list(accumulate(map(len, table.wastes)))
        cards = Counter(map(self._get_family, self._positions + self.talon))
        root["family_counts"] = [
            cards[0],
            *(cards[family] // 2 for family in range(1, RANK_PAIR_INDEX_COUNT)),
        ]
        ranks = sum(table.deck[card].rank << 4 * index for index, card in enumerate(self.talon))
        root["talon"] = np.frombuffer(ranks.to_bytes(root["talon"].nbytes, "little"), "<i8")
        return layer
