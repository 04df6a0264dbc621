"""Reads and searches the source code of installed packages."""

import ast
import contextlib
import functools
import importlib.util
import re
import sys
import types
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from verify_claims_worker.introspection import importer

Function = ast.FunctionDef | ast.AsyncFunctionDef
NOTHING: Any = object()
"""The result of a lookup that cannot tell. `None` cannot serve, because it is a valid value."""


def is_standard(module: object) -> bool:
    """Return whether the named module is in the standard library."""
    return isinstance(module, str) and module.partition(".")[0] in sys.stdlib_module_names


def statements(body: Iterable[ast.AST], *, nested: bool = True) -> Iterator[ast.AST]:
    """Yield every statement at any depth. Without `nested`, skip the bodies of functions and classes."""
    for statement in body:
        yield statement
        if nested or not isinstance(statement, (Function, ast.ClassDef)):
            for block in ("body", "handlers", "orelse", "finalbody", "cases"):
                yield from statements(getattr(statement, block, ()), nested=nested)


def bindings(nodes: Iterable[ast.AST], *, nested: bool = False) -> Iterator[tuple[str, ast.AST]]:
    """Yield each name that the nodes bind, with the binding node. `nested` looks inside functions too."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            if not isinstance(node.ctx, ast.Load):
                yield node.id, node
            continue
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from ((alias.asname or alias.name.partition(".")[0], node) for alias in node.names)
            continue
        if isinstance(node, ast.arg):
            yield node.arg, node
        elif isinstance(name := getattr(node, "name", None) or getattr(node, "rest", None), str):
            yield name, node
        if nested or not isinstance(node, (Function, ast.ClassDef, ast.Lambda)):
            waiting.extend(ast.iter_child_nodes(node))


def definition(function: Any) -> Function | None:
    """Return the `def` of this function itself, not of a function that it wraps."""
    if type(function) is not types.FunctionType:
        return None
    return _definitions(function.__code__.co_filename).get(function.__code__.co_firstlineno)


def module_body(module: Any) -> list[ast.stmt]:
    return _tree(getattr(module, "__dict__", {}).get("__file__") or "")


def namespace_of(kind: type) -> dict[str, Any]:
    """Return the globals of the module that defines the class, even if `__module__` was rewritten."""
    for function in vars(kind).values():
        if type(function) is types.FunctionType and "__wrapped__" not in vars(function):
            namespace = function.__globals__
            if namespace.get(kind.__name__) is kind and function.__code__.co_filename == namespace.get(
                "__file__"
            ):
                return namespace
    return vars(sys.modules[kind.__module__]) if kind.__module__ in sys.modules else {}


def class_body(kind: type) -> list[ast.stmt]:
    found = statements(_tree(namespace_of(kind).get("__file__") or ""), nested=False)
    return next(
        (node.body for node in found if isinstance(node, ast.ClassDef) and node.name == kind.__name__), []
    )


@functools.cache
def _tree(file: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(Path(file).read_bytes()).body
    except (OSError, SyntaxError, ValueError):
        return []


@functools.cache
def _definitions(file: str) -> dict[int, Function]:
    return {
        min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]): node
        for node in statements(_tree(file))
        if isinstance(node, Function)
    }


def global_named(name: str, namespace: dict[str, Any]) -> Any:
    """Return a module's global, even if the module imports it only under `TYPE_CHECKING`."""
    if name in namespace:
        return namespace[name]
    found = imported_by(_tree(namespace.get("__file__") or ""), name, namespace)
    return vars(sys.modules["builtins"]).get(name, NOTHING) if found is NOTHING else found


def imported_by(body: list[ast.stmt], name: str, namespace: dict[str, Any]) -> Any:
    """Return the object that an import statement in `body` binds to `name`."""
    for node in statements(body, nested=False):
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            continue
        for alias in (alias for alias in node.names if (alias.asname or alias.name) == name):
            with contextlib.suppress(Exception), importer.deprecations():
                if isinstance(node, ast.Import):
                    return importer.load(alias.name)
                relative = "." * node.level + (node.module or "")
                module = importer.load(importlib.util.resolve_name(relative, namespace.get("__package__")))
                return importer.member(module, alias.name)
    return NOTHING


def package_of(thing: Any) -> str:
    return str(getattr(thing, "__module__", None) or "").partition(".")[0]


@functools.cache
def texts(package: str) -> dict[str, bytes]:
    """Map each module of an imported package to its source. Import nothing."""
    namespace = vars(sys.modules[package]) if package in sys.modules else {}
    files = {package: Path(file)} if (file := namespace.get("__file__") or "").endswith(".py") else {}
    for root in namespace.get("__path__", []):
        for path in sorted(Path(root).rglob("*.py")):
            parts = [package, *path.relative_to(root).with_suffix("").parts]
            if "__main__" not in parts and "tests" not in parts:
                files[".".join(parts).removesuffix(".__init__")] = path
    found = {}
    for module, path in files.items():
        with contextlib.suppress(OSError):
            found[module] = path.read_bytes()
    return found


@functools.cache
def mentions(package: str, word: str, pattern: str = r"\b{}\b") -> bool:
    """Return whether the package's source matches `pattern`, in which `{}` stands for the word."""
    plain, search = word.encode(), re.compile(pattern.format(re.escape(word)).encode()).search
    return any(plain in text and search(text) for text in texts(package).values())
