"""Tips and status lines on a running board are safe to follow, and reveal no hint."""

import re

from bot.board.tips import select_tip
from engine.game import Game
from engine.table import Table
from renderer.text.names import get_card_name

from ..playout import iter_tap_labels
from ..support import parametrize_variants
from .boards import EMOJI_IDS, build_cached_game, build_playouts, update_cached_game
from .greedy_play import build_greedy_game


async def test_tip_on_a_new_players_hard_daily_names_no_pair(harness, ada):
    deal = await harness.create_daily(seed=1, grade="hard")
    assert any(len(move.positions) == 2 for move in Game.from_deck(deal.variant, deal.deck).table.removals)
    assert (await ada.run_command("daily")).plain_text.endswith("Pairs add up to 13. Tap cards below.")


@parametrize_variants
def test_a_tip_instructs_only_a_move_that_cannot_lose(variant):
    for game in (game for games in build_playouts(variant) for game in games):
        table = game.table
        text = select_tip(update_cached_game(build_cached_game(game), is_tutorial=True), EMOJI_IDS)
        pyramid_kings = [
            position
            for position in table.playable_positions
            if table.is_king(position) and position < len(variant.coordinates)
        ]
        if "Tap" in text:
            named_cards = set(re.findall(r"\w+[♣♦♥♠]", text))
            assert named_cards <= {get_card_name(table, position) for position in pyramid_kings}
        if "to draw" in text:
            assert not table.removals


async def test_text_board_starts_with_the_undone_losing_move_after_a_rewind(harness, ada):
    await harness.store.players.update_preferences(ada.id, text_board=True)
    deal = await ada.start_ranked_game("three-pass", 1)
    table = Table.from_deck(deal.variant, deal.deck)
    for _index, labels in iter_tap_labels(table, build_greedy_game(deal).line):
        if "Hint" in ada.board.buttons:
            await ada.tap_buttons(*labels)
    await ada.tap_buttons("Go back")
    assert ada.board.plain_text.startswith("This move lost, and is undone: Remove 10♦ and 3♠")
    assert "Move made" not in ada.board.plain_text
    assert "It used up 10♦, which 3♣ needed." in ada.board.plain_text
