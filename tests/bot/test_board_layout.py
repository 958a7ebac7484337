"""The button layout is stable during a game. `tests/browser/test_board_size.py` measures it on a phone."""

from dataclasses import replace

import pytest
from simcord.components import walk_components

from bot.board.message import build_board
from bot.ui.components import MAX_BUTTONS_PER_ROW
from engine.game import Game
from engine.moves import DRAW
from services.game_cache import InputState

from ..buttons import SPACER_LABEL, get_button_label, is_card
from ..components import serialize_components
from ..support import find_winnable_deal, parametrize_variants
from .boards import (
    EMOJI_IDS,
    NOW,
    are_card_buttons_ordered,
    build_cached_game,
    build_playouts,
    get_button_rows,
    iter_ending_cases,
    update_cached_game,
)


def get_button_kinds(row):
    return [button["custom_id"].partition(":")[0].replace("gap", "card") for button in row]


def get_custom_id_grid(cached_game):
    return [[button["custom_id"] for button in row] for row in get_button_rows(cached_game)]


@parametrize_variants
def test_cards_are_ordered_and_controls_keep_their_positions(variant):
    for games in build_playouts(variant):
        running_games = [game for game in games if not game.is_known_lost and not game.table.is_won]
        for game in running_games:
            rows = get_button_rows(build_cached_game(game))
            initial_rows = get_button_rows(build_cached_game(games[0]))
            pyramid_card_count = sum(
                position < len(variant.coordinates) for position in game.table.playable_positions
            )
            assert are_card_buttons_ordered(rows, game.table)
            assert get_button_kinds(rows[-1]) == get_button_kinds(initial_rows[-1])
            assert (
                len(rows) == len(initial_rows)
                or not len(initial_rows) - 1 <= pyramid_card_count <= 2 * MAX_BUTTONS_PER_ROW
            )
            assert all({*map(get_button_label, row)} != {SPACER_LABEL} for row in rows)


@parametrize_variants
def test_initial_board_has_no_spacer_between_cards(variant):
    game = Game.from_deck(replace(variant, automatic_kings=False), find_winnable_deal(variant.id).deck)
    labels = [get_button_label(button) for row in get_button_rows(build_cached_game(game)) for button in row]
    assert all(map(is_card, labels[: sum(variant.pyramids)]))


@parametrize_variants
def test_running_board_buttons_have_emoji_and_do_not_move_on_selection(variant):
    for game in build_playouts(variant)[0][::5]:
        if game.is_known_lost:
            break
        cached_game = build_cached_game(game)
        assert all("emoji" in button for row in get_button_rows(cached_game) for button in row)
        for position in game.table.playable_positions:
            assert get_custom_id_grid(
                replace(cached_game, input_state=InputState(position))
            ) == get_custom_id_grid(cached_game)


@pytest.mark.parametrize("variant_id", ["open-stock", "classic", "double"])
def test_open_stock_card_is_right_of_the_draw_button_and_outside_the_pyramid_rows(variant_id):
    deal = find_winnable_deal(variant_id)
    game = Game.from_deck(deal.variant, deal.deck).play_moves(DRAW)
    *_, pile_row, control_row = get_button_rows(build_cached_game(game))
    waste_card, stock_card = deal.deck[game.table.wastes[0][-1]], deal.deck[game.table.stock[0]]
    assert list(map(get_button_label, pile_row)) == [str(waste_card), "Draw", str(stock_card)]
    assert list(map(get_button_label, control_row)) == ["Undo", "Hint", "Give up"]


def test_finished_board_has_at_most_three_rows_and_no_disabled_or_card_button():
    for cached_game in iter_ending_cases():
        rows = get_button_rows(cached_game)
        assert len(rows) <= 3
        assert not any(
            button["disabled"] or is_card(get_button_label(button)) for row in rows for button in row
        )


def find_fullest_pyramid(variant):
    """Return the pyramid bitmask of `variant` that has the most playable cards."""
    if not variant.either_cover:
        return (1 << len(variant.coordinates)) - 1

    def maximize_playable_count(row, lower_row_mask):
        """Return the maximum playable count from `row` up, and the bitmask that achieves it."""
        if row < 0:
            return 0, 0
        if (row, lower_row_mask) not in memo:
            covered_mask, candidates = lower_row_mask & lower_row_mask >> 1, []
            for row_mask in range(1 << row + 1):
                if row_mask & covered_mask == covered_mask:  # A fully covered card can't be removed.
                    playable_count, upper_mask = maximize_playable_count(row - 1, row_mask)
                    candidates.append(
                        (
                            playable_count + (row_mask & ~covered_mask).bit_count(),
                            upper_mask | row_mask << row * (row + 1) // 2,
                        )
                    )
            memo[row, lower_row_mask] = max(candidates)
        return memo[row, lower_row_mask]

    memo = {}
    return maximize_playable_count(variant.pyramids[0] - 1, 0)[1]


@parametrize_variants
def test_the_fullest_board_fits_discords_limits(variant):
    game = Game.from_deck(variant, find_winnable_deal(variant.id).deck)
    table = game.initial_table
    drawn_table = replace(table, variant=replace(variant, automatic_kings=False)).apply_line(
        (DRAW,) * bool(table.stock)
    )
    table = replace(drawn_table, variant=variant, pyramid=find_fullest_pyramid(variant))
    cached_game = update_cached_game(
        build_cached_game(replace(game, table=table)), id=2**63 - 1, is_tutorial=True
    )
    payload = build_board(cached_game, NOW, EMOJI_IDS, ephemeral=False).to_payload()
    components = list(walk_components(serialize_components(payload.components)))
    custom_ids = [component["custom_id"] for component in components if "custom_id" in component]
    assert len(table.playable_positions) >= (17 if variant.either_cover else 8)
    assert len(components) <= 40
    assert len(set(custom_ids)) == len(custom_ids)
    assert max(map(len, custom_ids)) <= 100
    assert all(len(component.get("components", ())) <= MAX_BUTTONS_PER_ROW for component in components)
    assert are_card_buttons_ordered(get_button_rows(cached_game), table)
