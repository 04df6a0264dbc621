"""Runs and traces a user's Locus app."""

from __future__ import annotations

import functools
import importlib
from typing import Any

from locus.core.command import Command
from locus.core.interrupt import InterruptValue
from locus.core.messages import Message as ChatMessage
from locus.memory.store import InMemoryStore
from locus.multiagent.graph import StateGraph, StreamMode

from verify_claims_adapters.frameworks.locus import structure, tracer
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import CannotObserve, Message


class Own:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._latest: Any = None
        if setting.store:
            saver = importlib.import_module("locus.memory.backends.file").FileCheckpointer(setting.store)
        else:
            saver = importlib.import_module("locus.memory.backends.memory").MemoryCheckpointer()
        self._scratch = {"checkpointer": saver, "store": InMemoryStore()}
        setting.watch.convert = _as_data
        tracer.watch_nodes(setting.watch)
        self._tools = tracer.watch_tools(setting.watch)
        self._keeps_threads = False
        if setting.watch.probes:
            tracer.watch_routes(setting.watch)
        execute = StateGraph.execute

        # Every entry point calls `execute`, including for subgraphs and graphs that the app runs itself.
        @functools.wraps(execute)
        async def patched_execute(graph: Any, *arguments: Any, **keywords: Any) -> Any:
            for config in filter(None, (graph.config, keywords.get("config"))):
                self._swap(config)
            self._latest = result = await execute(graph, *arguments, **keywords)
            return result

        StateGraph.execute = patched_execute  # type: ignore[method-assign,assignment]

    def _swap(self, config: Any) -> None:
        for name, scratch in self._scratch.items():
            if getattr(config, name, None) is not None:
                setattr(config, name, scratch)

    def supply(self, parameter: str, action: Message) -> Any:
        return self._scratch[parameter]

    def graph(self, found: Any) -> Any | None:
        if not isinstance(found, StateGraph):
            return None
        self._setting.watch.has_nodes(_node_paths(found))
        self._swap(found.config)
        self._keeps_threads = found.config.checkpointer is not None
        if self._setting.needs_checkpointer and found.config.checkpointer is None:
            found.config.checkpointer = self._scratch["checkpointer"]
            self._setting.watch.write("checkpointer", source="steps")
        elif found.config.checkpointer is not None:
            self._setting.watch.write("checkpointer", source="own")
        return found

    def describe(self, graph: Any) -> Message:
        return structure.describe(graph, self._tools) | {"checkpointer": self._keeps_threads}

    def perform(self, graph: Any, action: Message) -> Message:
        if action["has_surfaces"] or action["checkpoint"]:
            raise CannotObserve("a step on Locus takes one ordinary stream, and no checkpoint or history")
        result: Message = self._setting.wait(self._perform(graph, action))
        return result

    async def _perform(self, graph: Any, action: Message) -> Message:
        verb, value = action["verb"], action["value"]
        graph.config.thread_id = thread = action["thread"]
        if verb == "edit":
            await graph.aupdate_state(thread, value)
            return {"outcome": "completed"}
        if verb == "inspect":
            saved = await graph.config.checkpointer.load(thread)
            pause = saved and saved.metadata.get("interrupt")
            pauses = [_interrupt_value(pause["interrupt"]["payload"])] if pause else []
            state = await graph.aget_state(thread) or {}
            return {"outcome": "completed", "state": state, "pauses": pauses, "pending": bool(pause)}
        if verb == "checkpoint":
            history = await graph.aget_state_history(thread, limit=1)
            return {"outcome": "completed", "checkpoint": history[0][0] if history else None}
        if verb == "rewind":
            graph.config.thread_id, value = await graph.afork(thread, value[0]), value[1]
        given = value if verb == "run" else Command(resume=True if verb == "proceed" else value)
        events = None
        if action["mode"] is None:
            await graph.execute(given)  # `ainvoke` calls this too, but does not report a pause
        else:
            chunks = [chunk async for chunk in graph.stream(given, mode=StreamMode(action["mode"]))]
            events = _events(chunks, StreamMode(action["mode"]))
        pause = self._latest.interrupt
        return {
            "outcome": "paused" if pause else "completed",
            "state": self._latest.final_state,
            "events": events,
            "pauses": [_interrupt_value(pause.interrupt.payload)] if pause else [],
            "account": {"success": self._latest.success},
        }


def _node_paths(graph: Any) -> list[str]:
    """Return the paths of the graph's nodes, including those of its subgraphs."""
    subgraphs = {name: node.subgraph for name, node in graph.nodes.items() if node.is_subgraph}
    return [
        *graph.nodes,
        *(f"{outer}/{name}" for outer in subgraphs for name in _node_paths(subgraphs[outer])),
    ]


def _interrupt_value(payload: Any) -> Any:
    is_static = isinstance(payload, dict) and payload.get("type") == "interrupt_before"
    return f"before {payload['node']}" if is_static else payload


def _events(chunks: list[Any], mode: StreamMode) -> list[Any]:
    chunks = [chunk for chunk in chunks if chunk.mode == mode and not isinstance(chunk.data, InterruptValue)]
    if mode != StreamMode.UPDATES:
        return [chunk.data for chunk in chunks]
    updates = [(c.node_id, c.data.update if isinstance(c.data, Command) else c.data) for c in chunks]
    return [{"node": node, "update": update or {}} for node, update in updates]


def _as_data(value: Any) -> Any:
    if not isinstance(value, ChatMessage):
        return value
    calls = [{"name": call.name, "arguments": call.arguments, "id": call.id} for call in value.tool_calls]
    optional = {"name": value.name, "tool_calls": calls, "tool_call_id": value.tool_call_id}
    return {"role": value.role, "content": value.content or ""} | {k: v for k, v in optional.items() if v}
