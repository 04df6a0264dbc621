"""Traces the node runs and tool calls of a user's LangGraph app."""

from __future__ import annotations

import contextlib
import copy
import functools
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphInterrupt
from langgraph.types import Command, Send

from verify_claims_adapters.frameworks.langgraph import placing, routes
from verify_claims_worker.own import functions, places
from verify_claims_worker.own.import_hooks import when_imported
from verify_claims_worker.own.watching import ToolRun, Watch
from verify_claims_worker.protocol import Message

_ROLES = {"human": "user", "ai": "assistant"}
# Fields that a provider or a release adds to a message without changing its meaning.
_INCIDENTAL = ("refusal", "tool_calls", "parsed", "__openai_role__")
# These count down from the step limit, whose default changes.
_MANAGED = ("remaining_steps", "is_last_step")


def as_data(value: Any) -> Any:
    """Convert a LangChain or LangGraph object to data. Drop a message's id, usage and provider metadata."""
    if isinstance(value, BaseMessage):
        kind = value.type.removesuffix("MessageChunk").lower()
        extra = {k: v for k, v in value.additional_kwargs.items() if k not in _INCIDENTAL}
        optional = {
            "name": value.name,
            "tool_calls": [_call(call) for call in getattr(value, "tool_calls", ())],
            "invalid_tool_calls": [_call(call) for call in getattr(value, "invalid_tool_calls", ())],
            "tool_call_id": getattr(value, "tool_call_id", None),
            "status": "error" if getattr(value, "status", None) == "error" else None,
            "additional_kwargs": extra,
        }
        role = getattr(value, "role", None) or _ROLES.get(kind, kind)
        message = {"role": role, "content": value.content} | {k: v for k, v in optional.items() if v}
        artifact = getattr(value, "artifact", None)
        return message if artifact is None else message | {"artifact": artifact}
    if isinstance(value, Command):
        return {name: part for name in ("update", "goto", "resume") if (part := getattr(value, name))}
    if isinstance(value, Send):
        return {"node": value.node, "arg": value.arg}
    return value


def _call(call: Any) -> dict[str, Any]:
    return {"name": call.get("name"), "arguments": call.get("args"), "id": call.get("id")}


class Nodes(BaseCallbackHandler):
    """Traces nodes with callbacks, which see every retry. The `tasks` stream does not."""

    run_inline = True
    raise_error = True

    def __init__(self, watch: Watch) -> None:
        self.output: Any = None
        """The output of the latest run of the whole graph, which a stream does not return."""
        self.pauses: list[Any] = []
        """The interrupt values of paused nodes. Some releases and stream modes do not return them."""
        self._watch = watch
        self._namespaces: dict[str, UUID] = {}
        self._running: dict[UUID, tuple[str, str, contextlib.ExitStack]] = {}
        self._routing: dict[UUID, Message] = {}
        if watch.probes:
            when_imported("langchain_core.rate_limiters", _lift_rate_limits)
            routes.follow(watch)

    def on_chain_start(self, serialized: Any, inputs: Any, *, run_id: UUID, **facts: Any) -> None:
        metadata, name = facts.get("metadata") or {}, facts.get("name")
        space = metadata.get("langgraph_checkpoint_ns", "")
        is_node = any(tag.startswith("graph:step:") for tag in facts.get("tags") or ())
        # A functional API task has no such tag. Recognise it as the first run in a new namespace.
        is_task = name == metadata.get("langgraph_node") and space not in self._namespaces
        if self._watch.probes and (is_node or is_task):
            self._routing[run_id] = metadata
        if name == "__start__" or not (is_node or is_task):
            return
        self._namespaces[space] = run_id
        node = routes.prefix_of(metadata) + str(name)
        superstep = (
            f"{space.rpartition('|')[0]} {facts.get('parent_run_id')} {metadata.get('langgraph_step')}"
        )
        turn = str(facts.get("parent_run_id")), metadata.get("langgraph_step", 0)
        with contextlib.ExitStack() as run:
            place = run.enter_context(
                places.at(placing.node_place(node, str(name), metadata), superstep=turn)
            )
            place.is_sent, place.calls = placing.is_sent(metadata), placing.pending_calls(inputs)
            run.enter_context(self._watch.node(node, _node_input(inputs)))
            self._running[run_id] = (node, superstep, run.pop_all())

    def on_chain_end(self, outputs: Any, *, run_id: UUID, **facts: Any) -> None:
        if facts.get("parent_run_id") is None:
            self.output = outputs
        elif run_id in self._running:
            node, superstep, run = self._pop_run(run_id)
            run.__exit__(None, None, None)
            self._watch.returned(node, outputs.update if isinstance(outputs, Command) else outputs, superstep)
        if run_id in self._routing:
            routes.node_ended(self._watch, self._routing.pop(run_id), outputs)

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        if run_id in self._running:
            node, _superstep, run = self._pop_run(run_id)
            if isinstance(error, GraphInterrupt) and "/" not in node:
                self.pauses += [one.value for one in error.args[0]]
            run.__exit__(type(error), error, error.__traceback__)
        if run_id in self._routing:
            routes.node_left(self._watch, self._routing.pop(run_id), error)

    def _pop_run(self, run_id: UUID) -> tuple[str, str, contextlib.ExitStack]:
        for space in [space for space, owner in list(self._namespaces.items()) if owner == run_id]:
            del self._namespaces[space]
        return self._running.pop(run_id)


