"""Find the modules of a project or an installed package, and the names that they export."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name

from verify_claims._errors import InputError
from verify_claims._files.python import parse_module
from verify_claims._files.text import read_text
from verify_claims._targets.environment import Environment

_NOT_THE_PRODUCT = re.compile(r"_.*|tests?|test_.*|docs?|examples?|scripts|benchmarks|setup|conftest|noxfile")
_MAX_MODULES = 8
_MAX_NAMES = 20
Modules = dict[str, Path]
"""Each module's source, by its name."""


def find_in_project(folder: Path, distribution: str | None) -> Modules:
    """Return the modules in a flat or `src` layout. If one is named after the project, return only it."""
    root = folder / "src" if (folder / "src").is_dir() else folder
    found = _modules(root, [path.name for path in sorted(root.iterdir())])
    own = {name: file for name, file in found.items() if canonicalize_name(name) == distribution}
    return own or found


def find_in_package(environment: Environment, distribution: str) -> Modules:
    prefix = environment.interpreter.parent.parent
    for record in [*prefix.glob("lib/*/site-packages/*/RECORD"), *prefix.glob("Lib/site-packages/*/RECORD")]:
        if canonicalize_name(record.parent.name.partition("-")[0]) == distribution:
            paths = [line.partition(",")[0] for line in read_text(record).split("\n")]
            site = record.parent.parent
            found = _modules(site, sorted({path.partition("/")[0] for path in paths if path}))
            # Other distributions may share a namespace.
            own = {name: file for name, file in found.items() if file.relative_to(site).as_posix() in paths}
            return dict(list(own.items())[:_MAX_MODULES])
    return {}


def _modules(root: Path, entries: list[str]) -> Modules:
    return {name: file for entry in entries for name, file in _module(root / entry, "")}


def _module(path: Path, parent: str) -> Iterator[tuple[str, Path]]:
    name = path.name.removesuffix(".py")
    if not name.isidentifier() or _NOT_THE_PRODUCT.fullmatch(name):
        return
    source = path if path.suffix == ".py" else path / "__init__.py"
    if source.is_file():
        yield parent + name, source
    elif (
        path.is_dir() and not parent and name not in ("build", "dist", "venv", "node_modules")
    ):  # a namespace
        for child in sorted(path.iterdir(), key=lambda child: (not child.is_dir(), child.name)):
            yield from _module(child, f"{name}.")


def exported(source: Path) -> list[str]:
    """Return `__all__`, or else the public names that the module defines or imports from its own package."""
    try:
        statements = parse_module(read_text(source)).body
    except (InputError, SyntaxError, ValueError):  # the target's Python may be newer than ours
        return []
    names: list[str] = []
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name("__all__")], ast.List(items) | ast.Tuple(items)):
                names = [str(item.value) for item in items if isinstance(item, ast.Constant)]
                break
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                names.append(name)
            case ast.ImportFrom(module, aliases, level) if level or _is_same_package(module, source):
                names += [alias.asname or alias.name for alias in aliases]
    return [name for name in dict.fromkeys(names) if name.isidentifier() and name[0] != "_"][:_MAX_NAMES]


def _is_same_package(module: str | None, source: Path) -> bool:
    return source.name == "__init__.py" and source.parent.name in (module or "").split(".")
