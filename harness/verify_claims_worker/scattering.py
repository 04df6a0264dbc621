"""Gives a job's objects other addresses than those of the job before.

A set of tasks is ordered by their addresses. Every child of one fork server gets much the same ones, so such
a race would look steady on each target, and like a difference between two.
"""

import os

# The sizes that CPython's own allocator serves, less the header of a `bytes`.
_SIZES = range(2, 480, 16)
_kept: list[bytes] = []


def scatter() -> None:
    """Leaves holes at random in the pools of each size."""
    for size in _SIZES:
        blocks = [(lot, bytes(size)) for lot in os.urandom(64)]
        blocks.sort()
        _kept.extend(block for _, block in blocks[::2])