def _lift_rate_limits(module: Any) -> None:
    """The mock server has no limit, and a search should not spend its time waiting."""
    module.InMemoryRateLimiter._consume = lambda limiter: True


def _node_input(inputs: Any) -> Any:
    """Return a node's input, without the extras that vary between LangGraph releases."""
    if isinstance(inputs, dict) and "tool_call" in inputs and "state" in inputs:
        inputs = [inputs["tool_call"]]
    if isinstance(inputs, list) and all(isinstance(item, dict) and "args" in item for item in inputs):
        return {"tool_calls": [_call(call) for call in inputs]}
    if isinstance(inputs, dict) or hasattr(type(inputs), "model_fields"):
        return {key: value for key, value in dict(inputs).items() if key not in _MANAGED}
    return inputs


def watch_tools(watch: Watch) -> list[tuple[Any, Message]]:
    """Trace every tool. Return a list that gains each new tool, and where it is made, during a search."""
    made: list[tuple[Any, Message]] = []
    init, run, arun = BaseTool.__init__, BaseTool.run, BaseTool.arun

    @functools.wraps(init)
    def patched_init(tool: Any, /, **fields: Any) -> None:
        init(tool, **fields)
        watch.has_tool(tool.name)
        if watch.probes:
            made.append((tool, functions.caller()))

    def calling(tool: Any, given: Any, call_id: str | None) -> ToolRun:
        chosen = _model_arguments(tool, given)
        return watch.tool(tool.name, chosen, placing.call_index(tool.name, call_id, watch.data(chosen)))

    @functools.wraps(run)
    def patched_run(tool: Any, given: Any, *arguments: Any, **keywords: Any) -> Any:
        with calling(tool, given, keywords.get("tool_call_id")) as call:
            used = _stubbed(tool, call) if call.canned else tool
            return _record(call, run(used, given, *arguments, **keywords))

    @functools.wraps(arun)
    async def patched_arun(tool: Any, given: Any, *arguments: Any, **keywords: Any) -> Any:
        with calling(tool, given, keywords.get("tool_call_id")) as call:
            used = _stubbed(tool, call) if call.canned else tool
            return _record(call, await arun(used, given, *arguments, **keywords))

    BaseTool.__init__ = patched_init  # type: ignore[method-assign,assignment]
    BaseTool.run, BaseTool.arun = patched_run, patched_arun  # type: ignore[method-assign,assignment]
    return made


def _model_arguments(tool: Any, given: Any) -> Any:
    """Return the arguments that a model chooses, without the injected state, store and runtime."""
    if not isinstance(given, dict):
        return given
    with contextlib.suppress(AttributeError, TypeError):  # a tool may have a JSON schema, and no model
        injected = set(tool.get_input_schema().model_fields) - set(tool.tool_call_schema.model_fields)
        given = {name: value for name, value in given.items() if name not in injected}
    return {name: value for name, value in given.items() if type(value).__name__ != "ToolRuntime"}


def _stubbed(tool: Any, call: ToolRun) -> Any:
    """Return a copy of the tool with a stub body. LangChain still checks arguments and wraps the result."""

    def body(*_: Any, **__: Any) -> Any:
        return call.stand_in()

    async def awaited(*_: Any, **__: Any) -> Any:
        return call.stand_in()

    stub = copy.copy(tool)
    vars(stub).update(_run=body, _arun=awaited, response_format="content")
    return stub


def _record(call: ToolRun, output: Any) -> Any:
    if isinstance(output, ToolMessage):
        failed = output.status == "error"
        call.gave(output.content, replayable=output.artifact is None and not failed, failed=failed)
    else:
        call.gave(output)
    return output
