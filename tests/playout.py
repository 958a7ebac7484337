"""Random playouts, for tests and benchmarks that need many typical boards."""

import random
from collections.abc import Iterator

from engine.cards import shuffle_deck
from engine.game import Game
from engine.moves import Line
from engine.table import Table
from engine.variants import Variant
from renderer.scene import Scene
from renderer.text.names import get_card_label


def iter_random_playout(variant: Variant, rng: random.Random) -> Iterator[Game]:
    """Yield each state of a random game of `variant`, in which removals take priority over draws."""
    game = Game.from_deck(variant, shuffle_deck(variant.packs, rng))
    yield game
    while not game.table.is_won and not game.table.is_stuck:
        game = game.play_moves(rng.choice(game.table.removals or game.table.legal_moves))
        yield game


def build_scene_from_game(game: Game, par: int | None = None, show_pairs: bool = False) -> Scene:
    return Scene(
        game.table,
        game.taps[-1],
        previous_table=game.previous_table,
        moves=game.move_count,
        par=par,
        show_pairs=show_pairs,
        seen=game.seen_count,
    )


def iter_tap_labels(table: Table, line: Line, quick: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Yield the index and the button labels of each move in `line` that requires a tap."""
    is_auto_drawing = False
    for index, move in enumerate(line):
        if move.positions and not table.automatic_move:
            cards, is_auto_drawing = (
                sorted(move.positions, key=lambda card: len(table.get_partners(card))),
                False,
            )
            is_single_tap = quick and len(table.get_partners(cards[0])) == 1
            yield index, [get_card_label(table, card) for card in (cards[:1] if is_single_tap else cards)]
        elif not move.positions and not (is_auto_drawing and not table.removals):
            is_auto_drawing = quick
            yield index, [move.kind.title()]
        table = table.apply_move(move)
