"""Names the part of the app that the calling code runs in, the same way in every run."""

import asyncio
import contextlib
import contextvars
import functools
import itertools
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

Position = tuple[tuple[str, int], ...]
"""From the outside in: each sequence that some code is part of, and its turn in that sequence."""

_numbers = itertools.count()
_callers: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()
"""A number for each thread and task. Their names may be alike, and their ids are used again."""


@dataclass(eq=False)
class Place:
    """One run of a node or of a tool."""

    path: str
    outer: "Place | None"
    position: Position
    is_tool: bool = False
    is_sent: bool = False
    """Whether it is one of several runs of its node that may begin together."""
    is_over: bool = False
    calls: list[Any] = field(default_factory=list)
    """The tool calls that a model has asked this node to make."""
    _begun: dict[str, list[Hashable]] = field(default_factory=dict)

    def ordinal(self, kind: str, one: Hashable) -> int:
        """Return how many others of its kind began here before `one`."""
        begun = self._begun.setdefault(kind, [])
        if one not in begun:
            begun.append(one)
        return begun.index(one)


_latest: contextvars.ContextVar[Place | None] = contextvars.ContextVar("place", default=None)


def current() -> Place | None:
    # A framework may end a node in another context than the one it began in, so the variable is never reset.
    place = _latest.get()
    while place and place.is_over:
        place = place.outer
    return place


def position() -> Position:
    """Return the position of a call that begins now. One thread or task makes its calls in sequence."""
    place, callers = current(), list[object]([threading.current_thread()])
    with contextlib.suppress(RuntimeError):  # no event loop is running
        callers += filter(None, [asyncio.current_task()])
    caller = _callers.setdefault(callers[-1], next(_numbers))
    return (*(place.position if place else ()), (f"caller {caller}", next(_numbers)))


def indexed(name: str, index: int) -> str:
    return f"{name}[{index}]" if index else name


@contextlib.contextmanager
def at(path: str, *, is_tool: bool = False, superstep: tuple[str, int] | None = None) -> Iterator[Place]:
    """`superstep` is a node's graph run, and the number of its superstep. No other order of nodes counts."""
    outer = current()
    turns = filter(None, [superstep, (f"node {next(_numbers)}", 0)])
    own = position() if is_tool else (*(outer.position if outer else ()), *turns)
    _latest.set(place := Place(path, outer, own, is_tool))
    try:
        yield place
    finally:
        place.is_over = True


def in_tool(name: str, index: int | None = None) -> contextlib.AbstractContextManager[Place]:
    """Enter a call of a tool. Without an `index`, calls are numbered as they begin."""
    outer = current()
    if outer is None:
        return at(name, is_tool=True)
    index = outer.ordinal(f"tool {name}", object()) if index is None else index
    return at(f"{outer.path}/{indexed(name, index)}", is_tool=True)


def follow_threads() -> None:
    """Give a thread the place of the code that starts it or hands it work. Python passes on no context."""
    start = threading.Thread.start
    submit: Any = ThreadPoolExecutor.submit

    def carried(function: Callable[..., Any]) -> Callable[..., Any]:
        place = current()

        def call(*arguments: Any, **keywords: Any) -> Any:
            _latest.set(place)
            return function(*arguments, **keywords)

        return call

    @functools.wraps(start)
    def patched_start(thread: Any) -> None:
        thread.run = carried(thread.run)
        start(thread)

    @functools.wraps(submit)
    def patched_submit(pool: Any, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        return submit(pool, carried(function), *arguments, **keywords)

    threading.Thread.start = patched_start  # type: ignore[method-assign,assignment]
    ThreadPoolExecutor.submit = patched_submit  # type: ignore[method-assign]
