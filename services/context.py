"""The context of a player's request, with its language selection and ownership check."""

from datetime import date, datetime
from typing import NamedTuple

from domain.game_record import DM_GUILD_ID, GameRecord, MessageRef
from domain.preferences import Preferences
from locales import set_language
from locales.catalogues import resolve_language

from .errors import NotOwnerError


class RequestContext(NamedTuple):
    """The player, guild and time of a request."""

    interaction_id: int  # increases with time, and becomes the id of any game or move that it creates
    player_id: int
    guild_id: int
    display_name: str
    now: datetime
    preferences: Preferences = Preferences()  # not loaded for a tap on a board, which uses the cached game's

    @property
    def today(self) -> date:
        return self.now.date()

    def sanitize_message_ref(self, message_ref: MessageRef) -> MessageRef:
        """Clear the channel id of an ephemeral `message_ref` in a guild.

        The game may remain stored after that guild's data is deleted, so it must not identify the channel.
        """
        if message_ref.is_ephemeral and self.guild_id != DM_GUILD_ID:
            return message_ref._replace(channel_id=0)
        return message_ref


def set_preferred_language(preferences: Preferences, fallback_language: str) -> None:
    """Set `preferences.language`, or `fallback_language` if that is unset or has no catalogue."""
    set_language(resolve_language(preferences.language, fallback_language))


def check_owner(context: RequestContext, record: GameRecord) -> None:
    if record.player_id != context.player_id:
        raise NotOwnerError(record)
