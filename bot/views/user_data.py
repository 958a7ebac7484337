"""The messages of `/pyramid data`."""

from discord import ButtonStyle

from locales import _
from services.user_data.export import ExportFile

from ..ui import custom_ids
from ..ui.components import (
    MessagePayload,
    NewAttachment,
    build_button,
    build_confirmation,
    build_file_component,
    build_row,
    build_text_display,
    build_text_message,
)


def build_overview_message(privacy_url: str | None) -> MessagePayload:
    description = _(
        "I store your Discord id, your name in each server where you play, your settings, your "
        "challenges, ratings and titles, and your games: their moves, when you made them, their results, "
        "and which message shows the board. I never read your messages, and I pass nothing on. You can "
        "hide from the leaderboards in `/pyramid settings`."
    )
    policy_link = "[" + _("Privacy policy") + f"](<{privacy_url}>)" if privacy_url else ""
    export_button = build_button(_("Export my data"), custom_ids.ExportUserDataButton(), ButtonStyle.primary)
    delete_button = build_button(
        _("Delete my data"), custom_ids.RequestDeleteUserDataButton(), ButtonStyle.danger
    )
    text = build_text_display("## " + _("Your data"), description, policy_link)
    return MessagePayload([text, build_row(export_button), build_row(delete_button)])


def build_export_message(file: ExportFile) -> MessagePayload:
    text = build_text_display(_("Your data. Games whose cards are still secret come without them."))
    return MessagePayload(
        [text, build_file_component(file.name)], (NewAttachment(*file),), _build_upload_blocked_message
    )


def build_deletion_confirmation() -> MessagePayload:
    return build_confirmation(
        _("**Delete all your games, streaks and settings, in every server, for good?**"),
        build_text_display(f"-# {_format_retention_notice()}"),
        confirm_button=build_button(
            _("Yes, delete everything"), custom_ids.DeleteUserDataButton(), ButtonStyle.danger
        ),
        cancel_button=build_button(_("Keep my data"), custom_ids.OpenUserDataButton(), ButtonStyle.primary),
    )


def build_deleted_message() -> MessagePayload:
    return build_text_message(_("Your data is deleted.") + f"\n-# {_format_retention_notice()}")


def _format_retention_notice() -> str:
    return _(
        "What stays: a note of the tries and points games that you have used, for up to two days; a note of "
        "any champion role, until I have taken it back; and any removal from a server's leaderboards by its "
        "managers."
    )


def _build_upload_blocked_message() -> MessagePayload:
    return build_text_message(_("Discord won't take files here. Use `/pyramid data` in a direct message."))
