"""Having the C library give back the memory that a server needed only for a moment."""

import ctypes
import platform

# The options of glibc's mallopt(3).
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_little_spare_memory() -> None:
    """Tunes glibc's allocator, if that is the one in use. Call it before any thread starts.

    By default each thread keeps a heap of its own, and each heap the room of the largest
    picture or mail that it ever held.
    """
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 2**20)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2**21)


def give_back_spare_memory() -> None:
    """Returns to the system the free pages in the middle of the heap, which glibc would keep."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
