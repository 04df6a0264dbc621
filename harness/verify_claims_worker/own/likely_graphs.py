"""Finds what looks like a graph in an app's source, for an error message. No code of the app is run."""

import ast
import contextlib
import os
import re
import shlex
import warnings
from collections.abc import Iterator
from pathlib import Path

_MAKERS = re.compile(r"StateGraph|create_(react_|deep_)?agent|create_supervisor|create_swarm")
_CLUE = re.compile(rf"{_MAKERS.pattern}|\.compile\(|@entrypoint".encode())
_SKIPPED = {"tests", "test", "node_modules", "site-packages", "build"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LISTED = 8


def hint(folder: Path) -> str:
    """Return a sentence, after a space, that lists the folder's likely graphs. With none, return nothing."""
    found = [
        shlex.quote(f"{file.relative_to(folder).as_posix()}:{name}")
        for file in _sources(folder)
        for name in _graphs_in(file)
    ]
    more = f", and {len(found) - _LISTED} more" if found[_LISTED:] else ""
    return f" Likely graphs: {', '.join(found[:_LISTED])}{more}." if found else ""


def _sources(folder: Path) -> Iterator[Path]:
    for here, folders, names in os.walk(folder):
        kept = (name for name in folders if name not in _SKIPPED and not name.startswith("."))
        folders[:] = [] if "pyvenv.cfg" in names else sorted(kept)
        yield from (Path(here, name) for name in sorted(names) if name.endswith(".py"))


def _graphs_in(file: Path) -> list[str]:
    with contextlib.suppress(OSError, SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if file.is_file() and _CLUE.search(source := file.read_bytes()):
            return list(_graphs(ast.parse(source)))
    return []


def _graphs(module: ast.Module) -> Iterator[str]:
    factories = {node.name for node in ast.walk(module) if isinstance(node, _FUNCTIONS) and _is_factory(node)}
    yield from _holders(list(module.body), factories)
    for node in module.body:
        if isinstance(node, _FUNCTIONS) and node.name in factories:
            yield node.name
        elif isinstance(node, ast.ClassDef):
            names = _holders(list(ast.walk(node)), factories)
            yield from (f"{node.name}(){name[4:]}" for name in names if name.startswith("self."))


def _is_factory(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    if any(ast.unparse(decorator).startswith("entrypoint") for decorator in function.decorator_list):
        return True
    nodes = list(ast.walk(function))
    results = [node.value for node in nodes if isinstance(node, (ast.Return, ast.Yield)) and node.value]
    held = _holders(nodes, set())
    return any(_makes_graph(result, set()) or ast.unparse(result) in held for result in results)


def _holders(nodes: list[ast.AST], factories: set[str]) -> list[str]:
    """Return the names that are assigned a graph, without the builders that are compiled."""
    assigned = {
        ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target): node.value
        for node in nodes
        if isinstance(node, (ast.Assign, ast.AnnAssign))
        and node.value
        and _makes_graph(node.value, factories)
    }
    sources = [ast.unparse(value) for value in assigned.values()]
    return [name for name in assigned if not any(text.startswith(f"{name}.compile(") for text in sources)]


def _makes_graph(value: ast.expr, factories: set[str]) -> bool:
    match value:
        case ast.Call(ast.Attribute(_, "compile"), []):  # a regular expression's has an argument
            return True
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in factories or _MAKERS.fullmatch(
            name
        ):
            return True
        case ast.Call(ast.Attribute(owner)):
            return _makes_graph(owner, set())
    return False
