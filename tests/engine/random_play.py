"""Random play, and reshuffling of the unseen cards."""

import random
from copy import replace

from engine.game import Game


def play_random_game(game: Game, rng: random.Random) -> list[Game]:
    """Play random legal moves until `game` is won or stuck. Return it before and after each tap."""
    games = [game]
    while not (game.table.is_won or game.table.is_stuck):
        game = game.play_moves(rng.choice(game.table.legal_moves))
        games.append(game)
    return games


def shuffle_unseen_cards(game: Game, rng: random.Random) -> Game:
    seen, unseen = game.table.deck[: game.seen_count], game.table.deck[game.seen_count :]
    deck = (*seen, *rng.sample(unseen, len(unseen)))
    return replace(
        game, initial_table=replace(game.initial_table, deck=deck), table=replace(game.table, deck=deck)
    )
