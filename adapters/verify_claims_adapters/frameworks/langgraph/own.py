"""Runs and traces a user's LangGraph app."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable
from typing import Any

from langgraph.pregel import Pregel
from langgraph.types import Command

from verify_claims_adapters.frameworks.langgraph import inputs, scratch, streams, structure, tracer
from verify_claims_adapters.frameworks.langgraph.stores import Stores
from verify_claims_adapters.frameworks.langgraph.streams import PAUSE
from verify_claims_adapters.frameworks.langgraph.threads import Thread
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import Message


class Own:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._stores = Stores(setting)
        self._forks: dict[str, Message] = {}
        """For each thread whose last change was an edit, the config of that checkpoint."""
        self._scratch = scratch.Scratch(setting)
        self._shared: dict[str, Any] = {}
        self._keeps_threads = False
        self._nodes = tracer.Nodes(setting.watch)
        setting.watch.convert = tracer.as_data
        self._tools = tracer.watch_tools(setting.watch)
        original_init = Pregel.__init__

        # Patch the constructor to cover subgraphs and graphs that the app runs itself, even during import.
        @functools.wraps(original_init)
        def patched_init(graph: Any, *arguments: Any, **keywords: Any) -> None:
            original_init(graph, *arguments, **keywords)
            self._scratch.swap(graph)

        Pregel.__init__ = patched_init  # type: ignore[method-assign,assignment]

    def supply(self, parameter: str, action: Message) -> Any:
        supplies: dict[str, Callable[[], Any]] = {
            "config": lambda: {
                "configurable": {**action["config"], "thread_id": action["thread"]},
                "metadata": {},
                "tags": [],
            },
            "checkpointer": self._scratch.checkpointer,
            "store": self._scratch.store,
            "runtime": lambda: self._server_runtime(action["context"]),
        }
        return supplies[parameter]()

    def _server_runtime(self, context: Any) -> Any:
        """Return the `ServerRuntime` that the server gives a factory for a run, with no user signed in."""
        from langgraph_sdk.runtime import _ExecutionRuntime  # only later releases have the module

        store = self._shared.setdefault("store", self._scratch.store())
        return _ExecutionRuntime(access_context="threads.create_run", store=store, context=context)

    def graph(self, found: Any) -> Any | None:
        # Compile a builder, and give it a checkpointer and a store as the LangGraph server does.
        is_builder = (
            not isinstance(found, (Pregel, type)) and hasattr(found, "compile") and hasattr(found, "branches")
        )
        if is_builder:
            found = found.compile()
        if not isinstance(found, Pregel):
            return None
        setting, served = self._setting, self._setting.served or is_builder
        setting.watch.has_nodes(_node_paths(found))
        self._scratch.swap(found)
        source = "own"
        if found.checkpointer in (None, True, False):
            # Without a checkpointer, nothing shows that a run stopped at a breakpoint.
            stops = setting.revisits and (found.interrupt_before_nodes or found.interrupt_after_nodes)
            source = "server" if served else "steps" if setting.needs_checkpointer or stops else "none"
            if setting.revisits and source != "none":
                found.checkpointer = self._scratch.checkpointer()
        self._keeps_threads = source in ("own", "server")
        if setting.revisits:
            setting.watch.write("checkpointer", source=source)
        if found.store is None and (served or "store" in self._shared):
            found.store = self._scratch.store()
        # Graphs that a factory builds for different configs must share their threads.
        for name in ("checkpointer", "store"):
            if getattr(found, name) not in (None, True, False):
                setattr(found, name, self._shared.setdefault(name, getattr(found, name)))
        self._scratch.settle(found, served=served)
        return found

    def describe(self, graph: Any) -> Message:
        return structure.describe(graph, self._tools) | {
            "checkpointer": self._keeps_threads,
            "modes": streams.MODES,
        }

    def perform(self, graph: Any, action: Message) -> Message:
        with self._stores.watching():
            result = self._perform(graph, action)
        if items := self._stores.contents():
            result["surfaces"] = result.get("surfaces", {}) | {"store": items}
        return result | {"if_used": action["if_used"]}

    def _perform(self, graph: Any, action: Message) -> Message:
        action = inputs.typed(graph, action) if action.get("typed") else action
        thread, verb, value = Thread(self._setting, graph, action), action["verb"], action["value"]
        if verb in ("run", "edit") and (known := _input_keys(graph, verb)) is not None:
            self._setting.watch.note_input(value, known)
        if verb == "inspect" and action["views"] == ["drawing"]:  # this needs no checkpointer
            return {"outcome": "completed", "surfaces": thread.views(None)}
        if verb == "inspect":
            saved = thread.saved()
            facts = {
                "state": _state(saved.values),
                "pauses": _interrupt_values(saved),
                "pending": bool(saved.tasks),
                "surfaces": thread.views(saved),
            }
            return {"outcome": "completed", **facts}
        if verb == "checkpoint":
            latest = thread.saved().config["configurable"]
            return {"outcome": "completed", "checkpoint": latest.get("checkpoint_id")}
        start = thread.start(self._forks.pop(action["thread"], None))
        if verb == "edit":
            self._forks[action["thread"]] = thread.call("update_state", start, value)
            return {"outcome": "completed"}
        return self._run(graph, action, thread, start)

    def _run(self, graph: Any, action: Message, thread: Thread, start: Message) -> Message:
        verb, value = action["verb"], action["value"]
        # `proceed` and `recover` have no value: they continue from the last checkpoint.
        given = Command(resume=value) if verb == "resume" else value
        config, options = start | {"callbacks": [self._nodes]}, _options(graph, action)
        if action["recursion_limit"]:
            config["recursion_limit"] = action["recursion_limit"]
        if verb == "rewind":
            given = Command(resume=value[1])
            config["configurable"] = start["configurable"] | {"checkpoint_id": value[0]}
        if self._setting.racing:
            chunks = streams.collect(
                self._setting, graph, action | {"mode": "updates"}, given, config, **options
            )
            stops = [chunk[PAUSE] for chunk in chunks if PAUSE in chunk]
            facts = {
                "state": _state(self._nodes.output),
                "pauses": [item.value for stop in stops for item in stop],
            }
            return {"outcome": "paused" if stops else "completed", **facts}
        self._nodes.pauses = []
        if action["mode"] is None:
            returned = thread.call("invoke", given, config, **options)
            result: Message = {"state": _state(returned)}
            pauses = returned.get(PAUSE, ()) if isinstance(returned, dict) else ()
        elif action["has_surfaces"]:
            surfaces = streams.surfaces(self._setting, graph, action, given, config, **options)
            result, pauses = {"surfaces": surfaces, "state": _state(self._nodes.output)}, ()
        else:
            chunks = streams.collect(self._setting, graph, action, given, config, **options)
            result = {"events": streams.events(chunks, action["mode"]), "state": _state(self._nodes.output)}
            pauses = [item for chunk in chunks if isinstance(chunk, dict) for item in chunk.get(PAUSE, ())]
        pauses = [item.value for item in pauses] or sorted(self._nodes.pauses, key=repr)
        result |= {"outcome": "paused" if pauses else "completed", "pauses": pauses}
        if graph.checkpointer:
            saved = thread.saved()
            result |= {
                "outcome": "paused" if saved.tasks else "completed",
                "pauses": _interrupt_values(saved),
            }
        return result


def _node_paths(graph: Any) -> list[str]:
    """Return the paths of the graph's nodes, including those of its subgraphs."""
    inner = [f"{outer}/{name}" for outer, subgraph in graph.get_subgraphs() for name in _node_paths(subgraph)]
    return [*graph.nodes, *inner]


