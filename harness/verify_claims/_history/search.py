"""Binary search over releases, some of which give no verdict."""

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
    while untried := [index for index in range(low + 1, high) if index not in seen]:
        # Broken releases tend to be consecutive, so try the middle of the longest untried stretch.
        stretch = max(_stretches(untried), key=len)
        middle = stretch[len(stretch) // 2]
        if decided(middle):
            low, high = (middle, high) if seen[middle] == seen[low] else (low, middle)
    return Boundary(low, high)


def _stretches(indices: list[int]) -> list[list[int]]:
    stretches: list[list[int]] = []
    for index in indices:
        if stretches and stretches[-1][-1] == index - 1:
            stretches[-1].append(index)
        else:
            stretches.append([index])
    return stretches
