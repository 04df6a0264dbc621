"""Binary search over releases, some of which give no verdict."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Boundary:
    """The indices on each side of the change. Every release between them was tried and gave no verdict."""

    before: int
    after: int


def search(count: int, verdict: Callable[[int], str | None]) -> Boundary | None:
    """Return where the verdict changes, or None if both ends agree. Each index is checked at most once."""
    seen: dict[int, str | None] = {}

    def decided(index: int) -> bool:
        if index not in seen:
            seen[index] = verdict(index)
        return seen[index] is not None

    low = next(filter(decided, range(count)), None)
    if low is None:
        return None
    high = next(filter(decided, range(count - 1, low, -1)), None)
    if high is None or seen[low] == seen[high]:
        return None
    while any(index not in seen for index in range(low + 1, high)):
        # Broken releases tend to be consecutive, so try the middle of the longest untried stretch.
        stretches = itertools.groupby(range(low + 1, high), lambda index: index in seen)
        stretch = max((list(indices) for tried, indices in stretches if not tried), key=len)
        middle = stretch[len(stretch) // 2]
        if decided(middle):
            low, high = (middle, high) if seen[middle] == seen[low] else (low, middle)
    return Boundary(low, high)
