"""What a search asks of a run: coverage, the graph's structure, and tools that raise."""

import builtins
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.own import coverage, places, unknowns
from verify_claims_worker.protocol import CannotObserve, Message


class Probes:
    """Make it before the app is imported."""

    def __init__(self, payload: Message, write: Callable[..., None]) -> None:
        self._payload = payload  # a warm process changes it for each run
        self._write = write
        self._recorder = coverage.begin(Path(payload["root"]), payload["paths"])
        self._described = False
        self._calls = Counter[Hashable]()
        self._lock = threading.Lock()
        places.follow_threads()

    def describe(self, own: Any, graph: Any) -> bool:
        """Report the structure once, if it is asked for. Return whether the steps are to be left out."""
        asked = self._payload["probes"].get("describe")
        if asked and not self._described and hasattr(own, "describe"):
            self._described = True
            try:
                structure = own.describe(graph)
            except Exception as error:  # it must not pass for a failure of the app
                raise CannotObserve(
                    f"the graph could not be described: {failures.sentence(error)}"
                ) from error
            self._write("structure", **structure)
        return bool(asked == "only")

    def opened(self, value: Any) -> Any:
        """Return a step's value. In a run for learning, its marked parts log how they are used."""
        if (keys := self._payload["probes"].get("learn")) is None:
            return value
        unknowns.begin(keys, self._payload["framework_packages"])
        return unknowns.opened(value)

    def error_for(self, tool: str, caller: Hashable) -> BaseException | None:
        """Return what this call of the tool is to raise.

        Each caller's calls are counted apart, or a race would decide which of two parallel calls fails.
        """
        if (plan := self._payload["probes"].get("raises", {}).get(tool)) is None:
            return None
        with self._lock:
            self._calls[tool, caller] += 1
            is_due = plan.get("times") is None or self._calls[tool, caller] <= plan["times"]
        return getattr(builtins, plan["error"])(f"{tool} was made to fail") if is_due else None

    def raised(self, error: BaseException) -> None:
        self._recorder.raised(error)

    def report(self) -> None:
        self._write("coverage", **self._recorder.report())
