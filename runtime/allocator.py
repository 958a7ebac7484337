"""Settings for glibc's malloc, whose defaults retain about 15 MB of freed memory in the bot."""

import ctypes
import platform

# Parameter numbers of mallopt(3).
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
MEBIBYTE = 1 << 20


def configure_allocator() -> None:
    """Make malloc release large freed blocks. Call this before any thread starts."""
    if platform.libc_ver()[0] != "glibc":
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_ARENA_MAX, 1)  # by default each thread retains its own peak
    # Unmap an oversampled canvas when it is freed, but reuse a move's smaller buffers without page faults.
    mallopt(M_MMAP_THRESHOLD, MEBIBYTE)
    mallopt(M_TRIM_THRESHOLD, 4 * MEBIBYTE)
