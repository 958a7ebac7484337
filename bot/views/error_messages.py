"""Ephemeral error messages for rejected or failed interactions."""

from datetime import datetime

from discord import ButtonStyle
from discord.utils import format_dt

from domain.game_record import GameRecord
from locales import _
from services.errors import NotOwnerError

from ..ui import custom_ids
from ..ui.components import Component, MessagePayload, build_button, build_text_message
from ..ui.formatting import format_player_name


def build_overloaded_message() -> MessagePayload:
    return build_text_message(
        _("I'm very busy right now, so that did nothing. Please try again in a moment.")
    )


def build_restarting_message() -> MessagePayload:
    return build_text_message(
        _("I'm restarting, so that did nothing. Your game is safe: try again in a moment.")
    )


def build_rate_limited_message(retry_at: datetime) -> MessagePayload:
    return build_text_message(
        _("Discord has told me to wait. Please try again {when}.", when=format_dt(retry_at, "R"))
    )


def build_internal_error_message() -> MessagePayload:
    return build_text_message(
        _("Something went wrong on my side. Every move you made before is saved: please try again.")
    )


def build_delivery_failed_message() -> MessagePayload:
    return build_text_message(_("Discord didn't take my answer. Your game is safe: please try again."))


def build_unknown_action_message() -> MessagePayload:
    return build_text_message(_("I don't know that one any more. Try `/pyramid play` or `/pyramid help`."))


def build_not_owner_message(error: NotOwnerError, owner_name: str | None) -> MessagePayload:
    record = error.record
    owner = format_player_name(record.player_id, owner_name)
    return build_text_message(
        _("This is {player}'s game, but you can have one of your own.", player=owner),
        build_button(
            _("Play my own game"), custom_ids.StartOwnGameButton(record.game.variant), ButtonStyle.success
        ),
    )


def build_stale_board_message(record: GameRecord) -> MessagePayload:
    channel_id, message_id, is_ephemeral = record.board_ref
    if record.result:
        text = _("This is an old board, and its game is over.")
    elif is_ephemeral or record.mode.is_single_attempt:
        text = _("This is an old board. The game went on in a private one.")
    elif not channel_id:  # Deleting a guild's data clears the channel id of the games that are kept.
        text = _("This is an old board. The game went on in a newer one.")
    else:
        link = f"https://discord.com/channels/{record.guild_id or '@me'}/{channel_id}/{message_id}"
        text = _("This is an old board. The game goes on at {link}", link=link)
    return build_text_message(text, build_resume_here_button(record.id))


def build_resume_here_button(game_id: int) -> Component:
    return build_button(_("Bring it here"), custom_ids.ResumeGameButton(game_id), ButtonStyle.primary)
