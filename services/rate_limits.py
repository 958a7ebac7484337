"""Per-player rate limits, so that no player can slow down the others. Acquire a token before acting."""

import math
from time import perf_counter

from cachetools import LRUCache

from locales import N_, _, ngettext

from .errors import UserError

MAX_TRACKED_PLAYERS = 20_000  # per limiter; the least recently active are evicted


class RateLimiter:
    """A token bucket per player, which holds `burst` tokens and refills at `per_minute`."""

    def __init__(self, error_message: str, burst: int, per_minute: float) -> None:
        self.error_message, self.burst_size, self.interval = error_message, burst, 60 / per_minute
        # By player id, the time at which the bucket is full again.
        self._refill_times = LRUCache[int, float](MAX_TRACKED_PLAYERS)

    def acquire_token(self, player_id: int) -> None:
        """Take a token from the bucket of `player_id`. Raise `UserError` if the bucket is empty."""
        now = perf_counter()
        refill_time = max(now, self._refill_times.get(player_id, now)) + self.interval
        retry_after = refill_time - now - self.burst_size * self.interval
        if retry_after > self.interval / 1000:  # tolerance for rounding errors
            retry_text = ngettext(
                "Try again in {n} second.", "Try again in {n} seconds.", math.ceil(retry_after)
            )
            raise UserError(f"{_(self.error_message)} {retry_text}")
        self._refill_times[player_id] = refill_time


class RateLimits:
    def __init__(self) -> None:
        self.taps = RateLimiter(N_("That's a lot of taps."), burst=300, per_minute=480)
        self.commands = RateLimiter(N_("That's a lot of commands."), burst=60, per_minute=60)
        self.hints = RateLimiter(N_("That's a lot of hints."), burst=20, per_minute=30)
        self.deals = RateLimiter(N_("That's a lot of new games."), burst=20, per_minute=10)
        self.puzzles = RateLimiter(N_("That's a lot of puzzles."), burst=30, per_minute=10)
        self.decks = RateLimiter(N_("That's a lot of decks."), burst=10, per_minute=4)
        self.reviews = RateLimiter(N_("That's a lot of reviews and replays."), burst=10, per_minute=4)
        self.challenges = RateLimiter(N_("That's a lot of challenges."), burst=6, per_minute=0.5)
        self.roles = RateLimiter(N_("That's a lot of role changes."), burst=4, per_minute=1)
        self.exports = RateLimiter(N_("That's a lot of exports."), burst=3, per_minute=1)
