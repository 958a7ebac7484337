"""Games played with a greedy strategy, so that their reviews contain mistakes."""

from engine.game import Game

from ..playout import iter_tap_labels


async def play_game_moves(player, game):
    """Replay the moves of `game` for as long as the board accepts them, then resign unless it has ended."""
    for _index, labels in iter_tap_labels(game.initial_table, game.line):
        if "Hint" in player.board.buttons:
            await player.tap_buttons(*labels)
    if "Give up" in player.board.buttons:
        await player.resign_game()


def build_greedy_game(deal, max_taps=200):
    """Play `deal` by always making the first legal removal, and return the game."""
    game = Game.from_deck(deal.variant, deal.deck)
    while not (game.table.is_won or game.table.is_stuck) and len(game.taps) <= max_taps:
        game = game.play_moves((*game.table.removals, game.table.stock_move)[0])
    return game


async def play_greedy_game(player, deal, max_taps=200):
    await play_game_moves(player, build_greedy_game(deal, max_taps))


async def lose_game(player, undos=0):
    """Lose a ranked game by removing a pair that leaves another card without a partner."""
    deal = await player.start_ranked_game("three-pass", 1)
    await player.add_undone_moves(undos)
    await play_greedy_game(player, deal)
    return deal


async def replay_and_review_game(player, game):
    await player.start_practice_game(game.table.deck, game.variant.id)
    await play_game_moves(player, game)
    return await player.tap_buttons("Review")
