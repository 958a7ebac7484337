"""Shared factories and helpers for deals, games, images and data stores."""

import hashlib
import io
import random
from contextlib import asynccontextmanager
from functools import cache

import pytest
from PIL import Image

from data.database import Database
from data.store import DataStore
from engine.cards import PACK, shuffle_deck
from engine.deals import Deal
from engine.decks.text import parse_cards
from engine.game import Hint, PlayAction, UndoAction
from engine.solver import solve_table
from engine.table import Table
from engine.variants import VARIANTS

parametrize_databases = pytest.mark.parametrize("database_location", ["sqlite", "postgres"], indirect=True)
parametrize_variants = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


@cache
def find_winnable_deal(variant_id="half-open", seed=0):
    """Return the first winnable deal of `variant_id` that a generator seeded with `seed` shuffles."""
    variant, rng = VARIANTS[variant_id], random.Random(seed)
    while True:
        deck = shuffle_deck(variant.packs, rng)
        solution = solve_table(
            Table.from_deck(variant, deck), shortest=variant.packs == 1 and not variant.clear_all
        )
        if solution.winnable:
            return Deal(variant, deck, solution)


def build_deck(base="", stock="", above=""):
    """Build a seven-row deck with `base` in the base row, `above` in the row above and `stock` on top."""
    above, base, stock = parse_cards(above), parse_cards(base), parse_cards(stock)
    cards_by_position = {
        **dict(enumerate(above, 15)),
        **dict(enumerate(base, 21)),
        **dict(enumerate(stock, 28)),
    }
    unused_cards = iter(sorted(set(PACK) - set(cards_by_position.values()), reverse=True))
    return tuple(cards_by_position.get(position) or next(unused_cards) for position in range(52))


def choose_random_action(game, rng):
    """Return a random move, or occasionally an undo or a hint. Return None if `game` has no legal action."""
    moves = game.table.legal_moves
    if game.table.is_won or not (moves or game.can_undo):
        return None
    if game.can_undo and (not moves or rng.random() < 0.1):
        return UndoAction()
    if rng.random() < 0.1:
        return rng.choice([Hint(game.known_win or moves[:1]), Hint(undo_count=2), Hint(certain=False)])
    return PlayAction((rng.choice(game.table.removals * 3 + moves),))


def open_image(image_bytes):
    return Image.open(io.BytesIO(image_bytes))


def hash_pixels(image_bytes):
    """Return the SHA-256 digest of the pixels in `image_bytes`, independent of their compression."""
    return hashlib.sha256(open_image(image_bytes).convert("RGB").tobytes()).hexdigest()


@asynccontextmanager
async def open_store(database_location):
    database = await Database.from_location(str(database_location))
    try:
        yield DataStore(database)
    finally:
        await database.close()
