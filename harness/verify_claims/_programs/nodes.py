"""The view of a node that templates receive. A node's body is the same on every framework."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from verify_claims._programs import code
from verify_claims._scenarios.faults import Effect
from verify_claims._workflows.language import Key, Node


@dataclass(frozen=True)
class Callee:
    """The user's function that a node calls."""

    source: str
    asynchronous: bool
    asks: bool
    emits: bool


@dataclass(frozen=True)
class NodeView:
    name: str
    path: str
    function: str
    """The name of the node's function. For a subgraph, the name of the function that builds it."""
    spec: Node
    asynchronous: bool
    callee: Callee | None
    state: Mapping[str, Key]
    defaults: Mapping[str, Any]

    @property
    def define(self) -> str:
        return "async def" if self.asynchronous else "def"

    @property
    def emits(self) -> bool:
        return self.spec.emit is not None or bool(self.callee and self.callee.emits)

    @property
    def items(self) -> str:
        """Return the source of the list that the node maps over."""
        assert self.spec.map_ is not None
        return code.read(self.spec.map_.over, self.defaults)

    @property
    def update(self) -> str:
        """Return the source of the node's update, for use inside its body."""
        if self.callee:
            return "update"
        spec = self.spec
        items = {key: code.literal(value) for key, value in spec.set_.items()}
        items |= {key: code.expression(text, self.defaults) for key, text in spec.compute.items()}
        if spec.count is not None:
            adds = self.state.get(spec.count, Key()).reducer == "add"
            items[spec.count] = "1" if adds else f"({code.read(spec.count, self.defaults)} or 0) + 1"
        return code.mapping(items | self._stored_results())

    def _stored_results(self) -> dict[str, str]:
        """Map the keys that store the pause's answer and the effect's receipt to their source."""
        items = {}
        for step, variable in ((self.spec.pause, "answer"), (self.spec.effect, "receipt")):
            if step and step.into is not None:
                appends = self.state.get(step.into, Key()).reducer == "append"
                items[step.into] = f"[{variable}]" if appends else variable
        return items

    def body(self, *, finish: str = "", ask: str = "", emit: str = "") -> str:
        """Return the node's statements, not indented. They read the mapping `state`.

        The template supplies the framework's part. `finish` ends the body, and by default returns `update`.
        `ask` is the expression that pauses and gives the answer, and `emit` is the statement that sends an
        event. Both contain `{value}`.
        """
        counts = bool(self.spec.fail and self.spec.fail.times)
        lines = [*self._work(ask, emit), finish or f"return {self.update}"]
        head = f"with trace({code.literal(self.path)}, state){' as attempt' if counts else ''}:"
        return "\n".join([head, textwrap.indent("\n".join(lines), "    ")])

    def _work(self, ask: str, emit: str) -> Iterator[str]:
        spec = self.spec
        if spec.wait:
            yield f"await asyncio.sleep({spec.wait})" if self.asynchronous else f"time.sleep({spec.wait})"
        if spec.fail:
            failure = f"raise {spec.fail.error}({code.literal(f'{self.name} failed')})"
            yield f"if attempt <= {spec.fail.times}:\n    {failure}" if spec.fail.times else failure
        if spec.emit is not None:
            yield emit.replace("{value}", code.literal(spec.emit))
        if spec.effect:
            yield self._effect(spec.effect)
        if spec.pause and spec.pause.at == "inside":
            yield f"answer = {ask.replace('{value}', code.literal(spec.pause.ask))}"
        if self.callee:
            yield from _call(self.callee, emit)

    def _effect(self, effect: Effect) -> str:
        parts = [
            f"str({code.read(part, self.defaults)})" if index % 2 else code.literal(part)
            for index, part in enumerate(effect.id_parts)
            if part
        ]
        value = code.mapping({key: code.read(key, self.defaults) for key in effect.write})
        call = f"trace.effect({code.literal(self.path)}, {' + '.join(parts)}, {value})"
        return call if effect.into is None else f"receipt = {call}"


def _call(callee: Callee, emit: str) -> Iterator[str]:
    offered = [*["ask=ask"] * callee.asks, *["emit=events.append"] * callee.emits]
    call = f"{callee.source}(state, types.SimpleNamespace({', '.join(offered)}))"
    if callee.emits:
        yield "events = []"
    yield f"update = {'await ' * callee.asynchronous}{call} or {{}}"
    if callee.emits:  # emit afterwards, since a sync function cannot await a framework's emitter
        yield f"for event in events:\n    {emit.replace('{value}', 'event')}"
