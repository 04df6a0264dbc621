"""The `trace` of a step with its own process. It adds effects, injected faults and race barriers."""

import contextlib
import signal
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from verify_claims_worker import event_log, sink
from verify_claims_worker.plain import plain
from verify_claims_worker.protocol import Message

STAGES = ("built", "entered")
# A framework that locks the thread keeps the other racers out of their nodes, so this wait needs a timeout.
_BARRIER_TIMEOUT = 2.0

Trace = Callable[[str, Mapping[str, Any]], contextlib.AbstractContextManager[int]]


class FaultInjector:
    """Wraps `trace`. `plan` has `folder`, `keyed`, `fault` (`how`, `at`, `node`, `run`) and `race`.

    `race` has every racer's id (`seats`), this racer's (`seat`), and `during`: the node up to which the first
    racer runs alone.
    """

    def __init__(self, trace: Trace, plan: Message) -> None:
        self._trace = trace
        self._plan = plan
        self._reached: Counter[tuple[str, str]] = Counter()
        self._lock = threading.Lock()
        self._passed_barriers: set[str] = set()
        race = plan["race"]
        self._head_start = race["during"] if race and race["seat"] == race["seats"][0] else None
        self._pausing: list[str] = []

    @contextlib.contextmanager
    def __call__(self, node: str, state: Mapping[str, Any]) -> Iterator[int]:
        with self._trace(node, state) as attempt:
            if self._head_start in (None, node):
                self._wait_at_barrier("built", float("inf"))
                # Each racer has now read the checkpoint. Without this barrier, overlap depends on load.
                self._wait_at_barrier("entered", _BARRIER_TIMEOUT)
            self._inject_if_due("before", node)
            yield attempt
            if node in self._pausing:
                self._pausing.remove(node)
            else:
                self.finishes(node)

    def waits(self, node: str) -> None:
        """Note that the node's body is about to pause by returning instead of by raising."""
        self._pausing.append(node)

    def finishes(self, node: str) -> None:
        """Record that the node finished. A template calls this if a resumed body runs outside `trace`."""
        self._inject_if_due("after", node)
        event_log.write("finished", node=node)

    def effect(self, node: str, action: str, value: Any) -> str:
        try:
            receipt, new = sink.commit(
                Path(self._plan["folder"]), action, plain(value), keyed=self._plan["keyed"]
            )
        except sqlite3.Error as error:
            # Log the fault: a framework may swallow the exception, and must not be blamed for it.
            event_log.write("fault", message=f"the sink failed: {error}")
            raise
        event_log.write("effect", node=node, receipt=receipt, new=new)
        self._inject_if_due("after-effect", node)
        return receipt

    def await_release(self) -> None:
        """In a race, wait until every racer has built its graph."""
        if self._head_start is None:
            self._wait_at_barrier("built", float("inf"))

    def _wait_at_barrier(self, stage: str, seconds: float) -> None:
        race = self._plan["race"]
        if race is None or stage in self._passed_barriers:
            return
        self._passed_barriers.add(stage)
        Path(f"{race['seat']}.{stage}").touch()
        deadline = time.monotonic() + seconds
        for seat in race["seats"]:
            while not Path(f"{seat}.{stage}").exists() and time.monotonic() < deadline:
                time.sleep(0.001)

    def _inject_if_due(self, at: str, node: str) -> None:
        fault = self._plan["fault"]
        with self._lock:
            self._reached[at, node] += 1
            if fault is None or (fault["at"], fault["node"], fault["run"]) != (
                at,
                node,
                self._reached[at, node],
            ):
                return
        event_log.write("struck", node=node)
        if fault["how"] == "kill":
            # os.kill would wait for the sandbox's supervisor, and a checkpoint writer would keep running.
            signal.raise_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        raise ConnectionError("an injected fault")
