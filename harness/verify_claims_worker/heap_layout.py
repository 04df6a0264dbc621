"""Randomises a job's heap layout.

Forked jobs get nearly the same memory addresses, so a set of tasks keeps one order. A race would then look
deterministic on each target, and like a real difference between two targets.
"""

import os

# The sizes that CPython's own allocator serves, less the header of a `bytes`.
_SIZES = range(2, 480, 16)
_kept: list[bytes] = []


def scatter() -> None:
    """Leave random holes in the allocator's pools of each size."""
    for size in _SIZES:
        blocks = [(rank, bytes(size)) for rank in os.urandom(64)]
        blocks.sort()
        _kept.extend(block for _, block in blocks[::2])
