"""The checkpointer, store and cache that take the place of an app's own."""

from __future__ import annotations

import functools
import importlib
import sqlite3
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

from langgraph.checkpoint.memory import MemorySaver
from langgraph.store.memory import InMemoryStore


class Scratch:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        # Graphs that shared one still do. The real one is kept, so that its id is not used again.
        self._by_id: dict[int, tuple[Any, Any]] = {}

    def swap(self, graph: Any) -> None:
        if not isinstance(real := graph.checkpointer, (bool, type(None))):
            graph.checkpointer = self._instead(real, lambda: self.checkpointer(getattr(real, "serde", None)))
        if graph.store is not None:
            graph.store = self._instead(graph.store, self.store)
        if getattr(graph, "cache", None) is not None:
            cache = importlib.import_module("langgraph.cache.memory").InMemoryCache
            graph.cache = self._instead(graph.cache, lambda: self._own(cache()))

    def checkpointer(self, serde: Any = None) -> Any:
        """With the app's serializer, which decides what a checkpoint can hold."""
        if self._folder is None:
            return self._own(MemorySaver(serde=serde))
        return self._own(_file_saver()(self._database("checkpoints"), serde=serde))

    def store(self) -> Any:
        if self._folder is None:
            return self._own(InMemoryStore())
        store = _file_store()(self._database("store", isolation_level=None))
        store.setup()
        return self._own(store)

    def _instead(self, real: Any, make: Callable[[], Any]) -> Any:
        if id(real) not in self._by_id:
            self._by_id[id(real)] = (real, make())
        return self._by_id[id(real)][1]

    def _own(self, made: Any) -> Any:
        self._by_id[id(made)] = (made, made)
        return made

    def _database(self, name: str, **options: Any) -> Any:
        assert self._folder is not None
        return sqlite3.connect(self._folder / f"{name}.db", check_same_thread=False, **options)


def _file_saver() -> Any:
    """`SqliteSaver`, for `ainvoke` too: the asynchronous one can only be made inside a running loop."""
    base: Any = importlib.import_module("langgraph.checkpoint.sqlite").SqliteSaver

    async def alist(saver: Any, *arguments: Any, **keywords: Any) -> AsyncIterator[Any]:
        for item in list(saver.list(*arguments, **keywords)):
            yield item

    names = ("get_tuple", "put", "put_writes", "delete_thread", "get_delta_channel_history")
    methods = {f"a{name}": _awaitable(getattr(base, name)) for name in names if hasattr(base, name)}
    return type("SqliteSaver", (base,), methods | {"alist": alist})


def _file_store() -> Any:
    base: Any = importlib.import_module("langgraph.store.sqlite").SqliteStore
    return type("SqliteStore", (base,), {"abatch": _awaitable(base.batch)})


def _awaitable(function: Any) -> Any:
    @functools.wraps(function)  # LangGraph reads the signature of `aput_writes`
    async def method(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    return method
