"""Describes the nodes and routes of a user's Locus app."""

from __future__ import annotations

from typing import Any

from locus.core.command import Command
from locus.core.send import Send
from locus.multiagent.graph import END, START

from verify_claims_adapters.frameworks.locus.tracer import path_of
from verify_claims_worker.own import functions, schemas
from verify_claims_worker.own.functions import NOWHERE, Function
from verify_claims_worker.own.targets import Targets
from verify_claims_worker.protocol import Message

_TARGETS = Targets(Command, Send)


def describe(graph: Any, tools: list[Any]) -> Message:
    """Return the fields of the `structure` event. Locus has no config, context or node that holds tools."""
    nodes: list[Message] = []
    routes: dict[tuple[str, str], Message] = {}
    breakpoints = _add_graph(graph, "", nodes, routes)
    named = {tool.name: {"name": tool.name, **_where(_read(tool.fn)), "bound": False} for tool in tools}
    return {
        "nodes": nodes,
        "routes": [
            {"source": source, "target": target, **facts} for (source, target), facts in routes.items()
        ],
        "tools": [tool for tool in named.values() if tool["file"]],
        "input": graph.state_schema and schemas.schema_of(graph.state_schema),
        "config": None,
        "context": None,
        "breakpoints": breakpoints,
    }


def _add_graph(graph: Any, prefix: str, nodes: list[Message], routes: dict[tuple[str, str], Message]) -> bool:
    """Add the graph's nodes and routes. Return whether it or a subgraph has a breakpoint."""
    breakpoints = bool(graph.config.interrupt_before or graph.config.interrupt_after)
    names = [name for name in graph.nodes if name not in (START, END)]

    def add(source: str, target: str, where: Message | None, *, conditional: bool = True) -> None:
        if target in (*names, END):
            facts = {"conditional": conditional, **(where or NOWHERE)}
            routes.setdefault((path_of(prefix, source), path_of(prefix, target)), facts)

    for name in names:
        node = graph.nodes[name]
        own = _read(node.executor)
        nodes.append({"name": prefix + name, **_where(own)})
        if node.is_subgraph:
            breakpoints |= _add_graph(node.subgraph, f"{prefix}{name}/", nodes, routes)
        for target, where, _ in _TARGETS.of_node(own):
            add(name, target, where)
    # Locus follows only a node's first router, and then none of its fixed edges.
    routers = {edge.source_id: edge for edge in reversed(graph.conditional_edges)}
    for edge in graph.edges:
        if edge.source_id not in routers or edge.source_id == START:
            add(edge.source_id, edge.target_id, None, conditional=False)
    for source, edge in routers.items():
        ends = edge.targets | ({None: edge.default_target} if edge.default_target else {})
        found = _TARGETS.of_router(_read(edge.router), ends, [*names, END], is_closed=None in ends)
        for target, site in found.items() if source != START else ():
            add(source, target, site)
    return breakpoints


def _read(called: Any) -> list[Function]:
    return list(filter(None, [functions.read(called)]))


def _where(own: list[Function]) -> Message:
    return own[0].where() if own else NOWHERE
