"""Counts the uses of the target's objects that cannot be checked, and blames each on what hid it."""

import ast

from verify_claims_worker.docs.modules import Found
from verify_claims_worker.docs.notes import Notes
from verify_claims_worker.docs.scope import Scope, bind
from verify_claims_worker.docs.values import Instance, Lost, Value, label_of, options_of


class Unresolved:
    """Follows unknown values that came from the target, such as the result of a method declared as `Any`."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._hiders: dict[ast.expr, str] = {}

    def bind(self, scope: Scope, name: str, written: ast.expr) -> None:
        if written in self._hiders:
            scope[f"{name}.?"] = Lost(self._hiders[written])  # rebinding the name removes its dotted names

    def imported(self, scope: Scope, name: str, lost: Lost) -> None:
        bind(scope, name, None)
        scope[f"{name}.?"] = lost

    def name(self, scope: Scope, node: ast.Name) -> None:
        if scope[node.id] is None and isinstance(lost := scope.get(f"{node.id}.?"), Lost):
            self._hiders[node] = lost.hider

    def attribute(self, node: ast.Attribute, holder: Value, found: Found | None) -> None:
        value, fault = found or (None, None)
        hider = self._hider(node.value, holder)
        if hider and found is None:
            self._notes.miss(node.end_lineno or node.lineno, hider)
        if hider and value is None and not (fault and fault.sure):
            self._hiders[node] = hider

    def call(self, node: ast.Call, callee: Value, result: Value) -> None:
        if callee is None and (hider := self._hiders.get(node.func)):
            for line in (node.lineno, *(keyword.lineno for keyword in node.keywords if keyword.arg)):
                self._notes.miss(line, hider)
        self.through(node, node.func, callee, result)

    def through(self, node: ast.expr, inner: ast.expr, value: Value, result: Value) -> Value:
        """Return `result`, the value of `node`. If it is unknown, blame `inner` or its value."""
        maker = next((part.maker for part in options_of(value) if isinstance(part, Instance)), None)
        if result is None and (hider := self._hider(inner, value) or label_of(maker)):
            self._hiders[node] = hider
        return result

    def _hider(self, node: ast.expr, value: Value) -> str | None:
        return self._hiders.get(node) if value is None else label_of(value)
