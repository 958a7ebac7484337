"""Compilation of the search with numba."""

import warnings
import zlib
from collections.abc import Callable
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.cpython.unsafe.numbers import trailing_zeros

# Compiled code allocates nothing, so numba's reference counting (`_nrt`) is off. It would take longer than
# the search itself.
_COMMON_JIT_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE_JIT_OPTIONS: dict[str, Any] = _COMMON_JIT_OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
# Releasing the GIL lets a worker exit during a search.
_ENTRY_POINT_JIT_OPTIONS: dict[str, Any] = _COMMON_JIT_OPTIONS | {"nogil": True}
_SOURCE_CHECKSUM = zlib.crc32(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
)
_CACHED_DISPATCHERS = list[Any]()

get_lowest_bit_index = cast(Callable[[int], int], trailing_zeros)


class _DiskCache(FunctionCache):
    """The cache of `njit(cache=True)`, with a cheaper load that also survives a truncated file."""

    def load_overload(self, sig: object, target_context: object) -> object:
        """Return the cached machine code for signature `sig`, or None to make numba compile it.

        The base method first initializes the whole compiler, which allocates 17 MB in every worker. Cached
        code doesn't require that initialization while `_nrt` is disabled.
        """
        cache: Any = self  # numba's methods have no type annotations
        try:
            with cache._guard_against_spurious_io_errors():
                return cache._load_overload(sig, target_context)
        except EOFError, UnpicklingError:  # a power failure can truncate a cache file
            cache.flush()
        return None


def compile_inline[F: Callable[..., Any]](function: F) -> F:
    """Compile `function`, which is called only from other compiled code."""
    return cast(F, njit(**_INLINE_JIT_OPTIONS)(function))


def compile_entry_point[F: Callable[..., Any]](function: F) -> F:
    """Compile `function`, which is called from Python, and cache it on disk with all of its callees."""
    # numba would notice edits only to the function's own file. Cache files are named after the function,
    # so a checksum of the solver's sources in its name makes it compile again after any edit.
    function.__qualname__ += f"_{_SOURCE_CHECKSUM:08x}"
    dispatcher = njit(**_ENTRY_POINT_JIT_OPTIONS)(function)
    try:
        dispatcher._cache = _DiskCache(function)  # type: ignore[no-untyped-call]
    except RuntimeError:  # neither the package nor the user's cache directory is writable
        warnings.warn(
            "Set NUMBA_CACHE_DIR to a writable directory to compile the solver only once", stacklevel=1
        )
    else:
        _CACHED_DISPATCHERS.append(dispatcher)
    return cast(F, dispatcher)


def has_cache_misses() -> bool:
    """Return whether this process had to compile a function that the disk cache lacked."""
    return any(function.stats.cache_misses for function in _CACHED_DISPATCHERS)
