"""Carries what one process saved to the next, which may run another release of the app."""

from __future__ import annotations

import contextlib
import itertools
import pickle
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.store.base import PutOp
from langgraph.store.memory import InMemoryStore

from verify_claims_worker import event_log
from verify_claims_worker.own.running import Setting


def carry_database(setting: Setting, path: Path) -> None:
    def read() -> bytes:
        copy = path.with_suffix(".copy")  # the file itself lacks what is still in the write-ahead log
        with (
            contextlib.closing(sqlite3.connect(path)) as source,
            contextlib.closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
        return copy.read_bytes()

    _carry(setting, path.name, read, path.write_bytes)


def carry_threads(setting: Setting, saver: Any) -> None:
    """Carry each thread's checkpoints in the serializer's form. The saver's own layout is no format."""
    dumps, loads = saver.serde.dumps_typed, saver.serde.loads_typed

    def read() -> list[Any]:
        return [
            (
                one.parent_config or {"configurable": {**one.config["configurable"], "checkpoint_id": None}},
                dumps(one.checkpoint),
                dumps(one.metadata),
                [(task, channel, dumps(value)) for task, channel, value in one.pending_writes or ()],
            )
            for one in saver.list(None)
        ]

    def write(saved: list[Any]) -> None:
        for parent, dumped, metadata, writes in reversed(saved):
            checkpoint = loads(dumped)
            config = saver.put(parent, checkpoint, loads(metadata), checkpoint["channel_versions"])
            for task, own in itertools.groupby(writes, lambda one: one[0]):
                saver.put_writes(config, [(channel, loads(value)) for _, channel, value in own], task)

    _carry(setting, "threads", read, write)


def carry_items(setting: Setting, store: Any) -> None:
    serde = JsonPlusSerializer()

    def read() -> list[Any]:
        items = [item for namespace in store._data.values() for item in namespace.values()]
        return [(item.namespace, item.key, serde.dumps_typed(item.value)) for item in items]

    def write(saved: list[Any]) -> None:
        InMemoryStore.batch(
            store, [PutOp(space, key, serde.loads_typed(value)) for space, key, value in saved]
        )

    _carry(setting, "items", read, write)


def _carry(setting: Setting, name: str, read: Callable[[], Any], write: Callable[[Any], object]) -> None:
    storage = setting.storage()
    if name in storage["saved"]:
        write(pickle.loads(bytes.fromhex(storage["saved"][name])))
    if storage["saves"]:
        setting.at_end.append(lambda: event_log.write("saved", name=name, data=pickle.dumps(read()).hex()))
