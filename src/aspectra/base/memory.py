"""Gives freed memory back to the system. glibc keeps what each thread has freed for that thread alone."""

import ctypes
import platform


def release_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
