import random
import re
from itertools import chain, pairwise

import pytest

from bot.ui import attachments
from engine.coach.hints import is_loss_check_due, prove_loss
from engine.decks.text import format_deck
from engine.game import get_quick_draw_moves
from engine.moves import REDEAL
from engine.solver import solve_table
from engine.table import Table
from engine.variants import DAILY_VARIANT
from renderer.text.names import get_card_label
from services.taps import effects

from ..buttons import SUCCESS_STYLE
from ..playout import iter_random_playout, iter_tap_labels
from ..process.player import find_removal
from ..support import (
    build_deck,
    find_winnable_deal,
    hash_pixels,
    open_image,
    parametrize_databases,
    parametrize_variants,
)

parametrize_relaxed_variants = pytest.mark.parametrize("variant", ["half-open", "three-pass"])
PAIRS_DECK = build_deck(base="6d 7c 7h Ks 2c 9d 9h", stock="3c 5c Jd 4c")


@parametrize_databases
@parametrize_relaxed_variants
async def test_win_and_loss_are_counted_on_the_leaderboard(ada, variant):
    deal = await ada.start_ranked_game(variant)
    await ada.play_solution(deal)
    assert "Clean win · 30 points" in ada.board.plain_text
    assert ("You won." in ada.board.alt_text, ada.board.move_count) == (True, deal.best.par)
    await ada.start_and_resign_game(variant, seed=1)
    assert "Game over · 0 points" in ada.board.plain_text
    assert await ada.fetch_ranking("points") == ["1 Ada 30 points"]
    assert await ada.fetch_ranking("wins") == ["1 Ada 1 of 2"]
    assert await ada.fetch_ranking("fewest-moves", variant=variant) == [f"1 Ada ✨ {deal.best.par} moves"]


async def test_selecting_highlights_buttons_without_an_upload(ada):
    board = await ada.start_practice_game(PAIRS_DECK)
    attachments, custom_ids = board.attachments, [button["custom_id"] for button in board.buttons.values()]
    await ada.tap_buttons("6♦")
    assert (board.selected_cards, board.get_labels_by_style(SUCCESS_STYLE)) == (["6♦"], ["7♣", "7♥"])
    assert "6♦ pairs with 7♣ / 7♥." in board.plain_text
    await ada.tap_buttons("2♣")  # not a partner, so it replaces the selection
    assert (board.selected_cards, board.get_labels_by_style(SUCCESS_STYLE)) == (["2♣"], [])
    assert "6♦ + 2♣ = 8, not 13." in board.plain_text
    await ada.tap_buttons("2♣")
    assert board.selected_cards == []
    assert (board.attachments, board.move_count) == (attachments, 0)
    assert [button["custom_id"] for button in board.buttons.values()] == custom_ids


async def test_each_move_uploads_exactly_one_new_image(ada):
    await ada.disable_quick_play()
    board = await ada.start_practice_game(PAIRS_DECK)
    images = [board.read_attachment()]
    for labels in (["6♦", "7♥"], ["K♠"], ["Draw"], ["Undo"]):
        await ada.tap_buttons(*labels)
        images.append(board.read_attachment())
    assert len(set(map(hash_pixels, images))) == 5
    assert len({open_image(image).size for image in images}) == 1
    assert board.move_count == 3


async def test_buttons_match_the_table_order_and_keep_their_positions(ada):
    board = await ada.start_practice_game(PAIRS_DECK, "standard")
    await ada.tap_buttons("Draw")
    assert board.rows == [
        ["6♦", "7♣", "7♥", "K♠", "2♣"],
        ["9♦", "9♥"],
        ["3♣ waste", "Draw (23)", "Undo", "Hint", "Give up"],
    ]
    await ada.tap_buttons("K♠")
    assert board.rows[0] == ["6♦", "7♣", "7♥", "·", "2♣"]


