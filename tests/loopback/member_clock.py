"""Simulated time between a member's taps, so that no test has to sleep for the debounce interval."""

import time

MIN_TAP_INTERVAL = 0.35  # seconds


class MemberClock:
    """One member's timestamp source. It runs ahead of real time only while their taps outpace it."""

    def __init__(self):
        self.last_tap_timestamp = 0.0

    def get_timestamp(self):
        return max(time.time(), self.last_tap_timestamp)

    def record_tap(self, interval=None):
        """Return the last tap's timestamp plus `interval` seconds (default: `MIN_TAP_INTERVAL` or more)."""
        if interval is None:
            self.last_tap_timestamp = max(time.time(), self.last_tap_timestamp + MIN_TAP_INTERVAL)
        else:
            self.last_tap_timestamp += interval
        return self.last_tap_timestamp
