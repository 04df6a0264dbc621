"""Whether a value in an app's run equals the expected value."""

from dataclasses import replace
from typing import Any

from verify_claims._apps.app_run import AppRun, racing_items
from verify_claims._apps.environment import Variables
from verify_claims._apps.masks import Masks
from verify_claims._apps.rules import Comparer, Rules
from verify_claims._judging.order import Order


class LearnedOrder(Order):
    """The order learnt from normal runs, since an app does not declare what is generated or parallel."""

    def __init__(self, rules: Rules, usual: list[AppRun], expected: Any, variables: Variables) -> None:
        self._variables, blanked = variables, variables.blanked
        # An id or a time that the claim spells out is not generated, and no other value may match it.
        samples = [replace(one, data=[one.data, blanked(expected)]) for one in (run.sample for run in usual)]
        self._mask = Masks([samples]).of_later_runs
        self.comparer = Comparer(rules, racing_items([run.masked(self._mask) for run in usual]))
        self.concurrent = any(run.supersteps for run in usual)
        self.unordered = set()

    def same(self, key: str, one: Any, other: Any) -> bool:
        return self.comparer.same(("state", key), self.as_compared(one), self.as_compared(other))

    def sorted(self, value: Any) -> str:
        return super().sorted(self.as_compared(value))

    def as_compared(self, value: Any) -> Any:
        return self._mask(self._variables.blanked(value))

    def blanked(self, text: str) -> str:
        return str(self._variables.blanked(text))

    def restored(self, text: str) -> str:
        return str(self._variables.restored(text))
