"""A clock synchronized to Discord, because the host's clock can be skewed by days or jump at any time."""

import logging
import math
import time
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache

import aiohttp
import discord

log = logging.getLogger(__name__)

MAX_CLOCK_SKEW = timedelta(seconds=5)  # allows for the header's 1 s resolution and network latency
MAX_CLOCK_SAMPLE_AGE = 30  # seconds for which a sample may time an interaction, before clock drift matters

_parse_date_header = lru_cache(maxsize=4)(parsedate_to_datetime)  # the header changes once a second


class DiscordClock:
    """Discord's time, extrapolated from the `Date` header of its responses with the monotonic clock.

    Pass `trace_config` to the client as `http_trace`. The login response provides the first sample.
    """

    def __init__(self) -> None:
        # Discord's time, and the monotonic time at which it was received.
        self._last_sample: tuple[datetime | None, float] = None, 0
        self._is_host_clock_skewed = False
        self.trace_config = aiohttp.TraceConfig()
        self.trace_config.on_request_end.append(self._record_date_header)

    def get_time(self) -> datetime:
        """Return the system time if it is within `MAX_CLOCK_SKEW` of Discord's less precise time.

        Otherwise, return Discord's time.
        """
        host_time = discord.utils.utcnow()
        if (discord_time := self._estimate_discord_time()) is None:
            return host_time
        was_skewed = self._is_host_clock_skewed
        self._is_host_clock_skewed = abs(host_time - discord_time) > MAX_CLOCK_SKEW
        if self._is_host_clock_skewed and not was_skewed:
            seconds = round((host_time - discord_time).total_seconds())
            log.warning("This host's clock is off, so Discord's is used", extra={"seconds_ahead": seconds})
        return discord_time if self._is_host_clock_skewed else host_time

    def get_elapsed_seconds(self, timestamp: datetime) -> float:
        """Return a lower bound on the seconds since `timestamp` on Discord's clock."""
        now = self._estimate_discord_time(max_sample_age=MAX_CLOCK_SAMPLE_AGE)
        return max(0, (now - timestamp).total_seconds()) if now else 0

    def _estimate_discord_time(self, max_sample_age: float = math.inf) -> datetime | None:
        sample_time, received_at = self._last_sample
        sample_age = time.monotonic() - received_at
        return (
            sample_time + timedelta(seconds=sample_age)
            if sample_time and sample_age < max_sample_age
            else None
        )

    async def _record_date_header(
        self, session: object, context: object, params: aiohttp.TraceRequestEndParams
    ) -> None:
        try:
            sample_time = _parse_date_header(params.response.headers.get("Date", ""))
        except ValueError:  # The header is missing or malformed.
            return
        # Every sample lags behind the true time, so the one furthest ahead is the most accurate.
        estimate = self._estimate_discord_time(max_sample_age=MAX_CLOCK_SAMPLE_AGE)
        if sample_time.tzinfo and (estimate is None or sample_time >= estimate):
            self._last_sample = sample_time, time.monotonic()
