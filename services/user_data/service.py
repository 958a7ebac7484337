"""Use cases for exporting and deleting a player's stored data."""

from collections.abc import AsyncGenerator
from datetime import datetime

from data.store import DataStore
from domain.calendar import get_oldest_open_day

from ..context import RequestContext
from ..game_cache import GameCache
from ..rate_limits import RateLimiter
from .export import ExportFile, generate_export_files


class UserDataService:
    def __init__(self, store: DataStore, game_cache: GameCache, rate_limiter: RateLimiter) -> None:
        self._user_data, self._challenges = store.user_data, store.challenges
        self._game_cache, self._rate_limiter = game_cache, rate_limiter

    def export_user_data(self, context: RequestContext, upload_limit: int) -> AsyncGenerator[ExportFile]:
        self._rate_limiter.acquire_token(context.player_id)
        return generate_export_files(self._user_data, context.player_id, context.now, upload_limit)

    async def delete_user_data(self, context: RequestContext) -> list[int]:
        """Delete the requester's data. Return the ids of the abandoned challenges, for a message update."""
        abandoned_ids = await self._challenges.list_unsettled_ids(context.player_id)
        await self._user_data.delete_user_data(context.player_id, context.now)
        self._game_cache.evict_player_games(context.player_id)
        return abandoned_ids

    async def delete_expired_usage(self, now: datetime) -> None:
        """Delete the `used_tries` rows whose day or contest has closed at `now`."""
        await self._user_data.delete_expired_usage(get_oldest_open_day(now), now)
