"""A parsed and validated workflow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from verify_claims._files.document import Document
from verify_claims._workflows import expressions
from verify_claims._workflows.language import Graph, Key, Node, WorkflowFile
from verify_claims._workflows.links import Links


@dataclass(frozen=True, eq=False)
class Level:
    """The workflow's top-level graph, or a subgraph."""

    path: tuple[str, ...]
    graph: Graph
    state: dict[str, Key]
    document: Document

    @cached_property
    def links(self) -> Links:
        return Links(self.graph)

    def path_of(self, node: str) -> str:
        return "/".join((*self.path, node))

    def keys_read(self, name: str) -> list[str]:
        """Return the state keys read by a node's `compute` and `count`, and by its outgoing route."""
        node = self.graph.nodes[name]
        texts = [*node.compute.values(), *(case.if_ for case in self.graph.routes.get(name, []) if case.if_)]
        keys = [key for text in texts for key in expressions.keys_read(expressions.parse(text))]
        return [key for key in dict.fromkeys([*keys, node.count]) if key is not None and key in self.state]

    def keys_used(self, name: str) -> set[str] | None:
        """Return the keys on which a node's work may depend, or None if it may depend on any."""
        node = self.graph.nodes[name]
        if node.call or node.cache or node.effect or node.map_:
            return None
        items = (other.map_.as_ for other in self.graph.nodes.values() if other.map_)
        return {*self.keys_read(name), *items}

    def walk(self) -> Iterator["Level"]:
        """Yield each subgraph, and then the graph that contains it."""
        for name, node in self.graph.nodes.items():
            if node.graph:
                document = self.document.at("nodes", name, "graph")
                yield from Level(
                    (*self.path, name), node.graph, node.graph.state or self.state, document
                ).walk()
        yield self


@dataclass(frozen=True, eq=False)
class Workflow:
    file: WorkflowFile
    document: Document

    @cached_property
    def levels(self) -> list[Level]:
        return list(Level((), self.file, self.file.state, self.document).walk())

    @cached_property
    def nodes(self) -> dict[str, Node]:
        """Return every node except subgraphs, keyed by its path as traces show it."""
        return {
            level.path_of(name): node
            for level in self.levels
            for name, node in level.graph.nodes.items()
            if not node.graph
        }

    @cached_property
    def keys(self) -> list[str]:
        """Return the keys that a node may receive: state keys and map items."""
        declared = [key for level in reversed(self.levels) for key in level.state]
        return list(dict.fromkeys(declared + [node.map_.as_ for node in self.nodes.values() if node.map_]))

    @property
    def first_input(self) -> dict[str, Any]:
        return {name: key.initial for name, key in self.file.state.items()} | self.file.input

    def function(self, call: str) -> tuple[Path, str]:
        """Return the file and the function name in a node's `call`."""
        file, _, name = call.rpartition(":")
        return self.document.path.parent / file, name
