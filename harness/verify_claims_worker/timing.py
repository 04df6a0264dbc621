"""Runs generated source for a benchmark. Nothing is copied, logged or traced while the clock runs."""

import asyncio
import contextlib
import gc
import inspect
import re
import sys
import time
from pathlib import Path
from typing import Any

from verify_claims_worker import event_log, failures, program
from verify_claims_worker.protocol import Message

# A regex, because the syntax tree of a thousand-way union is too deep for Python to return.
_IMPORTS = re.compile(r"(?:(?:import|from) [^\n(\\]*(?:\([^)]*\))?\n|\n)*")


class _Counts:
    """The `trace` of a benchmark. It only counts node runs, which costs well under a microsecond."""

    def __init__(self) -> None:
        self.runs: dict[str, int] = {}

    def __call__(self, node: str, state: Any) -> Any:
        self.runs[node] = attempt = self.runs.get(node, 0) + 1
        return contextlib.nullcontext(attempt)


def observe(payload: Message) -> Message:
    tally, seconds = _Counts(), {"import": 0.0, "build": 0.0}
    names = program.make_namespace(payload)
    names["trace"] = tally
    for part, code in _parts(payload["source"]):
        started = time.perf_counter()
        program.execute(code, names)
        seconds[part] += time.perf_counter() - started
    steps = _perform(payload, names, tally, seconds)
    if any(map(inspect.iscoroutinefunction, program.find_functions(payload["calls"], names))):
        asyncio.run(steps)
    else:
        program.run_without_loop(steps)
    return {**seconds, "memory": _peak_memory()}


def _parts(source: str) -> list[tuple[str, Any]]:
    """Compile the leading imports and the rest separately. Some frameworks build in their decorators."""
    found = _IMPORTS.match(source)
    head = found[0] if found else ""
    parts = {"import": head, "build": "\n" * head.count("\n") + source[len(head) :]}
    return [(name, compile(part, program.FILE, "exec", dont_inherit=True)) for name, part in parts.items()]


async def _perform(
    payload: Message, names: dict[str, Any], tally: _Counts, seconds: dict[str, float]
) -> None:
    graphs: dict[str, Any] = {}
    for call in payload["calls"]:
        outcome, before, elapsed = "rejected", sum(tally.runs.values()), 0.0
        try:
            if call["build"] not in graphs:
                graphs[call["build"]], building = await _timed(names[call["build"]], [], {})
                seconds["build"] += building
            outcome = "failed"
            arguments = [graphs[call["build"]], *call["arguments"]]
            result, elapsed = await _timed(names[call["function"]], arguments, call["keywords"])
        except Exception as error:
            result = {"outcome": outcome, "error": failures.describe(error)}
        nodes = sum(tally.runs.values()) - before
        event_log.write(
            "step", result=program.plain_result(result, payload), account={}, seconds=elapsed, nodes=nodes
        )


async def _timed(function: Any, arguments: list[Any], keywords: Message) -> tuple[Any, float]:
    is_async = inspect.iscoroutinefunction(function)
    gc.collect()  # so that no step pays for the previous step's garbage
    started = time.perf_counter()
    value = await function(*arguments, **keywords) if is_async else function(*arguments, **keywords)
    return value, time.perf_counter() - started


def _peak_memory() -> int | None:
    """Return peak resident bytes. On Linux, `ru_maxrss` would start from the parent's peak."""
    with contextlib.suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text()):
            return int(found[1]) * 1024
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return None
