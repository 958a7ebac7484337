"""Discord's rate limits. It documents only the global one; the others are reported or assumed."""

import math
import time
from collections import Counter, OrderedDict
from dataclasses import dataclass

from .errors import ApiError

# (request limit, window in seconds). Each route has a bucket for each channel, guild or token.
GLOBAL_LIMIT = (50, 1)
BUCKET_LIMITS = {"channel": (5, 5), "guild": (10, 10), "token": (5, 2)}
ROLE_CREATION_LIMIT = (250, 48 * 3600)


class RateLimitError(ApiError):
    def __init__(self, seconds, scope, headers):
        super().__init__(429, 0, "You are being rate limited.")
        self.fields = {"retry_after": round(seconds + 0.0005, 3), "global": scope == "global"}
        self.headers = headers | {"Retry-After": str(math.ceil(seconds)), "X-RateLimit-Scope": scope}
        if scope == "global":
            self.headers["X-RateLimit-Global"] = "true"


@dataclass
class _RateLimitWindow:
    remaining: int
    resets_at: float


class RateLimiter:
    def __init__(self):
        self.hits = Counter()  # 429 responses, by scope: "global" or "user"
        self.role_creation_limit = ROLE_CREATION_LIMIT
        self._windows = OrderedDict()

    def consume_request(self, route, parameters):
        """Count a request to `route` and return its rate limit headers, or raise `RateLimitError`."""
        if "token" not in parameters:  # interactions are exempt
            window = self._consume_from_window("global", *GLOBAL_LIMIT)
            self._raise_if_exhausted(window, "global", {})
        major_parameter = next((name for name in BUCKET_LIMITS if name in parameters), None)
        if major_parameter is None or route == "create_response":
            return {}
        request_limit, duration = (
            self.role_creation_limit if route == "create_role" else BUCKET_LIMITS[major_parameter]
        )
        window = self._consume_from_window((route, parameters[major_parameter]), request_limit, duration)
        seconds = window.resets_at - time.monotonic()
        headers = {
            "X-RateLimit-Limit": str(request_limit),
            "X-RateLimit-Remaining": str(max(0, window.remaining)),
            "X-RateLimit-Reset": f"{time.time() + seconds:.3f}",
            "X-RateLimit-Reset-After": f"{seconds + 0.0005:.3f}",
            "X-RateLimit-Bucket": route,
        }
        self._raise_if_exhausted(window, "user", headers)
        return headers

    def _consume_from_window(self, key, request_limit, seconds):
        now, windows = time.monotonic(), self._windows
        while windows and next(iter(windows.values())).resets_at <= now:
            windows.popitem(last=False)
        if key not in windows or windows[key].resets_at <= now:
            windows[key] = _RateLimitWindow(request_limit, now + seconds)
            windows.move_to_end(key)
        windows[key].remaining -= 1
        return windows[key]

    def _raise_if_exhausted(self, window, scope, headers):
        if window.remaining < 0:
            self.hits[scope] += 1
            raise RateLimitError(max(0, window.resets_at - time.monotonic()), scope, headers)
