"""Formats the status line below a running game's image. It never repeats what the image shows."""

from domain.game_record import GameRecord
from engine.cards import KING, RANK_NAMES
from engine.game import Game
from engine.moves import DRAW, REDEAL
from engine.table import Table
from locales import _, ngettext
from renderer.text.board import format_instruction
from renderer.text.names import format_move_cards, get_card_name
from services.game_cache import CachedGame

from ..ui import symbols
from ..ui.formatting import format_points, format_relative_time, join_fields
from .scoring_text import format_confirmation_prompt, format_game_grade

MAX_LISTED_PARTNERS = 2


def _format_lost_status(cached_game: CachedGame) -> str:
    game = cached_game.record.game
    if not game.can_rewind:
        is_certain = not game.hint or game.hint.certain
        return _("**Lost.** This deal can't be won.") if is_certain else _("**Lost.** I find no way back.")
    status = cached_game.scoring_status
    if not status.max_points:
        text = _("**Lost.** Go back to where you could still win, or give up.")
    else:
        text = _(
            "**Lost.** Go back and try for {points}, or give up for none.",
            points=format_points(status.max_points),
        )
    return text + "\n-# " + _("Either way, it is rated as a loss.") if status.is_rated else text


def format_status(cached_game: CachedGame) -> str:
    """Return the status line of `cached_game`, or an empty string if it has none.

    In priority order, the line describes an open prompt, a loss, a selected card, a hint or a rewind.
    """
    record, input_state = cached_game.record, cached_game.input_state
    game = record.game
    if input_state.prompt:
        return format_confirmation_prompt(cached_game, input_state.prompt)
    if game.is_known_lost:
        return _format_lost_status(cached_game)
    if input_state.selected_position is not None:
        return _format_selection(game.table, input_state.selected_position, input_state.mismatched_position)
    if game.hint:
        return f"{symbols.HINT_EMOJI} {format_instruction(game.table, game.hint.line[0])}"
    # The text board starts with the undone losing move, which a line here would precede.
    if game.rewound and not (cached_game.preferences.text_board and game.rewound in game.losing_moves):
        return _("Back to before move {number}.", number=game.rewound.number)
    return ""


def format_progress(record: GameRecord) -> str:
    """Return the fallback line for a board that has neither a status nor a tip."""
    game = record.game
    if game.just_undone:
        return _("Move undone.")
    if game.taps[1:]:
        return _format_last_tap(game)
    if record.mode.is_single_attempt and record.closes_at:
        return join_fields(
            format_game_grade(record), _("closes {when}", when=format_relative_time(record.closes_at))
        )
    return ngettext("{n} card to clear", "{n} cards to clear", game.table.remaining_count)


def _format_selection(table: Table, selected_position: int, mismatched_position: int | None) -> str:
    """Describe the partners of `selected_position`, as the text equivalent of the button colours.

    `mismatched_position` is the previously selected card, if it failed to pair with `selected_position`.
    """
    card, partners = f"**{get_card_name(table, selected_position)}**", table.get_partners(selected_position)
    rank = RANK_NAMES[KING - table.deck[selected_position].rank - 1]
    if len(partners) > MAX_LISTED_PARTNERS:
        return _("{card} pairs with any {rank}.", card=card, rank=rank)
    if partners:
        cards = " / ".join(get_card_name(table, partner) for partner in partners)
        return _("{card} pairs with {cards}.", card=card, cards=cards)
    if mismatched_position is None:
        return _("{card} has no {rank} to pair with.", card=card, rank=rank)
    total = table.deck[mismatched_position].rank + table.deck[selected_position].rank
    return _(
        "{other} + {card} = {total}, not 13.",
        other=get_card_name(table, mismatched_position),
        card=card,
        total=total,
    )


def _format_last_tap(game: Game) -> str:
    """Summarize the moves of the last tap. Draws are only counted, since the image shows the cards."""
    tap, table = game.taps[-1], game.table
    removed = (format_move_cards(table.deck, move) for move in tap)
    return join_fields(
        _("Redeal") if REDEAL in tap else "",
        ngettext("{n} draw", "{n} draws", draw_count) if (draw_count := tap.count(DRAW)) else "",
        f"✓ {cards}" if (cards := ", ".join(filter(None, removed))) else "",
    )
