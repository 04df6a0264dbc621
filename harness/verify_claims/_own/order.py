"""When a value of a user's graph is the expected one."""

import time
from collections.abc import Callable
from typing import Any

from verify_claims._judging.order import Order
from verify_claims._own.masking import Mask
from verify_claims._own.observing import Run, racing_items
from verify_claims._own.rules import Comparer, Rules


class LearntOrder(Order):
    """Learnt from ordinary runs, since no workflow says what is generated and what runs at once."""

    def __init__(
        self, rules: Rules, usual: list[Run], expected: Any, blanked: Callable[[Any], Any] = lambda same: same
    ) -> None:
        """`blanked` hides secrets, as was done in the runs."""
        self._blanked = blanked
        start = min(entry["at"] for entry in usual[0].journal if "at" in entry)
        # An id or a time that the claim spells out is not generated, and no other may pass for it.
        self._mask = Mask([[run.shown, blanked(expected)] for run in usual], start, time.time())
        self._comparer = Comparer(rules, racing_items([run.masked(self._mask) for run in usual]))
        self.concurrent = any(run.beats for run in usual)
        self.unordered = set()

    def same(self, key: str, one: Any, other: Any) -> bool:
        return self._comparer.same(("state", key), self.as_compared(one), self.as_compared(other))

    def sorted(self, value: Any) -> str:
        return super().sorted(self.as_compared(value))

    def as_compared(self, value: Any) -> Any:
        return self._mask(self._blanked(value))
