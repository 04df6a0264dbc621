"""In-memory substitutes for the savers and stores that cannot be pointed at scratch storage."""

from __future__ import annotations

import contextlib
import hashlib
import inspect
import re
from collections.abc import Callable, Generator
from importlib import metadata
from typing import Any

from langgraph.checkpoint.memory import MemorySaver
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from verify_claims_worker import event_log
from verify_claims_worker.own.import_hooks import when_imported

_UNKNOWN = "where it writes is unknown"
_replaced: list[tuple[Any, dict[str, Any]]] = []
"""Each value, and what was reported of it."""


class Done:
    """The result of a call that the app may or may not await."""

    def __await__(self) -> Generator[None]:
        yield from ()


class _Idle:
    """What an app calls on a database's saver or store before it compiles its graph."""

    def setup(self, *_: Any, **__: Any) -> Done:
        return Done()

    asetup = start_ttl_sweeper = stop_ttl_sweeper = setup

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    async def __aenter__(self) -> Any:
        return self

    async def __aexit__(self, *_: Any) -> None:
        pass


class _Saver(_Idle, MemorySaver):
    pass


class _Store(_Idle, InMemoryStore):
    pass


def for_each_class(modules: list[str], patch: Callable[[Any], None]) -> None:
    """Patch each saver and store that the modules define, once the app imports them."""

    def hook(module: Any) -> None:
        for value in list(vars(module).values()):
            is_defined_here = isinstance(value, type) and value.__module__ == module.__name__
            if is_defined_here and "from_conn_string" in vars(value):
                patch(value)

    for name in modules:
        when_imported(name, hook)


def replace(kind: Any, why: str, remedy: str = "") -> None:
    """Make the class give a substitute in place of an instance, before it connects to anything."""

    def substitute(cls: Any, *_: Any, **keywords: Any) -> Any:
        made: Any = (
            _Store(index=keywords.get("index"))
            if issubclass(cls, BaseStore)
            else _Saver(serde=keywords.get("serde"))
        )
        report(made, cls, why, remedy)
        return made

    kind.__new__, kind.from_conn_string = staticmethod(substitute), classmethod(substitute)


def is_replaced(value: Any) -> bool:
    return any(value is one for one, _ in _replaced)


def report(value: Any, kind: type | None = None, why: str = _UNKNOWN, remedy: str = "") -> None:
    """Tell the host that the code of the value's class does not run, and which versions that code has."""
    if not is_replaced(value):
        kind = kind or type(value)
        event = {"name": kind.__name__, "why": why, "remedy": remedy, "versions": _versions(kind)}
        _replaced.append((value, event))
        event_log.write("substituted", **event)


def report_use(value: Any) -> None:
    """Report that the graph under test uses the value. Its module may make others, for other graphs."""
    for event in (event for one, event in _replaced if one is value):
        versions = event["versions"] | {"whether the graph uses it": "yes"}
        event_log.write("substituted", **event | {"versions": versions})


def report_allowed(value: Any) -> None:
    report(
        value, why="its connection was opened to an address under --allow", remedy="Leave that address out."
    )


def _versions(kind: type) -> dict[str, str]:
    versions, names = {}, {"langgraph-checkpoint"}
    for base in kind.__mro__:
        top, *rest = base.__module__.split(".")
        with contextlib.suppress(OSError, TypeError):  # built-in classes have no file
            if "site-packages" not in inspect.getfile(base):
                versions[base.__name__] = hashlib.sha256(inspect.getsource(base).encode()).hexdigest()[:8]
            elif top == "langgraph":  # a namespace that many distributions share
                names |= {
                    f"langgraph-{part}-{name}" for part in ("checkpoint", "store") for name in rest[1:2]
                }
            else:
                names.update(metadata.packages_distributions().get(top, ()))
    for name in names:
        with contextlib.suppress(metadata.PackageNotFoundError):
            required = metadata.requires(name) or () if name != "langgraph-checkpoint" else ()
            for one in (name, *(re.split(r"[^\w.-]", line)[0] for line in required if "extra" not in line)):
                with contextlib.suppress(metadata.PackageNotFoundError):
                    versions[one] = metadata.version(one)
    return versions
