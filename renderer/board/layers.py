"""Conversion of a scene to sprite layers, in back-to-front order."""

from collections.abc import Iterator

from engine.moves import REDEAL
from engine.table import Table
from locales import pgettext

from ..graphics.sprite import Layer
from ..scene import Scene
from ..sprites import markers, widgets
from ..sprites.background import render_title
from ..sprites.cards import FaceStyle, render_face
from ..sprites.endings import iter_ending_layers
from ..sprites.layout import BOARD_MARGIN, IMAGE_WIDTH, BoardLayout, CardSlot, get_layout
from ..text.names import get_variant_name
from .tray import iter_tray_layers

PANEL_GAP = 10
PANEL_PITCH = round(widgets.COUNTER_BOX.height) + PANEL_GAP
SIDEBAR_WIDTH = round(widgets.NOTICE_BOX.width)  # beside the pyramid, below the counters
TITLE_BOX_HEIGHT, TITLE_TEXT_HEIGHT = 76, 22
REMOVED_CARD_SCALE, REMOVED_CARD_GAP, MAX_REMOVED_CARDS = 0.55, 4, 4


def iter_layers(scene: Scene) -> Iterator[Layer]:
    layout = get_layout(scene.table.variant)
    yield from _iter_left_sidebar_layers(scene)
    yield from _iter_right_sidebar_layers(scene)
    yield from _iter_pyramid_layers(scene, layout)
    if scene.table.wastes:
        yield from iter_tray_layers(scene, layout)
    yield from iter_ending_layers(scene, layout)


def _iter_pyramid_layers(scene: Scene, layout: BoardLayout) -> Iterator[Layer]:
    table = scene.table
    remaining, playable = table.pyramid, table.playable_positions
    for position, slot in enumerate(layout.slots):
        if not remaining >> position & 1:
            continue
        face_style, badge_x = FaceStyle.FULL, None
        if position not in playable:
            face_style = FaceStyle.COVERED
        elif remaining & layout.overlap_masks[position]:
            right_cover = 1 << table.variant.cover_masks[position].bit_length() >> 1
            face_style, badge_x = (
                FaceStyle.OVERLAPPED,
                markers.LEFT_BADGE_X if remaining & right_cover else markers.RIGHT_BADGE_X,
            )
        yield render_face(table.deck[position], face_style, slot.scale).create_layer_at(*slot.top_left)
        yield from markers.iter_marker_layers(scene, position, slot, badge_x)


def _iter_left_sidebar_layers(scene: Scene) -> Iterator[Layer]:
    """Yield the counters of `scene` and, below them, the last tap's removed cards or undo tag."""
    top = BOARD_MARGIN + PANEL_PITCH
    label = pgettext("picture", "Move") if scene.upcoming else pgettext("picture", "Moves")
    yield from widgets.iter_counter_layers(label, scene.moves, BOARD_MARGIN, BOARD_MARGIN)
    if scene.sample:
        yield markers.render_tag(pgettext("picture", "Example"), SIDEBAR_WIDTH).create_layer_at(
            BOARD_MARGIN, top
        )
        top += markers.TAG_HEIGHT + PANEL_GAP
    elif scene.par is not None:
        label = pgettext("picture", "Par") if scene.exact else pgettext("picture", "Best known")
        yield from widgets.iter_counter_layers(label, scene.par, BOARD_MARGIN, top)
        top += PANEL_PITCH
    if scene.undone:
        yield markers.render_tag(pgettext("picture", "Undone"), SIDEBAR_WIDTH).create_layer_at(
            BOARD_MARGIN, top
        )
    elif not scene.is_over:
        yield from _iter_removed_card_layers(scene, top)


def _iter_removed_card_layers(scene: Scene, top: int) -> Iterator[Layer]:
    """Yield the layers that show the cards removed by the last tap of `scene`, at y coordinate `top`.

    Only the last `MAX_REMOVED_CARDS` cards are shown.
    """
    if positions := [position for move in scene.last_moves for position in move.positions][
        -MAX_REMOVED_CARDS:
    ]:
        yield markers.render_tag(pgettext("picture", "Removed"), SIDEBAR_WIDTH).create_layer_at(
            BOARD_MARGIN, top
        )
        slot = CardSlot(BOARD_MARGIN, top + markers.TAG_HEIGHT + REMOVED_CARD_GAP, REMOVED_CARD_SCALE)
        step = min(slot.width + REMOVED_CARD_GAP, (SIDEBAR_WIDTH - slot.width) // max(1, len(positions) - 1))
        for index, position in enumerate(positions):
            yield render_face(scene.table.deck[position], FaceStyle.FULL, slot.scale).create_layer_at(
                slot.left + index * step, slot.top
            )


def _iter_right_sidebar_layers(scene: Scene) -> Iterator[Layer]:
    table, left, top = scene.table, IMAGE_WIDTH - BOARD_MARGIN - SIDEBAR_WIDTH, BOARD_MARGIN
    if scene.ending == "stuck":
        yield widgets.render_alert_notice(pgettext("picture", "No moves left")).create_layer_at(left, top)
        return
    if table.wastes and not table.variant.face_up and not scene.ending:
        yield widgets.render_pass_panel(
            _format_pass_label(table), REDEAL in scene.shown_moves
        ).create_layer_at(left, top)
        top += PANEL_PITCH
    if scene.show_pairs and not scene.ending:
        yield widgets.render_pairs_notice().create_layer_at(left, top)
    else:
        yield render_title(
            get_variant_name(table.variant), SIDEBAR_WIDTH, TITLE_BOX_HEIGHT, TITLE_TEXT_HEIGHT
        ).create_layer_at(left, top)


def _format_pass_label(table: Table) -> str:
    if table.variant.passes is None:
        return pgettext("picture", "No pass limit")
    return pgettext(
        "picture", "Pass {number} of {passes}", number=table.redeals + 1, passes=table.variant.passes
    )
