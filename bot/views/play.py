"""Messages around the start of a game: the replacement prompt, and buttons for other games."""

from discord import ButtonStyle, Message, ui

from domain.game_record import GameRecord
from engine.deals import Deal
from engine.decks.text import format_deck
from engine.grades import RATED
from locales import _, ngettext
from renderer.text.names import get_grade_name, get_variant_name
from services.game_start.deal_options import DealOptions
from services.game_start.games import StartResult

from ..ui import custom_ids
from ..ui.components import Component, MessagePayload, build_button, build_confirmation, build_text_display
from ..ui.custom_id_codec import CustomId, parse_custom_id
from ..ui.formatting import format_deal_name, format_mode_name, join_fields

MAX_LISTED_GAMES = 5
DECK_COMPONENT_ID = 52  # the text display that holds the deck in a custom deck prompt


def build_ranked_game_prompt(
    running_game: GameRecord, options: DealOptions, ephemeral: bool | None, remaining_game_count: int
) -> MessagePayload:
    """Build the prompt to replace `running_game` with a ranked game.

    `options` has its defaults applied. `remaining_game_count` is today's remaining quota of scored games.
    `ephemeral` is the player's explicit choice of visibility, or None.
    """
    variant, grade, is_proven = options.variant, options.grade, options.is_proven_winnable
    assert variant and is_proven is not None and grade is not RATED
    confirm_id = custom_ids.ReplaceGameButton(running_game.id, variant, is_proven, ephemeral, grade)
    difficulty_name = get_grade_name(grade) if grade else "" if is_proven else _("Plain shuffle")
    game_name = join_fields(get_variant_name(variant), difficulty_name)
    quota_notice = build_text_display(_format_quota_notice(remaining_game_count))
    return _build_replacement_prompt(running_game, game_name, confirm_id, ephemeral, quota_notice)


def build_practice_deal_prompt(
    running_game: GameRecord, deal: Deal, confirm_id: custom_ids.PracticeDealButton, ephemeral: bool | None
) -> MessagePayload:
    """Build the prompt to replace `running_game` with a practice game on `deal`.

    `confirm_id` is the confirm button's custom id. `ephemeral` is the player's explicit choice of visibility,
    or None.
    """
    game_name = join_fields(format_deal_name(deal), _("This deal"))
    return _build_replacement_prompt(running_game, game_name, confirm_id, ephemeral)


def build_custom_deck_prompt(running_game: GameRecord, deal: Deal, ephemeral: bool | None) -> MessagePayload:
    """Build the prompt to replace `running_game` with the custom `deal`, whose deck the message stores.

    `ephemeral` is the player's explicit choice of visibility, or None.
    """
    confirm_id = custom_ids.ReplaceWithDeckButton(running_game.id, deal.variant, ephemeral)
    game_name = join_fields(format_deal_name(deal), _("Your own deck"))
    deck_display = build_text_display(format_deck(deal.deck), component_id=DECK_COMPONENT_ID)
    return _build_replacement_prompt(running_game, game_name, confirm_id, ephemeral, deck_display)


def build_answered_prompt(message: Message) -> MessagePayload | None:
    """Build a copy of `message` with disabled buttons. Return None if it is not a replacement prompt."""
    view = ui.LayoutView.from_message(message)
    buttons = [item for item in view.walk_children() if isinstance(item, ui.Button)]
    if not any(_is_replacement_id(parse_custom_id(button.custom_id or "")) for button in buttons):
        return None
    for button in buttons:
        button.disabled = True
    return MessagePayload(view.children)


def build_other_game_buttons(result: StartResult, options: DealOptions) -> list[Component]:
    """Build a resume button for the player's other running games in `result`.

    Dailies are omitted because they have their own command. If `result.is_new`, only single-attempt games are
    listed, because they expire. Otherwise, add a button that starts a ranked game, unless a running ranked
    game satisfies `options`.
    """
    other_games = [record for record in result.other_running_games if not record.mode.is_daily]
    listed_games = [record for record in other_games if record.mode.is_single_attempt or not result.is_new]
    buttons = [_build_resume_button(record) for record in listed_games[:MAX_LISTED_GAMES]]
    ranked_options = options._replace(excludes_practice=True)
    if not (result.is_new or any(map(ranked_options.is_satisfied_by, (result.record, *other_games)))):
        start_id = custom_ids.StartGameButton(options.variant, excludes_practice=True)
        buttons.append(build_button(_("Start a game that counts"), start_id, ButtonStyle.success))
    return buttons


def _is_replacement_id(custom_id: CustomId | None) -> bool:
    if isinstance(custom_id, custom_ids.PracticeDealButton):
        return custom_id.resign_game_id is not None
    return isinstance(custom_id, (custom_ids.ReplaceGameButton, custom_ids.ReplaceWithDeckButton))


def _build_resume_button(record: GameRecord) -> Component:
    label = join_fields(format_mode_name(record), get_variant_name(record.game.variant))
    return build_button(label, custom_ids.ResumeGameButton(record.id), ButtonStyle.primary)


def _build_replacement_prompt(
    running_game: GameRecord,
    new_game_name: str,
    confirm_id: CustomId,
    ephemeral: bool | None,
    *details: Component,
) -> MessagePayload:
    text = _(
        "You have a game running: **{running}**. You would give it up for a new one of **{wanted}**.",
        running=join_fields(format_mode_name(running_game), format_deal_name(running_game.deal)),
        wanted=new_game_name,
    )
    loss_notice = (
        _("Giving up counts as a loss.")
        if running_game.mode.counts_in_stats
        else _("Practice counts nowhere, so it is no loss.")
    )
    resume_id = custom_ids.ResumeGameButton(running_game.id, ephemeral or None)
    return build_confirmation(
        _("**Give up your running game?**"),
        build_text_display(text, loss_notice),
        *details,
        confirm_button=build_button(_("Give up and deal"), confirm_id, ButtonStyle.danger),
        cancel_button=build_button(_("Back to that game"), resume_id, ButtonStyle.primary),
    )


def _format_quota_notice(remaining_game_count: int) -> str:
    if not remaining_game_count:
        return _("The new game will earn no points.")
    return ngettext(
        "The new game uses up your {n} remaining game for points today.",
        "The new game uses one of your {n} remaining games for points today.",
        remaining_game_count,
    )
