"""Describes the nodes, routes and tools of a user's LangGraph app."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator
from typing import Any

from langchain_core.runnables import Runnable, RunnableSequence
from langchain_core.runnables.config import run_in_executor
from langchain_core.tools import BaseTool
from langgraph.graph import END, START
from langgraph.pregel import Pregel
from langgraph.types import Command

from verify_claims_adapters.frameworks.langgraph import inputs, routes
from verify_claims_worker.own import functions
from verify_claims_worker.own.functions import Function, Made
from verify_claims_worker.protocol import Message

_INVOCATIONS = ("invoke", "ainvoke", "stream", "astream", "batch", "abatch", "astream_events")


def describe(graph: Any, made: list[tuple[Any, Message]]) -> Message:
    """Return the fields of the `structure` event. `made` has each tool, and where the app made it."""
    found = _Structure(graph)
    tools: dict[str, Message] = {}
    for tool, site in made:
        where = next((part.where() for part in _parts(tool) if isinstance(part, Function)), site)
        # An agent makes a tool with no body for its structured reply.
        has_body = "func" not in vars(tool) or tool.func or tool.coroutine
        if has_body and (where["file"] or tool.name in found.bound):
            tools.setdefault(tool.name, {"name": tool.name, **where, "bound": tool.name in found.bound})
    return {
        "nodes": list(found.nodes.values()),
        "routes": list(found.routes.values()),
        "tools": list(tools.values()),
        "breakpoints": found.breakpoints,
        **inputs.describe(graph, found.functions),
    }


class _Structure:
    def __init__(self, graph: Any) -> None:
        self.nodes: dict[str, Message] = {}
        self.routes: dict[tuple[str, str], Message] = {}
        self.bound: set[str] = set()
        """The tools that a ToolNode holds."""
        self.functions: list[Function] = []
        """The app's functions that nodes, routers and bound tools can reach."""
        self.breakpoints = False
        self._add_graph(graph, "", ())

    def _add_graph(self, graph: Any, prefix: str, outer: tuple[Any, ...]) -> None:
        self.breakpoints |= bool(graph.interrupt_before_nodes or graph.interrupt_after_nodes)
        builder: Any = getattr(graph, "builder", None)
        for name, node in graph.nodes.items():
            if name != START:
                self._add_node(routes.name_of(name), node.bound, prefix, (*outer, graph))
        if not hasattr(builder, "waiting_edges"):
            return
        for edge in routes.fixed_edges(builder):
            source, target = (prefix + routes.name_of(name) for name in edge)
            self._add_route(source, target, routes.site(builder, edge), conditional=False)
        for source, named in builder.branches.items():
            for name, branch in named.items():
                site = routes.site(builder, (source, name, "router"))
                for target, where in self._router_targets(branch, [*builder.nodes, END]).items():
                    self._add_route(prefix + routes.name_of(source), prefix + target, where or site)

    def _add_route(self, source: str, target: str, where: Message, *, conditional: bool = True) -> None:
        facts = {"source": source, "target": target, "conditional": conditional, **where}
        self.routes.setdefault((source, target), facts)

    def _add_node(self, name: str, runnable: Any, prefix: str, graphs: tuple[Any, ...]) -> None:
        path, builder = prefix + name, getattr(graphs[-1], "builder", None)
        parts = list(_parts(runnable))
        own = [part for part in parts if isinstance(part, Function)]
        where = own[0].where() if own else routes.site(builder, name) if builder else functions.NOWHERE
        self.nodes.setdefault(path, {"name": path, **where})
        tools = [tool for part in parts for tool in getattr(part, "tools_by_name", {}).values()]
        self.bound |= {tool.name for tool in tools}
        own += [part for tool in tools for part in _parts(tool) if isinstance(part, Function)]
        reached = [function for one in own for function in one.reached()]
        self.functions += reached
        for inner in (*parts, *(part for function in reached for part in _invoked(function))):
            if isinstance(inner, Pregel) and not any(inner is graph for graph in graphs):
                self._add_graph(inner, f"{path}/", graphs)
        declared = getattr(builder.nodes.get(name), "ends", None) if builder else None
        targets = [(to, _is_for_parent(call), at) for to, at, call in routes.TARGETS.of_node(own)]
        for target, leaves, site in (*targets, *((routes.name_of(t), False, where) for t in declared or ())):
            # A node's annotation may name a node of the parent graph too.
            if not leaves and (target == END or target in graphs[-1].nodes):
                self._add_route(path, prefix + target, site)
            elif len(graphs) > 1 and (target == END or target in graphs[-2].nodes):
                self._add_route(path, routes.outer(prefix) + target, site)

    def _router_targets(self, branch: Any, nodes: list[str]) -> dict[str, Message | None]:
        """Return where the router returns each of its targets, if its source shows that."""
        own = [part for part in _parts(branch.path) if isinstance(part, Function)]
        self.functions += [function for one in own for function in one.reached()]
        return routes.TARGETS.of_router(own, branch.ends or {}, nodes, is_closed=bool(branch.ends))


def _is_for_parent(call: Made) -> bool:
    return any(graph == Command.PARENT for graph, _ in call.argument("graph"))


def _parts(runnable: Any) -> Iterator[Any]:
    """Yield a runnable, the runnables that it wraps, and the app's functions in them."""
    if isinstance(runnable, functools.partial) and runnable.func is run_in_executor:
        runnable = runnable.args[-1]
    if not isinstance(runnable, Runnable):
        yield from filter(None, [functions.read(runnable)])
        return
    yield runnable
    if isinstance(runnable, Pregel):
        return
    held = vars(runnable)
    inner = [held.get(name) for name in ("func", "afunc", "coroutine", "bound", "runnable")]
    inner += [runnable._run, runnable._arun] if isinstance(runnable, BaseTool) else [runnable.invoke]
    for part in (*inner, *(runnable.steps if isinstance(runnable, RunnableSequence) else ())):
        if part is not None:
            yield from _parts(part)


def _invoked(function: Function) -> Iterator[Any]:
    """Yield the parts of each runnable that the function invokes."""
    for node in ast.walk(function.tree):
        if isinstance(node, ast.Attribute) and node.attr in _INVOCATIONS:
            for value, _ in function.values(node.value):
                # Such as `graph.with_config(...)`.
                value = getattr(value.maker, "__self__", None) if isinstance(value, Made) else value
                yield from _parts(value) if isinstance(value, Runnable) else ()
