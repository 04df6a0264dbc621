"""The operation that loads an app's graph and runs a list of steps on the graph."""

import asyncio
import os
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from verify_claims_worker import failures
from verify_claims_worker.modules import load_file
from verify_claims_worker.own import forking, http_clients, loader, logs, shields, shortcuts
from verify_claims_worker.own.factories import Wait
from verify_claims_worker.own.function_stubs import FunctionStubs
from verify_claims_worker.own.graphs import Graphs
from verify_claims_worker.own.watching import Watch
from verify_claims_worker.protocol import TRY_AS_OF, CannotObserve, Message


@dataclass
class Setting:
    """What an adapter's `Own` is made with, before the app is imported.

    `revisits` and `needs_checkpointer` may change between then and the first call of `Own.graph`.
    """

    watch: Watch
    wait: Wait
    store: Path | None
    """The folder for the checkpointer's files. With None, checkpoints are kept in memory."""
    revisits: bool
    """Whether a thread is used again."""
    needs_checkpointer: bool = False
    """Whether some step, such as a resume, cannot be taken without a checkpointer."""
    served: bool = False
    """Whether the app is written for the framework's server, which supplies a checkpointer and a store."""
    racing: bool = False
    """Whether another process writes to the thread meanwhile, so the store cannot tell how a run ended."""
    storage: Callable[[], Message] = dict
    """Gives the current run's scratch database, and what an earlier process saved."""
    traced: Sequence[str] = ()
    """The dotted names of the functions that count as nodes, in an app that is a function."""
    can_await: bool = True
    """The adapter clears it if the graph cannot be called asynchronously."""
    at_end: list[Callable[[], None]] = field(default_factory=list)
    """What the adapter wants done after the last step."""


class Own(Protocol):
    """The class `Own` of an adapter's `own.py`. docs/adapters.md describes it."""

    def supply(self, parameter: str, action: Message) -> Any: ...

    def graph(self, found: Any) -> Any | None: ...

    def perform(self, graph: Any, action: Message) -> Message: ...


def observe(payload: Message) -> Message:
    root = Path(payload["root"])
    store = Path(payload["store"]).absolute() if payload["store"] else None
    os.chdir(root)
    sys.path[:0] = [str(root / folder) for folder in payload["paths"]]
    shields.hide_env_files(payload["env_files"])
    http_clients.intercept(payload["stand_in"], payload["allow"])
    if not payload["allow"]:
        shortcuts.skip_certificates()
    watch, loop = Watch(payload), forking.new_event_loop(payload)
    asyncio.set_event_loop(loop)
    first, racing = payload["actions"][0], bool((payload["disturbance"] or {}).get("race"))
    facts = payload["revisits"], first["needs_checkpointer"], first["served"], racing
    setting = Setting(watch, loop.run_until_complete, store, *facts, storage=lambda: payload["storage"])
    setting.traced = payload["tools"]["traced"]
    own = _load_driver(payload["driver"], setting)
    _note_deprecations(watch, root)
    logs.note_warnings(watch, root)
    stubs = FunctionStubs(payload["tools"]["functions"], watch)
    watch.write("began")
    graphs = Graphs(reference := payload["graph"], own, loop.run_until_complete)
    with forking.each_run(payload, lambda: graphs.load(payload["actions"][0])):
        asyncio.set_event_loop(loop)  # a fork forgets it
        if payload["graph"] != reference:  # another function of the same module
            graphs = Graphs(payload["graph"], own, loop.run_until_complete)
        setting.revisits = payload["revisits"]
        setting.needs_checkpointer = payload["actions"][0]["needs_checkpointer"]
        _take_steps(payload, graphs, own, setting)
        for finish in setting.at_end:
            finish()
        stubs.require_matches()
    return {}


def _take_steps(payload: Message, graphs: Graphs, own: Own, setting: Setting) -> None:
    root, watch = Path(payload["root"]), setting.watch
    for action in payload["actions"]:
        started, outcome = time.perf_counter(), "rejected"
        try:
            graph = graphs.for_action(action)
            if watch.probes and watch.probes.describe(own, graph):
                watch.write("step", result={"outcome": "completed"}, seconds=0)
                continue
            if watch.probes:
                action["value"] = watch.probes.opened(action["value"])
            if watch.disturber:
                watch.disturber.await_release()
            if action["async"] is None:
                action["async"] = setting.can_await and loader.app_is_asynchronous(root)
            started, outcome = time.perf_counter(), "failed"
            result = own.perform(graph, action)
        except CannotObserve:
            raise
        except Exception as error:
            result = {"outcome": outcome, "error": failures.describe(error)}
        watch.note_types(result.get("state"))
        watch.write("step", result=watch.data(result), seconds=time.perf_counter() - started)
    if watch.probes:
        watch.probes.report()


def _load_driver(path: str, setting: Setting) -> Own:
    try:
        module = load_file("verify_claims_own", path)
    except ImportError as error:
        raise CannotObserve(f"the framework did not load: {failures.sentence(error)}. {TRY_AS_OF}") from error
    own: Own = module.Own(setting)
    return own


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
