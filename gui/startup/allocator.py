"""Makes Linux give back the memory that finished work has freed, as Windows does unasked."""

import sys

# The numbers of glibc's `mallopt` settings.
TRIM_THRESHOLD, MMAP_THRESHOLD, ARENA_MAX = -1, -3, -8
MEGABYTE = 1 << 20


def share_one_heap() -> None:
    """Each kind of job has a thread, and glibc would keep a heap for each, as large as it ever was."""
    if sys.platform == "linux":
        import ctypes

        set_option = ctypes.CDLL(None).mallopt
        set_option(ARENA_MAX, 1)
        # Blocks of work stay on the heap, which is quicker. Whole tables go back as soon as they are freed.
        set_option(MMAP_THRESHOLD, 9 * MEGABYTE)
        set_option(TRIM_THRESHOLD, 48 * MEGABYTE)