async def test_card_buttons_use_emoji_except_on_a_text_board(harness, ada):
    await harness.env.application.emoji_registry.sync_emoji()
    board = await ada.start_practice_game(PAIRS_DECK)
    assert board.get_button("6♦")["emoji"]["name"] == "six_of_diamonds"
    assert not any(button.get("label") for button in board.buttons.values())
    await harness.store.players.update_preferences(ada.id, text_board=True)
    await ada.run_command("play")
    assert not any(button.get("emoji") for button in ada.board.buttons.values())


async def test_text_board_shows_status_first_and_lists_cards_in_button_order(harness, ada):
    await harness.store.players.update_preferences(ada.id, text_board=True)
    board = await ada.start_practice_game(PAIRS_DECK)
    await ada.tap_buttons("K♠", "Draw")
    assert board.plain_text.startswith("Drew 3♣.")
    assert re.search(r"Playable: (.*?)\.", board.plain_text)[1].split(", ") == board.cards
    assert board.cards[:3] == ["6♦", "7♣", "7♥"]
    await ada.tap_buttons("6♦")
    assert board.plain_text.startswith("6♦ pairs with 7♣ / 7♥")


async def test_quick_play_removes_a_sole_partner_and_draws_until_a_card_is_playable(harness, ada):
    await harness.store.players.update_preferences(ada.id, newcomer=False)
    board = await ada.start_practice_game(
        build_deck(base="6d 7c 2d 2h 2c 9d 9h", stock="3c 5c Jd", above="Ac Ad"), "standard"
    )
    await ada.tap_buttons("7♣")
    assert board.move_count == 1
    await ada.tap_buttons("Undo", "Draw")  # A pair is available, so only one card is drawn.
    assert (board.cards[-1], board.move_count) == ("3♣ waste", 2)
    await ada.tap_buttons("7♣", "Draw")
    assert (board.cards[-1], board.move_count) == ("J♦ waste", 5)
    assert board.plain_text.endswith("2 draws")


async def test_quick_draw_continues_through_a_redeal_and_one_undo_reverts_it(harness, ada):
    before, draw_moves = next(
        (game, draw_moves)
        for seed in range(100)
        for game in iter_random_playout(DAILY_VARIANT, random.Random(seed))
        if not game.is_known_lost and REDEAL in (draw_moves := get_quick_draw_moves(game.table))[1:-1]
    )
    await ada.disable_quick_play()
    await ada.start_practice_game(before.table.deck, "three-pass")
    await ada.tap_buttons(
        *chain(*(labels for _, labels in iter_tap_labels(before.initial_table, before.line, quick=False)))
    )
    await harness.store.players.update_preferences(ada.id, quick_pairs=True)
    await ada.run_command("play")
    board, cards = ada.board, ada.board.cards
    await ada.tap_buttons("Draw")
    assert board.move_count == before.play_moves(*draw_moves).move_count
    await ada.tap_buttons("Undo")
    assert board.cards == cards


@parametrize_variants
@pytest.mark.parametrize("is_quick_play", [True, False], ids=["quick", "slow"])
async def test_the_best_line_can_be_played_with_quick_play_on_and_off(harness, ada, variant, is_quick_play):
    await harness.store.players.update_preferences(ada.id, quick_pairs=is_quick_play)
    deal = await ada.start_ranked_game(variant.id)
    await ada.play_solution(deal)
    assert ("Clean win" in ada.board.plain_text, ada.board.move_count) == (True, deal.best.par)


async def test_resigning_requires_confirmation(harness, ada):
    await ada.start_ranked_game()
    await ada.tap_buttons("Give up")
    assert "Give up? A loss pays no points." in ada.board.plain_text
    assert ada.board.rows[-2:] == [["Yes, give up"], ["Keep playing"]]
    await ada.tap_buttons("Keep playing")
    assert "Yes, give up" not in ada.board.buttons
    assert await harness.store.games.list_running_games(ada.id, harness.guild.id)


