"""A setting that changes while a board is on screen applies to that board's next tap."""

from engine.cards import PACK

from ..support import open_image

# No draw can pair with the base row of Sixes, Aces and Twos until the fourth, which turns up a Seven.
BASE_RANKS, FIRST_STOCK_RANKS = (6, 6, 6, 1, 1, 2, 2), (3, 3, 3, 7)


async def start_game_with_forced_draws(player):
    remaining_cards = list(PACK)

    def remove_card(rank):
        remaining_cards.remove(card := next(card for card in remaining_cards if card.rank == rank))
        return card

    arranged_cards = [remove_card(rank) for rank in (*BASE_RANKS, *FIRST_STOCK_RANKS)]
    deck = [*remaining_cards[:21], *arranged_cards, *remaining_cards[21:]]
    return await player.run_command("play", deck=" ".join(card.code for card in deck), variant="half-open")


async def test_first_draw_follows_quick_play_after_each_toggle(ada):
    board = await start_game_with_forced_draws(ada)
    settings = await ada.run_command("settings")
    await ada.tap_buttons("Quick play: on", on=settings)
    await ada.tap_buttons("Draw")
    assert board.move_count == 1
    await ada.tap_buttons("Quick play: off", on=settings)
    await ada.tap_buttons("Draw")
    assert board.move_count == 4


async def test_first_tap_follows_a_changed_theme_text_board_and_language(ada):
    board = await start_game_with_forced_draws(ada)
    initial_palette = open_image(board.read_attachment()).getpalette()
    settings = await ada.run_command("settings")
    await ada.tap_buttons("🎨 Theme and colours", on=settings)
    await ada.select_option(settings, "Theme", "desert")
    await ada.tap_buttons("6♣")  # a selection, which by itself changes no image
    assert open_image(board.read_attachment()).getpalette() != initial_palette

    await ada.tap_buttons("Back", "Text board: off", on=settings)
    await ada.tap_buttons("6♣")
    assert not board.attachments

    await ada.select_option(settings, "Language", "fr")
    await ada.tap_buttons("6♣")
    assert "Abandonner" in board.buttons
