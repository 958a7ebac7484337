"""A relaxed problem with far fewer states. If it is unwinnable, so is the original."""

from itertools import chain

from engine.table import Table
from engine.variants import Variant


def relax_table(table: Table) -> Table:
    """Return `table` with the same pyramid and every other card always reachable.

    Those cards are sorted by rank, so the search reaches the same state whichever card of a rank is removed.
    """
    original = table.variant
    variant = Variant("", original.pyramids, original.packs, original.either_cover, passes=None)
    stock = sorted(chain(table.stock, *table.wastes), key=table.deck.__getitem__)
    return Table(variant, table.deck, table.pyramid, tuple(stock), wastes=((),))
