"""An app's source files: their statements, and the constants that the search tries as values."""

import ast
import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from tokenize import open as open_python

from verify_claims._files.python import parse_module

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LONGEST_WORD = 60


@dataclass(frozen=True, eq=False)
class Statement:
    line: int
    last_line: int
    """Of the statement without its nested statements."""
    form: str
    """Equal for statements that differ only in layout and comments, and that are nested alike."""
    function: tuple[str, ...]
    """The names of the functions that the statement is in."""
    node: ast.stmt
    parts: list[ast.AST]
    """Every node of the statement outside its nested statements."""

    @functools.cached_property
    def names(self) -> set[str]:
        """Return the names, attributes and texts that the statement reads."""
        names = {one.id for one in self.parts if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)}
        names |= {one.attr for one in self.parts if isinstance(one, ast.Attribute)}
        return names | {one for one in _constants(self.parts) if isinstance(one, str)}

    @property
    def defines(self) -> set[str]:
        """Return the names that the statement binds, or whose objects it may change."""
        names = {one.id for one in self.parts if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Store)}
        names |= {
            one.asname or one.name.partition(".")[0] for one in self.parts if isinstance(one, ast.alias)
        }
        changed = [one for one in self.parts if isinstance(getattr(one, "ctx", None), ast.Store)]
        if isinstance(self.node, ast.Expr) and isinstance(self.node.value, ast.Call):
            changed += [self.node.value.func] * isinstance(self.node.value.func, ast.Attribute)
        for part in changed:
            while isinstance(part, ast.Attribute | ast.Subscript):
                part = part.value
            names |= {part.id} if isinstance(part, ast.Name) else set()
        return names


class Code:
    """The Python files of one side, by their path from the app's folder."""

    def __init__(self, root: Path, files: Collection[Path]) -> None:
        self.root = root
        self.files = {file.relative_to(root).as_posix() for file in files}
        self.text = functools.cache(self._read)
        self.statements = functools.cache(self._parse)
        self.unparsed: set[str] = set()
        """The files in a syntax that is newer than the host's Python."""

    def _read(self, file: str) -> str:
        try:
            with open_python(self.root / file) as opened:
                return opened.read()
        except (OSError, SyntaxError, ValueError):
            return ""

    def _parse(self, file: str) -> list[Statement]:
        try:
            return list(_walk(parse_module(self.text(file)).body, (), ""))
        except (SyntaxError, ValueError, RecursionError):
            self.unparsed.add(file)
            return []

    def line(self, file: str, number: int) -> str:
        return "".join(self.text(file).split("\n")[number - 1 : number]).strip()

    def statement_at(self, file: str, line: int) -> Statement | None:
        found = [one for one in self.statements(file) if one.line <= line <= one.last_line]
        return found[-1] if found else None

    def function_around(self, file: str, line: int) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
        """Return the innermost function whose definition has the line, if only in a decorator."""
        for node in (one.node for one in reversed(self.statements(file))):
            if isinstance(node, _FUNCTIONS):
                first = min(one.lineno for one in (node, *node.decorator_list))
                if first <= line <= (node.end_lineno or 0):
                    return node
        return None

    def with_imports(self, loaded: Collection[str]) -> set[str]:
        """Return these files, and the files that they may import later."""
        modules = {
            f".{file.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}": file
            for file in self.files
            if file.endswith(".py")
        }
        found, waiting = set(loaded), list(loaded)
        while waiting:
            file = waiting.pop()
            for name in _imported_names(file, self.statements(file), is_loaded=file in loaded):
                near = [other for module, other in modules.items() if module.endswith(f".{name}")]
                if near and (other := min(sorted(near), key=len)) not in found:
                    found.add(other)
                    waiting.append(other)
        return found


