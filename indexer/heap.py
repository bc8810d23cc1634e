"""Keeping freed memory, or much time goes on having the kernel clear pages for temporary arrays."""

import ctypes
import platform

# M_ARENA_MAX, M_MMAP_THRESHOLD and M_TRIM_THRESHOLD: one heap, which keeps what is freed.
MALLOC = {-8: 1, -3: 32 * 2**20, -1: 128 * 2**20}


def reuse_memory() -> None:
    """Call it before starting threads. Only glibc can be told."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in MALLOC.items():
            ctypes.CDLL(None).mallopt(option, value)
