"""Tells apart the runs that may overlap: sends, subgraph calls and parallel tool calls."""

from __future__ import annotations

from typing import Any

from verify_claims_worker.own import places
from verify_claims_worker.plain import fields_of
from verify_claims_worker.protocol import Message


def node_place(path: str, name: str, metadata: Message) -> str:
    """Return the place of a run of the node whose path has no indexes."""
    kind, *steps = metadata.get("langgraph_path") or [None]
    numbers = [step for step in steps if type(step) is int] if kind == "__pregel_push" else []
    index, outer = numbers[-1] if numbers else 0, places.current()
    if outer is None:
        return places.indexed(path, index)
    graph = metadata.get("langgraph_checkpoint_ns", "").rpartition("|")[0]
    # LangGraph numbers the subgraph calls of a whole node, so parallel tools would race for the numbers.
    counted = graph.rpartition("|")[2]
    call = outer.ordinal("graph", graph) if outer.is_tool else int(counted) if counted.isdecimal() else 0
    # The second call of the first send is not the first call of the second send.
    base = f"{outer.path}[0]" if call and outer.is_sent and not outer.path.endswith("]") else outer.path
    return f"{places.indexed(base, call)}/{places.indexed(name, index)}"


def is_sent(metadata: Message) -> bool:
    return "__pregel_push" in (metadata.get("langgraph_path") or ())


def pending_calls(state: Any) -> list[Any]:
    """Return the tool calls of the latest message that has any, in each list of a node's input."""
    if isinstance(state, dict) and "tool_call" in state:
        return []  # the node is sent one call
    calls: list[Any] = []
    for items in [state] if isinstance(state, list) else (fields_of(state) or {}).values():
        latest = (getattr(item, "__dict__", {}).get("tool_calls") for item in reversed(_listed(items)))
        calls += _listed(next(filter(None, latest), None))
    return [call for call in calls if isinstance(call, dict)]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def call_index(name: str, call_id: str | None, arguments: Any) -> int | None:
    """Return which of the model's calls of this tool it is, or None if it is none of them."""
    place = places.current()
    calls = [call for call in place.calls if call.get("name") == name] if place else []
    found = [at for at, call in enumerate(calls) if call_id and call.get("id") == call_id]
    found = found or [at for at, call in enumerate(calls) if call.get("args") == arguments]
    return found[0] if found else None
