"""Tracks the value of each name at one point in a page."""

import ast

from verify_claims_worker.docs.values import Value, either

Scope = dict[str, Value]
"""Maps a name, or an assigned or narrowed dotted name, to its value. None means an unknown value."""


def dotted_name(node: ast.expr) -> str | None:
    if isinstance(node, ast.Attribute):
        return (holder := dotted_name(node.value)) and f"{holder}.{node.attr}"
    if isinstance(node, ast.NamedExpr):
        return node.target.id
    if isinstance(node, ast.Subscript) and isinstance(node.slice, (ast.Constant, ast.UnaryOp, ast.Name)):
        return (holder := dotted_name(node.value)) and f"{holder}.[{ast.unparse(node.slice)}]"
    return node.id if isinstance(node, ast.Name) else None


def bind(scope: Scope, name: str, value: Value) -> None:
    if name in scope:
        for stale in [key for key in scope if key.startswith(f"{name}.")]:
            del scope[stale]
    scope[name] = value


def merge_scopes(branches: list[Scope]) -> Scope:
    """Return the scope after any of the branches. A name bound in only some branches keeps their value."""
    result = dict(branches[0])
    for branch in branches[1:]:
        for name in [name for name in result if "." in name and name not in branch]:
            result[name] = None
        for name, value in branch.items():
            if name not in result:
                result[name] = None if "." in name else value
            elif result[name] is not value:
                result[name] = either([result[name], value])
    return result
