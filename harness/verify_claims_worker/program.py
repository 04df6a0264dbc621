"""Runs the source that an adapter's template generated, one call for each step."""

import asyncio
import inspect
import linecache
import re
import sys
import time
import types
from collections.abc import Coroutine
from typing import Any

from verify_claims_worker import event_log, failures, model_client
from verify_claims_worker.driver import Driver
from verify_claims_worker.plain import plain
from verify_claims_worker.protocol import TRY_AS_OF, CannotObserve, Message
from verify_claims_worker.tracer import Tracer

FILE = "workflow.py"


def observe(payload: Message) -> Message:
    names, calls = make_namespace(payload), payload["calls"]
    execute(payload["source"], names)
    used = find_functions(calls, names)
    run = _Run(names, payload)
    if any(map(inspect.iscoroutinefunction, used)):
        asyncio.run(run.perform(calls))
    else:
        run_without_loop(run.perform(calls))
    return {"drawing": run.drawing() if payload["draw"] else None}


def find_functions(calls: list[Message], names: dict[str, Any]) -> list[Any]:
    used = {call[part] for call in calls for part in ("build", "function")}
    if missing := sorted(used - set(names)):
        raise CannotObserve(f"the adapter's template did not define {', '.join(missing)}")
    return [names[name] for name in used]


def make_namespace(payload: Message) -> dict[str, Any]:
    sys.modules["workflow"] = module = types.ModuleType("workflow")
    names = vars(module)
    names["trace"] = Tracer(set(payload["keys"]), payload["control_flow"], payload["runs"])
    if plan := payload.get("disturbance"):
        from verify_claims_worker.fault_injector import FaultInjector  # most runs need no SQLite

        names["trace"] = FaultInjector(names["trace"], plan)
    if payload["model"]:
        names["ask"] = model_client.connect(payload["model"])
    source = payload["source"]
    # Some frameworks read a node's source.
    linecache.cache[FILE] = (len(source), None, source.splitlines(True), FILE)
    module.__file__ = FILE
    return names


def execute(code: str | types.CodeType, names: dict[str, Any]) -> None:
    try:
        exec(compile(code, FILE, "exec", dont_inherit=True) if isinstance(code, str) else code, names)
    except ImportError as error:
        needs = failures.missing_dependency(error)
        advice = f'It needs "{needs}".' if needs else TRY_AS_OF
        raise CannotObserve(f"the workflow's imports failed: {failures.sentence(error)}. {advice}") from error
    except Exception as error:
        raise CannotObserve(f"the generated source did not load: {failures.sentence(error)}") from error


def plain_result(result: Any, payload: Message) -> Any:
    """Return the result as JSON data, without bookkeeping values, which Locus 3.0.1 doubles per subgraph."""
    state, pattern = result.get("state") if isinstance(result, dict) else None, payload["bookkeeping"]
    if not pattern or not isinstance(state, dict):
        return plain(result)
    own = [key for key in state if key not in payload["keys"] and re.fullmatch(pattern, str(key))]
    return plain(result | {"state": state | dict.fromkeys(own)})


def run_without_loop(steps: Coroutine[Any, Any, None]) -> None:
    """Run a coroutine that never suspends. Synchronous entry points must not see a running event loop."""
    try:
        steps.send(None)
    except StopIteration:
        return
    raise CannotObserve("a function of the template awaits, but is not declared with `async def`")


class _Run:
    def __init__(self, names: dict[str, Any], payload: Message) -> None:
        self._names = names
        self._payload = payload
        self._driver = Driver(payload["driver"])
        self._account = self._driver.listen()
        self._graphs: dict[str, Any] = {}

    async def perform(self, calls: list[Message]) -> None:
        for call in calls:
            self._account.clear()
            started = time.perf_counter()
            result = await self._step(call)
            seconds = time.perf_counter() - started
            event_log.write(
                "step",
                result=plain_result(result, self._payload),
                account=plain(self._account),
                seconds=seconds,
            )

    async def _step(self, call: Message) -> Any:
        outcome = "rejected"
        try:
            if call["build"] not in self._graphs:
                self._graphs[call["build"]] = await self._call(call["build"])
            if await_release := getattr(self._names["trace"], "await_release", None):
                await_release()
            outcome = "failed"
            graph = self._graphs[call["build"]]
            return await self._call(call["function"], graph, *call["arguments"], **call["keywords"])
        except Exception as error:
            return {"outcome": outcome, "error": failures.describe(error)}

    async def _call(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        function = self._names[name]
        value = function(*arguments, **keywords)
        return await value if inspect.iscoroutinefunction(function) else value

    def drawing(self) -> str | None:
        if not self._graphs:
            return None
        try:
            return self._driver.draw(next(iter(self._graphs.values())))
        except Exception as error:  # a drawing never affects a verdict
            return f"%% The framework could not draw this graph: {failures.sentence(error)}"
