"""Runs and traces a user's LangGraph app."""

from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable
from typing import Any

from langchain_core.messages import BaseMessageChunk
from langgraph.pregel import Pregel
from langgraph.types import Command

from verify_claims_adapters.frameworks.langgraph import inputs, scratch, structure, tracer
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import Message

_PAUSE = "__interrupt__"


class Own:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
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
        return structure.describe(graph, self._tools) | {"checkpointer": self._keeps_threads}

    def perform(self, graph: Any, action: Message) -> Message:
        action = inputs.typed(graph, action) if action.get("typed") else action
        thread = {"configurable": {**action["config"], "thread_id": action["thread"]}}
        verb, value = action["verb"], action["value"]

        def call(method: str, *arguments: Any, **keywords: Any) -> Any:
            if action["async"]:
                return self._setting.wait(getattr(graph, f"a{method}")(*arguments, **keywords))
            return getattr(graph, method)(*arguments, **keywords)

        if verb in ("run", "edit") and (known := _input_keys(graph, verb)) is not None:
            self._setting.watch.note_input(value, known)
        if verb == "edit":
            call("update_state", thread, value)
            return {"outcome": "completed"}
        if verb == "inspect":
            saved = call("get_state", thread)
            facts = {
                "state": _state(saved.values),
                "pauses": _interrupt_values(saved),
                "pending": bool(saved.tasks),
            }
            return {"outcome": "completed", **facts}
        if verb == "checkpoint":
            latest = call("get_state", thread).config["configurable"]
            return {"outcome": "completed", "checkpoint": latest.get("checkpoint_id")}
        # `proceed` and `recover` have no value: they continue from the last checkpoint.
        given = Command(resume=value) if verb == "resume" else value
        config, options = thread | {"callbacks": [self._nodes]}, _options(graph, action)
        if action["recursion_limit"]:
            config["recursion_limit"] = action["recursion_limit"]
        if verb == "rewind":
            given = Command(resume=value[1])
            config["configurable"] = thread["configurable"] | {"checkpoint_id": value[0]}
        if self._setting.racing:
            chunks = self._stream(graph, given, config, action | {"mode": "updates"}, options)
            stops = [chunk[_PAUSE] for chunk in chunks if _PAUSE in chunk]
            facts = {
                "state": _state(self._nodes.output),
                "pauses": [item.value for stop in stops for item in stop],
            }
            return {"outcome": "paused" if stops else "completed", **facts}
        self._nodes.pauses = []
        if action["mode"] is None:
            returned = call("invoke", given, config, **options)
            result: Message = {"state": _state(returned)}
            pauses = returned.get(_PAUSE, ()) if isinstance(returned, dict) else ()
        else:
            chunks = self._stream(graph, given, config, action, options)
            result = {"events": _events(chunks, action["mode"]), "state": _state(self._nodes.output)}
            pauses = [item for chunk in chunks if isinstance(chunk, dict) for item in chunk.get(_PAUSE, ())]
        pauses = [item.value for item in pauses] or sorted(self._nodes.pauses, key=repr)
        result |= {"outcome": "paused" if pauses else "completed", "pauses": pauses}
        if graph.checkpointer:
            saved = call("get_state", thread)
            result |= {
                "outcome": "paused" if saved.tasks else "completed",
                "pauses": _interrupt_values(saved),
            }
        return result

    def _stream(self, graph: Any, given: Any, config: Any, action: Message, options: Message) -> list[Any]:
        # Copy each chunk as it arrives, since a later node may mutate its contents.
        def snapshot(chunk: Any) -> Any:
            if action["mode"] == "messages" or (isinstance(chunk, dict) and _PAUSE in chunk):
                return chunk
            return self._setting.watch.data(chunk)

        async def collect() -> list[Any]:
            stream = graph.astream(given, config, stream_mode=action["mode"], **options)
            return [snapshot(chunk) async for chunk in stream]

        if action["async"]:
            return list(self._setting.wait(collect()))
        return [
            snapshot(chunk) for chunk in graph.stream(given, config, stream_mode=action["mode"], **options)
        ]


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


def _events(chunks: list[Any], mode: str) -> list[Any]:
    if mode == "messages":
        return _whole_messages(chunks)
    if mode == "updates":
        updates = [item for chunk in chunks for item in chunk.items() if not item[0].startswith("__")]
        return [{"node": node, "update": update or {}} for node, update in updates]
    if mode == "values":
        # Pauses are compared separately. A pause's chunk only repeats the state, or is otherwise empty.
        return [chunk for chunk in chunks if not (isinstance(chunk, dict) and _PAUSE in chunk)]
    return chunks


def _whole_messages(chunks: list[Any]) -> list[Any]:
    """Join streamed tokens into whole messages, because the provider decides where tokens split."""
    events: list[Message] = []
    partial: dict[Any, Message] = {}
    for message, metadata in chunks:
        in_pieces = isinstance(message, BaseMessageChunk)
        if in_pieces and message.id in partial:
            partial[message.id]["message"] += message
            continue
        events.append({"node": metadata.get("langgraph_node"), "message": message, "in_pieces": in_pieces})
        if in_pieces:
            partial[message.id] = events[-1]
    return events
