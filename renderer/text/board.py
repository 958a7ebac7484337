"""Text rendering of the board: alt text, the text board and move descriptions."""

from collections.abc import Iterable, Iterator
from copy import replace
from itertools import chain, groupby, islice
from typing import NamedTuple

from engine.moves import DRAW, REDEAL, Move
from engine.table import Table
from engine.variants import Variant
from locales import _, ngettext, pgettext

from ..scene import RANK_PAIRS, Scene
from .names import format_move_cards, get_card_label, get_card_name, get_variant_name, sort_playable_positions

MAX_ALT_TEXT_LENGTH = 1024
MAX_TEXT_BOARD_LENGTH = 2000
MAX_LISTED_DRAWN_CARDS = 12  # beyond this only the count is given, since the pile lines list the cards


class TextLine(NamedTuple):
    text: str
    is_bold: bool = False  # applies to the text board only


def render_alt_text(scene: Scene) -> str:
    return join_sentences_within_limit(
        [line.text for line in _iter_board_lines(scene)], " ", MAX_ALT_TEXT_LENGTH
    )


def render_text_board(scene: Scene) -> str:
    """Render `scene` as short Markdown lines with no space-aligned columns, for screen readers."""
    lines = [f"**{text}**" if is_bold else text for text, is_bold in _iter_board_lines(scene)]
    return join_sentences_within_limit(lines, "\n", MAX_TEXT_BOARD_LENGTH)


def join_sentences_within_limit(sentences: list[str], separator: str, max_length: int) -> str:
    """Join `sentences` with `separator`, dropping trailing ones until the result fits `max_length`."""
    while len(text := separator.join(sentences)) > max_length:
        sentences = sentences[:-1]
    return text


def format_instruction(table: Table, move: Move) -> str:
    """Format `move` on `table` as an instruction, such as `Remove 6♦ and 7♣ waste.`"""
    match [get_card_label(table, position) for position in move.positions]:
        case [card]:
            return _("Remove {card}.", card=card)
        case [card, other]:
            return _("Remove {card} and {other}.", card=card, other=other)
    return _("Draw.") if move == DRAW else _("Redeal.")


def describe_last_tap(scene: Scene) -> str:
    """Describe the last tap of `scene` in order, such as `Drew 3♥ K♠. Removed K♠. Redealt. Drew 9♦.`"""
    table, drawn, sentences = scene.table, iter(scene.drawn_cards), list[str]()
    for kind, run in groupby(scene.last_moves, lambda move: move.kind):
        if kind == "remove":
            removed = ", ".join(format_move_cards(table.deck, move) for move in run)
            sentences.append(_("Removed {cards}.", cards=removed))
        elif kind == "draw":
            sentences.append(_describe_draws(table, list(chain(*islice(drawn, len(list(run)))))))
        else:
            sentences.append(_("Redealt."))
    return " ".join(sentences)


def _describe_draws(table: Table, positions: list[int]) -> str:
    if len(positions) > MAX_LISTED_DRAWN_CARDS:
        return ngettext("Drew {n} card.", "Drew {n} cards.", len(positions))
    return _("Drew {cards}.", cards=_format_cards(table, positions))


def _format_cards(table: Table, positions: Iterable[int]) -> str:
    return " ".join([get_card_name(table, position) for position in positions])


def _iter_board_lines(scene: Scene) -> Iterator[TextLine]:
    """Yield the lines that describe `scene`, most important first.

    A screen reader user may stop early, and the output may be truncated.
    """
    table = scene.table
    yield from _iter_status_lines(scene)
    if not table.is_won:
        cards = ", ".join([get_card_label(table, position) for position in sort_playable_positions(table)])
        yield TextLine(_("Playable: {cards}.", cards=cards) if cards else _("No card is playable."), True)
        yield from map(TextLine, _describe_piles(scene))
    yield TextLine(_format_move_count(scene))
    name = get_variant_name(table.variant)
    if table.is_won:
        yield TextLine(_("{variant}: all cleared.", variant=name))
        return
    yield TextLine(
        ngettext(
            "{variant}: {n} card to clear.",
            "{variant}: {n} cards to clear.",
            table.remaining_count,
            variant=name,
        )
    )
    yield from map(TextLine, _describe_pyramid(table))
    if table.is_legal(REDEAL):
        yield TextLine(
            _("After a redeal: {cards}.", cards=_format_cards(table, table.apply_move(REDEAL).stock))
        )
    if not scene.previous_table and scene.moves == len(scene.last_moves):  # just dealt
        yield TextLine(_describe_cover_rule(table.variant))
    if scene.show_pairs:
        yield TextLine(_("Make 13: {pairs}, or K alone.", pairs=" ".join(map("+".join, RANK_PAIRS))))


