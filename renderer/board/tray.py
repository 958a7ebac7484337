"""The tray: the waste fanned to the left of the centre, and the stock to the right.

Cards therefore appear left to right in draw order: those under the waste's top card, that card, the stock's
next card, and the rest of the stock. An unseen card shows only its edge.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, chain, groupby
from typing import NamedTuple

from engine.moves import DRAW, REDEAL
from engine.table import Pile
from locales import pgettext

from ..graphics.sprite import Layer, Sprite
from ..scene import Scene
from ..sprites import markers
from ..sprites.background import render_label
from ..sprites.cards import (
    COLLAPSED_CARD_WIDTH,
    FAN_DIRECTION_LEFT,
    FAN_DIRECTION_RIGHT,
    FAN_OVERLAP,
    FaceStyle,
    render_back,
    render_edges,
    render_face,
    render_strip,
)
from ..sprites.layout import BOARD_MARGIN, IMAGE_WIDTH, TRAY_LABEL_HEIGHT, BoardLayout, CardSlot

PILE_GAP, SHADOW_WIDTH = 16, 3  # a fan starts clear of its top card's shadow
MAX_VISIBLE_CARD_EDGES = 3  # per run of collapsed cards
STRIP_WIDTHS = (56, 36, 27)  # candidate visible widths of a fanned card; the widest that fits all is used
ARROW_Y_FRACTION = 0.78  # as a fraction of the card's height


class FanSegment(NamedTuple):
    """The visible part of one fanned card or, if `position` is None, of a run of collapsed cards."""

    position: int | None
    width: int


def iter_tray_layers(scene: Scene, layout: BoardLayout) -> Iterator[Layer]:
    table = scene.table
    piles = [*(waste[::-1] for waste in table.wastes), table.stock]  # each ordered top card first
    strip_width, visible = _select_visible_cards(scene, piles, layout.tray_slot)
    *waste_fans, stock_fan = fans = [_build_fan(scene, pile[1:], visible, strip_width) for pile in piles]
    *waste_slots, stock_slot = _compute_pile_slots(fans, layout.tray_slot)
    for pile_number, (waste, fan, slot) in enumerate(zip(piles, waste_fans, waste_slots, strict=False), 1):
        yield from _iter_fan_layers(scene, fan, slot, FAN_DIRECTION_LEFT, strip_width)
        yield from (
            _iter_top_card_layers(scene, waste[0], slot)
            if waste
            else [markers.render_empty_pile(slot.scale).create_layer_at(*slot.top_left)]
        )
        yield from _iter_waste_label_layers(scene, pile_number, waste, fan, slot)
    yield from _iter_fan_layers(scene, stock_fan, stock_slot, FAN_DIRECTION_RIGHT, strip_width)
    yield from _iter_stock_layers(scene, stock_slot)
    x, y = stock_slot.get_point(0, ARROW_Y_FRACTION)
    for style, move in markers.get_marked_moves(scene):
        if not move.positions:
            yield markers.render_arrow(style, move == DRAW, stock_slot.scale).create_centred_layer(
                x - PILE_GAP // 2, y
            )


def _get_segment_width(scene: Scene, position: int, strip_width: int) -> int:
    return strip_width + 2 * markers.STRIP_RING_WIDTH * (position in scene.marked_positions)


def _select_visible_cards(scene: Scene, piles: list[Pile], card_slot: CardSlot) -> tuple[int, set[int]]:
    """Return the strip width and the positions in `piles` that are drawn as strips.

    A strip is the visible part of an overlapped card. Marked cards are selected first, then the cards nearest
    to the top of a pile. `card_slot` gives the width of each pile's top card.
    """
    marked, collapsed_width = scene.marked_positions, MAX_VISIBLE_CARD_EDGES * COLLAPSED_CARD_WIDTH
    available_width = (
        IMAGE_WIDTH - 2 * BOARD_MARGIN - len(piles) * (card_slot.width + SHADOW_WIDTH + PILE_GAP) + PILE_GAP
    )
    available_width -= (len(piles) - 2) * collapsed_width  # the outer piles' edges may extend into the margin
    ranked = sorted(
        (position not in marked, depth, position)
        for pile in piles
        for depth, position in enumerate(pile[1:])
        if position < scene.first_unseen_position
    )
    candidates = [position for *_, position in ranked]
    for width in STRIP_WIDTHS:
        cumulative_widths = accumulate(
            _get_segment_width(scene, position, width) + collapsed_width * (position in marked)
            for position in candidates
        )
        if (visible_count := bisect(list(cumulative_widths), available_width)) == len(candidates):
            break
    return width, set(candidates[:visible_count])


def _build_fan(scene: Scene, cards: Pile, visible: set[int], strip_width: int) -> list[FanSegment]:
    segments = list[FanSegment]()
    for is_visible, run in groupby(cards, visible.__contains__):
        if is_visible:
            segments += (
                FanSegment(position, _get_segment_width(scene, position, strip_width)) for position in run
            )
        else:
            segments.append(
                FanSegment(None, COLLAPSED_CARD_WIDTH * min(MAX_VISIBLE_CARD_EDGES, len(list(run))))
            )
    return segments


def _compute_pile_slots(fans: list[list[FanSegment]], card_slot: CardSlot) -> list[CardSlot]:
    """Return the slot of each pile's top card, with the size of `card_slot`.

    The stock is centred horizontally, unless the fanned cards in `fans` are too wide for that.
    """
    *waste_widths, stock_width = (
        sum(segment.width for segment in fan) + SHADOW_WIDTH + card_slot.width for fan in fans
    )
    ends = list(accumulate(width + PILE_GAP for width in waste_widths))
    free_width = IMAGE_WIDTH - ends[-1] - stock_width
    margin = min(BOARD_MARGIN, free_width // 2)
    left = max(margin, min((IMAGE_WIDTH + PILE_GAP) // 2 - ends[-1], free_width - margin))
    offsets = (*(end - PILE_GAP - card_slot.width for end in ends), ends[-1])
    return [card_slot._replace(left=left + offset) for offset in offsets]


def _iter_fan_layers(
    scene: Scene, segments: list[FanSegment], top_slot: CardSlot, direction: int, strip_width: int
) -> Iterator[Layer]:
    """Return the layers of a fanned pile: the card `segments` from bottom to top, then their marker rings.

    The fan extends in `direction` from the top card at `top_slot`, and each strip is `strip_width` pixels
    wide.
    """
    edge, overlap = (
        (top_slot.left + top_slot.width + SHADOW_WIDTH, FAN_OVERLAP)
        if direction == FAN_DIRECTION_RIGHT
        else (top_slot.left - SHADOW_WIDTH, 0)
    )
    card_layers, ring_layers = list[Layer](), list[Layer]()
    for position, segment_width in segments:
        left, edge = min(edge, edge + direction * segment_width), edge + direction * segment_width
        if position is None:
            sprite = render_edges(segment_width // COLLAPSED_CARD_WIDTH, direction, top_slot.scale)
        else:
            left += (segment_width - strip_width) // 2
            sprite = render_strip(
                scene.table.deck[position],
                position in scene.marked_positions,
                direction,
                strip_width,
                top_slot.scale,
            )
        card_layers.append(sprite.create_layer_at(left - overlap, top_slot.top))
        if position in scene.marked_positions:
            ring_layers.append(
                markers.render_strip_ring(strip_width, top_slot.scale).create_layer_at(left, top_slot.top)
            )
    return chain(reversed(card_layers), ring_layers)


def _iter_top_card_layers(scene: Scene, position: int, slot: CardSlot) -> Iterator[Layer]:
    face_style = FaceStyle.FULL if position in scene.table.playable_positions else FaceStyle.COVERED
    yield render_face(scene.table.deck[position], face_style, slot.scale).create_layer_at(*slot.top_left)
    badge_x = markers.RIGHT_BADGE_X if position in scene.table.stock else markers.LEFT_BADGE_X
    has_arrow = any(not move.positions for _style, move in markers.get_marked_moves(scene))
    yield from markers.iter_marker_layers(scene, position, slot, badge_x if has_arrow else None)


def _iter_waste_label_layers(
    scene: Scene, pile_number: int, waste: Pile, fan: list[FanSegment], slot: CardSlot
) -> Iterator[Layer]:
    """Yield the label above `waste`: its name, or a bracket and tag if the last tap drew cards.

    `slot` is the top card's slot, and `fan` holds the segments beside it. The name includes `pile_number` if
    there are several wastes.
    """
    drawn = set(chain(*scene.drawn_cards))
    if waste and waste[0] in drawn and not scene.is_over:
        x, y = _get_label_centre(slot)
        drawn_width = sum(segment.width for segment in fan if segment.position in drawn)
        if drawn_width:
            yield markers.render_bracket(drawn_width + slot.width // 2).create_layer_at(
                slot.left - drawn_width, y
            )
        yield markers.render_tag(
            pgettext("picture", "Drawn"), slot.width + PILE_GAP // 2
        ).create_centred_layer(x, y)
    else:
        name = pgettext("picture", "Waste") + (f" {pile_number}" if len(scene.table.wastes) > 1 else "")
        yield _render_pile_label(name, slot).create_centred_layer(*_get_label_centre(slot))


def _iter_stock_layers(scene: Scene, slot: CardSlot) -> Iterator[Layer]:
    table = scene.table
    if not table.stock:
        can_redeal = table.stock_move == REDEAL and not scene.ending
        yield (markers.render_redeal_placeholder if can_redeal else markers.render_empty_pile)(
            slot.scale
        ).create_layer_at(*slot.top_left)
        name = pgettext("picture", "Redeal") if can_redeal else pgettext("picture", "Stock")
        yield _render_pile_label(name, slot).create_centred_layer(*_get_label_centre(slot))
    elif table.stock[0] >= scene.first_unseen_position:
        yield render_back(slot.scale).create_layer_at(*slot.top_left)
        yield from _iter_stock_count_layers(len(table.stock), slot)
    else:
        yield from _iter_top_card_layers(scene, table.stock[0], slot)
        if table.variant.open_stock:
            yield from _iter_stock_count_layers(len(table.stock), slot)
        else:
            yield _render_pile_label(pgettext("picture", "Next"), slot).create_centred_layer(
                *_get_label_centre(slot)
            )


def _iter_stock_count_layers(card_count: int, slot: CardSlot) -> Iterator[Layer]:
    """Yield the stock's label with `card_count`, from cached digits so a move never rasterizes text."""
    sprites = [render_label(pgettext("picture", "Stock") + " ", slot.width - PILE_GAP // 2)]
    sprites += (render_label(digit, slot.width) for digit in str(card_count))
    x, y = _get_label_centre(slot)
    x = max(slot.left, x - sum(sprite.width for sprite in sprites) // 2)
    for sprite in sprites:
        yield sprite.create_layer_at(x, y - sprite.height // 2)
        x += sprite.width


def _render_pile_label(name: str, slot: CardSlot) -> Sprite:
    return render_label(name, slot.width + PILE_GAP // 2)


def _get_label_centre(slot: CardSlot) -> tuple[int, int]:
    return slot.left + slot.width // 2, slot.top - TRAY_LABEL_HEIGHT // 2
