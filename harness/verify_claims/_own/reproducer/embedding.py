"""Our own source, cut down to what some names need, under package names that no installation has."""

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import verify_claims
import verify_claims_adapters
import verify_claims_worker
from verify_claims._files.python import parse_module
from verify_claims._files.text import read_text

_PACKAGES = {
    package.__name__: Path(package.__path__[0])
    for package in (verify_claims, verify_claims_worker, verify_claims_adapters)
}
_LAZY_ANNOTATIONS = "from __future__ import annotations"


def renamed(source: str) -> str:
    return re.sub(r"\bverify_claims", "embedded", source)


class Bundle:
    def __init__(self) -> None:
        self._wanted: dict[Path, set[str | None]] = defaultdict(set)
        """By file, the names in use. None stands for all."""
        self._names: dict[Path, str] = {}

    def add(self, module: str, name: str | None = None) -> None:
        """A name of one of our modules, or all of it, with what that uses. Other modules are passed over."""
        if name and _file(f"{module}.{name}"):
            module, name = f"{module}.{name}", None
        if file := _file(module):
            package = _PACKAGES[module.partition(".")[0]]
            self._names[file] = renamed(file.relative_to(package.parent).as_posix())
            self._want(file, name)

    def add_file(self, file: Path, name: str) -> None:
        self._names[file] = name
        self._want(file, None)

    def files(self) -> dict[str, str]:
        """The source of each, by its path."""
        return dict(sorted((name, self._source(file)) for file, name in self._names.items()))

    def _want(self, file: Path, name: str | None) -> None:
        if name in self._wanted[file]:
            return
        self._wanted[file].add(name)
        for part in _parts(file):
            if isinstance(part.statement, ast.ImportFrom):
                for alias in part.statement.names:
                    if name == (alias.asname or alias.name):
                        self.add(part.statement.module or "", alias.name)
            elif not part.defines or name is None or name in part.defines:
                self._follow(file, part.statement)

    def _follow(self, file: Path, statement: ast.stmt) -> None:
        for node in _evaluated(statement):
            if isinstance(node, ast.Name):
                self._want(file, node.id)
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    self.add(node.module or "", alias.name)

    def _source(self, file: Path) -> str:
        wanted, kept = self._wanted[file], []
        for part in _parts(file):
            if isinstance(statement := part.statement, ast.ImportFrom):
                used = [alias for alias in statement.names if (alias.asname or alias.name) in wanted]
                kept += [f"{ast.unparse(ast.ImportFrom(statement.module, used, 0))}\n"] if used else []
            elif part.defines & wanted or not part.defines or None in wanted:
                kept.append(part.text)
        return renamed(f"{_LAZY_ANNOTATIONS}\n{''.join(kept)}")


@dataclass
class _Part:
    """A statement at the top of a module. One that defines nothing is there for its effect, and stays."""

    statement: ast.stmt
    text: str
    """With the comments above it, and the docstring below."""
    defines: set[str]


@functools.cache
def _parts(file: Path) -> list[_Part]:
    source = read_text(file)
    lines, parts, start = source.split("\n"), list[_Part](), 0
    for statement in parse_module(source).body:
        text = "".join(f"{line}\n" for line in lines[start : statement.end_lineno])
        start = statement.end_lineno or start
        if parts and isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            parts[-1].text += text
        elif not (isinstance(statement, ast.If) and ast.unparse(statement.test).endswith("TYPE_CHECKING")):
            parts.append(_Part(statement, text, _defined(statement)))
    return parts


def _defined(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.Import():
            return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
            names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            return {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return set()


def _evaluated(node: ast.AST, *, is_field: bool = False) -> Iterator[ast.AST]:
    """Without annotations, but for the fields of a model, which pydantic reads."""
    yield node
    is_model = isinstance(node, ast.ClassDef) and not node.decorator_list
    for name, value in ast.iter_fields(node):
        if is_field or name not in ("annotation", "returns"):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield from _evaluated(child, is_field=is_model and isinstance(child, ast.AnnAssign))


@functools.cache
def _file(module: str) -> Path | None:
    top, *rest = module.split(".")
    if top not in _PACKAGES:
        return None
    path = _PACKAGES[top].joinpath(*rest)
    for file in (path / "__init__.py", path.with_suffix(".py")):
        # The class `Step` is not the module step.py, even where a file system overlooks case.
        if file.is_file() and file.relative_to(path.parent).parts[0] in (
            f.name for f in path.parent.iterdir()
        ):
            return file
    return None
