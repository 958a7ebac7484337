"""Dispatch of every command, component and autocomplete interaction, with its error response."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Any

import aiohttp
import discord
from cachetools import LRUCache

from locales import get_language, set_language
from locales.catalogues import match_language
from services.context import set_preferred_language
from services.errors import NotOwnerError, StaleBoardError, UserError
from services.preferences import PreferencesService
from services.rate_limits import RateLimits
from services.workers.pool import SolverBusyError

from . import metrics
from .client.clock import DiscordClock
from .client.errors import DISCORD_ERRORS
from .client.rate_limits import get_retry_after
from .client.tasks import cancel_tasks
from .debounce import Debouncer
from .load_shedding import LoadShedder
from .responses.responder import RESPONSE_TIMEOUT, InteractionResponder
from .ui import custom_ids
from .ui.components import MessagePayload, build_text_message
from .ui.custom_id_codec import CustomId, parse_custom_id
from .views import error_messages

log = logging.getLogger(__name__)

type InteractionHandler = Callable[[InteractionResponder], Awaitable[None]]
type RouteTable = Mapping[type[CustomId], Callable[[InteractionResponder, Any], Awaitable[None]]]

DEDUPLICATION_CACHE_SIZE = 10_000  # interaction ids, to detect a duplicate delivery
MAX_UPLOAD_BLOCKS = 10_000
DRAIN_TIMEOUT = 5  # seconds


class InteractionRouter:
    def __init__(
        self,
        routes: RouteTable,
        preferences_service: PreferencesService,
        rate_limits: RateLimits,
        clock: DiscordClock,
        load_shedder: LoadShedder,
    ) -> None:
        self._routes, self._preferences_service, self._clock = routes, preferences_service, clock
        self._rate_limits, self._load_shedder = rate_limits, load_shedder
        self._seen_interaction_ids = LRUCache[int, None](DEDUPLICATION_CACHE_SIZE)
        self._debouncer = Debouncer()
        self._upload_blocks = LRUCache[int, float](MAX_UPLOAD_BLOCKS)
        self._active_tasks = set[asyncio.Task[object]]()
        self._is_draining = False

    async def dispatch_component(self, interaction: discord.Interaction) -> None:
        text = interaction.custom_id or ""
        custom_id = parse_custom_id(text) or custom_ids.parse_legacy_custom_id(text)
        if custom_id and (handler := self._routes.get(type(custom_id))):
            await self.dispatch_interaction(
                interaction, custom_id.name, lambda responder: handler(responder, custom_id), custom_id
            )
        else:
            await self.reject_unknown_action(interaction)

    async def reject_unknown_action(self, interaction: discord.Interaction) -> None:
        async def send_error(responder: InteractionResponder) -> None:
            await responder.send_message(error_messages.build_unknown_action_message(), ephemeral=True)

        await self.dispatch_interaction(interaction, "unknown", send_error)

    async def dispatch_interaction(
        self,
        interaction: discord.Interaction,
        action: str,
        handler: InteractionHandler,
        custom_id: CustomId | None = None,
    ) -> None:
        if interaction.id in self._seen_interaction_ids:
            return
        self._seen_interaction_ids[interaction.id] = None
        if (age_seconds := self._clock.get_elapsed_seconds(interaction.created_at)) > RESPONSE_TIMEOUT:
            # The interaction has timed out: the player has seen it fail, and will retry.
            metrics.record_interaction(action, "shed", age_seconds)
            return
        task = asyncio.current_task()
        assert task
        self._active_tasks.add(task)
        set_language(match_language(interaction.locale.value))
        responder = InteractionResponder(interaction, self._upload_blocks, age_seconds)
        try:
            is_button = custom_id is not None and not responder.is_select
            if is_button and not self._debouncer.accept_tap(interaction.user.id, interaction.created_at):
                outcome, error_message = "ok", None
            else:
                outcome, error_message = await self._invoke_handler(responder, action, handler, custom_id)
            with suppress(*DISCORD_ERRORS):
                if error_message:
                    await responder.send_message(error_message, ephemeral=True)
                else:
                    await responder.acknowledge_interaction()
            metrics.record_interaction(action, outcome, responder.elapsed_seconds)
        finally:
            self._active_tasks.discard(task)

    async def dispatch_autocomplete(
        self, interaction: discord.Interaction, action: str, list_values: Callable[[], list[str]]
    ) -> list[discord.app_commands.Choice[str]]:
        """Return `list_values()` as autocomplete choices, or no choices on load shedding or an error.

        Autocomplete can't respond with a message. It is triggered by every keystroke, so it is exempt from
        rate limits. `action` identifies the interaction in logs and metrics.
        """
        outcome, values = "shed", []
        if not self._is_draining and await self._load_shedder.admit_request():
            try:
                outcome, values = "ok", list_values()
            except Exception:
                log.exception("Could not handle %s", action)
                outcome = "error"
        metrics.record_interaction(action, outcome, self._clock.get_elapsed_seconds(interaction.created_at))
        return [discord.app_commands.Choice(name=value, value=value) for value in values]

    async def drain_requests(self) -> None:
        """Reject new requests and await the active requests, cancelling them after `DRAIN_TIMEOUT`."""
        self._is_draining = True
        if self._active_tasks:
            await asyncio.wait(self._active_tasks, timeout=DRAIN_TIMEOUT)
        await cancel_tasks(self._active_tasks)

    async def _invoke_handler(
        self,
        responder: InteractionResponder,
        action: str,
        handler: InteractionHandler,
        custom_id: CustomId | None,
    ) -> tuple[str, MessagePayload | None]:
        """Run `handler` within the load and rate limits. Return the outcome label and any error message.

        `action` identifies the interaction in logs. `custom_id` is None for a command.
        """
        player_id = responder.context.player_id
        if self._is_draining or not await self._load_shedder.admit_request():
            if self._is_draining:
                return "shed", error_messages.build_restarting_message()
            return "shed", error_messages.build_overloaded_message()
        try:
            self._rate_limits.taps.acquire_token(player_id)
            if not (custom_id and custom_id.is_board_button):
                await self._load_preferences(responder)
            if not (custom_id and custom_id.skips_command_limit):
                self._rate_limits.commands.acquire_token(player_id)
            try:
                await handler(responder)
            except NotOwnerError as error:
                await self._load_preferences(responder)
                owner_id, guild_id = error.record.player_id, responder.context.guild_id
                owner_name = await self._preferences_service.get_display_name(owner_id, guild_id)
                return "refused", error_messages.build_not_owner_message(error, owner_name)
        except UserError as error:
            return "refused", build_text_message(str(error))
        except StaleBoardError as error:
            return "refused", error_messages.build_stale_board_message(error.record)
        except SolverBusyError:
            return "shed", error_messages.build_overloaded_message()
        except (discord.HTTPException, aiohttp.ClientError) as error:
            log.warning("Could not deliver the response to %s: %r", action, error)
            if retry_after := get_retry_after(error):
                retry_at = responder.context.now + timedelta(seconds=retry_after)
                return "error", error_messages.build_rate_limited_message(retry_at)
            return "error", error_messages.build_delivery_failed_message()
        except Exception:
            log.exception("Could not handle %s", action)
            return "error", error_messages.build_internal_error_message()
        return "ok", None

    async def _load_preferences(self, responder: InteractionResponder) -> None:
        preferences = await self._preferences_service.get_preferences(responder.context.player_id)
        responder.context = responder.context._replace(preferences=preferences)
        set_preferred_language(preferences, get_language().code)