async def play_game_until_lost(player):
    """Draw whenever possible, until the board of `player` reports a loss."""
    board = player.board
    while "Lost." not in board.plain_text:
        await player.tap_buttons_until_move(
            *(["Draw"] if board.is_enabled("Draw") else find_removal(board.cards))
        )


async def test_lost_board_shows_reason_and_points_and_runs_until_resigned(harness, ada):
    deal = await ada.start_ranked_game("standard", grade="medium")
    board = ada.board
    await ada.play_solution(deal, 0, 12)
    await play_game_until_lost(ada)
    assert re.match(r".*[♣♦♥♠].*\. Lost\.", board.plain_text)
    assert "50" not in board.plain_text
    assert "Go back and try for 10 points, or give up for none." in board.plain_text
    assert board.rows == [["Go back"], ["Give up"]]
    await ada.tap_buttons("Give up")
    assert await harness.store.games.list_running_games(ada.id, harness.guild.id)
    await ada.tap_buttons("Yes, give up")
    assert "Game over" in board.plain_text
    assert not await harness.store.games.list_running_games(ada.id, harness.guild.id)


async def test_rewind_restores_a_winnable_table_and_explains_the_losing_move(harness, ada):
    await ada.disable_quick_play()
    await ada.start_ranked_game("standard")
    await play_game_until_lost(ada)
    await ada.tap_buttons("Go back")
    match = re.fullmatch(r".*[♣♦♥♠].*\. Back to before move (\d+)\.", ada.board.plain_text)
    assert f"Draw ({25 - int(match[1])})" in ada.board.buttons  # every move so far was a draw
    await harness.restart_bot()
    await ada.run_command("play")
    assert ada.board.plain_text == match[0]
    await follow_hints(ada)
    assert "Won with help · 10 points" in ada.board.plain_text


async def test_solver_detects_a_loss_that_counting_misses_and_the_proof_persists(harness, ada):
    await ada.disable_quick_play()
    deck, moves = find_solver_only_loss()
    board = await ada.start_practice_game(deck, "three-pass")
    for labels in moves:
        assert "Lost." not in board.plain_text
        await ada.tap_buttons(*labels)
    assert re.match(r"Move \d+ .* lost it\. .* Lost\.", board.plain_text)
    await harness.restart_bot()
    await ada.run_command("play")
    assert "Lost." in ada.board.plain_text
    (record,) = await harness.store.games.list_running_games(ada.id, harness.guild.id)
    assert not record.game.helped


def find_solver_only_loss():
    """Return a deck, and first-pass taps that lose it in a way that only the solver can prove.

    Every card still has a possible partner, so counting cards does not detect the loss.
    """
    for seed in range(100):
        taps = []
        for before, game in pairwise(iter_random_playout(DAILY_VARIANT, random.Random(seed))):
            move = game.taps[-1][0]
            taps.append(
                [get_card_label(before.table, card) for card in move.positions] or [move.kind.title()]
            )
            if is_loss_check_due(game) and prove_loss(game):
                return game.table.deck, taps
            if game.is_known_lost or not game.table.stock:
                break
    pytest.fail("No seed in range(100) gives a loss that only the solver detects")


@pytest.mark.parametrize("text_board", [False, True], ids=["alt text", "text board"])
async def test_game_can_be_won_from_text_alone(ada, text_board):
    await ada.disable_quick_play()
    if text_board:
        await ada.tap_buttons("Text board: off", on=await ada.run_command("settings"))
    await ada.start_ranked_game()
    board = ada.board
    while "New game" not in board.buttons:
        text = board.text.replace("*", "") if text_board else board.alt_text
        playable = re.search(r"Playable: (.*?)\.", text)[1].split(", ")
        await ada.tap_buttons(
            *(find_removal(playable) or ["Redeal" if "Redeal (1)" in board.buttons else "Draw"])
        )
    assert bool(board.attachments) is not text_board
    assert "Clean win" in board.plain_text


async def follow_hints(player):
    board = player.board
    while "New game" not in board.buttons:
        assert await player.request_hint() is None
        hinted_labels = board.get_labels_by_style(SUCCESS_STYLE)
        assert hinted_labels and all(label in board.plain_text for label in hinted_labels)
        await player.tap_buttons_until_move(*hinted_labels)


