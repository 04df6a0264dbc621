"""The views of a scenario for a Node adapter's templates. They generate JavaScript instead of Python."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Any

from verify_claims._errors import NoVerdict
from verify_claims._programs.graphs import GraphView, RouteView
from verify_claims._programs.node import code
from verify_claims._programs.node.expressions import Translator, float_keys
from verify_claims._programs.nodes import NodeView
from verify_claims._programs.views import ProgramView, Setting
from verify_claims._scenarios.faults import Effect
from verify_claims._workflows.language import END, Key, Node
from verify_claims._workflows.scenario import WorkflowScenario
from verify_claims._workflows.workflow import Level, Workflow

# The node keys that can be translated. A key that is new in the language must fail, not be ignored.
_KNOWN = {
    *("wait", "fail", "emit", "pause", "set_", "compute", "count", "call", "effect"),
    *("goto", "map_", "graph", "retry", "cache", "defer", "async_"),
}
_MERGES = {"append": "pyAdd", "add": "pyAdd", "merge": "pyMerge"}


def _parts(view: NodeView | GraphView) -> dict[str, Any]:
    return {field.name: getattr(view, field.name) for field in fields(view)}


@dataclass(frozen=True)
class JsNode(NodeView):
    translator: Translator | None = None

    @property
    def define(self) -> str:
        return "async function" if self.asynchronous else "function"

    @property
    def items(self) -> str:
        assert self.spec.map_ is not None
        return f"pyItems({code.read(self.spec.map_.over, self.defaults)})"

    @property
    def update(self) -> str:
        if self.callee:
            return "update"
        spec = self.spec
        items = {key: code.literal(value) for key, value in spec.set_.items()}
        items |= {key: self._computed(text) for key, text in spec.compute.items()}
        if spec.count is not None:
            adds = self.state.get(spec.count, Key()).reducer == "add"
            items[spec.count] = "1" if adds else self._computed(f"(state[{spec.count!r}] or 0) + 1")
        return code.mapping(items | self._stored_results())

    def _computed(self, text: str) -> str:
        assert self.translator is not None
        return self.translator.value(text)

    def body(self, *, finish: str = "", ask: str = "", emit: str = "") -> str:
        if unknown := self.spec.model_fields_set - _KNOWN:
            raise NoVerdict(f'the step "{min(unknown).rstrip("_")}" has no JavaScript form')
        counts = bool(self.spec.fail and self.spec.fail.times)
        lines = "\n".join([*self._work(ask, emit), finish or f"return {self.update};"])
        closure = f"{'async ' * self.asynchronous}({'attempt' * counts}) => {{"
        return (
            f"return trace({code.literal(self.path)}, state, {closure}\n{textwrap.indent(lines, '  ')}\n}});"
        )

    def _work(self, ask: str, emit: str) -> Iterator[str]:
        spec = self.spec
        if spec.wait and self.asynchronous:
            yield f"await new Promise((done) => setTimeout(done, {spec.wait * 1000:g}));"
        elif spec.wait:
            yield f"Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, {spec.wait * 1000:g});"
        if spec.fail:
            error = f"new Error({code.literal(f'{self.name} failed')})"
            failure = f"throw Object.assign({error}, {{ name: {code.literal(spec.fail.error)} }});"
            yield f"if (attempt <= {spec.fail.times}) {failure}" if spec.fail.times else failure
        if spec.emit is not None:
            yield f"{emit.replace('{value}', code.literal(spec.emit))};"
        if spec.effect:
            yield self._effect(spec.effect)
        if spec.pause and spec.pause.at == "inside":
            yield f"const answer = {ask.replace('{value}', code.literal(spec.pause.ask))};"
        if callee := self.callee:
            offered = [*["ask"] * callee.asks, *["emit: (event) => events.push(event)"] * callee.emits]
            yield from ["const events = [];"] * callee.emits
            yield f"const update = (await {callee.source}(state, {{ {', '.join(offered)} }})) ?? {{}};"
            yield from [f"for (const event of events) {emit.replace('{value}', 'event')};"] * callee.emits

    def _effect(self, effect: Effect) -> str:
        parts = [
            self._computed(f"str(state[{part!r}])") if index % 2 else code.literal(part)
            for index, part in enumerate(effect.id_parts)
            if part
        ]
        value = code.mapping({key: code.read(key, self.defaults) for key in effect.write})
        call = f"trace.effect({code.literal(self.path)}, {' + '.join(parts)}, {value});"
        return call if effect.into is None else f"const receipt = {call}"


class JsRoute(RouteView):
    def body(self, spell: Callable[[list[str]], str] = code.target) -> str:
        return "\n".join(
            f"if ({condition}) return {spell(to)};" if condition else f"return {spell(to)};"
            for condition, to in self.cases
        )


class JsGraph(GraphView):
    def reducer(self, name: str) -> str:
        """Return the source of the key's reducer, a function `(old, new)`."""
        return _MERGES[self.state[name].reducer or ""]

    def empty(self, name: str) -> str:
        """Return the source of the value that the key's reducer starts from."""
        return code.literal(Key(reducer=self.state[name].reducer).initial)

    def merged(self, state: str, update: str) -> str:
        def reduced(name: str) -> str:
            old, new = (
                f"pyGet({part}, {code.literal(name)}, {self.empty(name)})" for part in (state, update)
            )
            return f"{code.key(name)}: {self.reducer(name)}({old}, {new})"

        parts = [
            f"...{state}",
            f"...{update}",
            *(reduced(name) for name in self.state if self.state[name].reducer),
        ]
        return f"{{ {', '.join(parts)} }}"


class JsProgram(ProgramView):
    def __init__(self, scenario: WorkflowScenario, features: list[str], setting: Setting) -> None:
        self._float_keys = float_keys(scenario)
        super().__init__(scenario, features, setting)

    def declared(self, state: str) -> str:
        keys = code.literal(self._scenario.keys)
        return f"Object.fromEntries(Object.entries({state}).filter(([key]) => {keys}.includes(key)))"

    def _graph(self, workflow: Workflow, level: Level) -> GraphView:
        return JsGraph(**_parts(super()._graph(workflow, level)))

    def _node(
        self, flow: Workflow, level: Level, name: str, spec: Node, defaults: dict[str, Any]
    ) -> NodeView:
        view = super()._node(flow, level, name, spec, defaults)
        return JsNode(**_parts(view), translator=Translator(defaults, self._float_keys))

    def _route(self, level: Level, source: str, defaults: dict[str, Any]) -> RouteView:
        view, translator = super()._route(level, source, defaults), Translator(defaults, self._float_keys)
        cases = [
            (case.if_ and translator.condition(case.if_), case.to) for case in level.graph.routes[source]
        ]
        cases += [(None, [END])] if cases[-1][0] else []
        return JsRoute(view.source, view.function, cases, view.targets)
