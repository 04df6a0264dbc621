"""The operation: load a user's graph, and take a list of actions on it."""

import asyncio
import os
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from verify_claims_worker import failures
from verify_claims_worker.modules import load_file
from verify_claims_worker.own import loading, shielding
from verify_claims_worker.own.watching import Watch
from verify_claims_worker.protocol import TRY_AS_OF, CannotObserve, Message


@dataclass(frozen=True)
class Setting:
    """What an adapter's `Own` is made with, before the app is imported."""

    watch: Watch
    wait: loading.Wait
    store: Path | None
    """The folder for the checkpointer's files. Without one, it is kept in memory."""
    revisits: bool
    """Whether a thread is used again, so that even a graph with no checkpointer needs one."""


class Own(Protocol):
    """The class `Own` of an adapter's `own.py`. docs/own-graphs.md describes it."""

    def supply(self, parameter: str, action: Message) -> Any: ...

    def graph(self, found: Any) -> Any | None: ...

    def perform(self, graph: Any, action: Message) -> Message: ...


def observe(payload: Message) -> Message:
    root = Path(payload["root"])
    store = Path(payload["store"]).absolute() if payload["store"] else None
    if payload["copied"]:
        os.chdir(root)
    sys.path[:0] = [str(root / folder) for folder in payload["paths"]]
    shielding.hide_env_files(payload["env_files"])
    shielding.redirect_chats(payload["stand_in"], payload["allow"])
    watch, loop = Watch(payload), asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    own = _own(payload["driver"], Setting(watch, loop.run_until_complete, store, payload["revisits"]))
    _note_deprecations(watch, root)
    watch.write("began")
    graph = None
    for action in payload["actions"]:
        started, outcome = time.perf_counter(), "rejected"
        try:
            if graph is None:
                graph = _graph(payload["graph"], own, action, loop.run_until_complete)
            if watch.disturber:
                watch.disturber.await_release()
            if action["async"] is None:
                action["async"] = loading.app_is_asynchronous(root)
            started, outcome = time.perf_counter(), "failed"
            result = own.perform(graph, action)
        except CannotObserve:
            raise
        except Exception as error:
            result = {"outcome": outcome, "error": failures.describe(error)}
        watch.write("step", result=watch.data(result), seconds=time.perf_counter() - started)
    return {}


def _own(path: str, setting: Setting) -> Own:
    try:
        module = load_file("verify_claims_own", path)
    except ImportError as error:
        raise CannotObserve(f"the framework did not load: {failures.sentence(error)}. {TRY_AS_OF}") from error
    own: Own = module.Own(setting)
    return own


def _graph(reference: Message, own: Own, action: Message, wait: loading.Wait) -> Any:
    found, shown = loading.find(reference), reference["shown"]
    graph = own.graph(found)
    if graph is None and callable(found):
        found = loading.call_factory(found, lambda name: own.supply(name, action), wait, shown)
        graph = own.graph(found)
    if graph is None:
        kind = f"{type(found).__module__}.{type(found).__qualname__}".removeprefix("builtins.")
        raise CannotObserve(f"{shown} gives a {kind}, which is not a graph of this target's framework.")
    return graph


def _note_deprecations(watch: Watch, root: Path) -> None:
    seen: set[tuple[str, str, int]] = set()
    ours = (str(Path(__file__).parent.parent), sys.modules["verify_claims_own"].__file__ or "")

    def note(message: Any, category: type[Warning], filename: str, lineno: int, *_: Any, **__: Any) -> None:
        is_deprecation = issubclass(category, (DeprecationWarning, PendingDeprecationWarning, FutureWarning))
        if is_deprecation and not filename.startswith(ours) and (str(message), filename, lineno) not in seen:
            seen.add((str(message), filename, lineno))
            path = Path(filename)
            in_app = path.is_relative_to(root) and "site-packages" not in path.parts
            place = {"file": path.relative_to(root).as_posix(), "line": lineno} if in_app else {}
            watch.write("deprecated", category=category.__name__, message=str(message)[:1000], **place)

    warnings.simplefilter("always")
    warnings.showwarning = note
