"""Keeps glibc from holding on to memory that the server has freed."""

import ctypes
import platform
import threading
import time

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h
_LARGE_BYTES = 6 * 2**20  # above the arrays of a drag, which are worth reusing
_TRIM_SECONDS = 5


def keep_small() -> None:
    if platform.libc_ver()[0] != "glibc":
        return
    glibc = ctypes.CDLL(None)
    # Each rerun has a new thread. With a heap per thread, what they free is seldom reused.
    glibc.mallopt(_M_ARENA_MAX, 1)
    # A large array goes back to the system at once, and leaves no gap.
    glibc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
    glibc.mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_BYTES)

    def give_back_gaps() -> None:
        while True:
            time.sleep(_TRIM_SECONDS)
            glibc.malloc_trim(0)

    threading.Thread(target=give_back_gaps, daemon=True).start()
