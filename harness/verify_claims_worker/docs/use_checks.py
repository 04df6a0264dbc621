"""Checks what a page does with a value: awaits it, loops over it, enters it, calls it or compares it."""

import ast
import enum
from collections.abc import Iterable
from dataclasses import replace

from verify_claims_worker.docs import calls, choices, coroutines, forms, members
from verify_claims_worker.docs.notes import Fault, Notes
from verify_claims_worker.docs.page_history import PageHistory
from verify_claims_worker.docs.values import (
    Instance,
    Live,
    Method,
    Value,
    class_in,
    is_coroutine,
    label_of,
    options_of,
    path_of,
)
from verify_claims_worker.introspection import absence, callees, instances, source
from verify_claims_worker.introspection.fields import model_config


class UseChecks:
    def __init__(self, notes: Notes, history: PageHistory) -> None:
        self._notes = notes
        self._history = history
        self.sources: dict[ast.expr, Value] = {}
        """The callee of each call, and the holder of each attribute, that has been analysed."""

    def form(self, node: ast.expr, value: Value, form: forms.Form) -> None:
        callee = self.sources.get(node) if isinstance(node, ast.Call) else None
        concerned, fault = forms.check(value, form, callee)
        if fault and self._may_be_another(node, callee, value):
            fault = replace(fault, sure=False)
        if concerned:
            self._notes.use(node.lineno, node.col_offset, form, fault)

    def result(self, call: ast.Call, callee: Value, value: Value) -> None:
        """Check that a call's coroutine is awaited."""
        if not isinstance(callee, (Live, Method)) or not label_of(callee):
            return
        # `Class.method(x)` and `method(...)` only refer to the method.
        if isinstance(callee, Method) and callee.binding == "unbound":
            return

        def reported(name: str) -> bool:
            found = members.resolve(value, name)
            return bool(found and found[1])

        fault = None
        if is_coroutine(value) and coroutines.never_awaited(call, self._history.from_here(), reported):
            refers = len(call.args) == 1 and calls.is_placeholder(call.args[0])
            fault = forms.never_awaited(
                callee, sure=not refers and not self._may_be_another(call, callee, value)
            )
        self._notes.aside(call.func.end_lineno or call.lineno, call.func.end_col_offset or 0, "result", fault)

    def called(self, node: ast.expr, value: Value) -> None:
        if not isinstance(node, ast.Attribute) or node not in self.sources:
            return
        holder = self.sources[node]
        fault = forms.called_attribute(holder, node.attr, value)
        if fault and not self._history.may_add(holder, node.attr):
            self._notes.use(node.end_lineno or node.lineno, node.end_col_offset or 0, "()", fault)

    def compared(self, node: ast.expr, value: Value, others: Iterable[ast.expr]) -> None:
        """Check the constants that an attribute is compared with, or set to."""
        if not isinstance(node, ast.Attribute) or not (allowed := choices.allowed_by(value)):
            return
        holder = self.sources.get(node)
        owners = [part for part in options_of(holder) if isinstance(part, Instance) and label_of(part)]
        if not owners:
            return
        for other in others:
            if (given := choices.constant(other)) is None:
                continue
            kind = owners[0].kind
            fault = choices.outside(
                given, allowed, Fault("value", absence.label(kind), node.attr, path_of(kind))
            )
            if fault and (
                self._may_be_valid(node, owners, str(given)) or self._history.may_extend(holder, node.attr)
            ):
                fault = replace(fault, sure=False)
            self._notes.use(other.lineno, other.col_offset, "value", fault)

    def assigned(self, node: ast.Attribute, declared: Value, constant: ast.expr) -> None:
        """Check `x.name = "text"`, unless a setter or a validator may convert the value."""
        kinds = [part.kind for part in options_of(self.sources[node]) if isinstance(part, Instance)]
        converts = any(
            hasattr(callees.inherited(kind, node.attr), "__set__")
            or model_config(kind).get("validate_assignment")
            for kind in kinds
        )
        if not converts:
            self.compared(node, declared, [constant])

    def member(self, node: ast.Subscript, holder: Value) -> None:
        """Check `Enum["NAME"]`."""
        kind, name = class_in(holder), choices.constant(node.slice)
        if type(kind) is enum.EnumMeta and isinstance(name, str) and label_of(holder):
            found = members.resolve(holder, name)
            self._notes.use(node.slice.lineno, node.slice.col_offset, name, found and found[1])

    def _may_be_valid(self, node: ast.expr, owners: list[Instance], given: str) -> bool:
        """Return whether a subclass has the value, or another class that a reused name may stand for."""
        if any(
            not owner.exact and instances.subclass_mentions(owner.kind, given, instances.QUOTED)
            for owner in owners
        ):
            return True
        package = source.package_of(owners[0].kind)
        return self._history.is_from_earlier(node) and source.mentions(package, given, instances.QUOTED)

    def _may_be_another(self, node: ast.expr, callee: Value, value: Value) -> bool:
        """Return whether the page may mean its own subclass, or the async or blocking twin of a class."""
        maker = callee or (value.maker if isinstance(value, Instance) else None)
        subject = maker.receiver if isinstance(maker, Method) else value
        if isinstance(maker, Method) and (self._history.may_add(subject, maker.name)):
            return True
        if not isinstance(subject, Instance) or not self._history.is_from_earlier(node):
            return False
        others = {other.kind for other in self._history.earlier_values(node)} - {subject.kind}
        if isinstance(maker, Method):
            others = {kind for kind in others if callees.inherited(kind, maker.name) is not source.NOTHING}
        return bool(others) or forms.has_twin_class(subject.kind)