@parametrize_variants
async def test_following_hints_alone_wins(ada, variant):
    """A custom deck has no precomputed solution, so the first hint runs a search."""
    board = await ada.start_practice_game(find_winnable_deal(variant.id).deck, variant.id)
    await follow_hints(ada)
    assert "Won with help" in board.plain_text


async def test_hint_persists_across_a_restart(harness, ada):
    deal = await ada.start_ranked_game()
    await ada.request_hint()
    hint = re.search("💡.*", ada.board.plain_text)[0]
    await harness.restart_bot()
    await ada.run_command("play")
    assert hint in ada.board.plain_text
    assert not ada.board.is_enabled("Hint")
    await ada.play_solution(deal)
    assert "Won with help · 10 points" in ada.board.plain_text


async def test_hint_on_a_lost_table_offers_a_rewind(ada):
    await ada.disable_quick_play()
    deck, moves = find_solver_only_loss()
    board = await ada.start_practice_game(deck, "three-pass")
    await ada.tap_buttons(*chain(*moves[:-1]), "Hint")
    assert "Lost." in board.plain_text
    assert board.is_enabled("Go back") is bool(solve_table(Table.from_deck(DAILY_VARIANT, deck)).winnable)


async def test_some_hints_include_a_reason(ada):
    await ada.start_ranked_game("three-pass")
    reasons = []
    for _ in range(20):
        await ada.request_hint()
        reasons += re.findall(r"^-# \*\*(.*[♣♦♥♠].*)\*\*", ada.board.text)
        await ada.tap_buttons_until_move(*ada.board.get_labels_by_style(SUCCESS_STYLE))
    assert len(reasons) >= 5


@pytest.mark.parametrize(
    ("help_label", "confirm_label"), [("Hint", "Take the hint"), ("Undo", "Undo anyway")]
)
async def test_help_that_reduces_points_prompts_once(ada, help_label, confirm_label):
    await ada.start_ranked_game("three-pass", grade="hard")
    board = ada.board
    await ada.tap_buttons("Draw", help_label)
    assert f"{help_label}? A win is 10 points, not 85." in board.plain_text
    await ada.tap_buttons("Keep playing")
    assert "Hard · up to 85 points" in board.plain_text
    await ada.tap_buttons(help_label, confirm_label)
    assert "Hard · up to 10 points" in board.plain_text
    await ada.tap_buttons("Draw", help_label)
    assert confirm_label not in board.buttons


@pytest.mark.parametrize("taps", [["Hint"], ["Draw", "Undo"]])
@pytest.mark.parametrize("no_points_reason", ["after 3 games a day", "(any deal)"])
async def test_help_prompts_in_an_unscored_game_because_win_rate_counts_clean_wins(
    ada, no_points_reason, taps
):
    for _ in range(3):
        await ada.start_and_resign_game()
    await (
        ada.run_command("play", deals="any") if no_points_reason == "(any deal)" else ada.start_ranked_game()
    )
    assert f"No points {no_points_reason}" in ada.board.plain_text
    await ada.tap_buttons(*taps)
    assert "It costs the clean win." in ada.board.plain_text


async def test_help_prompts_on_a_deal_with_ranked_attempts(ada, ben):
    await ada.play_solution(await ada.start_ranked_game())
    await ben.tap_buttons("Play the same deal", on=ada.board)
    await ben.tap_buttons("Hint")
    assert "It costs the clean win." in ben.board.plain_text


