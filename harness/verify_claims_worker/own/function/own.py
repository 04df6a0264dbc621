"""The driver that calls a function, and reports what it returns, yields or raises."""

import contextlib
import copy
import inspect
import tempfile
import traceback
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from pathlib import Path
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.own.function import NODE, arguments, results
from verify_claims_worker.own.function.tracing import TracedFunctions
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import CannotObserve, Message


class Own:
    def __init__(self, setting: Setting) -> None:
        self._watch, self._wait, self._root = setting.watch, setting.wait, Path.cwd()
        setting.watch.convert = results.as_data
        self._traced = TracedFunctions(setting.traced, setting.watch)

    def supply(self, parameter: str, action: Message) -> Any:
        raise KeyError(parameter)

    def graph(self, found: Any) -> Any:
        if not callable(found):
            raise CannotObserve(
                f"--call needs a function, and this is of type {type(found).__name__}. "
                "Name one of its methods, or write a function that runs it and returns the result."
            )
        self._watch.has_nodes([NODE, *self._traced.nodes()])
        return found

    def describe(self, function: Any) -> Message:
        schemas = {"input": arguments.schema(function), "config": None, "context": None}
        return {"nodes": [], "routes": [], "tools": [], "checkpointer": False, "breakpoints": False} | schemas

    def perform(self, function: Any, action: Message) -> Message:
        try:
            bound = arguments.bind(function, copy.deepcopy(action["value"]))
        except CannotObserve as error:
            # A search may well generate what a validator of the app refuses, and has to go on.
            raise (ValueError(str(error)) if self._watch.probes else error) from None
        before, yielded = self._watch.data(bound.arguments), list[Any]()
        # A real file, which a child process can be given. It stays open for a log handler that keeps it.
        output = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        try:
            with self._watch.node(NODE, action["value"]), contextlib.redirect_stdout(output):
                result = function(*bound.args, **bound.kwargs)
                while inspect.isawaitable(result):
                    result = self._wait(result)
                streams = isinstance(result, (Iterator, AsyncIterator))
                result = self._exhaust(result, yielded)
        except CannotObserve:
            raise
        except (Exception, SystemExit) as error:
            state = {"raised": failures.describe(error)["message"]} if self._is_apps_own(error) else {}
            return {"outcome": "failed", "error": failures.describe(error), "state": state, "events": yielded}
        self._watch.returned(NODE)
        state = {"result": result}
        if (after := self._watch.data(bound.arguments)) != before:
            state["arguments"] = after
        if result is None and not streams:  # then its output is all that a caller gets
            output.seek(0)
            state["printed"] = output.read()
        return {"outcome": "completed", "state": state, "events": yielded if streams else None}

    def _exhaust(self, result: Any, yielded: list[Any]) -> Any:
        """Read a stream to its end. Each item is copied at once, since the function may change it."""

        async def collect(stream: AsyncIterable[Any], into: list[Any] | None) -> None:
            async for item in stream:
                if into is not None:
                    into.append(self._watch.data(item))

        if isinstance(result, AsyncIterator):
            return self._wait(collect(result, yielded))
        if type(result).__name__ == "RunResultStreaming":  # the Agents SDK fills it as it is read
            self._wait(collect(result.stream_events(), None))
        while isinstance(result, Iterator):
            try:
                yielded.append(self._watch.data(next(result)))
            except StopIteration as end:
                return end.value
        return result

    def _is_apps_own(self, error: BaseException) -> bool:
        """Return whether the app's own `raise` made the error. A library may reword its messages."""
        frame = traceback.extract_tb(error.__traceback__)[-1]
        file = Path(frame.filename)
        in_app = file.is_relative_to(self._root) and "site-packages" not in file.parts
        return in_app and (isinstance(error, SystemExit) or "raise " in (frame.line or ""))
