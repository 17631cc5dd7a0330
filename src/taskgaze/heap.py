"""Keeping the memory of one frame for the next."""

import numpy as np

_LARGE_BLOCK_BYTES = 30 * 2**20  # glibc heeds blocks of up to 32 MiB


def keep_freed_memory() -> None:
    """Stop each frame's buffers going back to the system, since the page faults double its cost.

    glibc keeps about twice the largest block that it has seen freed. This one is never touched.
    """
    np.empty(_LARGE_BLOCK_BYTES, np.uint8)
