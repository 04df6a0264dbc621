"""A scenario as templates see it."""

import keyword
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from packaging.version import Version

from verify_claims._programs import code
from verify_claims._programs.nodes import Callee, NodeView
from verify_claims._workflows.language import END, Key, Node
from verify_claims._workflows.links import Links
from verify_claims._workflows.scenario import Action, Scenario
from verify_claims._workflows.workflow import Level, Workflow

Store = Literal["memory", "file"]
_MERGES = {"append": "{old} + {new}", "add": "{old} + {new}", "merge": "{old} | {new}"}
_GAINS: dict[str | None, str] = {"append": "{new}[len({old}):]", "add": "{new} - {old}"}


@dataclass(frozen=True)
class RouteView:
    source: str
    function: str
    cases: list[tuple[str | None, list[str]]]
    """The source of each condition, and its targets. The last has no condition."""
    targets: list[str]

    def body(self, spell: Callable[[list[str]], str] = code.target) -> str:
        """Its statements, not indented. They read the mapping `state`, and return where to go."""
        return "\n".join(
            f"if {condition}:\n    return {spell(to)}" if condition else f"return {spell(to)}"
            for condition, to in self.cases
        )


@dataclass(frozen=True)
class GraphView:
    function: str
    """The identifier of the function that builds it."""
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
    """`default`, `key` or `input` if every node is cached, and else `none`."""
    reads: Mapping[str, list[str]]
    """For `key` and `input`: the keys that each node reads."""

    @property
    def plain_keys(self) -> bool:
        """Whether each key can be written as an attribute of a class."""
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
        """For each target of a map, the nodes that map to it."""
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
        """The source of `state` with `update` applied, for code that must apply the reducers itself."""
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
        """Each node that a link leads to, with None, and each map's target, with the node that maps.

        For frameworks in which the target of a map is wired differently from an ordinary node.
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
        """The source of the mapping `state`, with this graph's keys alone."""
        return f"{{key: {state}[key] for key in {code.literal(list(self.state))} if key in {state}}}"

    def gained(self, subgraph: "GraphView", before: str, after: str) -> str:
        """The source of the update that a run of `subgraph` amounts to, for code that must nest it itself.

        It holds only what changed, so that it undoes nothing that a parallel branch has written meanwhile.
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
        return changed + (f" | {code.mapping(gains)}" if gains else "")


@dataclass(frozen=True)
class StreamView:
    function: str
    mode: str
    native: bool
    asynchronous: bool


@dataclass(frozen=True)
class Call:
    """One step, as a call of a generated function on the graph that `build` returns."""

    build: str
    function: str
    arguments: list[Any]
    keywords: dict[str, Any]


@dataclass(frozen=True)
class Setting:
    """What rendering needs to know beyond the scenario."""

    async_nodes: bool
    version: str | None
    store: Store | None
    callee: Callable[[Workflow, str], Callee]


class ProgramView:
    def __init__(self, scenario: Scenario, features: list[str], setting: Setting) -> None:
        self._scenario = scenario
        self._features = features
        self._setting = setting
        self._names = code.Identifiers()
        self._builders: dict[tuple[Workflow, tuple[str, ...]], str] = {}
        self._classes: dict[int, str] = {}
        self.store = setting.store
        self.durability = scenario.setup.durability
        self.streams: list[StreamView] = []
        for workflow in scenario.workflows:
            for level in reversed(workflow.levels):
                self._builders[workflow, level.path] = self._names.new("build", *level.path)
        self.graphs = [self._graph(flow, level) for flow in scenario.workflows for level in flow.levels]
        """Subgraphs come before the graph that holds them."""
        self.steps = [self._call(action) for action in scenario.actions]

    def uses(self, *features: str) -> bool:
        return any(feature in self._features for feature in features)

    def calls(self, *functions: str) -> bool:
        return any(step.function in functions for step in self.steps)

    def older_than(self, version: str) -> bool:
        return self._setting.version is not None and Version(self._setting.version) < Version(version)

    def declared(self, state: str) -> str:
        """The source of the mapping `state`, narrowed to the declared keys."""
        return f"{{key: {state}[key] for key in {code.literal(self._scenario.keys)} if key in {state}}}"

    def subgraph(self, node: NodeView) -> GraphView:
        return next(graph for graph in self.graphs if graph.function == node.function)

    @cached_property
    def nodes(self) -> list[NodeView]:
        return [node for graph in self.graphs for node in graph.bodies]

    @cached_property
    def reducers(self) -> set[str]:
        return {key.reducer for graph in self.graphs for key in graph.state.values() if key.reducer}

    @cached_property
    def asynchronous(self) -> bool:
        """Whether a node or a step needs the framework's asynchronous entry points."""
        return any(part.asynchronous for part in self.nodes) or any(
            action.asynchronous for action in self._scenario.actions
        )

    def _graph(self, workflow: Workflow, level: Level) -> GraphView:
        file, top = workflow.file, not level.path
        defaults = {name: key.initial for name, key in level.state.items() if name not in file.state}
        declares = id(level.state) not in self._classes
        if declares:
            self._classes[id(level.state)] = self._names.new("State")
        nodes = level.graph.nodes
        return GraphView(
            function=self._builders[workflow, level.path],
            state_class=self._classes[id(level.state)],
            declares_state=declares,
            state=level.state,
            nodes={name: self._node(workflow, level, name, nodes[name], defaults) for name in nodes},
            routes=[self._route(level, source, defaults) for source in level.graph.routes],
            links=level.links,
            top=top,
            limit=file.limit if top else None,
            validated=file.validate_,
            tasks=file.tasks if top else [],
            cache=file.cache if top else "none",
            reads={name: level.keys_read(name) for name in nodes if file.cache in ("key", "input")},
        )

    def _node(
        self, flow: Workflow, level: Level, name: str, spec: Node, defaults: dict[str, Any]
    ) -> NodeView:
        path = (*level.path, name)
        function = self._builders[flow, path] if spec.graph else self._names.new("node", *path)
        callee = self._setting.callee(flow, spec.call) if spec.call else None
        asynchronous = self._setting.async_nodes if spec.async_ is None else spec.async_
        asynchronous = asynchronous or bool(callee and callee.asynchronous)
        return NodeView(
            name, level.path_of(name), function, spec, asynchronous, callee, level.state, defaults
        )

    def _route(self, level: Level, source: str, defaults: dict[str, Any]) -> RouteView:
        cases = [
            (None if case.if_ is None else code.expression(case.if_, defaults), case.to)
            for case in level.graph.routes[source]
        ]
        if cases[-1][0] is not None:
            cases.append((None, [END]))
        return RouteView(
            source, self._names.new("route", *level.path, source), cases, level.links.routed(source)
        )

    def _call(self, action: Action) -> Call:
        function: str = action.verb
        if action.mode is not None:
            function = self._stream(action.mode, action).function
        elif action.verb == "resume" and action.value is None:
            function = "proceed"
        arguments = [] if action.value is None else [action.value]
        keywords = {"thread": action.thread} if self.store and action.thread != "main" else {}
        return Call(self._builders[action.workflow, ()], function, arguments, keywords)

    def _stream(self, mode: str, action: Action) -> StreamView:
        wanted = (mode, action.native, action.asynchronous)
        for stream in self.streams:
            if (stream.mode, stream.native, stream.asynchronous) == wanted:
                return stream
        self.streams.append(StreamView(self._names.new("stream", mode), *wanted))
        return self.streams[-1]
