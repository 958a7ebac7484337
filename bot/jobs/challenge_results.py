"""The scheduled job that announces the results of challenges."""

from contextlib import suppress
from datetime import datetime

from services.errors import UserError
from services.game_start.challenges import ChallengeService

from ..client.throttle import RequestThrottle
from ..responses.challenge_publisher import ChallengePublisher
from .scheduler import process_items_concurrently


class ChallengeResultJob:
    def __init__(
        self, throttle: RequestThrottle, challenge_service: ChallengeService, publisher: ChallengePublisher
    ) -> None:
        self._throttle = throttle
        self._challenge_service = challenge_service
        self._publisher = publisher

    async def announce_due_results(self, now: datetime) -> None:
        await self.announce_results(await self._challenge_service.list_due_challenge_ids(now), now)

    async def announce_results(self, challenge_ids: list[int], now: datetime) -> None:
        """Announce the results of `challenge_ids` concurrently, logging each failure."""

        async def announce_result(challenge_id: int) -> None:
            await self._throttle.acquire_slot()
            with suppress(UserError):  # The challenge was deleted after it was listed.
                await self._publisher.announce_result(challenge_id, now)

        await process_items_concurrently(challenge_ids, announce_result, "The result of challenge {}".format)
