"""Streams a run, and turns the chunks into events that compare by content."""

from __future__ import annotations

import json
import re
import typing
from collections import defaultdict
from typing import Any

from langchain_core.messages import BaseMessageChunk
from langgraph.types import StreamMode

from verify_claims_adapters.frameworks.langgraph import framework_data
from verify_claims_worker.own.running import Setting
from verify_claims_worker.protocol import CannotObserve, Message

PAUSE = "__interrupt__"
MODES = typing.get_args(StreamMode)
_ORDINARY = ("values", "updates", "messages", "custom")


def collect(setting: Setting, graph: Any, action: Message, *arguments: Any, **options: Any) -> list[Any]:
    """Return the chunks of one ordinary mode."""

    def snapshot(chunk: Any) -> Any:
        return _snapshot(setting, action["mode"], chunk)

    return _drain(setting, graph, action, snapshot, *arguments, stream_mode=action["mode"], **options)


def surfaces(setting: Setting, graph: Any, action: Message, *arguments: Any, **options: Any) -> Message:
    """Return the events of each of the step's modes, by surface."""
    modes = action["mode"].split("+")
    if modes == ["events"]:
        return {"astream_events": setting.wait(_callback_events(setting, graph, *arguments, **options))}
    if lacking := [mode for mode in modes if mode not in MODES]:
        raise CannotObserve(f'this release of LangGraph has no stream mode "{lacking[0]}"')

    def snapshot(item: Any) -> tuple[str, str, Any]:
        namespace, (mode, chunk) = item[0] if action["subgraphs"] else (), item[-2:]
        # A subgraph that a node calls again gets a number, in the order in which parallel calls happen.
        names = [part.partition(":")[0] for part in namespace if not part.isdecimal()]
        return mode, "/".join(names), _snapshot(setting, mode, chunk)

    options |= {"stream_mode": modes, "subgraphs": action["subgraphs"]}
    chunks: dict[tuple[str, str], list[Any]] = {(mode, ""): [] for mode in modes}
    for mode, graph_path, chunk in _drain(setting, graph, action, snapshot, *arguments, **options):
        chunks.setdefault((mode, graph_path), []).append(chunk)
    found: Message = defaultdict(dict)
    for (mode, graph_path), some in sorted(chunks.items()):
        if mode in _ORDINARY:
            name = f"{mode} of {graph_path}" if graph_path else mode
            found["events"][name] = _in_detail(setting, some, mode)
        else:
            for chunk in some:
                kind = chunk.get("type") or ("ended" if "result" in chunk else "begun")
                found[mode].setdefault(kind, []).append(framework_data.record(chunk))
    return {name: part if name == "events" else _in_order(part) for name, part in found.items()}


def _snapshot(setting: Setting, mode: str, chunk: Any) -> Any:
    """Copy a chunk as it arrives, since a later node may mutate its contents."""
    if mode == "messages" or (mode in _ORDINARY and isinstance(chunk, dict) and PAUSE in chunk):
        return chunk
    if mode not in _ORDINARY:
        chunk = _without_callbacks(chunk)
    return setting.watch.data(chunk)


def _without_callbacks(chunk: Message) -> Message:
    """Keep only `configurable` of a checkpoint's configs. The rest holds the tracer."""
    if isinstance(chunk.get("payload"), dict):
        return chunk | {"payload": _without_callbacks(chunk["payload"])}
    configs = [key for key in ("config", "parent_config") if chunk.get(key)]
    public = {
        key: [name for name in chunk[key]["configurable"] if not name.startswith("__")] for key in configs
    }
    return chunk | {key: {"configurable": dict.fromkeys(names, "")} for key, names in public.items()}


def _drain(
    setting: Setting, graph: Any, action: Message, snapshot: Any, *arguments: Any, **options: Any
) -> list[Any]:
    async def awaited() -> list[Any]:
        return [snapshot(chunk) async for chunk in graph.astream(*arguments, **options)]

    if action["async"]:
        return list(setting.wait(awaited()))
    return [snapshot(chunk) for chunk in graph.stream(*arguments, **options)]


