"""Handlers for `/pyramid settings` and its controls."""

from collections.abc import Callable

from domain.preferences import Preferences
from locales import set_language
from locales.catalogues import match_language, resolve_language
from services.preferences import PreferencesService

from ..responses.responder import InteractionResponder
from ..ui import custom_ids
from ..ui.components import UNSET_OPTION_VALUE, MessagePayload
from ..views.preferences import APPEARANCE_TOGGLES, build_appearance_page, build_general_page


class PreferencesHandler:
    def __init__(self, preferences_service: PreferencesService) -> None:
        self._preferences_service = preferences_service

    async def show_preferences(
        self, responder: InteractionResponder, custom_id: custom_ids.OpenSettingsButton | None = None
    ) -> None:
        build_page = (
            build_appearance_page if custom_id and custom_id.is_appearance_page else build_general_page
        )
        await responder.show_panel(build_page(responder.context.preferences))

    async def set_preference(
        self, responder: InteractionResponder, custom_id: custom_ids.PreferenceToggleButton
    ) -> None:
        build_page = (
            build_appearance_page if custom_id.preference in APPEARANCE_TOGGLES else build_general_page
        )
        await self._update_preferences(responder, build_page, **{custom_id.preference: custom_id.enabled})

    async def select_theme(self, responder: InteractionResponder, custom_id: custom_ids.ThemeSelect) -> None:
        await self._update_preferences(responder, build_appearance_page, theme=responder.selected_values[0])

    async def select_language(
        self, responder: InteractionResponder, custom_id: custom_ids.LanguageSelect
    ) -> None:
        language = None if responder.selected_values == [UNSET_OPTION_VALUE] else responder.selected_values[0]
        set_language(resolve_language(language, match_language(responder.interaction.locale.value)))
        await self._update_preferences(responder, build_general_page, language=language)

    async def _update_preferences(
        self,
        responder: InteractionResponder,
        build_page: Callable[[Preferences], MessagePayload],
        **changes: bool | str | None,
    ) -> None:
        preferences = await self._preferences_service.update_preferences(
            responder.context.player_id, **changes
        )
        await responder.show_panel(build_page(preferences))
