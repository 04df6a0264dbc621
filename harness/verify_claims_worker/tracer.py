"""Records each run of a node, with the state that it received and any exception."""

import threading
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from verify_claims_worker import event_log, failures
from verify_claims_worker.plain import plain


class Tracer:
    """A generated program's `trace`, used as `with trace("a", state) as attempt:`."""

    def __init__(self, keys: Collection[str], control_flow: Collection[str], runs: Mapping[str, int]) -> None:
        self._keys = keys
        self._control_flow = control_flow
        self._runs = Counter(runs)
        self._lock = threading.Lock()

    def __call__(self, node: str, state: Mapping[str, Any]) -> "_Run":
        seen = {key: plain(value) for key, value in dict(state).items() if key in self._keys}
        with self._lock:
            self._runs[node] += 1
            event_log.write("entered", node=node, state=seen)
            return _Run(node, self._runs[node], self._control_flow)


class _Run:
    def __init__(self, node: str, attempt: int, control_flow: Collection[str]) -> None:
        self._node = node
        self._attempt = attempt
        self._control_flow = control_flow

    def __enter__(self) -> int:
        return self._attempt

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not isinstance(error, Exception):
            return
        # Frameworks raise exceptions to pause and to jump. Those are not node failures.
        if not failures.is_one_of(error, self._control_flow):
            event_log.write("raised", node=self._node, attempt=self._attempt, error=failures.describe(error))
