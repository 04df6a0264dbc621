"""Reports each edge that a LangGraph app takes, and notes where the app defines its nodes and edges."""

from __future__ import annotations

import copy
import functools
from collections.abc import Iterable
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.types import Command, Send

from verify_claims_worker.own import functions
from verify_claims_worker.own.targets import Targets
from verify_claims_worker.own.watching import Watch
from verify_claims_worker.protocol import Message

TARGETS = Targets(Command, Send)
name_of = TARGETS.name_of
EDGES = "verify_claims_edges"
_SITES = "_verify_claims_sites"


def prefix_of(metadata: Message) -> str:
    """Return the nodes that a task's graph is nested in, as `outer/inner/`."""
    # A number counts a node's calls of subgraphs. With `checkpointer=True`, a node's name has no task id.
    *parents, _ = metadata.get("langgraph_checkpoint_ns", "").split("|")
    return "".join(f"{part.partition(':')[0]}/" for part in parents if not part.isdecimal())


def outer(prefix: str) -> str:
    return "".join(f"{part}/" for part in prefix.split("/")[:-2])


def fixed_edges(builder: Any) -> list[tuple[str, str]]:
    joins = [(source, target) for sources, target in builder.waiting_edges for source in sources]
    return sorted({*builder.edges, *joins})


def site(builder: Any, part: Any) -> Message:
    """Return where the app added a node, a pair of nodes as an edge, or a router's source and name."""
    found: Message = vars(builder).get(_SITES, {}).get(part, functions.NOWHERE)
    return found


def follow(watch: Watch) -> None:
    for name in ("add_node", "add_edge", "add_conditional_edges"):
        setattr(StateGraph, name, _noting_site(getattr(StateGraph, name)))
    compile_graph = StateGraph.compile

    # A callback is not told which graph its node belongs to, but it is given the node's metadata.
    @functools.wraps(compile_graph)
    def patched_compile(builder: Any, *arguments: Any, **keywords: Any) -> Any:
        graph, edges = compile_graph(builder, *arguments, **keywords), fixed_edges(builder)
        for name, node in graph.nodes.items():
            targets = [target for source, target in edges if source == name]
            node.metadata = {**(node.metadata or {}), EDGES: (name, targets)}
        # LangGraph calls no callbacks for a node that has its default body and only fixed edges.
        graph.nodes[START].bound = copy.copy(graph.nodes[START].bound)
        return graph

    StateGraph.compile = patched_compile  # type: ignore[method-assign,assignment]
    # The class of a conditional edge has had three names and modules.
    sample: Any = StateGraph(dict)
    sample.add_conditional_edges("node", lambda _: "node")
    branch: Any = type(next(iter(sample.branches["node"].values())))
    finish = branch._finish

    def patched_finish(self: Any, writer: Any, given: Any, result: Any, config: Any) -> Any:
        def writing(targets: Any, *more: Any) -> Any:
            _report(watch, config.get("metadata") or {}, targets)
            return writer(targets, *more)

        return finish(self, writing, given, result, config)

    branch._finish = patched_finish


def _noting_site(method: Any) -> Any:
    @functools.wraps(method)
    def noting(builder: Any, *arguments: Any, **keywords: Any) -> Any:
        result = method(builder, *arguments, **keywords)
        routers = [(source, name, "router") for source, named in builder.branches.items() for name in named]
        sites, here = vars(builder).setdefault(_SITES, {}), functions.caller()
        for part in (*builder.nodes, *fixed_edges(builder), *routers):
            sites.setdefault(part, here)
        return result

    return noting


def node_ended(watch: Watch, metadata: Message, output: Any) -> None:
    """Report a node's fixed edges, and where its commands go."""
    name, targets = metadata.get(EDGES, (None, ()))
    if name == metadata.get("langgraph_node"):  # a task inherits the metadata of the node that calls it
        given = output if isinstance(output, (list, tuple)) else [output]
        chosen = [target for one in given if isinstance(one, Command) for target in _goto(one)]
        _report(watch, metadata, [*targets, *chosen, *([output] if isinstance(output, Send) else [])])


def node_left(watch: Watch, metadata: Message, error: BaseException) -> None:
    """Report a command for the parent graph, which leaves both the inner and the outer node as an error."""
    if type(error).__name__ == "ParentCommand":
        command = error.args[0]
        _report(watch, metadata, _goto(command), leaves=command.graph == Command.PARENT)


def _goto(command: Any) -> list[Any]:
    return [command.goto] if isinstance(command.goto, (str, Send)) else list(command.goto or ())


def _report(watch: Watch, metadata: Message, targets: Iterable[Any], *, leaves: bool = False) -> None:
    if source := metadata.get("langgraph_node"):  # an edit runs routers too, outside any node
        prefix = prefix_of(metadata)
        for name in dict.fromkeys(map(name_of, targets)):
            target = (outer(prefix) if leaves else prefix) + name
            watch.write("route", source=prefix + name_of(source), target=target)
