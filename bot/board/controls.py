"""Builds a running game's buttons: the pyramid's cards, the piles' cards beside Draw, then the controls."""

from discord import ButtonStyle

from domain.game_record import GameRecord
from engine.moves import REDEAL, Move
from locales import _
from renderer.emoji import Icon
from services.game_cache import CachedGame, ConfirmationPrompt

from ..client.emoji_registry import EmojiIds
from ..ui import custom_ids
from ..ui.components import MAX_BUTTONS_PER_ROW, Component, build_button, build_row, get_custom_emoji
from ..ui.custom_id_codec import CustomId
from ..ui.symbols import CONTROL_LABELS, HINT_EMOJI, RESIGN_EMOJI, UNDO_EMOJI
from .card_buttons import HINTED_STYLE, CardButtonBuilder


def get_hinted_move(record: GameRecord) -> Move | None:
    hint = record.game.hint
    return hint.line[0] if hint and hint.line and not record.result else None


def build_running_controls(
    cached_game: CachedGame, hint: Move | None, emoji_ids: EmojiIds
) -> list[Component]:
    """Build the button rows of `cached_game`, highlighting the move `hint`.

    Emoji buttons have the same width in every language, so each keeps its position for the whole game.
    """
    record, prompt = cached_game.record, cached_game.input_state.prompt
    if record.game.is_known_lost:
        rows = _build_lost_game_rows(record)
    else:
        rows = _build_play_rows(cached_game, hint, emoji_ids)
    return [*rows[:-2], *_build_confirmation_rows(record.id, prompt)] if prompt else rows


def _build_play_rows(cached_game: CachedGame, hint: Move | None, emoji_ids: EmojiIds) -> list[Component]:
    variant = cached_game.record.game.variant
    card_builder = CardButtonBuilder(cached_game, hint, emoji_ids)
    pile_buttons = (
        card_builder.build_pile_buttons(_build_draw_button(cached_game, hint, emoji_ids))
        if variant.stock_size
        else []
    )
    controls = _build_control_buttons(cached_game)
    fits_one_row = variant.wastes + 1 + variant.open_stock + len(controls) <= MAX_BUTTONS_PER_ROW
    control_rows = (
        [build_row(*pile_buttons, *controls)]
        if fits_one_row
        else [build_row(*pile_buttons), build_row(*controls)]
    )
    return [*card_builder.build_grid(), *control_rows]


def _build_draw_button(cached_game: CachedGame, hint: Move | None, emoji_ids: EmojiIds) -> Component:
    game_id, table = cached_game.record.id, cached_game.record.game.table
    single_move_id: CustomId
    if table.stock_move == REDEAL:
        label = (
            _("Redeal ({left})", left=table.remaining_redeal_count)
            if table.remaining_redeal_count
            else _("Redeal")
        )
        icon, single_move_id = Icon.REDEAL, custom_ids.RedealButton(game_id)
    else:
        label = _("Draw ({left})", left=len(table.stock))
        icon, single_move_id = Icon.DRAW, custom_ids.DrawButton(game_id)
    return build_button(
        label,
        custom_ids.QuickDrawButton(game_id) if cached_game.preferences.quick_play else single_move_id,
        HINTED_STYLE if hint and hint == table.stock_move else ButtonStyle.primary,
        enabled=bool(table.stock_move),
        emoji=get_custom_emoji(icon, emoji_ids),
    )


def _build_control_buttons(cached_game: CachedGame) -> list[Component]:
    game_id, game = cached_game.record.id, cached_game.record.game

    def build_control_button(symbol: str, custom_id: CustomId, enabled: bool = True) -> Component:
        emoji = None if cached_game.preferences.text_board else symbol
        return build_button(_(CONTROL_LABELS[symbol]), custom_id, enabled=enabled, emoji=emoji)

    resign_button = build_control_button(RESIGN_EMOJI, custom_ids.RequestResignButton(game_id))
    if cached_game.record.mode.is_puzzle:
        return [resign_button]
    return [
        build_control_button(UNDO_EMOJI, custom_ids.UndoButton(game_id), game.can_undo),
        build_control_button(HINT_EMOJI, custom_ids.HintButton(game_id), not game.hint),
        resign_button,
    ]


def _build_lost_game_rows(record: GameRecord) -> list[Component]:
    """Build the rewind row and the resign row for the lost game `record`.

    There are two rows because a confirmation prompt replaces the board's last two rows.
    """
    rewind_button = build_button(
        _("Go back"), custom_ids.RewindButton(record.id), ButtonStyle.success, enabled=record.game.can_rewind
    )
    return [
        build_row(rewind_button),
        build_row(build_button(_("Give up"), custom_ids.RequestResignButton(record.id))),
    ]


def _build_confirmation_rows(game_id: int, prompt: ConfirmationPrompt) -> list[Component]:
    """Build the two rows that replace a board's last two rows while `prompt` is open.

    The cancel button replaces the button that opened `prompt`, so an accidental second tap can't confirm.
    """
    confirm_buttons: dict[ConfirmationPrompt, tuple[str, CustomId]] = {
        ConfirmationPrompt.GIVE_UP: (_("Yes, give up"), custom_ids.ConfirmResignButton(game_id)),
        ConfirmationPrompt.HINT: (_("Take the hint"), custom_ids.HintButton(game_id, confirmed=True)),
        ConfirmationPrompt.UNDO: (_("Undo anyway"), custom_ids.UndoButton(game_id, confirmed=True)),
    }
    dismiss_button = build_button(
        _("Keep playing"), custom_ids.DismissPromptButton(game_id), ButtonStyle.primary
    )
    return [build_row(build_button(*confirm_buttons[prompt], ButtonStyle.danger)), build_row(dismiss_button)]