def _iter_status_lines(scene: Scene) -> Iterator[TextLine]:
    table = scene.table
    if scene.sample:
        yield TextLine(_("This board is an example."), True)
    if scene.ending:
        yield TextLine(_describe_ending(scene), True)
    if scene.undone and scene.played:
        yield TextLine(
            _("This move lost, and is undone: {move}", move=format_instruction(table, scene.played)), True
        )
    elif scene.undone or scene.last_moves:
        yield TextLine(_("Move undone.") if scene.undone else describe_last_tap(scene))
    if scene.played and not scene.undone:
        yield TextLine(_("Move made: {move}", move=format_instruction(table, scene.played)), True)
    if scene.hint:
        move = format_instruction(table, scene.hint)
        yield TextLine(_("Better: {move}", move=move) if scene.played else _("Hint: {move}", move=move), True)
    if scene.selected is not None:
        yield TextLine(_("Selected: {card}.", card=get_card_label(table, scene.selected)), True)


def _describe_ending(scene: Scene) -> str:
    if scene.ending == "won":
        return _("You won.")
    if scene.ending == "lost":
        return _("Game lost.")
    if scene.table.wastes:
        return _("No moves left: no draw or redeal can bring a pair.")
    return _("No moves left: nothing pairs.")


def _format_move_count(scene: Scene) -> str:
    if scene.par is None:
        return _("Moves: {moves}.", moves=scene.moves)
    if scene.exact:
        return _("Moves: {moves}, par {par}.", moves=scene.moves, par=scene.par)
    return _("Moves: {moves}, best known {par}.", moves=scene.moves, par=scene.par)


def _describe_piles(scene: Scene) -> Iterator[str]:
    table = scene.table
    if not table.wastes:
        return
    for pile, waste in enumerate(table.wastes, 1):
        cards = _format_cards(table, reversed(waste)) or pgettext("a pile of cards", "empty")
        if len(table.wastes) == 1:
            yield _("Waste, top first: {cards}.", cards=cards)
        else:
            yield _("Waste {pile}, top first: {cards}.", pile=pile, cards=cards)
    yield _("Stock: {size}.", size=len(table.stock))
    if seen_stock := [position for position in table.stock if position < scene.first_unseen_position]:
        yield _("Stock, next card first: {cards}.", cards=_format_cards(table, seen_stock))
    if not table.variant.face_up:
        yield _format_pass_count(table)


def _format_pass_count(table: Table) -> str:
    if table.variant.passes is None:
        return _("No pass limit.")
    return _("Pass {number} of {passes}.", number=table.redeals + 1, passes=table.variant.passes)


def _describe_pyramid(table: Table) -> Iterator[str]:
    if not table.pyramid:
        return
    yield from _describe_rows(table)
    if nearly_free := ", ".join(_describe_nearly_free_cards(table)):
        yield _("Nearly free: {cards}.", cards=nearly_free)


def _describe_cover_rule(variant: Variant) -> str:
    if variant.either_cover:
        return _("Card n is under n and n+1 of the next row; one must go.")
    return _("Card n is under n and n+1 of the next row; both must go.")


def _describe_rows(table: Table) -> Iterator[str]:
    variant, gap = table.variant, pgettext("a place in a row with no card", "gap")
    for start, (pyramid, row, column) in enumerate(variant.coordinates):
        if column:
            continue
        if not row and len(variant.pyramids) > 1:
            yield _("Pyramid {pyramid}.", pyramid=pyramid + 1)
        if table.pyramid >> start & (2 << row) - 1:
            positions = range(start, start + row + 1)
            cards = [
                get_card_name(table, position) if table.pyramid >> position & 1 else gap
                for position in positions
            ]
            yield _("Row {row}: {cards}.", row=row + 1, cards=" ".join(cards))
        elif any(
            table.pyramid >> index & 1
            for index in range(start, start + _count_positions_from_row(variant, pyramid, row))
        ):
            yield _("Row {row}: empty.", row=row + 1)  # otherwise later rows would appear misnumbered


def _count_positions_from_row(variant: Variant, pyramid: int, row: int) -> int:
    """Return the number of positions in `row` of `pyramid` and in all rows below it."""
    return sum(range(row + 1, variant.pyramids[pyramid] + 1))


def _describe_nearly_free_cards(table: Table) -> Iterator[str]:
    """Describe each card of `table` that is covered only by playable cards, and the cards that cover it."""
    variant, playable = table.variant, sum(1 << position for position in table.playable_positions)
    for position in replace(table, pyramid=table.pyramid & ~playable, stock=(), wastes=()).playable_positions:
        card, covers = get_card_name(table, position), variant.cover_masks[position] & playable
        cover, other = get_card_name(table, (covers & -covers).bit_length() - 1), covers.bit_length() - 1
        if covers.bit_count() == 1:
            yield _("{card} after {cover}", card=card, cover=cover)
        elif variant.either_cover:
            yield _(
                "{card} after {cover} or {other}", card=card, cover=cover, other=get_card_name(table, other)
            )
        else:
            yield _(
                "{card} after {cover} and {other}", card=card, cover=cover, other=get_card_name(table, other)
            )
