"""Image attachments, and the text that replaces an image that is unwanted or unavailable."""

import logging
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from domain.preferences import Preferences
from locales import _
from renderer.board import render_board
from renderer.options import DEFAULT_THEME, THEMES, RenderOptions
from renderer.scene import Scene
from renderer.text.board import render_alt_text, render_text_board

from .components import (
    Component,
    ExistingAttachment,
    MessagePayload,
    NewAttachment,
    build_media_gallery,
    build_text_display,
)

log = logging.getLogger(__name__)

BOARD_FILENAME = "board.png"


def get_render_options(preferences: Preferences) -> RenderOptions:
    theme = preferences.theme if preferences.theme in THEMES else DEFAULT_THEME
    return RenderOptions(theme, preferences.four_colour, preferences.high_contrast)


def render_attachment(filename: str, render_image: Callable[[], bytes]) -> NewAttachment | None:
    """Return the output of `render_image` as the attachment `filename`.

    Return None if `render_image` raises any `Exception`, so that the caller can fall back to text.
    """
    try:
        return NewAttachment(filename, render_image())
    except Exception:
        log.exception("Could not render %s; falling back to text", filename)
        return None


def build_image_payload(
    image: NewAttachment | ExistingAttachment | None,
    image_layout: list[Component],
    build_text_layout: Callable[[str], list[Component]],
) -> MessagePayload:
    """Build a payload of `image_layout` with a text fallback, or of the text alone if `image` is None.

    `build_text_layout` is called with a notice string, which is empty unless Discord rejected the image
    upload.
    """
    if image is None:
        return MessagePayload(build_text_layout(""))

    def build_text_fallback() -> MessagePayload:
        return MessagePayload(build_text_layout("-# " + _("Discord won't take pictures here just now.")))

    return MessagePayload(image_layout, (image,), build_text_fallback)


class SceneAttachment(NamedTuple):
    scene: Scene
    preferences: Preferences

    def build_payload(
        self, header: list[Component], footer: list[Component], existing: ExistingAttachment | None = None
    ) -> MessagePayload:
        """Build a payload that shows the scene between `header` and `footer`, reusing `existing` if given.

        `existing` is an attachment that is already uploaded. Rendering runs on the event loop, because it
        takes about 2 ms and a worker thread would be slower due to GIL contention.
        """
        scene, preferences = self
        render_image = partial(render_board, scene, get_render_options(preferences))
        return build_image_payload(
            None if preferences.text_board else existing or render_attachment(BOARD_FILENAME, render_image),
            [*header, build_media_gallery(BOARD_FILENAME, render_alt_text(scene)), *footer],
            lambda notice: [*header, build_text_display(render_text_board(scene), notice), *footer],
        )
