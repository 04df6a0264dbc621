"""The object to which an adapter's `own.py` reports while an app runs."""

import contextlib
import contextvars
import json
import pathlib
import re
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from verify_claims_worker import event_log, failures
from verify_claims_worker.fault_injector import FaultInjector
from verify_claims_worker.own import places
from verify_claims_worker.own.probes import Probes
from verify_claims_worker.own.values import content_of, hidden_types
from verify_claims_worker.plain import plain
from verify_claims_worker.protocol import Message


class NoToolResult(RuntimeError):
    pass


@dataclass(eq=False)
class _NodeRun:
    node: str
    effects: list[str] = field(default_factory=list)


_entered: contextvars.ContextVar[tuple[_NodeRun, ...]] = contextvars.ContextVar("entered", default=())
"""Tells which of the nodes that run at one time has called a tool."""


def place() -> str:
    """Return where the calling code runs, such as `research[1]/tools/search`, or "" outside any node."""
    found = places.current()
    return found.path if found else ""


class Watch:
    def __init__(self, payload: Message) -> None:
        self.convert: Callable[[Any], Any] = lambda value: value
        """The adapter's way to turn its framework's objects, such as messages, into data."""
        self.disturber = FaultInjector(self._trace, plan) if (plan := payload["disturbance"]) else None
        self.probes = None if payload["probes"] is None else Probes(payload, self.write)
        self._tools = payload["tools"]
        self.root = pathlib.Path(payload["root"])
        self._root = json.dumps(payload["root"])[1:-1]
        self._made_up = pathlib.Path(payload["made_up"]) if payload["made_up"] else None
        self._control_flow = set(payload["control_flow"])
        self._runs = Counter[str](payload["runs"])
        self._running: list[_NodeRun] = []
        self._given = Counter[str]()
        self._lock = threading.Lock()

    def data(self, value: Any) -> Any:
        return plain(value, convert=self._content)

    def _content(self, value: Any) -> Any:
        converted = self.convert(value)
        return content_of(value) if converted is value else converted

    def note_types(self, state: Any) -> None:
        """Report the types in a step's state that its JSON data does not show, such as a set."""
        if types := list(hidden_types(state, self.convert)):
            self.write("types", types=types)

    def note_input(self, value: Any, known: Iterable[str]) -> None:
        """Report each key of an input or an edit that the graph drops, since it is not among `known`."""
        keys = list(known)
        for key in value if isinstance(value, dict) else ():
            if key not in keys:
                self.write("dropped", key=key, known=keys)

    def write(self, event: str, **facts: Any) -> None:
        # The host puts the model's requests among these events by the clock.
        event_log.write(event, at=time.time(), **facts)

    def node(self, name: str, state: Any) -> contextlib.AbstractContextManager[int]:
        """Return the context manager for one run of a node. It injects the step's fault, if any."""
        return (self.disturber or self._trace)(name, state)

    @contextlib.contextmanager
    def _trace(self, node: str, state: Any) -> Iterator[int]:
        seen, run = self.data(state), _NodeRun(node)
        _entered.set((*self._enclosing_runs(), run))
        with self._lock:
            self._runs[node] += 1
            self._running.append(run)
            attempt = self._runs[node]
            self.write("entered", node=node, state=seen if isinstance(seen, dict) else {"value": seen})
        try:
            yield attempt
        except Exception as error:
            if not failures.is_one_of(error, self._control_flow):
                self.note_raised(error)
                self.write("raised", node=node, attempt=attempt, error=failures.describe(error))
            raise
        else:
            if run.effects:
                self.write("effects", calls=run.effects)
        finally:
            self._running.remove(run)

    def note_raised(self, error: BaseException) -> None:
        if self.probes and not failures.is_one_of(error, self._control_flow):
            self.probes.raised(error)

    def _enclosing_runs(self) -> list[_NodeRun]:
        """Return the node runs that the calling code is in, the innermost last."""
        return [run for run in _entered.get() if run in self._running]

    def returned(self, node: str, update: Any = None, beat: str | None = None) -> None:
        """Report a node's update. `beat` names its superstep, within which appended items have no order."""
        seen = self.data(update)
        lists = {k: v for k, v in seen.items() if isinstance(v, list)} if isinstance(seen, dict) else {}
        self.write("returned", node=node, beat=beat, lists=lists)

    def took_effect(self, name: str, arguments: Any) -> None:
        """Write the call to the sink, if the claim lists the tool under `effects`."""
        if name not in self._tools["effects"]:
            return
        # A thread that a node starts by itself has no context.
        run = (self._enclosing_runs() or self._running or [_NodeRun("")])[-1]
        call = f"{name} {json.dumps(arguments, sort_keys=True)}".replace(self._root, "<app>")
        run.effects.append(call)
        if self.disturber:
            self.disturber.effect(run.node, call, None)

    def has_nodes(self, names: Iterable[str]) -> None:
        """Report the graph's nodes. Call `has_tool` too, so that a misspelt name is noticed."""
        self.write("nodes", names=list(names))

    def has_tool(self, name: str) -> None:
        if self._tools["effects"]:
            self.write("defined", name=name)

    def tool(self, name: str, arguments: Any, index: int | None = None) -> "ToolRun":
        """Return one call of a tool. `index` tells it from the model's other calls of that tool."""
        seen = self.data(arguments)
        error = self.probes and self.probes.error_for(name, (place(), index))
        return ToolRun(self, name, seen, {"error": error} if error else self._find_stub(name, seen), index)

    def _find_stub(self, name: str, arguments: Any) -> Message | None:
        """Return the stub or the recorded result for this call, or None if the tool is to run."""
        if (stubs := self._tools["stubs"].get(name)) is not None:
            calls = stubs
            found = [stub for stub in stubs if _covers(arguments, stub["arguments"])][:1]
        elif self._tools["recorded"] is not None:
            calls = [call for call in self._tools["recorded"] if call["name"] == name]
            found = [call for call in calls if call["arguments"] == arguments] or [
                call
                for call in calls
                if self._without_generated(call["arguments"]) == self._without_generated(arguments)
            ]
        else:
            return self._skip_made_up_call(name)
        if not found:
            nearest = calls[0]["arguments"] if calls else None
            self.write("lacking", name=name, arguments=arguments, stubbed=stubs is not None, nearest=nearest)
            raise NoToolResult(f"there is no result for this call of {name}, and the tool was not run")
        with self._lock:
            self._given[key := self._without_generated([name, arguments])] += 1
            canned: Message = found[min(self._given[key], len(found)) - 1]
        if canned.get("live"):
            return None
        self.write("replaced", name=name)
        return canned

    def _skip_made_up_call(self, name: str) -> Message | None:
        """Return a dummy result for a made-up call, since nobody asked for it and the tool may do harm."""
        if (
            self._made_up
            and self._made_up.exists()
            and json.dumps(name) in self._made_up.read_text().split("\n")
        ):
            self.write("spared", name=name)
            return {"result": json.dumps({"result": f"made up for {name}"})}
        return None

    def _without_generated(self, value: Any) -> str:
        return re.sub(self._tools["generated"], "", json.dumps(value, sort_keys=True))


