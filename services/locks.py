"""Mutual exclusion per key."""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary


class KeyedLock[Key: Hashable]:
    """One `asyncio.Lock` per key, used as `async with locks[key]`.

    A lock is referenced weakly, so it is freed once no task holds it or waits for it.
    """

    def __init__(self) -> None:
        self._locks = WeakValueDictionary[Key, asyncio.Lock]()

    def __getitem__(self, key: Key) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())
