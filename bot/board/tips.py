"""One-line tips for a player's first game, and for their first game of each variant.

A tip is derived from the game state alone, so the tips that a player has read are not stored.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from domain.game_record import GameRecord
from engine.game import Game
from engine.moves import DRAW, REDEAL, Move
from engine.table import Table
from locales import N_, _, ngettext
from renderer.emoji import Icon
from renderer.text.names import get_card_name
from services.game_cache import CachedGame

from ..client.emoji_registry import EmojiIds
from ..ui import symbols

VARIANT_TIP_DURATION_TAPS = 2  # the number of taps for which a variant's tip is shown
FIRST_TIP_TAP_INDEX, TAPS_PER_TIP = 4, 3
# Each tip is self-contained, since any variant may be a player's first.
_VARIANT_TIPS = {
    "half-open": N_("Here a card is free once it is half uncovered."),
    "three-pass": N_("Here a card must be fully uncovered, and Kings go by themselves."),
    "standard": N_("Here a card must be fully uncovered, and the stock comes only once."),
    "open-stock": N_("Here a card must be fully uncovered, and the stock's top card can pair."),
    "classic": N_("Here all 52 cards must go, and the stock's top card can pair."),
    "tuts-tomb": N_("Here a draw turns three cards, and the stock never runs out."),
    "apophis": N_("Here all 52 cards must go, and a draw deals onto three piles."),
    "pharaohs": N_("Here there is no stock, and all three pyramids must go."),
    "double": N_("Here there are two packs, and the stock's top card can pair."),
}

type ButtonFormatter = Callable[[str], str]


def select_tip(cached_game: CachedGame, emoji_ids: EmojiIds) -> str:
    """Return the tip for `cached_game`, or an empty string if none applies."""
    record, game = cached_game.record, cached_game.record.game

    def format_button_reference(symbol: str) -> str:
        """Return the emoji or label that the button for `symbol` has on this board."""
        if symbol in emoji_ids:
            return f"<:{symbol}:{emoji_ids[symbol]}>"
        has_label = isinstance(symbol, Icon) or cached_game.preferences.text_board
        return f"**{_(symbols.CONTROL_LABELS[symbol])}**" if has_label else symbol

    # A first game begins with how to make a pair, and its other tips cover the default variant.
    is_new_variant = not cached_game.has_finished_variant and not (
        record.is_tutorial and game.variant.either_cover
    )
    if is_new_variant and 0 < len(game.taps) - record.is_tutorial <= VARIANT_TIP_DURATION_TAPS:
        return "-# 🆕 " + _(_VARIANT_TIPS[game.variant.id])
    if not record.is_tutorial:
        return ""
    rule_tips = _iter_rule_tips(game, format_button_reference)
    general_tips = _iter_general_tips(record, format_button_reference)
    return next(chain(rule_tips, general_tips), "")


def _iter_rule_tips(game: Game, format_button: ButtonFormatter) -> Iterator[str]:
    """Yield a tip for each rule that applies in `game` and that the player hasn't used, in priority order.

    `format_button` formats a reference to a button.
    """
    table, line = game.table, game.line
    pyramid_kings = (
        position
        for position in table.playable_positions
        if table.is_king(position) and _is_in_pyramid(table, position)
    )
    draw_taps = [tap for tap in game.taps if DRAW in tap]
    if draw_taps == [game.taps[-1]] and len(table.wastes) == 1 and (waste := table.wastes[0]):
        yield _(
            "You drew {card}. It is beside {button}.",
            card=get_card_name(table, waste[-1]),
            button=format_button(Icon.DRAW),
        )
    if (freed_position := _find_first_half_covered_card(game)) is not None:
        yield _("{card} is free: one card on it is gone.", card=get_card_name(table, freed_position))
    # Name no pair and no King of the piles: removing one can lose, and naming a safe one would be a hint.
    if any(map(_is_pair, table.removals)) and not any(map(_is_pair, line)):
        # Translators: players try to tap the image, so say "below".
        yield _("Pairs add up to 13. Tap cards below.")
    if (king_position := next(pyramid_kings, None)) is not None and not any(map(_is_king, line)):
        yield _("{card} is 13 alone. Tap it below.", card=get_card_name(table, king_position))
    if table.removals:
        return
    if table.stock_move == REDEAL and not table.redeals:
        yield _("{button} turns the drawn cards over.", button=format_button(Icon.REDEAL))
    elif table.stock_move == DRAW and not draw_taps:
        yield _("No 13 here. Tap {button} to draw.", button=format_button(Icon.DRAW))


def _iter_general_tips(record: GameRecord, format_button: ButtonFormatter) -> Iterator[str]:
    """Yield the general tips. Each is shown for `TAPS_PER_TIP` taps, unless a rule tip applies.

    `format_button` maps a button's symbol to the emoji or label that the button has on the board.
    """
    game, tips = record.game, list[str]()
    if record.par and record.deal.best.exact:
        tips.append(_("Par {par} is the shortest win.", par=record.par))
    if game.variant.stock_size and (redeals_left := game.table.remaining_redeal_count):
        tips.append(
            ngettext("The stock can come back {n} time.", "The stock can come back {n} times.", redeals_left)
        )
    tips += (
        _("{button} takes a move back.", button=format_button(symbols.UNDO_EMOJI)),
        _("Stuck? {button} shows a good move.", button=format_button(symbols.HINT_EMOJI)),
    )
    if (tap_count := len(game.taps)) > FIRST_TIP_TAP_INDEX:
        yield from islice(tips, (tap_count - FIRST_TIP_TAP_INDEX - 1) // TAPS_PER_TIP, None)


def _find_first_half_covered_card(game: Game) -> int | None:
    """Return a playable pyramid position of `game` that another card still covers.

    Return None if there is no such position, or if a pyramid card was removed before the last tap.
    """
    table = game.table
    removed_count = sum(
        _is_in_pyramid(table, position) for move in game.taps[-1] for position in move.positions
    )
    if removed_count != len(table.variant.coordinates) - table.pyramid.bit_count():
        return None
    playable_positions = (
        position for position in table.playable_positions if _is_in_pyramid(table, position)
    )
    return next(
        (position for position in playable_positions if table.pyramid & table.variant.cover_masks[position]),
        None,
    )


def _is_in_pyramid(table: Table, position: int) -> bool:
    return position < len(table.variant.coordinates)


def _is_pair(move: Move) -> bool:
    return len(move.positions) == 2


def _is_king(move: Move) -> bool:
    return len(move.positions) == 1
