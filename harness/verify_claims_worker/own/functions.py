"""Reads a function of the app: where it is, what its names refer to, and which values it can give."""

import ast
import contextlib
import enum
import functools
import inspect
import itertools
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify_claims_worker.own.coverage import app_file
from verify_claims_worker.protocol import Message

NOWHERE: Message = {"file": None, "line": None}
_DEEPEST = 12  # each reassigned variable multiplies the paths
_MOST_VALUES = 200
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def caller() -> Message:
    """Return the file and line of the app's code that led to this call."""
    frame: Any = sys._getframe(1)
    while frame and not app_file(frame.f_code.co_filename):
        frame = frame.f_back
    return {"file": app_file(frame.f_code.co_filename), "line": frame.f_lineno} if frame else NOWHERE


@dataclass(frozen=True, eq=False)
class Function:
    file: str
    tree: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    names: dict[str, Any]
    """The values of its globals, of its closure, and of the parameters that are already bound."""

    def where(self, node: Any = None) -> Message:
        return {"file": self.file, "line": (node or self.tree).lineno}

    def results(self) -> list[ast.expr]:
        if isinstance(self.tree, ast.Lambda):
            return [self.tree.body]
        return [one.value for one in _own_nodes(self.tree) if isinstance(one, ast.Return) and one.value]

    def values(self, node: ast.expr, within: tuple[ast.AST, ...] = ()) -> Iterator[tuple[Any, Message]]:
        """Yield each value that the expression is known to be able to have or hold, and where it is named.

        A call of a class or of a library's function gives a `Made`.
        """
        if node in within or len(within) > _DEEPEST:
            return
        if node not in self._known:  # without this, helpers that call helpers take exponential time
            self._known[node] = list(itertools.islice(self._find(node, (*within, node)), _MOST_VALUES))
        yield from self._known[node]

    @functools.cached_property
    def _known(self) -> dict[ast.expr, list[tuple[Any, Message]]]:
        return {}

    def _find(self, node: ast.expr, within: tuple[ast.AST, ...]) -> Iterator[tuple[Any, Message]]:
        if isinstance(node, ast.Constant):
            yield node.value, self.where(node)
        elif isinstance(node, ast.Name) and (assigned := self._assigned.get(node.id)):
            for value in assigned:
                yield from self.values(value, within)
        elif isinstance(node, ast.Name) and node.id in self.names:
            yield self.names[node.id], self.where(node)
        elif isinstance(node, ast.Attribute):
            for owner, _ in self.values(node.value, within):
                with contextlib.suppress(AttributeError):
                    yield _attribute(owner, node.attr), self.where(node)
        elif isinstance(node, ast.Subscript):
            yield from self._items(node.value, node.slice, within)
        elif isinstance(node, ast.Call):
            yield from self._returned(node, within)
        else:
            for part in _alternatives(node):
                yield from self.values(part, within)

    def _items(
        self, table: ast.expr, key: ast.expr, within: tuple[ast.AST, ...]
    ) -> Iterator[tuple[Any, Message]]:
        for found, where in self.values(table, within):
            if type(found) is dict and isinstance(key, ast.Constant):
                yield from [(found[key.value], where)] if key.value in found else ()
            elif type(found) in (dict, list, tuple):
                yield from ((item, where) for item in (found.values() if type(found) is dict else found))
            else:
                yield found, where

    def _returned(self, call: ast.Call, within: tuple[ast.AST, ...]) -> Iterator[tuple[Any, Message]]:
        if isinstance(call.func, ast.Attribute) and call.func.attr == "get" and call.args:
            yield from self._items(call.func.value, call.args[0], within)
            for default in call.args[1:]:
                yield from self.values(default, within)
        for called, _ in self.values(call.func, within):
            if helper := read(called):
                for result in helper.results():
                    yield from helper.values(result, within)
            else:
                yield Made(called, call, self), self.where(call)

    @functools.cached_property
    def _assigned(self) -> dict[str, list[ast.expr]]:
        """The expressions that the function puts in each local variable."""
        found: dict[str, list[ast.expr]] = {}
        for node in ast.walk(self.tree):
            targets: list[Any] = []
            if isinstance(node, (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.NamedExpr)) and node.value:
                targets, value = node.targets if isinstance(node, ast.Assign) else [node.target], node.value
            elif isinstance(node, (ast.For, ast.comprehension)):
                targets, value = [node.target], ast.Subscript(node.iter, ast.Slice())
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
                targets = [node.func.value] if node.func.attr in ("append", "extend") else []
                value = node.args[0]
            for name in (target.id for target in targets if isinstance(target, ast.Name)):
                found.setdefault(name, []).append(value)
        return found

    def reached(self) -> list["Function"]:
        """Return this function, and each of the app's functions that it names, directly or not."""
        found = [self]
        for function in found:
            for node in ast.walk(function.tree):
                for value, _ in function.values(node) if isinstance(node, (ast.Name, ast.Attribute)) else ():
                    if (other := read(value)) and all(other.tree is not known.tree for known in found):
                        found.append(other)
        return found


