"""Traces the node runs, routes and tool calls of a user's Locus app."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import inspect
from collections import Counter
from collections.abc import Iterator
from typing import Any

from locus.multiagent.graph import END, START, Node, StateGraph
from locus.tools.decorator import Tool

from verify_claims_worker.own import places
from verify_claims_worker.own.watching import Watch

_within: contextvars.ContextVar[str] = contextvars.ContextVar("within", default="")
"""The nodes that the running graph is nested in, as `outer/inner/`."""
_sent: contextvars.ContextVar[Counter[str] | None] = contextvars.ContextVar("sent", default=None)
"""How many of the sends that run together have begun, for each node."""


def path_of(prefix: str, node: str) -> str:
    """Return a node's path in a route. A graph's ends have the same names in every framework."""
    return prefix + {START: "__start__", END: "__end__"}.get(node, node)


def watch_routes(watch: Watch) -> None:
    execute, next_nodes, execute_node = StateGraph.execute, StateGraph._get_next_nodes, Node.execute

    def report(source: str, targets: list[str]) -> None:
        for target in dict.fromkeys(targets):
            watch.write("route", source=path_of(_within.get(), source), target=path_of(_within.get(), target))

    @functools.wraps(execute)
    async def patched_execute(graph: Any, inputs: Any = None, **keywords: Any) -> Any:
        if not getattr(inputs, "has_resume", False):
            report(START, [edge.target_id for edge in graph.edges if edge.source_id == START])
        return await execute(graph, inputs, **keywords)

    def patched_next_nodes(graph: Any, source: str, *arguments: Any) -> Any:
        report(source, targets := next_nodes(graph, source, *arguments))
        return targets

    @functools.wraps(execute_node)
    async def patched_execute_node(node: Any, inputs: Any, **keywords: Any) -> Any:
        result = await execute_node(node, inputs, **keywords)
        report(node.id, [send.node for send in result.sends or ()])
        return result

    StateGraph.execute = patched_execute  # type: ignore[method-assign,assignment]
    StateGraph._get_next_nodes = patched_next_nodes  # type: ignore[method-assign,assignment]
    Node.execute = patched_execute_node  # type: ignore[method-assign,assignment]


def watch_nodes(watch: Watch) -> None:
    """Trace each node's executor, which every retry calls and a cache hit does not."""
    execute, execute_sends = Node.execute, StateGraph._execute_sends

    async def patched_execute_sends(graph: Any, *arguments: Any) -> Any:
        token = _sent.set(Counter())
        try:
            return await execute_sends(graph, *arguments)
        finally:
            _sent.reset(token)

    @functools.wraps(execute)
    async def patched_execute(node: Any, inputs: Any, **keywords: Any) -> Any:
        if node.id in (START, END):
            return await execute(node, inputs, **keywords)
        name = _within.get() + node.id
        token = _within.set(f"{name}/")
        place = _place_of(node.id)
        try:
            if node.is_subgraph:
                with _trace_node(watch, name, place, inputs):
                    return await execute(node, inputs, **keywords)
            watched = node.model_copy(update={"executor": _watched(watch, name, place, node.executor)})
            return await execute(watched, inputs, **keywords)
        finally:
            _within.reset(token)

    Node.execute = patched_execute  # type: ignore[method-assign,assignment]
    StateGraph._execute_sends = patched_execute_sends  # type: ignore[method-assign,assignment]


def _place_of(node: str) -> str:
    index, outer = 0, places.current()
    if (sent := _sent.get()) is not None:
        _sent.set(None)  # each send is a task, with a context of its own
        index, sent[node] = sent[node], sent[node] + 1
    return (f"{outer.path}/" if outer else "") + places.indexed(node, index)


def _watched(watch: Watch, name: str, place: str, executor: Any) -> Any:
    def call_sync(state: Any) -> Any:
        with _trace_node(watch, name, place, state):
            return executor(state)

    async def call_async(state: Any) -> Any:
        with _trace_node(watch, name, place, state):
            return await executor(state)

    is_async = any(map(inspect.iscoroutinefunction, (executor, type(executor).__call__)))
    return call_async if is_async else call_sync


@contextlib.contextmanager
def _trace_node(watch: Watch, name: str, place: str, state: Any) -> Iterator[None]:
    with places.at(place), watch.node(name, state):
        yield
    watch.returned(name)


def watch_tools(watch: Watch) -> list[Any]:
    """Trace every tool. Return a list that gains each new tool during a search."""
    made: list[Any] = []
    init, execute, call_directly = Tool.__init__, Tool.execute, Tool.__call__

    @functools.wraps(init)
    def patched_init(tool: Any, /, **fields: Any) -> None:
        init(tool, **fields)
        watch.has_tool(tool.name)
        if watch.probes:
            made.append(tool)

    @functools.wraps(execute)
    async def patched_execute(tool: Any, ctx: Any = None, **arguments: Any) -> Any:
        with watch.tool(tool.name, arguments) as call:
            result = call.stand_in() if call.canned else await execute(tool, ctx, **arguments)
            call.gave(result)
        return result

    @functools.wraps(call_directly)
    def call_sync(tool: Any, *positional: Any, **named: Any) -> Any:
        arguments = dict(inspect.signature(tool.fn).bind_partial(*positional, **named).arguments)

        async def awaited() -> Any:
            with watch.tool(tool.name, arguments) as call:
                result = call.stand_in() if call.canned else await call_directly(tool, *positional, **named)
                call.gave(result)
            return result

        if inspect.iscoroutinefunction(tool.fn):
            return awaited()
        with watch.tool(tool.name, arguments) as call:
            result = call.stand_in() if call.canned else call_directly(tool, *positional, **named)
            call.gave(result)
        return result

    Tool.__init__ = patched_init  # type: ignore[method-assign,assignment]
    Tool.execute, Tool.__call__ = patched_execute, call_sync  # type: ignore[method-assign,assignment]
    return made
