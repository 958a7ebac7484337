"""The markers that a review draws on the board."""

from copy import replace

import numpy as np
import pytest

from engine.moves import DRAW, make_removal
from engine.table import Table
from engine.variants import VARIANTS
from renderer.board import render_board_pixels
from renderer.scene import Scene
from renderer.sprites import markers
from renderer.sprites.layout import get_layout

from ..support import build_deck, parametrize_variants

DECK = build_deck("6d 5h 3d 3h 3s 2d 2h", "7c 7d")


def find_changed_pixels(scene, **changes):
    """Return the rows and columns of the pixels that differ when `changes` are applied to `scene`."""
    return np.nonzero(render_board_pixels(scene) != render_board_pixels(replace(scene, **changes)))


@parametrize_variants
def test_highlighted_covered_card_is_ringed_at_its_slot(variant):
    scene, slot = Scene(Table.from_deck(variant, DECK * variant.packs)), get_layout(variant).slots[4]
    rows, columns = find_changed_pixels(scene, highlighted=frozenset({4}))
    assert len(rows) > 1000
    assert (
        slot.left < columns.mean() < slot.get_point(1, 1)[0]
        and slot.top < rows.mean() < slot.get_point(1, 1)[1]
    )


@pytest.mark.parametrize(("variant_id", "card"), [("standard", 28), ("open-stock", 28), ("open-stock", 29)])
@pytest.mark.parametrize("drew", [False, True])
def test_draw_arrow_does_not_cover_a_badge(variant_id, card, drew, monkeypatch):
    table, pair = Table.from_deck(VARIANTS[variant_id], DECK).apply_move(DRAW), make_removal(21, card)
    scene = Scene(table, played=DRAW, hint=pair) if drew else Scene(table, played=pair, hint=DRAW)
    style = markers.HINT_MARKER if drew else markers.MISTAKE_MARKER

    def count_badge_pixels():
        badge_mask = render_board_pixels(scene) == style.fill
        with monkeypatch.context() as patch:
            patch.setattr(markers, "render_badge", lambda *_: markers.Canvas(1, 1).to_sprite())
            return (badge_mask & (render_board_pixels(scene) != style.fill)).sum()

    count_with_arrow = count_badge_pixels()
    monkeypatch.setattr(markers, "render_arrow", lambda *_: markers.Canvas(1, 1).to_sprite())
    assert count_with_arrow >= 0.97 * count_badge_pixels() > 0