def _imported_names(file: str, statements: list[Statement], *, is_loaded: bool) -> Iterator[str]:
    for node in (one.node for one in statements if one.function or not is_loaded):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = file.split("/")[: -node.level] if node.level else []
            module = ".".join([*package, *filter(None, [node.module])])
            yield from (module, *(f"{module}.{alias.name}".strip(".") for alias in node.names))


def _walk(body: list[ast.stmt], function: tuple[str, ...], nesting: str) -> Iterator[Statement]:
    for node in body:
        if _never_runs(node):
            continue
        header = [
            part
            for name, value in ast.iter_fields(node)
            if name not in (*_BLOCKS, "returns")
            for part in (value if isinstance(value, list) else [value])
        ]
        trees = [part for part in header if isinstance(part, ast.AST)]
        form = " ".join(ast.dump(part) if isinstance(part, ast.AST) else repr(part) for part in header)
        parts = [part for tree in trees for part in ast.walk(tree)]
        last = max([node.lineno, *(getattr(part, "end_lineno", 0) for part in parts)])
        yield Statement(node.lineno, last, f"{nesting} {type(node).__name__} {form}", function, node, parts)
        inner = (*function, node.name) if isinstance(node, _FUNCTIONS) else function
        for name in _BLOCKS:
            for block, label in _blocks(getattr(node, name, [])):
                yield from _walk(block, inner, f"{nesting}/{type(node).__name__}.{name}{label}")


def _blocks(members: list[ast.AST]) -> Iterator[tuple[list[ast.stmt], str]]:
    """Yield each block. A clause's head is no statement, so a change there counts for the clause's block."""
    if statements := [one for one in members if isinstance(one, ast.stmt)]:
        yield statements, ""
    for one in members:
        if isinstance(one, ast.ExceptHandler):
            yield one.body, ast.dump(one.type) if one.type else ""
        elif isinstance(one, ast.match_case):
            yield one.body, ast.dump(one.pattern) + (ast.dump(one.guard) if one.guard else "")


def _never_runs(node: ast.stmt) -> bool:
    """Return whether the statement does nothing when the app is imported and run."""
    if isinstance(node, ast.If) and not node.orelse:
        return ast.unparse(node.test).removeprefix("typing.") in ("__name__ == '__main__'", "TYPE_CHECKING")
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Pass | ast.Global | ast.Nonlocal)


def _constants(parts: list[ast.AST]) -> list[object]:
    return [one.value for one in parts if isinstance(one, ast.Constant)]


@dataclass(frozen=True)
class Dictionary:
    words: list[str]
    """The texts that the code compares with or looks for."""
    numbers: list[float]
    """The code's numbers, and the neighbours of those that it compares with."""
    keys: list[str]
    """The keys that the code reads from a mapping."""


def read_dictionary(statements: list[Statement]) -> Dictionary:
    words: set[str] = set()
    numbers: set[float] = set()
    keys: set[str] = set()
    for part in (part for statement in statements for part in statement.parts):
        if isinstance(part, ast.Compare | ast.MatchValue) or _method(part) in (
            "startswith",
            "endswith",
            "split",
        ):
            found = _constants(list(ast.walk(part)))
            words |= {one for one in found if isinstance(one, str) and len(one) <= _LONGEST_WORD}
            numbers |= {one + step for one in found if isinstance(one, int | float) for step in (-1, 1)}
        elif isinstance(part, ast.Constant) and type(part.value) in (int, float):
            numbers.add(part.value)  # type: ignore[arg-type]
        keys.update(_keys_read(part))
    finite = [number for number in numbers if abs(number) < 1e15]
    return Dictionary(sorted(words), sorted(finite), sorted(keys))


def _method(node: ast.AST) -> str | None:
    return node.func.attr if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else None


def _keys_read(node: ast.AST) -> list[str]:
    match node:
        case ast.Subscript(slice=ast.Constant(str(key)), ctx=ast.Load()):
            return [key]
        case ast.Call(func=ast.Attribute(attr="get"), args=[ast.Constant(str(key)), *_]):
            return [key]
    return []
