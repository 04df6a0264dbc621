"""Finds deprecations without calling anything."""

import ast
import contextlib
import functools
import inspect
import re
import types
from typing import Any

from verify_claims_worker.introspection import source


def find_notice(thing: Any) -> str | None:
    """Return the possibly empty deprecation notice of a class or function, or None if there is none."""
    if issubclass(type(thing), type):
        notice = vars(thing).get("__deprecated__")  # a subclass of a deprecated class is not deprecated
        return notice if isinstance(notice, str) else _unconditional(vars(thing).get("__init__"))
    if type(thing) is not types.FunctionType:
        return None
    notice = vars(thing).get("__deprecated__")
    return notice if isinstance(notice, str) else _unconditional(thing)


def _unconditional(function: Any) -> str | None:
    while type(function) is types.FunctionType:
        # Check the code's names first: most functions never warn, and their files need no parsing.
        node = source.definition(function) if _may_warn(function) else None
        if node and (notice := _notice(node.body)) is not None:
            return notice
        function = vars(function).get("__wrapped__")
    return None


def _may_warn(function: types.FunctionType) -> bool:
    return any("warn" in name for name in function.__code__.co_names)


@functools.cache
def find_keyword_notices(function: Any) -> dict[str, str]:
    """Map each keyword that always makes the function warn to its deprecation notice."""
    node = source.definition(function) if inspect.isfunction(function) and _may_warn(function) else None
    notices: dict[str, str] = {}
    keys: dict[str, str] = {}
    for statement in node.body if node else []:
        if isinstance(statement, ast.Assign) and (key := _key(statement.value)):
            keys[ast.unparse(statement.targets[0])] = key
        elif isinstance(statement, ast.If) and (notice := _notice(statement.body)) is not None:
            key = _given(statement.test) or ""
            notices[keys.get(key, key)] = notice
    return notices


def _given(test: ast.expr) -> str | None:
    """Return the keyword, if `test` only checks whether the keyword was given."""
    match test:
        case ast.Name(id=name) | ast.Compare(left=ast.Constant(str(name)), ops=[ast.In()]):
            return name
        case ast.Compare(left=inner, ops=[ast.IsNot()]) | ast.NamedExpr(value=inner):
            return _given(inner)
    return _key(test)


def _key(value: ast.expr) -> str | None:
    match value:
        case ast.Call(func=ast.Attribute(attr="get" | "pop"), args=[ast.Constant(str(key)), *_]):
            return key
    return None


def _notice(body: list[ast.stmt]) -> str | None:
    for statement in body:
        if any(isinstance(node, ast.Return) for node in source.statements([statement], nested=False)):
            return None
        call = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(call, ast.Call) and re.search(r"^[^(]*warn.*deprecat", ast.unparse(call).lower()):
            with contextlib.suppress(IndexError, ValueError):
                return str(ast.literal_eval(call.args[0]))
            return ""
    return None
