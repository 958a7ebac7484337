"""Handlers for `/pyramid help` and its controls."""

from locales import _

from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..views.help import build_help_message

DEFAULT_TOPIC = "basics"


async def show_help(responder: InteractionResponder, topic: str | None, variant: str | None = None) -> None:
    await responder.show_panel(
        build_help_message(responder.context.preferences, topic or variant or DEFAULT_TOPIC)
    )
    if topic and variant:
        await responder.send_ephemeral_text(
            _("`variant` doesn't apply to a `topic`. Its rules are in the menu.")
        )


async def select_topic(responder: InteractionResponder, custom_id: custom_ids.HelpTopicSelect) -> None:
    await show_help(responder, responder.selected_values[0])


async def show_page(responder: InteractionResponder, custom_id: custom_ids.HelpPageButton) -> None:
    await responder.show_panel(
        build_help_message(responder.context.preferences, custom_id.topic, custom_id.page_index)
    )


async def open_help(responder: InteractionResponder, custom_id: custom_ids.OpenHelpButton) -> None:
    await responder.send_message(
        build_help_message(responder.context.preferences, DEFAULT_TOPIC), ephemeral=True
    )
