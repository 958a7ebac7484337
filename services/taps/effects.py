"""Maps each kind of tap to its effect on a game.

Players tap again before the board is updated, so a tap that no longer applies is ignored without an error.
"""

from typing import NamedTuple

from engine.game import Action, PlayAction, UndoAction, get_quick_draw_moves
from engine.moves import Move, make_removal

from ..game_cache import CachedGame, ConfirmationPrompt, InputState


class TapEffect(NamedTuple):
    action: Action | None = None
    input_state: InputState = InputState()
    is_resignation: bool = False


def ignore_tap(cached_game: CachedGame) -> TapEffect:
    return TapEffect(input_state=cached_game.input_state)


def request_confirmation(prompt: ConfirmationPrompt) -> TapEffect:
    return TapEffect(input_state=InputState(prompt=prompt))


def select_card(cached_game: CachedGame, position: int) -> TapEffect:
    table, selected_position = cached_game.record.game.table, cached_game.input_state.selected_position
    if position not in table.playable_positions or table.is_stuck:
        return ignore_tap(cached_game)
    partners = table.get_partners(position)
    if table.is_king(position):
        return TapEffect(PlayAction((make_removal(position),)))
    if selected_position == position:
        return TapEffect()
    if selected_position is not None and selected_position in partners:
        return TapEffect(PlayAction((make_removal(selected_position, position),)))
    if cached_game.preferences.quick_play and len(partners) == 1:
        return TapEffect(PlayAction((make_removal(position, *partners),)))
    return TapEffect(input_state=InputState(position, mismatched_position=selected_position))


def advance_stock(cached_game: CachedGame, expected_move: Move | None = None) -> TapEffect:
    """Draw or redeal in `cached_game`, using the player's current quick play setting.

    If quick play is off, ignore the tap unless the available stock move is `expected_move`, so that a delayed
    Draw tap on an empty stock doesn't trigger a redeal.
    """
    table = cached_game.record.game.table
    moves = get_quick_draw_moves(table)
    if not cached_game.preferences.quick_play:
        moves = moves[:1] if expected_move in (None, table.stock_move) else ()
    return TapEffect(PlayAction(moves)) if moves else ignore_tap(cached_game)


def undo_move(cached_game: CachedGame, confirmed: bool) -> TapEffect:
    game = cached_game.record.game
    is_repeated_confirmation = confirmed and game.helped  # The first "Undo anyway" was already applied.
    if not game.can_undo or is_repeated_confirmation:
        return ignore_tap(cached_game)
    if cached_game.scoring_status.is_clean_win_eligible and not game.is_undo_exempt and not confirmed:
        return request_confirmation(ConfirmationPrompt.UNDO)
    return TapEffect(UndoAction())
