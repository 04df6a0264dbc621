"""Inlines the user's functions that nodes call, so that the generated source is standalone."""

import ast
import builtins
from collections.abc import Iterable, Iterator

from verify_claims._files.python import parse_module
from verify_claims._programs import code
from verify_claims._programs.nodes import Callee
from verify_claims._workflows import functions
from verify_claims._workflows.functions import Module, names_bound
from verify_claims._workflows.workflow import Workflow

# The names that the worker or a reproducer's main supplies, and the locals of a node's body.
_RESERVED = {
    *("ask", "trace", "seen", "main", "result", "expected", "observed", "graph", "error"),
    *("answers", "unanswered", "plain"),
    *("state", "update", "answer", "attempt", "event", "events"),
    *("asyncio", "collections", "contextlib", "copy", "dataclasses", "enum", "json", "re", "sys"),
    *("time", "traceback", "types"),
    *dir(builtins),
}


class Callees:
    """Pastes the files in as they are, which reads best, or embeds each file as a separate module."""

    def __init__(self, modules: list[Module], *, embedded: bool) -> None:
        self._modules = modules
        self._embedded = embedded
        parts = (part.path for module in modules for part in module.with_siblings())
        self._variables = {path: f"file_{index}" for index, path in enumerate(dict.fromkeys(parts))}

    def callee(self, workflow: Workflow, call: str) -> Callee:
        path, name = workflow.function(call)
        module = functions.read(path)
        source = f"{self._variables[module.path]}.{name}" if self._embedded else name
        return Callee(source, module.is_async(name), module.uses_context("ask"), module.uses_context("emit"))

    def source(self) -> str:
        if not self._embedded:
            return "\n\n\n".join(map(_without_docstring, self._modules))
        parts = [part for module in self._modules for part in module.with_siblings()]
        imported = {path.resolve() for part in parts for path in part.siblings()}
        lines: list[str] = []
        known: dict[str, str] = {}
        done: set[str] = set()
        for part in parts:
            variable = self._variables[part.path]
            # Register a file under its own name only if it is imported: it might shadow a real module.
            key = code.literal(part.path.stem if part.path in imported else variable)
            if variable not in done:  # run each file once, so that its importers share its globals
                lines.append(f"{variable} = sys.modules[{key}] = types.ModuleType({key})")
                if "__file__" in part.text:
                    lines.append(f"{variable}.__file__ = {code.literal(str(part.path))}")
                lines.append(f"exec({code.literal(part.text)}, vars({variable}))")
            elif known[key] != variable:  # another folder has a file of that name
                lines.append(f"sys.modules[{key}] = {variable}")
            done.add(variable)
            known[key] = variable
        return "\n".join(lines)


def _without_docstring(module: Module) -> str:
    start = module.tree.body[0].end_lineno if ast.get_docstring(module.tree) is not None else 0
    return "\n".join(module.text.split("\n")[start:]).strip("\n")


def can_paste(modules: list[Module], generated: str) -> bool:
    """Return whether the files can be pasted beside the generated source without changing either."""
    if any(module.siblings() or _needs_own_module(module) for module in modules):
        return False
    tree = parse_module(generated)
    taken = _bindings(tree.body) | dict.fromkeys(_locals_of_callers(tree))
    for module in modules:
        own = _bindings(module.tree.body)
        for name, origin in own.items():
            clashes = name in taken or name in _RESERVED
            if clashes and (origin is None or origin != taken.get(name, f"import {name}")):
                return False
        taken |= own
    return True


def _locals_of_callers(tree: ast.Module) -> Iterator[str]:
    """Yield the local names that would shadow a user's function in the node that calls it."""
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            parts = list(ast.walk(function))
            if any(isinstance(part, ast.Attribute) and part.attr == "SimpleNamespace" for part in parts):
                yield from (part.arg for part in parts if isinstance(part, ast.arg))
                yield from (name for statement in function.body for name in names_bound(statement))


def _needs_own_module(module: Module) -> bool:
    return any(word in module.text for word in ("__future__", "__file__", "__name__", "import *"))


def _bindings(statements: Iterable[ast.stmt]) -> dict[str, str | None]:
    """Map each bound name to its import statement, or None. Repeating an import is harmless."""
    found: dict[str, str | None] = {}
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            origin = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
            found |= {next(names_bound(alias)): f"{origin}import {alias.name}" for alias in statement.names}
        else:
            found |= dict.fromkeys(names_bound(statement))
    return found
