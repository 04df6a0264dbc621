"""Keeps an app's checkpointer, store and cache away from its real data, and changes as little as it can."""

from __future__ import annotations

import dis
import functools
import importlib
import itertools
import pickle
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path
from typing import Any

from langgraph.checkpoint.memory import MemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore

from verify_claims_adapters.frameworks.langgraph import handover, stores, substitutes
from verify_claims_adapters.frameworks.langgraph.postgres_connections import PostgresConnections
from verify_claims_adapters.frameworks.langgraph.redis_connections import RedisConnections
from verify_claims_adapters.frameworks.langgraph.sqlite_files import SqliteFiles
from verify_claims_worker import event_log
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import CannotObserve


class Scratch:
    """Make it before the app is imported."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._folder = setting, setting.store
        # Graphs that shared an object share its replacement. Keep the original, so its id is not reused.
        self._by_id: dict[int, tuple[Any, Any]] = {}
        self._sqlite, self._postgres = SqliteFiles(setting), PostgresConnections(setting)
        self._redis = RedisConnections(setting)
        self._is_settled = False

    def swap(self, graph: Any) -> None:
        if not isinstance(real := graph.checkpointer, (bool, type(None))) and not self._may_stay(real):
            graph.checkpointer = self._replacement(
                real, lambda: self.checkpointer(getattr(real, "serde", None))
            )
        if graph.store is not None and not self._may_stay(graph.store):
            graph.store = self._replacement(graph.store, lambda: self.store(graph.store))
        if getattr(graph, "cache", None) is not None and not self._redis.kind_of(graph.cache):
            cache = importlib.import_module("langgraph.cache.memory").InMemoryCache
            graph.cache = self._replacement(graph.cache, lambda: self._register(cache()))

    def settle(self, graph: Any, *, served: bool) -> None:
        """Report where the graph under test keeps its threads, and give it those of an earlier process."""
        self._postgres.report_other_connections()
        self._redis.is_loading = False
        if self._is_settled:
            return
        self._is_settled, saver = True, graph.checkpointer
        if kind := self._kind_of(saver):
            self._setting.can_await = _gives_a_value(saver.aget_tuple)
        substitutes.report_use(real := self._original(saver))
        substitutes.report_use(self._original(graph.store))
        kind = kind or ("server" if served else "substitute" if substitutes.is_replaced(real) else "memory")
        event_log.write("storage", kind=kind)
        if isinstance(saver, MemorySaver) and kind != "memory":
            handover.carry_threads(self._setting, saver)
        if isinstance(graph.store, InMemoryStore) and kind in ("server", "substitute"):
            handover.carry_items(self._setting, graph.store)

    def checkpointer(self, serde: Any = None) -> Any:
        """Return a checkpointer with the app's serializer, which decides what a checkpoint can hold."""
        serde = serde or self._configured_serializer()
        if self._folder is None:
            return self._register(MemorySaver(serde=serde))
        database = sqlite3.connect(self._sqlite.path("checkpoints"), check_same_thread=False)
        return self._register(_file_saver()(database, serde=serde))

    def store(self, own: Any = None) -> Any:
        index = stores.configured_index(self._setting)
        return self._register(
            _LoggedStore(self._folder.with_name("puts"), index, own)
            if self._folder
            else InMemoryStore(index=index)
        )

    def _configured_serializer(self) -> Any:
        if not (options := self._setting.storage()["serde"]):
            return None
        try:
            return JsonPlusSerializer(**options)
        except TypeError as error:
            raise CannotObserve(
                f'this release cannot apply "checkpointer.serde" of langgraph.json: {error}'
            ) from error

    def _original(self, value: Any) -> Any:
        return next((real for real, made in self._by_id.values() if made is value is not real), value)

    def _kind_of(self, saver: Any) -> str | None:
        return self._sqlite.kind_of(saver) or self._postgres.kind_of(saver) or self._redis.kind_of(saver)

    def _may_stay(self, real: Any) -> bool:
        """Return whether the saver or store is known to write only to scratch storage."""
        if id(real) in self._by_id:
            return False
        if self._kind_of(real):
            return True
        # A subclass may write anywhere, and only the sandbox would stop it.
        is_plain = type(real) in (MemorySaver, InMemoryStore) or substitutes.is_replaced(real)
        if isinstance(real, (MemorySaver, InMemoryStore)) and (
            is_plain or self._setting.storage()["confined"]
        ):
            return self._folder is None
        substitutes.report(real, None, **self._redis.reasons(real))
        return False

    def _replacement(self, real: Any, make: Callable[[], Any]) -> Any:
        if id(real) not in self._by_id:
            self._by_id[id(real)] = (real, make())
        return self._by_id[id(real)][1]

    def _register(self, made: Any) -> Any:
        self._by_id[id(made)] = (made, made)
        return made


class _LoggedStore(InMemoryStore):
    """A store that outlives its process. `SqliteStore` imports a package that it does not declare."""

    def __init__(self, log: Path, index: Any, own: Any) -> None:
        super().__init__(index=index)
        # The app may fill its in-memory store as it loads, or give it an index.
        for name in InMemoryStore.__slots__ if isinstance(own, InMemoryStore) else ():
            setattr(self, name, getattr(own, name))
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


def _gives_a_value(method: Any) -> bool:
    """A synchronous saver has the asynchronous methods too, but they only raise, or call what does."""
    steps = itertools.pairwise(one.opname for one in dis.get_instructions(method))
    return any(step == "RETURN_VALUE" and before != "LOAD_CONST" for before, step in steps)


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
