"""Resolves which function a call reaches, through constructors, wrappers and names in source code."""

import ast
import contextlib
import inspect
import types
from typing import Any

from verify_claims_worker.introspection import source
from verify_claims_worker.introspection.kwargs_uses import uses_of
from verify_claims_worker.introspection.source import NOTHING


def is_class(thing: Any) -> bool:
    """Return whether this is a class. Unlike `isinstance`, trigger no proxy and reject `list[int]`."""
    return issubclass(type(thing), type)


def inherited(kind: type, name: str, after: type | None = None) -> Any:
    """Return the raw class attribute. With `after`, search as `super()` would from that class."""
    bases = kind.__mro__[kind.__mro__.index(after) + 1 :] if after in kind.__mro__ else kind.__mro__
    return next((vars(base)[name] for base in bases if name in vars(base)), NOTHING)


def plain_function(stored: Any) -> Any:
    return stored.__func__ if issubclass(type(stored), (staticmethod, classmethod)) else stored


def constructor(kind: type) -> Any:
    """Return the function that takes the arguments of `kind(...)`, or NOTHING if that is ambiguous."""
    if inherited(type(kind), "__call__") is not vars(type)["__call__"]:
        return NOTHING
    new, init = plain_function(inherited(kind, "__new__")), inherited(kind, "__init__")
    if not inspect.isfunction(new):
        return init if inspect.isfunction(init) or new is object.__new__ else NOTHING
    if init is object.__init__:
        return new
    # `@deprecated` adds a `__new__` that only warns. Any other `__new__` may pick a different subclass.
    return init if hasattr(new, "__deprecated__") else NOTHING


def unwrap(function: Any) -> Any:
    """Return the function beneath any decorators that forward their arguments unchanged."""
    for _ in range(20):
        inner = inspect.getattr_static(function, "__wrapped__", None)
        if inner is None or not _forwards_unchanged(function, inner):
            break
        function = inner
    return function


def _forwards_unchanged(wrapper: Any, inner: Any) -> bool:
    if not inspect.isfunction(wrapper):
        return source.is_standard(type(wrapper).__module__)
    if source.is_standard(wrapper.__globals__.get("__name__")):
        return "dispatch" not in vars(wrapper)  # `singledispatch` may pick a function with other arguments
    node = source.definition(wrapper)
    if node is None or node.args.vararg is None or node.args.kwarg is None or node.args.kwonlyargs:
        return False
    uses = uses_of(node, node.args.kwarg.arg)
    own = [*(arg.arg for arg in (*node.args.posonlyargs, *node.args.args)), f"*{node.args.vararg.arg}"]
    untouched = not (uses.keys or uses.changes or uses.escapes or uses.handed)
    return (
        untouched
        and bool(uses.spread)
        and not _rebinds(node, node.args.vararg.arg)
        and all(
            resolve(call.func, wrapper, None) is inner
            and [ast.unparse(argument) for argument in call.args] == own
            and len(call.keywords) == 1
            for call in uses.spread
        )
    )


def _rebinds(function: source.Function, name: str) -> bool:
    return any(_stores(node, name) for node in ast.walk(function))


def resolve(node: ast.expr, function: types.FunctionType, owner: type | None) -> Any:
    """Resolve `node` in the source of `function`. `owner` is the class that the function is called on."""
    match node:
        case ast.Name("cls") if owner and is_receiver(node, function):
            return owner
        case ast.Name(id=name):
            return _variable(name, function)
        case ast.Attribute(value=ast.Call(func=ast.Name("super")), attr=name):
            home = _variable("__class__", function)
            return plain_function(inherited(owner or home, name, home)) if is_class(home) else NOTHING
        case ast.Attribute(value=value, attr=name) if owner and is_receiver(value, function):
            stored = plain_function(inherited(owner, name))
            return stored if inspect.isfunction(stored) else NOTHING
        case ast.Attribute(value=value, attr=name) if kind := class_of_call(value, function):
            stored = plain_function(inherited(kind, name))
            return stored if inspect.isfunction(stored) else NOTHING
        case ast.Attribute(value=value, attr=name):
            holder = resolve(value, function, owner)
            if is_class(holder) or type(holder) is types.ModuleType:
                with contextlib.suppress(Exception):
                    return getattr(holder, name)
    return NOTHING


def class_of_call(node: ast.expr, function: types.FunctionType) -> type | None:
    """Return the class of `Class(…)`, or of a variable that only `x = Class(…)` or `with … as x` sets."""
    text = source.definition(function)
    if isinstance(node, ast.Name) and text and node.id not in inspect.signature(function).parameters:
        sources = [_source_of(part, node.id) for part in ast.walk(text)]
        stores = [part for part in ast.walk(text) if _stores(part, node.id)]
        node = next(filter(None, sources), node) if len(stores) == 1 else node
    kind = resolve(node.func, function, None) if isinstance(node, ast.Call) else NOTHING
    return kind if is_class(kind) and kind is not super and constructor(kind) is not NOTHING else None


def _source_of(node: ast.AST, name: str) -> ast.expr | None:
    match node:
        case (
            ast.Assign(targets=[target], value=value) | ast.withitem(optional_vars=target, context_expr=value)
        ):
            return value if target and _stores(target, name) else None
    return None


def _stores(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name and not isinstance(node.ctx, ast.Load)


def is_receiver(node: ast.expr, function: types.FunctionType) -> bool:
    first = function.__code__.co_varnames[: min(1, function.__code__.co_argcount)]
    return isinstance(node, ast.Name) and node.id in ("self", "cls") and (node.id,) == first


def _variable(name: str, function: types.FunctionType) -> Any:
    code = function.__code__
    if name in code.co_freevars and function.__closure__:
        with contextlib.suppress(ValueError):  # an empty cell
            return function.__closure__[code.co_freevars.index(name)].cell_contents
        return NOTHING
    node = source.definition(function)
    if node is None or _rebinds(node, name):
        return NOTHING
    if name in (*code.co_varnames, *code.co_cellvars):
        return source.imported_by(node.body, name, function.__globals__)
    return source.global_named(name, function.__globals__)
