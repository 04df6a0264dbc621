"""Reports what an app asks of any `BaseStore`, and what the store then holds."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import urllib.request
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from langgraph.store.base import BaseStore, PutOp, SearchOp
from langgraph.store.base.batch import AsyncBatchedBaseStore

from verify_claims_adapters.frameworks.langgraph.framework_data import without_ids
from verify_claims_worker.own import loader
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import Message

_MOST_ITEMS = 10_000


class Stores:
    """Every method of a store ends in `batch` or `abatch`, so only those are traced."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._is_on = setting, False
        self._active: set[int] = set()
        """The operations under way. One store may hand them to another, or `batch` to `abatch`."""
        self._written: dict[tuple[int, tuple[str, ...]], Any] = {}
        self._traced: set[type] = set()
        new = BaseStore.__new__

        def patched_new(kind: type, *_: Any, **__: Any) -> Any:
            self._trace(kind)
            return new(kind)

        BaseStore.__new__ = staticmethod(patched_new)  # type: ignore[assignment,method-assign]

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        self._is_on = True
        try:
            yield
        finally:
            self._is_on = False

    def contents(self) -> list[Message]:
        """Return the items in each namespace that was written to since the last call."""
        written, self._written = self._written, {}
        items = [
            {"namespace": list(namespace), "key": item.key, "value": self._setting.watch.data(item.value)}
            for (_, namespace), store in written.items()
            for item in self._search(store, namespace)
            if tuple(item.namespace) == namespace
        ]
        return sorted(items, key=lambda item: without_ids(json.dumps(item)))

    def _search(self, store: Any, namespace: tuple[str, ...]) -> Any:
        try:
            if isinstance(store, AsyncBatchedBaseStore):  # its `search` waits for an event loop that is idle
                return self._setting.wait(store.asearch(namespace, limit=_MOST_ITEMS))
            return store.search(namespace, limit=_MOST_ITEMS)
        except Exception:  # an app's own class may only store and fetch, and its puts are still compared
            return []

    def _trace(self, kind: Any) -> None:
        if kind in self._traced:
            return
        self._traced.add(kind)
        batch, abatch = kind.batch, kind.abatch

        @functools.wraps(batch)
        def traced_batch(store: Any, ops: Iterable[Any]) -> Any:
            with self._reported(store, operations := list(ops)):
                return batch(store, operations)

        @functools.wraps(abatch)
        async def traced_abatch(store: Any, ops: Iterable[Any]) -> Any:
            with self._reported(store, operations := list(ops)):
                return await abatch(store, operations)

        if not kind.__abstractmethods__:
            kind.batch, kind.abatch = traced_batch, traced_abatch

    @contextlib.contextmanager
    def _reported(self, store: Any, operations: list[Any]) -> Iterator[None]:
        new = [one for one in operations if self._is_on and id(one) not in self._active]
        self._active.update(map(id, new))
        for one in new:
            if request := _request(one):
                self._setting.watch.write("store", name=request[0], sent=self._setting.watch.data(request[1]))
        try:
            yield
            self._written |= {(id(store), tuple(op.namespace)): store for op in new if isinstance(op, PutOp)}
        finally:
            self._active.difference_update(map(id, new))


def _request(operation: Any) -> tuple[str, Message] | None:
    """Return the name and the arguments of a put, a delete or a search. Later releases add arguments."""

    def given(*names: str) -> Message:
        return {name: value for name in names if (value := getattr(operation, name, None)) is not None}

    if isinstance(operation, SearchOp):
        return "search", {"namespace": operation.namespace_prefix} | given(
            "query", "filter", "limit", "offset"
        )
    if isinstance(operation, PutOp):
        name = "delete" if operation.value is None else "put"
        return name, given("namespace", "key", "value", "index", "ttl")
    return None


def configured_index(setting: Setting) -> Any:
    """Return `store.index` of langgraph.json as a store takes it, or None."""
    file = (root := setting.watch.root) / "langgraph.json"
    if not (setting.served and file.is_file()):
        return None
    if not (index := (json.loads(file.read_bytes()).get("store") or {}).get("index")):
        return None
    source, _, name = index["embed"].rpartition(":")
    if not source.endswith(".py"):
        return index | {"embed": _mock_embedder(index["embed"], index.get("dims"))}
    path = (root / source).resolve()
    module = ".".join(path.relative_to(root.resolve()).with_suffix("").parts).removeprefix("src.")
    is_importable = all(part.isidentifier() for part in module.split("."))
    reference = {"file": str(path), "module": is_importable and module, "name": name, "call": True}
    return index | {"embed": loader.find(reference | {"shown": index["embed"]}, setting.wait)}


def _mock_embedder(model: str, dimensions: int | None) -> Callable[[list[str]], list[list[float]]]:
    """The LangGraph server has the provider's client, which the app's own environment may lack."""

    def embed(texts: list[str]) -> list[list[float]]:
        body = json.dumps({"model": model, "input": texts, "dimensions": dimensions}).encode()
        address = f"{os.environ['OPENAI_BASE_URL']}/embeddings"
        request = urllib.request.Request(address, body, {"Content-Type": "application/json"})
        with urllib.request.urlopen(request) as reply:
            return [one["embedding"] for one in json.load(reply)["data"]]

    return embed
