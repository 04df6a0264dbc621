"""The views of a graph and its routes that templates receive."""

import keyword
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from verify_claims._programs import code
from verify_claims._programs.nodes import NodeView
from verify_claims._workflows.language import Key
from verify_claims._workflows.links import Links

_MERGES = {"append": "{old} + {new}", "add": "{old} + {new}", "merge": "{old} | {new}"}
_GAINS: dict[str | None, str] = {"append": "{new}[len({old}):]", "add": "{new} - {old}"}


@dataclass(frozen=True)
class RouteView:
    source: str
    function: str
    cases: list[tuple[str | None, list[str]]]
    """The source of each condition, with its targets. The last case has no condition."""
    targets: list[str]

    def body(self, spell: Callable[[list[str]], str] = code.target) -> str:
        """Return the router's statements, not indented. They read `state` and return the next nodes."""
        return "\n".join(
            f"if {condition}:\n    return {spell(to)}" if condition else f"return {spell(to)}"
            for condition, to in self.cases
        )


@dataclass(frozen=True)
class GraphView:
    function: str
    """The name of the function that builds the graph."""
    state_class: str
    declares_state: bool
    """False for a subgraph that shares its parent's class."""
    state: Mapping[str, Key]
    nodes: dict[str, NodeView]
    routes: list[RouteView]
    links: Links
    top: bool
    limit: int | None
    validated: bool
    tasks: list[list[str]]
    cache: str
    """`default`, `key` or `input` if every node is cached, otherwise `none`."""
    reads: Mapping[str, list[str]]
    """For `key` and `input`: the keys that each node reads."""

    @property
    def plain_keys(self) -> bool:
        """Return whether every state key is valid as a class attribute."""
        names = self.state
        return bool(names) and all(
            name.isascii() and name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_"
            for name in names
        )

    @cached_property
    def route_from(self) -> dict[str, RouteView]:
        return {route.source: route for route in self.routes}

    @cached_property
    def mappers_of(self) -> dict[str, list[str]]:
        """Map each target of a map to the nodes that map to it."""
        found: dict[str, list[str]] = {}
        for name, node in self.nodes.items():
            if node.spec.map_:
                found.setdefault(node.spec.map_.to, []).append(name)
        return found

    @property
    def bodies(self) -> list[NodeView]:
        return [node for node in self.nodes.values() if not node.spec.graph]

    def pauses(self, at: str) -> list[str]:
        return [name for name, node in self.nodes.items() if node.spec.pauses(at)]

    def merged(self, state: str, update: str) -> str:
        """Return the source of `state` with `update` applied, for code that applies reducers itself."""
        reduced = {
            name: _MERGES[key.reducer].format(
                old=f"{state}.get({code.literal(name)}, {code.literal(Key(reducer=key.reducer).initial)})",
                new=f"{update}.get({code.literal(name)}, {code.literal(Key(reducer=key.reducer).initial)})",
            )
            for name, key in self.state.items()
            if key.reducer
        }
        return f"{state} | {update}" + (f" | {code.mapping(reduced)}" if reduced else "")

    @cached_property
    def places(self) -> list[tuple[NodeView, NodeView | None]]:
        """Return (node, None) for each linked node, and (target, mapping node) for each map.

        This is for frameworks that wire the target of a map differently from an ordinary node.
        """
        mappers = [node for node in self.nodes.values() if node.spec.map_]
        mapped = [(self.nodes.get(node.spec.map_.to), node) for node in mappers if node.spec.map_]
        linked = {
            *(name for names in self.links.static.values() for name in names),
            *(name for route in self.routes for name in route.targets),
            *(name for node in self.nodes.values() for name in node.spec.goto),
        }
        only_mapped = {node.name for node, _ in mapped if node} - linked
        plain = [(node, None) for node in self.nodes.values() if node.name not in only_mapped]
        return [*plain, *((node, mapper) for node, mapper in mapped if node)]

    def narrowed(self, state: str) -> str:
        """Return the source of the mapping `state`, limited to this graph's keys."""
        return f"{{key: {state}[key] for key in {code.literal(list(self.state))} if key in {state}}}"

    def gained(self, subgraph: "GraphView", before: str, after: str) -> str:
        """Return the source of the update made by a run of `subgraph`, for code that emulates subgraphs.

        The update has only the changed keys, so that it does not undo a parallel branch's writes.
        """
        shared = {name: key.reducer for name, key in self.state.items() if name in subgraph.state}
        gains = {
            name: _GAINS[reducer].format(
                old=f"{before}[{code.literal(name)}]", new=f"{after}[{code.literal(name)}]"
            )
            for name, reducer in shared.items()
            if reducer in _GAINS and subgraph.state[name].reducer == reducer
        }
        others = code.literal([name for name in shared if name not in gains])
        changed = f"{{key: {after}[key] for key in {others} if {after}.get(key) != {before}.get(key)}}"
        if not gains:
            return changed
        return code.mapping(gains) if gains.keys() == shared.keys() else f"{changed} | {code.mapping(gains)}"
