"""Inspects the Python files that nodes call. The host only parses them, and a target runs them."""

import ast
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files.python import parse_module
from verify_claims._files.text import read_text
from verify_claims._workflows.expressions import FUNCTIONS


@dataclass(frozen=True, eq=False)
class Module:
    path: Path
    text: str
    tree: ast.Module

    @functools.cached_property
    def names(self) -> set[str]:
        return {name for statement in self.tree.body for name in names_bound(statement)}

    def is_async(self, name: str) -> bool:
        return isinstance(self.definition(name), ast.AsyncFunctionDef)

    def definition(self, name: str, _hops: int = 10) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
        """Return the `def` that the name refers to, following aliases and imports of sibling files."""
        last = next((item for item in reversed(self.tree.body) if name in names_bound(item)), None)
        match last if _hops else None:
            case ast.FunctionDef() | ast.AsyncFunctionDef() as function:
                return function
            case ast.Assign(value=ast.Name(id=other)):
                return self.definition(other, _hops - 1)
            case ast.ImportFrom(module=str(stem), names=aliases, level=0):
                other = next(alias.name for alias in aliases if name in names_bound(alias))
                path = self.path.with_name(f"{stem}.py")
                return read(path).definition(other, _hops - 1) if path.is_file() else None
        return None

    @functools.cached_property
    def imports(self) -> list[str]:
        imported: list[str] = []
        for part in ast.walk(self.tree):
            if isinstance(part, ast.Import):
                imported += [alias.name for alias in part.names]
            elif isinstance(part, ast.ImportFrom) and part.module and not part.level:
                imported.append(part.module)
        return list(dict.fromkeys(imported))

    @functools.cached_property
    def returns_objects(self) -> bool:
        """Return whether the file may return non-JSON data such as a tuple or an object. True if unsure."""
        return not set(self.imports) <= {"asyncio", "time"} or not all(map(_is_data, ast.walk(self.tree)))

    def siblings(self) -> list[Path]:
        """Return the files in the same folder that this file imports."""
        paths = (self.path.with_name(f"{name}.py") for name in self.imports)
        return [path for path in paths if path.is_file() and path != self.path]

    def uses_context(self, method: str) -> bool:
        """Return whether this file or an imported sibling may call `method` on a node's `context`."""
        return any(method in module.attributes for module in self.with_siblings())

    def uses_randomness(self) -> bool:
        """Return whether this file or an imported sibling uses `random`, `numpy.random` or `secrets`."""
        return any(
            "random" in module.attributes or not {"random", "secrets"}.isdisjoint(module.imported_words)
            for module in self.with_siblings()
        )

    @functools.cached_property
    def attributes(self) -> set[str]:
        return {part.attr for part in ast.walk(self.tree) if isinstance(part, ast.Attribute)}

    @functools.cached_property
    def imported_words(self) -> set[str]:
        names = (part.name for part in ast.walk(self.tree) if isinstance(part, ast.alias))
        return {word for name in (*self.imports, *names) for word in name.split(".")}

    def with_siblings(self, _seen: set[Path] | None = None) -> Iterator["Module"]:
        """Yield the sibling modules that this module imports, recursively, and then this module."""
        seen = _seen if _seen is not None else set()
        seen.add(self.path)
        for path in self.siblings():
            if path not in seen:
                yield from read(path).with_siblings(seen)
        yield self


def _is_data(part: ast.AST) -> bool:
    match part:
        case ast.ClassDef() | ast.Set() | ast.SetComp() | ast.DictComp() | ast.Tuple(ctx=ast.Load()):
            return False
        case ast.Dict(keys=keys):
            return all(isinstance(key, ast.Constant) and isinstance(key.value, str) for key in keys)
        case ast.Call(func=ast.Name(id=name)):
            return name in (*FUNCTIONS, "int", "list", "round")
        case ast.Call(func=ast.Attribute(attr=name)):
            return name in ("append", "ask", "emit", "get", "join", "sleep")
        case ast.Subscript(ctx=ast.Store(), slice=key):
            return isinstance(key, ast.Constant) and isinstance(key.value, str)
    return True


def read(path: Path) -> Module:
    return _parse(path.resolve(), read_text(path))


@functools.lru_cache(maxsize=64)
def _parse(path: Path, text: str) -> Module:
    try:
        return Module(path, text, parse_module(text))
    except SyntaxError as error:
        raise InputError(f"invalid Python: {error.msg}.", Place(path, error.lineno, error.offset)) from None


def find(path: Path, name: str, place: Place) -> None:
    """Raise InputError unless the file defines `name` as something that a node can call."""
    if path.suffix != ".py":
        raise InputError(f'{path.name} is no Python file. Write "call" as "file.py:function".', place)
    if not path.is_file():
        hint = suggest(path.name, sorted(other.name for other in path.parent.glob("*.py")))
        raise InputError(f'there is no file "{shown(path)}".{hint}', place)
    *_, module = read(path).with_siblings()
    if name not in module.names:
        raise InputError(f'{path.name} does not define "{name}".{suggest(name, sorted(module.names))}', place)
    function = module.definition(name)
    if function and not function.decorator_list and not _accepts_two_arguments(function.args):
        raise InputError(f'a node calls "{name}" with two arguments. Define {name}(state, context).', place)


def _accepts_two_arguments(arguments: ast.arguments) -> bool:
    positional = len(arguments.posonlyargs) + len(arguments.args)
    return (
        positional - len(arguments.defaults) <= 2
        and (positional >= 2 or arguments.vararg is not None)
        and None not in arguments.kw_defaults
    )


def names_bound(part: ast.AST) -> Iterator[str]:
    """Yield the names that a statement binds in its own scope."""
    if isinstance(part, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield part.name
    elif isinstance(part, ast.alias):
        yield part.asname or part.name.partition(".")[0]
    elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
        yield part.id
    elif not isinstance(part, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(part):
            yield from names_bound(child)