@pytest.mark.parametrize(
    ("setup_taps", "label"),
    [
        ([], "K♠"),
        (["6♦"], "7♥"),
        ([], "Hint"),
        (["Draw"], "Undo"),
        (["Draw"] * 23, "Draw"),
        (["Draw"] * 24, "Redeal"),
        (["Give up"], "Keep playing"),
        (["Give up"], "Yes, give up"),
    ],
)
async def test_stale_tap_is_ignored_silently(ada, setup_taps, label):
    await ada.disable_quick_play()
    board = await ada.start_practice_game(PAIRS_DECK)
    await ada.tap_buttons(*setup_taps)
    custom_id = board.get_button(label)["custom_id"]
    await ada.tap_buttons(label)
    expected = board.text, board.rows
    for button in board.buttons.values():  # A late tap can hit a disabled button, which simcord refuses.
        if button["custom_id"] == custom_id:
            button["custom_id"] = "disabled"
    assert await ada.click_legacy_button(custom_id) is None
    assert (board.text, board.rows) == expected


async def test_repeated_undo_confirmation_undoes_once(ada):
    await ada.disable_quick_play()
    await ada.start_ranked_game()
    await ada.tap_buttons("Draw", "Draw", "Undo")
    custom_id = ada.board.get_button("Undo anyway")["custom_id"]
    await ada.tap_buttons("Undo anyway")
    assert await ada.click_legacy_button(custom_id) is None
    assert "Draw (23)" in ada.board.buttons


async def test_board_shows_one_tip_at_a_time_until_the_first_win(ada):
    board = await ada.start_practice_game(
        build_deck(base="6d 7c Ks 2c 2d 9d 9h", stock="3c 5c Jd", above="Ac Ad Ah As 2h 2s")
    )
    tips = [
        ([], "Pairs add up to 13. Tap cards below."),
        (["6♦"], "A♦ is free: one card on it is gone."),
        (["K♠"], "No 13 here. Tap Draw to draw."),
        (["Draw"], "You drew J♦. It is beside Draw."),
    ]
    for taps, tip in tips:
        await ada.tap_buttons(*taps)
        assert board.plain_text.endswith("Practice " + tip)
    await ada.resign_game()

    deal, shown_text = await ada.start_ranked_game(), ""
    for step in range(deal.best.par):
        shown_text += ada.board.plain_text
        await ada.play_solution(deal, step, step + 1)
    for tip in ("↩️ takes a move back", "💡 shows", "can come back 1 time", f"Par {deal.best.par} is"):
        assert tip in shown_text
    await ada.start_ranked_game(seed=1)
    assert ada.board.plain_text.endswith("points 28 cards to clear")


@parametrize_variants
async def test_variant_tip_is_shown_until_a_game_of_it_is_finished(harness, ada, variant):
    await harness.store.players.update_preferences(ada.id, newcomer=False)
    for is_new in (True, False):
        await ada.start_practice_game(find_winnable_deal(variant.id).deck, variant.id)
        assert ("🆕 Here" in ada.board.plain_text) is is_new
        await ada.resign_game()


async def test_tip_uses_the_button_label_after_discord_rejects_the_emoji(harness, ada):
    await harness.env.application.emoji_registry.sync_emoji()
    board = await ada.start_practice_game(build_deck(base="6d 6c 6s 2c 2d 9d 9h"))
    await ada.tap_buttons("6♦")
    error_message = "Invalid Form Body\nIn components.3.components.0.emoji.id: Invalid emoji"
    harness.env.inject_error(
        "POST", "/interactions/*", status=400, code=50035, message=error_message, times=2
    )
    await ada.tap_buttons("6♦")
    assert board.plain_text.endswith("No 13 here. Tap Draw to draw.")


@pytest.mark.parametrize(
    "retired_id", ["match:{}", "more:{}:1", "seen:{}", "offer:{}:yes", "puzzle-move:{}:0:9"]
)
async def test_a_retired_button_redraws_its_board(harness, ada, retired_id):
    board = await ada.start_practice_game(PAIRS_DECK)
    rows, (record,) = board.rows, await harness.store.games.list_running_games(ada.id, harness.guild.id)
    await harness.restart_bot()
    board.stored_message.components = board.stored_message.components[:-1]
    assert await ada.click_legacy_button(retired_id.format(record.id)) is None
    assert (board.rows, board.move_count) == (rows, 0)


