"""Detecting a second process that uses the same token."""

import logging
import math
import time
from http import HTTPStatus
from types import SimpleNamespace

import aiohttp
from cachetools import LRUCache

from .errors import ErrorCode

log = logging.getLogger(__name__)

MAX_TRACKED_INTERACTIONS = 2000  # an interaction accepts its first response for only three seconds
WARNING_INTERVAL = 600  # seconds
_DUPLICATE_PROCESS_WARNING = (
    "Another process with the same DISCORD_TOKEN is answering this bot's interactions (error 40060). "
    "Stop it, or reset the token and give the new one to this process alone"
)


class DuplicateProcessDetector:
    """HTTP trace hooks that warn if an interaction was acknowledged before this process responded to it.

    Error 40060 on a repeated response proves nothing: an abandoned or retried request may have taken effect.
    """

    def __init__(self) -> None:
        self._interaction_ids = LRUCache[str, None](MAX_TRACKED_INTERACTIONS)
        self._warned_at = -math.inf

    def install_trace_hooks(self, trace: aiohttp.TraceConfig) -> None:
        trace.on_request_start.append(self._record_request)
        trace.on_request_end.append(self._check_response)

    async def _record_request(
        self, session: object, context: SimpleNamespace, params: aiohttp.TraceRequestStartParams
    ) -> None:
        match params.url.raw_parts:
            case (*_, "interactions", interaction_id, _, "callback"):
                context.is_first_response = interaction_id not in self._interaction_ids
                self._interaction_ids[interaction_id] = None
            case _:
                context.is_first_response = False

    async def _check_response(
        self, session: object, context: SimpleNamespace, params: aiohttp.TraceRequestEndParams
    ) -> None:
        response = params.response
        if (
            context.is_first_response
            and response.status == HTTPStatus.BAD_REQUEST
            and response.content_type == "application/json"
            and (await response.json()).get("code") == ErrorCode.ALREADY_ACKNOWLEDGED
            and time.monotonic() - self._warned_at >= WARNING_INTERVAL
        ):
            self._warned_at = time.monotonic()
            log.warning(_DUPLICATE_PROCESS_WARNING)
