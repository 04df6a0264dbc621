"""The Python files that nodes call. They are parsed here, and run only in a target."""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files.python import parse_module
from verify_claims._files.text import read_text


@dataclass(frozen=True, eq=False)
class Module:
    path: Path
    text: str
    tree: ast.Module

    @functools.cached_property
    def names(self) -> set[str]:
        return {name for statement in self.tree.body for name in names_bound(statement)}

    def is_async(self, name: str) -> bool:
        return any(isinstance(item, ast.AsyncFunctionDef) and item.name == name for item in self.tree.body)

    def siblings(self) -> list[Path]:
        """The files beside it that it imports."""
        imported: list[str] = []
        for part in ast.walk(self.tree):
            if isinstance(part, ast.Import):
                imported += [alias.name for alias in part.names]
            elif isinstance(part, ast.ImportFrom) and part.module and not part.level:
                imported.append(part.module)
        paths = (self.path.with_name(f"{name}.py") for name in dict.fromkeys(imported))
        return [path for path in paths if path.is_file() and path != self.path]

    def uses_context(self, method: str) -> bool:
        """Whether it, or a file that it imports, may call that method of a node's `context`."""
        parts = (part for module in self.with_siblings() for part in ast.walk(module.tree))
        return any(isinstance(part, ast.Attribute) and part.attr == method for part in parts)

    def with_siblings(self, _seen: set[Path] | None = None) -> Iterator["Module"]:
        """Itself, after everything that it imports from its folder."""
        seen = _seen if _seen is not None else set()
        seen.add(self.path)
        for path in self.siblings():
            if path not in seen:
                yield from read(path).with_siblings(seen)
        yield self


def read(path: Path) -> Module:
    return _parsed(path.resolve(), read_text(path))


@functools.lru_cache(maxsize=64)
def _parsed(path: Path, text: str) -> Module:
    try:
        return Module(path, text, parse_module(text))
    except SyntaxError as error:
        raise InputError(f"invalid Python: {error.msg}.", Place(path, error.lineno, error.offset)) from None


def find(path: Path, name: str, place: Place) -> None:
    """Raises InputError unless the file defines `name`."""
    if path.suffix != ".py":
        raise InputError('write "call" as "file.py:function".', place)
    if not path.is_file():
        hint = suggest(path.name, sorted(other.name for other in path.parent.glob("*.py")))
        raise InputError(f'there is no file "{shown(path)}".{hint}', place)
    *_, module = read(path).with_siblings()
    if name not in module.names:
        raise InputError(f'{path.name} does not define "{name}".{suggest(name, sorted(module.names))}', place)


def names_bound(part: ast.AST) -> Iterator[str]:
    """The names that a statement binds in its own scope."""
    if isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield part.name
    elif isinstance(part, ast.alias):
        yield part.asname or part.name.partition(".")[0]
    elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
        yield part.id
    elif not isinstance(part, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(part):
            yield from names_bound(child)
