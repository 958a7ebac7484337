"""Small random games, and a breadth-first oracle that uses only the engine's legal moves."""

import random
from copy import replace
from functools import cache

from engine.cards import KING, Card
from engine.game import Game
from engine.table import Table
from engine.variants import Variant

from .random_play import play_random_game

FLAG_VALUES = (False, False, False, True, True)
# The values to sample for each rule. A test fails if a field of `Variant` is missing here.
RULE_VALUES = {
    "pyramids": ((2,), (3,), (3,), (4,), (3, 1), (2, 2), (2, 1, 1)),
    "packs": (1, 2),
    "draw": (1, 1, 1, 2, 3),
    "wastes": (1, 1, 1, 1, 2, 3),
    "passes": (1, 2, 3, None),
    "either_cover": FLAG_VALUES,
    "open_stock": FLAG_VALUES,
    "reversed_redeal": FLAG_VALUES,
    "automatic_kings": FLAG_VALUES,
    "clear_all": FLAG_VALUES,
}


def compute_par(table: Table) -> int | None:
    layer, visited, move_count = [table], set(), 0
    while layer:
        if any(table.is_won for table in layer):
            return move_count
        successors = (table.apply_move(move) for table in layer for move in table.legal_moves)
        layer = [
            table
            for table in successors
            if (key := _get_state_key(table)) not in visited and not visited.add(key)
        ]
        move_count += 1
    return None


def _get_state_key(table: Table) -> tuple:
    return table.pyramid, table.stock, table.wastes, table.remaining_redeal_count


def make_random_variant(rng: random.Random) -> Variant:
    return Variant("made-up", **{rule: rng.choice(values) for rule, values in RULE_VALUES.items()})


def make_game_from_ranks(ranks: list[int], **rules) -> Game:
    return Game.from_deck(Variant("made-up", **rules), tuple(Card(rank, "s") for rank in ranks))


def make_small_table(variant: Variant, rng: random.Random, max_stock_size: int = 8) -> Table:
    """Deal a `variant` table from a short deck of few ranks, so that most cards have several partners."""
    size = len(variant.coordinates) + rng.randint(0, max_stock_size)
    families, ranks = rng.sample(range(1, 7), rng.randint(2, 4)), [KING] * rng.randint(0, 3)
    while len(ranks) < size:
        low = rng.choice(families)
        ranks += low, KING - low
    rng.shuffle(ranks)
    return Table.from_deck(variant, tuple(Card(rank, "s") for rank in ranks))


def apply_random_moves(table: Table, move_count: int, rng: random.Random) -> Table:
    for _ in range(move_count):
        if legal_moves := table.legal_moves:
            table = table.apply_move(rng.choice(legal_moves))
    return table


def shrink_variant(variant: Variant) -> Variant:
    """Return `variant` with a pyramid small enough for `compute_par`."""
    return replace(variant, pyramids=(3,) if variant.draw else (3, 2, 2))


@cache
def generate_small_games() -> list[tuple[Game, list[int | None]]]:
    """Return random games, truncated or complete, each with the exact par after every tap."""
    rng, games = random.Random(0), []
    for _ in range(150):
        table = make_small_table(make_random_variant(rng), rng, max_stock_size=5)
        history = play_random_game(Game.from_deck(table.variant, table.deck), rng)
        game = rng.choice([history[-1], rng.choice(history)])
        games.append((game, [compute_par(table) for table in game.tables]))
    return games
