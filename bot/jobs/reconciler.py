"""The scheduled jobs that reconcile guilds with Discord and delete inactive ones."""

from datetime import datetime
from functools import partial

from services.guilds.reconciliation import ReconciliationService
from services.guilds.retention import RetentionService

from .scheduler import process_items_concurrently


class GuildReconciler:
    def __init__(
        self, reconciliation_service: ReconciliationService, retention_service: RetentionService
    ) -> None:
        self._reconciliation_service, self._retention_service = reconciliation_service, retention_service
        self._is_first_run = True

    async def reconcile_due_guilds(self, now: datetime) -> None:
        await process_items_concurrently(
            await self._reconciliation_service.list_due_guild_ids(now),
            partial(
                self._reconciliation_service.run_scheduled_check, now=now, is_first_run=self._is_first_run
            ),
            "The reconciliation of guild {}".format,
        )
        self._is_first_run = False

    async def delete_inactive_guilds(self, now: datetime) -> None:
        await process_items_concurrently(
            await self._retention_service.list_inactive_guild_ids(now),
            partial(self._retention_service.expire_guild, now=now),
            "The deletion of guild {}".format,
        )
