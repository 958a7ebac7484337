"""Proofs that a statement about draw order holds in every line of play.

The proofs use a relaxation in which a removed card stays available as a partner. A removal then has no cost,
so one walk through the remaining passes covers every legal line. Where the relaxation is too weak, an exact
search of at most `MAX_STATE_COUNT` states decides. A true statement may go unproven, but a false one is never
proven. The variant must have a pass limit and draw at most one card at a time.
"""

from collections.abc import Callable, Iterator
from copy import replace
from functools import cache
from itertools import chain, combinations, dropwhile

from ..cards import KING
from ..table import Pile, Table

MAX_STATE_COUNT = 2000  # small, because a reason is computed on the event loop

type PairFilter = Callable[[set[int]], bool]


def is_always_drawn_before(table: Table, card: int, targets: Pile, reserved_pair: Pile = ()) -> bool:
    """Return whether `card` is provably unreachable by the time that all of `targets` are playable.

    Consider only the lines from `table` in which the cards of `reserved_pair` pair only with each other.
    """

    def is_allowed(pair: set[int]) -> bool:
        return card not in pair and (pair.isdisjoint(reserved_pair) or pair == set(reserved_pair))

    turns = dropwhile(lambda playable: not playable >= set(targets), _iter_playable_sets(table, is_allowed))
    return all(card not in playable for playable in turns) or _is_unreachable(
        table, targets, is_allowed, card
    )


def is_pair_required(table: Table, pair: Pile, blocked: int) -> bool:
    """Return whether `blocked` is provably never playable in a line from `table` that omits `pair`."""
    is_allowed = set(pair).__ne__
    turns = _iter_playable_sets(table, is_allowed)
    return all(blocked not in playable for playable in turns) or _is_unreachable(
        table, (blocked,), is_allowed
    )


def _is_unreachable(table: Table, targets: Pile, is_allowed: PairFilter, card: int | None = None) -> bool:
    """Return whether an exact search proves that `targets` are never all playable unless `card` is buried.

    `is_allowed` must reject every pair that contains `card`.
    """
    variant, ranks = table.variant, [deck_card.rank for deck_card in table.deck]

    @cache
    def get_uncovered_positions(pyramid: int) -> Pile:
        return replace(table, pyramid=pyramid, stock=(), wastes=()).playable_positions

    @cache
    def list_options(pyramid: int, talon_cards: Pile) -> tuple[bool, list[int], list[int]]:
        """Return whether `targets` are playable, then the masks of the playable Kings and allowed pairs.

        `pyramid` is the bit mask of the remaining pyramid cards, and `talon_cards` holds the positions of the
        playable stock and waste cards.
        """
        playable = get_uncovered_positions(pyramid) + talon_cards
        pairs = (pair for pair in combinations(playable, 2) if ranks[pair[0]] + ranks[pair[1]] == KING)
        return (
            set(targets).issubset(playable),
            [1 << position for position in playable if ranks[position] == KING],
            [1 << first | 1 << second for first, second in pairs if is_allowed({first, second})],
        )

    @cache
    def is_removable(pyramid: int, cover: int) -> bool:
        """Return whether waste card `cover` is a King or has an allowed partner left.

        `pyramid` is the bit mask of the remaining pyramid cards.
        """
        partners = (other for other, rank in enumerate(ranks) if rank + ranks[cover] == KING)
        return ranks[cover] == KING or any(
            (variant.open_stock or pyramid >> other & 1) and is_allowed({cover, other}) for other in partners
        )

    pending = [(table.pyramid, table.stock, tuple(chain(*table.wastes)), table.remaining_redeal_count or 0)]
    visited = set[tuple[int, Pile, Pile, int]]()
    while pending and len(visited) < MAX_STATE_COUNT:
        if (state := pending.pop()) in visited:
            continue
        visited.add(state)
        pyramid, stock, waste, redeal_count = state
        is_reached, kings, pairs = list_options(pyramid, stock[: variant.open_stock] + waste[-1:])
        if redeal_count or card not in waste[:-1]:
            if is_reached:
                return False
        elif not all(is_removable(pyramid, cover) for cover in waste[waste.index(card) + 1 :]):
            continue  # `card` stays buried
        if stock and not kings:  # Removing a King only uncovers cards, so no other move is tried before it.
            # `card` is never removed, so in the last pass the cards below it are irrelevant.
            lower_cards = waste if redeal_count or stock[0] != card else ()
            pending.append((pyramid, stock[1:], lower_cards + stock[:1], redeal_count))
        elif redeal_count and not kings:
            pending.append((pyramid, waste[:: -1 if variant.reversed_redeal else 1], (), redeal_count - 1))
        for mask in kings[:1] or pairs:
            next_stock = stock[1:] if stock and mask >> stock[0] & 1 else stock
            next_waste = waste[:-1] if waste and mask >> waste[-1] & 1 else waste
            pending.append((pyramid & ~mask, next_stock, next_waste, redeal_count))
    return not pending


def _iter_playable_sets(table: Table, is_allowed: PairFilter) -> Iterator[set[int]]:
    """Yield, for each stock turn, a superset of the positions that can be playable at that turn.

    Only the pairs that `is_allowed` accepts may be removed.
    """
    ranks = [card.rank for card in table.deck]
    removable = {position for position, rank in enumerate(ranks) if rank == KING}
    pyramid_table, uncovered = replace(table, stock=(), wastes=()), set[int]()
    for waste, stock in _iter_turns(table):
        while True:
            uncovered.update(pyramid_table.playable_positions)
            playable = uncovered.union(stock[:1], _iter_exposed_cards(waste, removable))
            paired = {
                card
                for card in playable - removable
                for other in playable
                if ranks[card] + ranks[other] == KING
                and not (card in waste and other in waste)
                and is_allowed({card, other})
            }
            removable |= paired
            if cleared := removable.intersection(pyramid_table.playable_positions):
                pyramid_table = pyramid_table.discard_cards(tuple(cleared))
            elif not paired:
                break
        yield playable


def _iter_turns(table: Table) -> Iterator[tuple[Pile, Pile]]:
    """Yield the waste and the stock, if it is open, at each turn from `table` on, if nothing is removed."""
    waste = tuple(chain(*table.wastes))
    order, start = waste + table.stock, len(waste)
    for _pass in range((table.remaining_redeal_count or 0) + 1):
        for index in range(start, len(order) + 1):
            yield order[:index], order[index:] if table.variant.open_stock else ()
        order, start = order[:: -1 if table.variant.reversed_redeal else 1], 0


def _iter_exposed_cards(waste: Pile, removable: set[int]) -> Iterator[int]:
    """Yield the cards of `waste` that are covered only by `removable` cards."""
    for card in reversed(waste):
        yield card
        if card not in removable:
            return
