"""Works out how a condition narrows the names in it."""

import ast
from collections.abc import Callable
from typing import Any

from verify_claims_worker.docs import annotations, choices, members
from verify_claims_worker.docs.scope import Scope, dotted_name
from verify_claims_worker.docs.values import Method, OneOf, Value, either
from verify_claims_worker.introspection import source

Infer = Callable[[ast.expr], Value]


def implied(test: ast.expr, holds: bool, instance_of: Infer, source_of: Infer) -> Scope:
    """Return the narrowed names, given that the already analysed `test` evaluates to `holds`.

    `source_of` gives an attribute's holder, and a call's callee.
    """
    match test:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return implied(operand, not holds, instance_of, source_of)
        case ast.BoolOp(op=operator, values=sides):
            parts = [implied(side, holds, instance_of, source_of) for side in sides]
            known = {name: value for part in parts for name, value in part.items()}
            if isinstance(operator, ast.And) == holds:
                return known
            return {name: either(part.get(name) for part in parts) for name in known}
        case ast.Call(func=ast.Name("isinstance"), args=[subject, kinds]) if holds:
            return {name: instance_of(kinds)} if (name := dotted_name(subject)) else {}
        case ast.Call(args=[subject, *_]) if holds and (name := dotted_name(subject)):
            return dict.fromkeys([name], guarded[0]) if (guarded := _guarded(source_of(test))) else {}
        case ast.Compare(left=ast.Call(func=ast.Name("type"), args=[subject])):
            return {name: None} if (name := dotted_name(subject)) else {}
        case ast.Compare(
            left=ast.Attribute(subject, tag) as left, ops=[operator], comparators=[ast.Constant(given)]
        ):
            if isinstance(operator, ast.Eq if holds else ast.NotEq) and (name := dotted_name(subject)):
                return {name: tagged} if (tagged := _tagged(source_of(left), tag, given)) else {}
    return {}


def _guarded(callee: Value) -> list[Value]:
    """Return `[X]` for a function that is declared to return `TypeIs[X]` or `TypeGuard[X]`."""
    function: Any = callee.function if isinstance(callee, Method) else getattr(callee, "thing", None)
    node = source.definition(function)
    match node and node.returns:
        case ast.Subscript(value=head, slice=narrowed) if ast.unparse(head).endswith(("TypeIs", "TypeGuard")):
            return [annotations.from_syntax(narrowed, annotations.module_context(function.__globals__))]
    return []


def _tagged(union: Value, tag: str, given: object) -> Value:
    """Return the members of a union whose `Literal` attribute `tag` may be `given`."""
    if not isinstance(union, OneOf):
        return None
    found = [(option, members.resolve(option, tag)) for option in union.options]
    allowed = [(option, choices.allowed_by(tagged[0]) if tagged else ()) for option, tagged in found]
    return either(option for option, values in allowed if not values or given in values)
