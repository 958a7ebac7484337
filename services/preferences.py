"""Players' preferences and stored display names."""

from data.repositories.players import PlayerRepository
from domain.preferences import Preferences


class PreferencesService:
    def __init__(self, players: PlayerRepository) -> None:
        self._players = players

    async def get_preferences(self, player_id: int) -> Preferences:
        return await self._players.get_preferences(player_id)

    async def update_preferences(self, player_id: int, **changes: bool | str | None) -> Preferences:
        """Store `changes`, keyed by `PREFERENCE_KEYS`, and return the updated preferences."""
        await self._players.update_preferences(player_id, **changes)
        return await self._players.get_preferences(player_id)

    async def get_display_name(self, player_id: int, guild_id: int) -> str | None:
        """Return the display name stored for `player_id` in `guild_id`, if any."""
        return await self._players.get_name(player_id, guild_id)
