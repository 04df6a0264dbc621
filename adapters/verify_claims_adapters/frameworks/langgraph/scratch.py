"""Temporary replacements for an app's checkpointer, store and cache, so that its real data is untouched."""

from __future__ import annotations

import functools
import importlib
import pickle
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path
from typing import Any

from langgraph.checkpoint.memory import MemorySaver
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore


class Scratch:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        # Graphs that shared an object share its replacement. Keep the original, so its id is not reused.
        self._by_id: dict[int, tuple[Any, Any]] = {}

    def swap(self, graph: Any) -> None:
        if not isinstance(real := graph.checkpointer, (bool, type(None))):
            graph.checkpointer = self._replacement(
                real, lambda: self.checkpointer(getattr(real, "serde", None))
            )
        if graph.store is not None:
            graph.store = self._replacement(graph.store, self.store)
        if getattr(graph, "cache", None) is not None:
            cache = importlib.import_module("langgraph.cache.memory").InMemoryCache
            graph.cache = self._replacement(graph.cache, lambda: self._register(cache()))

    def checkpointer(self, serde: Any = None) -> Any:
        """Return a checkpointer with the app's serializer, which decides what a checkpoint can hold."""
        if self._folder is None:
            return self._register(MemorySaver(serde=serde))
        database = sqlite3.connect(self._folder / "checkpoints.db", check_same_thread=False)
        return self._register(_file_saver()(database, serde=serde))

    def store(self) -> Any:
        return self._register(
            _LoggedStore(self._folder.with_name("puts")) if self._folder else InMemoryStore()
        )

    def _replacement(self, real: Any, make: Callable[[], Any]) -> Any:
        if id(real) not in self._by_id:
            self._by_id[id(real)] = (real, make())
        return self._by_id[id(real)][1]

    def _register(self, made: Any) -> Any:
        self._by_id[id(made)] = (made, made)
        return made


class _LoggedStore(InMemoryStore):
    """A store that outlives its process. `SqliteStore` imports a package that it does not declare."""

    def __init__(self, log: Path) -> None:
        super().__init__()
        self._log = log
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        super().batch([PutOp(*pickle.loads(bytes.fromhex(line))) for line in lines])

    def batch(self, ops: Iterable[Any]) -> list[Any]:
        operations = list(ops)
        puts = [(op.namespace, op.key, op.value) for op in operations if isinstance(op, PutOp)]
        with self._log.open("a") as log:
            log.writelines(f"{pickle.dumps(put).hex()}\n" for put in puts)
        return super().batch(operations)

    async def abatch(self, ops: Iterable[Any]) -> list[Any]:
        return self.batch(ops)


def _file_saver() -> Any:
    """Return a `SqliteSaver` that supports `ainvoke`. `AsyncSqliteSaver` needs a running event loop."""
    base: Any = importlib.import_module("langgraph.checkpoint.sqlite").SqliteSaver

    async def alist(saver: Any, *arguments: Any, **keywords: Any) -> AsyncIterator[Any]:
        for item in list(saver.list(*arguments, **keywords)):
            yield item

    names = ("get_tuple", "put", "put_writes", "delete_thread", "get_delta_channel_history")
    methods = {f"a{name}": _awaitable(getattr(base, name)) for name in names if hasattr(base, name)}
    return type("SqliteSaver", (base,), methods | {"alist": alist})


def _awaitable(function: Any) -> Any:
    @functools.wraps(function)  # LangGraph reads the signature of `aput_writes`
    async def method(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    return method
