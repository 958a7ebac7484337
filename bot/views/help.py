"""The help message: a topic menu, and pages that are short enough for a phone."""

from discord import ButtonStyle

from domain.preferences import Preferences
from engine.variants import VARIANTS
from locales import _
from renderer.sample import build_sample_scene
from renderer.text.names import get_variant_name

from ..ui import custom_ids
from ..ui.attachments import SceneAttachment
from ..ui.components import (
    Component,
    MessagePayload,
    build_button,
    build_row,
    build_select,
    build_text_display,
)
from .help_topics import HELP_TOPICS
from .variant_rules import build_rules_pages


def build_help_message(preferences: Preferences, topic: str, page_index: int = 0) -> MessagePayload:
    """Build page `page_index` of `topic`, which is a key of `HELP_TOPICS` or a variant id."""
    variant = VARIANTS.get(topic)
    pages = build_rules_pages(variant) if variant else HELP_TOPICS[topic].build_pages()
    page_index = min(page_index, len(pages) - 1)  # A button from an older release may name a removed page.
    page = pages[page_index]

    buttons = [build_button(_("Play"), custom_ids.StartGameButton(variant), ButtonStyle.success)]
    if len(pages) > 1:
        buttons += _build_page_buttons(topic, page_index, len(pages))
    controls = [build_row(*buttons), _build_topic_select(topic)]

    page_counter = f" · {page_index + 1}/{len(pages)}" if len(pages) > 1 else ""
    text = build_text_display(f"### {page.title}{page_counter}", *page.lines)
    if page.example_variant:
        attachment = SceneAttachment(build_sample_scene(page.example_variant), preferences)
        return attachment.build_payload([text], controls)
    return MessagePayload([text, *controls])


def _build_page_buttons(topic: str, page_index: int, page_count: int) -> list[Component]:
    previous_id = custom_ids.HelpPageButton(topic, page_index - 1)
    next_id = custom_ids.HelpPageButton(topic, page_index + 1)
    return [
        build_button(_("Back"), previous_id, enabled=page_index > 0),
        build_button(_("Next"), next_id, ButtonStyle.primary, enabled=page_index + 1 < page_count),
    ]


def _build_topic_select(selected_topic: str) -> Component:
    labels = {topic_id: _(topic.title) for topic_id, topic in HELP_TOPICS.items()}
    labels |= {variant.id: get_variant_name(variant) for variant in VARIANTS.values()}
    return build_select(custom_ids.HelpTopicSelect(), _("Topic"), labels, selected_topic)