def _input_keys(graph: Any, verb: str) -> list[str] | None:
    """Return the keys that a run or an edit may set, or None if the graph takes any value."""
    builder: Any = getattr(graph, "builder", None)
    if not hasattr(builder, "schemas"):
        channels = graph.input_channels
        return None if isinstance(channels, str) or verb == "edit" else list(channels)
    schema = getattr(builder, "input_schema", None) or builder.input  # its name before LangGraph 0.5
    keys = [
        key
        for key in (builder.schemas[schema] if verb == "run" else builder.channels)
        if key in builder.channels
    ]
    return None if "__root__" in keys else keys


def _options(graph: Any, action: Message) -> Message:
    options = {"durability": action["durability"]} if action["durability"] else {}
    if action["context"] is not None:
        return options | {"context": action["context"]}
    if inspect.isclass(schema := getattr(graph, "context_schema", None)):
        with contextlib.suppress(Exception):  # the LangGraph server passes an empty context if it can
            options["context"] = schema()
    return options


def _state(value: Any) -> Any:
    if isinstance(value, dict):
        return value
    return {} if value is None else {"value": value}


def _interrupt_values(saved: Any) -> list[Any]:
    """Return each pending task's interrupt values, or "before NODE" for a task that has not started."""
    return [
        question
        for task in saved.tasks
        for question in [item.value for item in task.interrupts] or [f"before {task.name}"]
    ]
