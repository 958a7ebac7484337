"""The two pages of `/pyramid settings`."""

from collections.abc import Iterator
from dataclasses import replace

from discord import ButtonStyle

from domain.preferences import Preferences
from engine.variants import DEFAULT_VARIANT
from locales import N_, _
from renderer.options import THEMES
from renderer.sample import build_sample_scene
from renderer.text.names import get_theme_name

from ..ui import custom_ids
from ..ui.attachments import SceneAttachment, get_render_options
from ..ui.components import (
    Component,
    MessagePayload,
    build_button,
    build_language_select,
    build_row,
    build_select,
    build_text_display,
)

# Each toggle maps one of `PREFERENCE_KEYS` to its label and an optional description.
GENERAL_TOGGLES = {
    "quick_pairs": (N_("Quick play"), N_("One tap takes a pair, or draws until a card can go.")),
    "text_board": (N_("Text board"), N_("Words, for screen readers.")),
    "private_boards": (N_("Private boards"), N_("Only you see your new games.")),
    "hidden": (N_("Hide me"), N_("No leaderboards, and private statistics.")),
    "challenge_pings": (N_("Challenge pings"), N_("When a duel begins or ends.")),
}
APPEARANCE_TOGGLES = {"four_colour": (N_("Four colours"), ""), "high_contrast": (N_("High contrast"), "")}


def build_general_page(preferences: Preferences) -> MessagePayload:
    return MessagePayload(
        [
            build_text_display(_("**Your settings**, in every server")),
            build_language_select(custom_ids.LanguageSelect(), _("Discord's language"), preferences.language),
            *_build_toggles(GENERAL_TOGGLES, preferences),
            build_row(
                build_button(
                    "🎨 " + _("Theme and colours"),
                    custom_ids.OpenSettingsButton(is_appearance_page=True),
                    ButtonStyle.primary,
                )
            ),
        ]
    )


def build_appearance_page(preferences: Preferences) -> MessagePayload:
    themes = {theme_id: _("Theme: {name}", name=get_theme_name(theme_id)) for theme_id in THEMES}
    controls = [
        build_select(custom_ids.ThemeSelect(), _("Theme"), themes, get_render_options(preferences).theme),
        *_build_toggles(APPEARANCE_TOGGLES, preferences),
        build_row(build_button(_("Back"), custom_ids.OpenSettingsButton(is_appearance_page=False))),
    ]
    heading = build_text_display("**" + _("Theme and colours") + "**")
    if preferences.text_board:  # A text board can't preview a theme.
        return MessagePayload([heading, *controls])
    preview = SceneAttachment(replace(build_sample_scene(DEFAULT_VARIANT), show_pairs=False), preferences)
    return preview.build_payload([heading], controls)


def _build_toggles(toggles: dict[str, tuple[str, str]], preferences: Preferences) -> Iterator[Component]:
    for key, (label, description) in toggles.items():
        is_enabled = preferences.to_stored_values()[key]
        button_label = (
            _("{switch}: on", switch=_(label)) if is_enabled else _("{switch}: off", switch=_(label))
        )
        if description:
            yield build_text_display(f"-# {_(description)}")
        yield build_row(
            build_button(
                button_label,
                custom_ids.PreferenceToggleButton(key, not is_enabled),
                ButtonStyle.success if is_enabled else ButtonStyle.secondary,
            )
        )
