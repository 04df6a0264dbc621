"""The view of a whole scenario that templates receive."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from packaging.version import Version

from verify_claims._programs import code
from verify_claims._programs.graphs import GraphView, RouteView
from verify_claims._programs.nodes import Callee, NodeView
from verify_claims._workflows.language import END, Node
from verify_claims._workflows.scenario import WorkflowScenario, WorkflowStep
from verify_claims._workflows.workflow import Level, Workflow

Store = Literal["memory", "file", "postgres"]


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
    """What rendering needs besides the scenario."""

    async_nodes: bool
    version: str | None
    store: Store | None
    callee: Callable[[Workflow, str], Callee]


class ProgramView:
    def __init__(self, scenario: WorkflowScenario, features: list[str], setting: Setting) -> None:
        self._scenario = scenario
        self._features = features
        self._setting = setting
        self._names = code.Identifiers()
        self._builders: dict[tuple[Workflow, tuple[str, ...]], str] = {}
        self._classes: dict[int, str] = {}
        self.store = setting.store
        self.durability = scenario.setup.durability
        self.idiom = scenario.idiom
        self.races = scenario.setup.races
        self.streams: list[StreamView] = []
        for workflow in scenario.workflows:
            for level in reversed(workflow.levels):
                self._builders[workflow, level.path] = self._names.new("build", *level.path)
        self.graphs = [self._graph(flow, level) for flow in scenario.workflows for level in flow.levels]
        """Each subgraph comes before the graph that contains it."""
        self.steps = [self._call(step) for step in scenario.steps]

    def uses(self, *features: str) -> bool:
        return any(feature in self._features for feature in features)

    def calls(self, *functions: str) -> bool:
        return any(step.function in functions for step in self.steps)

    def older_than(self, version: str) -> bool:
        return self._setting.version is not None and Version(self._setting.version) < Version(version)

    def declared(self, state: str) -> str:
        """Return the source of the mapping `state`, limited to the declared keys."""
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
        """Return whether a node or a step needs the framework's async entry points."""
        return any(part.asynchronous for part in self.nodes) or any(
            step.asynchronous for step in self._scenario.steps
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

    def _call(self, step: WorkflowStep) -> Call:
        function: str = step.verb
        if step.mode is not None:
            function = self._stream(step.mode, step).function
        elif step.verb == "resume" and step.value is None:
            function = "proceed"
        arguments = [] if step.value is None else [step.value]
        keywords = {"thread": step.thread} if self.store and step.thread != "main" else {}
        return Call(self._builders[step.workflow, ()], function, arguments, keywords)

    def _stream(self, mode: str, step: WorkflowStep) -> StreamView:
        wanted = (mode, step.native, step.asynchronous)
        for stream in self.streams:
            if (stream.mode, stream.native, stream.asynchronous) == wanted:
                return stream
        self.streams.append(StreamView(self._names.new("stream", mode), *wanted))
        return self.streams[-1]
