"""Finds in an app's source the nodes that a router or a node can send the run to."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from verify_claims_worker.own.functions import Function, Made
from verify_claims_worker.protocol import Message


@dataclass(frozen=True)
class Targets:
    command: type
    """The framework's class with a `goto`."""
    send: type
    """The framework's class with a `node`."""

    def name_of(self, target: Any) -> str:
        name = target.node if isinstance(target, self.send) else target  # type: ignore[attr-defined]
        return str(getattr(name, "value", name))

    def of_router(
        self, own: Sequence[Function], path_map: Mapping[Any, Any], nodes: Sequence[str], *, is_closed: bool
    ) -> dict[str, Message | None]:
        """Return each target, and where the router returns it if the source shows that.

        With `is_closed`, the router may return only the keys of `path_map`, and sends.
        """
        ends = {self.name_of(key): self.name_of(end) for key, end in path_map.items()}
        found: dict[str, Message | None] = {}
        for value, at in _results(own):
            for label, where in self._names(value, at):
                target = label if isinstance(value, Made) else ends.get(label, "" if is_closed else label)
                if target in nodes:
                    found.setdefault(target, where)
        # A router that returns a value of the state can go anywhere, whatever else it returns.
        is_open = not found or any(_is_unknown(one, result) for one in own for result in one.results())
        others = ends.values() or (map(self.name_of, nodes) if is_open else ())
        return found | {name: None for name in others if name not in found}

    def of_node(self, own: Sequence[Function]) -> Iterator[tuple[str, Message, Made]]:
        """Yield each target of the commands and sends that a node returns, where it is, and its call."""
        for value, at in _results(own):
            if isinstance(value, Made):
                chosen = value.argument("goto") if value.maker is self.command else [(value, at)]
                yield from ((name, where, value) for one in chosen for name, where in self._names(*one))

    def _names(self, value: Any, where: Message) -> Iterator[tuple[str, Message]]:
        if isinstance(value, Made):
            for found in value.argument("node", 0) if value.maker is self.send else ():
                yield from self._names(*found)
        elif type(value) in (list, tuple):
            yield from (found for item in value for found in self._names(item, where))
        elif isinstance(getattr(value, "_value_", value), (str, int)):
            yield self.name_of(value), where


def _results(own: Sequence[Function]) -> Iterator[tuple[Any, Message]]:
    return (found for function in own for result in function.results() for found in function.values(result))


def _is_unknown(function: Function, result: ast.expr) -> bool:
    if isinstance(result, ast.IfExp):
        return _is_unknown(function, result.body) or _is_unknown(function, result.orelse)
    is_empty = isinstance(result, (ast.List, ast.Tuple)) and not result.elts
    return not is_empty and not list(function.values(result))
