"""Detects a claim's code that works only because another claim imported a submodule.

After any `import package.part`, a bare `import package` is enough to read `package.part`.
"""

import ast
import contextlib
import sys
import types
from collections.abc import Iterator
from typing import Any


def reads_unimported_submodule(sources: list[str], namespace: dict[str, Any]) -> bool:
    """Return whether the code reads a submodule that it does not import. `namespace` is its globals."""
    parts: list[ast.AST] = []
    for source in sources:
        with contextlib.suppress(SyntaxError, ValueError):
            parts += ast.walk(ast.parse(source))
    imported = [f"{name}." for part in parts for name in _imports(part)]
    reached = (_module(part, namespace) for part in parts if isinstance(part, ast.Attribute))
    return any(
        name.partition(".")[0] not in sys.stdlib_module_names
        and not any(other.startswith(f"{name}.") for other in imported)
        for name in (module.__name__ for module in reached if module is not None)
    )


def _imports(part: ast.AST) -> Iterator[str]:
    if isinstance(part, ast.Import):
        yield from (alias.name for alias in part.names)
    elif isinstance(part, ast.ImportFrom):
        yield from (f"{part.module}.{alias.name}" for alias in part.names)


def _module(part: ast.AST, namespace: dict[str, Any]) -> types.ModuleType | None:
    found = None
    if isinstance(part, ast.Name):
        found = namespace.get(part.id)
    elif isinstance(part, ast.Attribute) and (owner := _module(part.value, namespace)) is not None:
        found = vars(owner).get(part.attr)
    return found if issubclass(type(found), types.ModuleType) else None
