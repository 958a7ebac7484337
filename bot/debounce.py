"""Debouncing: ignore the second tap of a double tap.

A Discord client sends no tap on a message until the previous one is answered, so only a fast response lets a
double tap through. A slower second tap counts, which is why no destructive button replaces its opener.
"""

from datetime import datetime, timedelta

from cachetools import LRUCache

DEBOUNCE_INTERVAL = timedelta(seconds=0.3)
MAX_TRACKED_PLAYERS = 1000


class Debouncer:
    def __init__(self) -> None:
        self._last_accepted = LRUCache[int, datetime](MAX_TRACKED_PLAYERS)  # by player id

    def accept_tap(self, player_id: int, timestamp: datetime) -> bool:
        """Return False if `timestamp` is within `DEBOUNCE_INTERVAL` of the player's last accepted tap.

        `timestamp` comes from the interaction's id, so neither latency nor delivery order affects the result.
        """
        previous = self._last_accepted.get(player_id)
        if previous and abs(timestamp - previous) < DEBOUNCE_INTERVAL:
            return False
        self._last_accepted[player_id] = timestamp
        return True