async def test_board_falls_back_to_text_when_rendering_fails(harness, ada, monkeypatch):
    board = await ada.start_practice_game(PAIRS_DECK)
    with monkeypatch.context() as patch:
        patch.setattr(attachments, "render_board", lambda *_: 1 / 0)
        assert await ada.tap_buttons("K♠", "Draw") is None
    harness.expected_errors = 2
    assert (board.attachments, board.move_count, "Playable:" in board.plain_text) == ([], 2, True)
    await ada.tap_buttons("Draw")
    assert board.attachments


async def test_variant_without_a_stock_has_no_stock_buttons(ada):
    await ada.start_ranked_game("pharaohs")
    assert ada.board.rows[-1] == ["Undo", "Hint", "Give up"]


async def test_non_owner_tap_changes_nothing_and_offers_a_new_game(ada, ben):
    await ada.start_practice_game(PAIRS_DECK)
    await ada.tap_buttons("6♦")
    for label in ("Draw", "7♥", "Hint", "Give up"):
        offer = await ben.tap_buttons(label, on=ada.board)
        assert offer.is_ephemeral
    assert (ada.board.move_count, ada.board.selected_cards) == (0, ["6♦"])
    assert "Yes, give up" not in ada.board.buttons
    await ben.tap_buttons("Play my own game", on=offer)
    assert "-# Ben · " in ben.board.text
    assert not ben.board.is_ephemeral


async def test_stale_board_outside_the_game_guild_omits_the_name_used_there(harness, ada):
    await harness.create_daily(0)
    await ada.run_command("daily")
    old_board = await harness.create_dm_player(ada).run_command("daily")
    await ada.run_command("daily")
    assert old_board.plain_text == "This is an old board. The game went on in a private one."
    assert list(old_board.buttons) == ["Bring it here"]


async def test_stale_board_links_to_the_newest(harness, ada):
    await ada.start_ranked_game()
    old_board, draw_id = ada.board, ada.board.get_button("Draw")["custom_id"]
    await ada.tap_buttons("Draw")
    new_board = await ada.run_command("play")
    assert "moved to a newer board" in old_board.plain_text and not old_board.attachments
    response = await ada.click_legacy_button(draw_id, on=old_board)
    assert response.is_ephemeral
    assert f"/{harness.guild.id}/{harness.channel.id}/{new_board.message.id}" in response.text
    assert new_board.move_count == 1


async def test_unexpected_error_is_logged_and_reported_and_the_game_continues(harness, ada, monkeypatch):
    await ada.start_ranked_game()
    with monkeypatch.context() as patch:
        patch.setattr(effects, "get_quick_draw_moves", lambda *_: 1 / 0)
        response = await ada.tap_buttons("Draw")
    harness.expected_errors = 1
    assert response.is_ephemeral
    assert "Something went wrong" in response.text
    await ada.tap_buttons("Draw")
    assert ada.board.move_count == 1


async def test_game_at_the_log_limit_can_only_be_resigned(ada, monkeypatch):
    monkeypatch.setattr("services.taps.processor.MAX_LOG_ENTRIES", 4)
    await ada.disable_quick_play()
    await ada.start_ranked_game()
    await ada.add_undone_moves(2)
    assert "limit of 4 taps" in (await ada.tap_buttons("Draw")).text
    await ada.resign_game()
    assert "Game over" in ada.board.text


async def test_message_does_not_depend_on_the_stock_order(ada):
    outputs = set()
    for deck in (PAIRS_DECK, PAIRS_DECK[:28] + PAIRS_DECK[:27:-1]):
        board = await ada.run_command("play", deck=format_deck(deck))
        custom_ids = [re.sub(r"\d{10,}", "", button["custom_id"]) for button in board.buttons.values()]
        outputs.add(
            (board.read_attachment(), board.alt_text, board.text, board.attachments[0][1], *custom_ids)
        )
        await ada.resign_game()
    assert len(outputs) == 1
