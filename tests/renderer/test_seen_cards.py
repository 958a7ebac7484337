"""Images and text show every card that the player has seen, and no others."""

import random
import re
from copy import replace
from itertools import chain, islice, product

import numpy as np
import pytest

from engine.cards import KING, PACK, Card
from engine.game import Game
from engine.moves import DRAW
from engine.table import Table
from engine.variants import DEFAULT_VARIANT, LONG_ENDGAME_VARIANT, VARIANTS
from renderer.board import render_board_pixels
from renderer.board.tray import STRIP_WIDTHS, iter_tray_layers
from renderer.graphics.palette_indexes import COLOUR_MASK, SUIT_COLOURS, PaletteIndex
from renderer.scene import Scene
from renderer.sprites.cards import (
    FAN_DIRECTION_LEFT,
    FAN_DIRECTION_RIGHT,
    FaceStyle,
    render_face,
    render_strip,
)
from renderer.sprites.layout import get_layout
from renderer.text.board import render_alt_text, render_text_board

from ..playout import build_scene_from_game, iter_random_playout
from ..support import parametrize_variants

SINGLE_WASTE_VARIANTS = [variant for variant in VARIANTS.values() if variant.wastes == variant.packs == 1]


def iter_sampled_scenes(variant, seed):
    """Yield scenes sampled from a random game, including after undos, which leave seen cards in the stock."""
    for game in islice(iter_random_playout(variant, random.Random(seed)), 1, 160, 4):
        yield build_scene_from_game(game)
        if game.can_undo:
            yield replace(build_scene_from_game(game.undo_tap()), undone=True)


def find_legible_cards(scene):
    """Return the tray's cards in `scene` whose rank and suit are fully visible, from left to right."""
    layout, indexes, cards = get_layout(scene.table.variant), render_board_pixels(scene) & COLOUR_MASK, {}
    for card in set(scene.table.deck):
        cards |= {render_face(card, face_style, layout.tray_slot.scale): card for face_style in FaceStyle}
        for is_highlighted, direction, width in product(
            (False, True), (FAN_DIRECTION_LEFT, FAN_DIRECTION_RIGHT), STRIP_WIDTHS
        ):
            cards[render_strip(card, is_highlighted, direction, width, layout.tray_slot.scale)] = card
    legible = []
    for sprite, left, top in iter_tray_layers(scene, layout):
        if card := cards.get(sprite):
            colour = SUIT_COLOURS[card.suit]
            rows, columns = np.nonzero(sprite.pixels == colour)
            if (indexes[rows + top, columns + left] == colour).all():
                legible.append((left + columns.mean(), card))
    return [card for _x, card in sorted(legible)]


@parametrize_variants
def test_unseen_cards_do_not_affect_output_even_if_highlighted(variant):
    for scene in iter_sampled_scenes(variant, seed=3):
        table, first_unseen = scene.table, max(scene.seen, scene.table.shown_count)
        unseen = [Card(card.rank % KING + 1, card.suit) for card in table.deck[first_unseen:]]
        other = replace(table, deck=(*table.deck[:first_unseen], *unseen))
        other = replace(scene, table=other, highlighted=frozenset(range(first_unseen, len(table.deck))))
        assert (render_alt_text(other), render_text_board(other)) == (
            render_alt_text(scene),
            render_text_board(scene),
        )
        assert np.array_equal(render_board_pixels(other), render_board_pixels(scene))


@pytest.mark.parametrize("variant", SINGLE_WASTE_VARIANTS, ids=lambda variant: variant.id)
def test_seen_cards_are_displayed_in_draw_order(variant):
    dealt = Game.from_deck(variant, PACK)
    fully_drawn = dealt.play_moves(*[DRAW] * (variant.stock_size // variant.draw))
    for scene in (
        *iter_sampled_scenes(variant, seed=4),
        build_scene_from_game(fully_drawn),
        Scene(dealt.table, seen=52),
    ):
        table = scene.table
        seen = [
            table.deck[card]
            for card in (*table.wastes[0], *table.stock)
            if card < scene.first_unseen_position
        ]
        assert find_legible_cards(scene) == seen


def test_puzzle_shows_its_entire_stock_and_waste():
    for draws in range(9):
        table = Table.from_deck(LONG_ENDGAME_VARIANT, PACK[:23]).apply_line((DRAW,) * draws)
        assert find_legible_cards(Scene(table, highlighted=frozenset(range(23)))) == list(PACK[15:23])
        assert render_board_pixels(Scene(table)).shape[0] <= get_layout(DEFAULT_VARIANT).height <= 720


@parametrize_variants
def test_highlighted_seen_card_is_ringed_at_any_pile_depth(variant):
    table = Table.from_deck(variant, PACK * variant.packs).apply_automatic_moves()[0]
    while len(table.stock) > variant.stock_size // 3:
        table = table.apply_move(DRAW).apply_automatic_moves()[0]
    base_scene, top = Scene(table, seen=variant.deck_size), get_layout(variant).tray_slot.top
    gold_pixel_count = (render_board_pixels(base_scene)[top:] == PaletteIndex.GOLD).sum()
    for position in chain(table.stock, *table.wastes):
        scene = replace(base_scene, highlighted=frozenset({position}))
        assert table.deck[position] in find_legible_cards(scene)
        assert (render_board_pixels(scene)[top:] == PaletteIndex.GOLD).sum() > gold_pixel_count + 500


@parametrize_variants
def test_text_lists_every_seen_card_in_order(variant):
    for scene in iter_sampled_scenes(variant, seed=5):
        table = scene.table
        piles = [
            *(waste[::-1] for waste in table.wastes),
            [card for card in table.stock if card < scene.first_unseen_position],
        ]
        expected = [" ".join(str(table.deck[card]) for card in pile) for pile in piles if pile]
        for text in (render_alt_text(scene), render_text_board(scene)):
            assert table.is_won or re.findall(r"first: (?!empty)([^.]*)\.", text) == expected


def test_alt_text_lists_the_stock_after_a_redeal():
    table = Table.from_deck(DEFAULT_VARIANT, PACK[:31]).apply_line((DRAW,) * 3)
    assert "After a redeal: 5♥ 4♥ 3♥." in render_alt_text(Scene(table))