@dataclass(frozen=True)
class Made:
    """What a call gives, where the called object is not one of the app's functions."""

    maker: Any
    call: ast.Call
    function: Function

    def argument(self, name: str, position: int | None = None) -> Iterator[tuple[Any, Message]]:
        given = [one.value for one in self.call.keywords if one.arg == name]
        for node in given or ([] if position is None else self.call.args[position : position + 1]):
            yield from self.function.values(node, (self.call,))


_functions: dict[tuple[Any, ...], Function] = {}


def read(called: Any) -> Function | None:
    """Return the app's own function behind a callable, such as a method, a partial or a decorated one."""
    bound: list[Any] = []
    named: dict[str, Any] = {}
    for _ in range(20):
        kind = type(called)
        if kind is functools.partial:
            bound, named, called = [*called.args, *bound], called.keywords | named, called.func
        elif kind is types.MethodType:
            bound, called = [called.__self__, *bound], called.__func__
        elif inspect.getattr_static(called, "__wrapped__", None) and not issubclass(kind, type):
            called = called.__wrapped__
        elif type(call := inspect.getattr_static(kind, "__call__", None)) is types.FunctionType:
            bound, called = [called, *bound], call
        else:
            break
    if type(called) is not types.FunctionType or not (file := app_file(called.__code__.co_filename)):
        return None
    code = called.__code__
    if (tree := _definitions(code.co_filename).get((code.co_firstlineno, code.co_name))) is None:
        return None
    parameters = code.co_varnames[: code.co_argcount]
    names = {name: value for name, value in called.__globals__.items() if name not in code.co_varnames}
    for name, cell in zip(code.co_freevars, called.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # the cell is empty
            names[name] = cell.cell_contents
    names |= zip(reversed(parameters), reversed(called.__defaults__ or ()), strict=False)
    names |= (called.__kwdefaults__ or {}) | dict(zip(parameters, bound, strict=False)) | named
    key = called, *map(id, (*bound, *named.values()))
    return _functions.setdefault(key, Function(file, tree, names))


@functools.cache
def _definitions(path: str) -> dict[tuple[int, str], Any]:
    """Return the file's functions by the first line and the name that their code objects have."""
    nodes = [node for node in ast.walk(ast.parse(Path(path).read_bytes())) if isinstance(node, _DEFINITIONS)]
    return {
        ([*getattr(node, "decorator_list", ()), node][0].lineno, getattr(node, "name", "<lambda>")): node
        for node in nodes
    }


def _attribute(owner: Any, name: str) -> Any:
    """Return the attribute without running a property."""
    owner = owner.maker if type(owner) is Made else owner  # an instance has its class's methods
    found = inspect.getattr_static(owner, "_value_" if name == "value" and _is_member(owner) else name)
    if type(found) in (staticmethod, classmethod):
        return found.__get__(None, owner if inspect.isclass(owner) else type(owner))
    is_method = type(found) is types.FunctionType and inspect.getattr_static(type(owner), name, None) is found
    return types.MethodType(found, owner) if is_method else found


def _is_member(value: Any) -> bool:
    return issubclass(type(value), enum.Enum)


def _alternatives(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.IfExp):
        return [node.body, node.orelse]
    if isinstance(node, (ast.BoolOp, ast.Dict)):
        return node.values
    if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        return node.elts
    if isinstance(node, (ast.ListComp, ast.GeneratorExp, ast.SetComp)):
        return [node.elt]
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    return [node.value] if isinstance(node, (ast.Await, ast.Starred, ast.NamedExpr)) else []


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _DEFINITIONS):
            yield child
            yield from _own_nodes(child)