def events(chunks: list[Any], mode: str) -> list[Any]:
    if mode == "messages":
        return [event for event, _ in _whole_messages(chunks)]
    if mode == "updates":
        updates = [item for chunk in chunks for item in chunk.items() if not item[0].startswith("__")]
        return [{"node": node, "update": update or {}} for node, update in updates]
    if mode == "values":
        # Pauses are compared separately. A pause's chunk only repeats the state, or is otherwise empty.
        return [chunk for chunk in chunks if not (isinstance(chunk, dict) and PAUSE in chunk)]
    return chunks


def _in_detail(setting: Setting, chunks: list[Any], mode: str) -> list[Any]:
    """Return `events`, and whether the stream tells of a pause and has each token in a chunk of its own."""
    if mode == "messages":
        return [
            {"node": event["node"], "message": event["message"], "token_by_token": tokens > 1}
            for event, tokens in _whole_messages(chunks)
            if tokens or not event["in_pieces"]
        ]
    paused = [chunk[PAUSE] for chunk in chunks if mode == "updates" and PAUSE in chunk]
    asked = sorted((setting.watch.data(one.value) for some in paused for one in some), key=json.dumps)
    return events(chunks, mode) + [{"pauses": asked}] * bool(paused)


def _whole_messages(chunks: list[Any]) -> list[tuple[Message, int]]:
    """Join streamed tokens into whole messages, because the provider decides where tokens split.

    Each comes with the number of its chunks that were not empty.
    """
    whole: dict[Any, tuple[Message, int]] = {}
    for index, (message, metadata) in enumerate(chunks):
        in_pieces = isinstance(message, BaseMessageChunk)
        event = {"node": metadata.get("langgraph_node"), "message": message, "in_pieces": in_pieces}
        tokens = int(bool(message.content or getattr(message, "tool_call_chunks", None)))
        if (key := message.id if in_pieces else index) in whole:
            event, earlier = whole[key]
            event["message"], tokens = event["message"] + message, tokens + earlier
        whole[key] = event, tokens
    return list(whole.values())


async def _callback_events(setting: Setting, graph: Any, *arguments: Any, **options: Any) -> Message:
    """Return the events of `astream_events` by their kind. A model's tokens count as two events at most."""
    found: dict[str, list[Message]] = defaultdict(list)
    tokens: dict[str, int] = defaultdict(int)
    async for event in graph.astream_events(*arguments, version="v2", **options):
        kind, data = event["event"], event["data"]
        if kind in ("on_chat_model_stream", "on_llm_stream"):
            tokens[event["run_id"]] += 1
            if tokens[event["run_id"]] > 2:
                continue
        if kind != "on_custom_event":
            data = {key: _kind_of(part) for key, part in data.items()}
        tags = [tag for tag in event["tags"] if not re.match(r"(graph|seq):step:", tag)]
        metadata = framework_data.outline(event["metadata"]) | {
            key: event["metadata"][key] for key in ("langgraph_node",) if key in event["metadata"]
        }
        found[kind].append(setting.watch.data(event | {"data": data, "tags": tags, "metadata": metadata}))
    return _in_order(found)


def _kind_of(value: Any) -> Any:
    return dict.fromkeys(map(str, value), "…") if isinstance(value, dict) else f"<{type(value).__name__}>"


def _in_order(by_kind: dict[str, list[Message]]) -> Message:
    """Sort each kind's events, since parallel tasks send theirs in any order."""

    def position(event: Message) -> tuple[int, str, str]:
        inner = event.get("payload", event)
        step = event.get("step", (inner.get("metadata") or {}).get("step"))
        return step if isinstance(step, int) else 0, inner.get("name", ""), json.dumps(event, sort_keys=True)

    return {kind: sorted(some, key=position) for kind, some in framework_data.steady(by_kind).items()}