class ToolRun:
    """One call of a tool. If `canned`, the adapter calls `stand_in` in place of the tool's body."""

    def __init__(
        self, watch: Watch, name: str, arguments: Any, canned: Message | None, index: int | None
    ) -> None:
        self._place = places.in_tool(name, index)
        self._watch = watch
        self._call = {"name": name, "arguments": arguments}
        self._gave = False
        self._position: places.Position = ()
        self.canned = canned

    def __enter__(self) -> "ToolRun":
        self._position = self._place.__enter__().position
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._place.__exit__(None, None, None)
        if error is not None:
            self.failed(error)

    def stand_in(self) -> Any:
        assert self.canned is not None
        if "error" in self.canned:
            raise self.canned["error"]
        return self.canned["result"]

    def gave(self, result: Any, *, replayable: bool = True, failed: bool = False) -> None:
        """Report the tool's result, which can be replayed only if JSON holds all of it."""
        seen, self._gave = self._watch.data(result), True
        facts = {"live": not (replayable and _is_json(result)), **({"failed": True} if failed else {})}
        self._watch.write("gave", **self._call, result=seen, position=self._position, **facts)
        self._watch.took_effect(**self._call)

    def failed(self, error: BaseException) -> None:
        self._watch.note_raised(error)
        if self._gave:  # a fault after its effect
            return
        result = f"raised {type(error).__name__}"
        self._watch.write(
            "gave", **self._call, result=result, position=self._position, live=True, failed=True
        )


def _covers(arguments: Any, wanted: Message) -> bool:
    given = arguments if isinstance(arguments, dict) else {}
    return all(name in given and given[name] == value for name, value in wanted.items())


def _is_json(value: Any) -> bool:
    if type(value) is dict:
        return all(type(key) is str and _is_json(item) for key, item in value.items())
    if type(value) is list:
        return all(map(_is_json, value))
    return value is None or type(value) in (bool, int, float, str)
