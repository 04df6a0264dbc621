"""Guesses what a page means by a name that it uses without importing."""

import ast
import contextlib
import functools
import importlib.metadata
import re
from collections import Counter, defaultdict
from dataclasses import replace

from verify_claims_worker.docs import modules
from verify_claims_worker.docs.values import Live, Value, class_in, either
from verify_claims_worker.introspection import source
from verify_claims_worker.introspection.source import bindings

Origin = tuple[str, str | None]
"""A module, and the name imported from it."""
Origins = dict[str, set[Origin | None]]
"""For each name, the imports that bind it. None stands for any other binding."""

_SEVERAL_WORDS = re.compile(r"[A-Z]\w*[a-z0-9][A-Z]\w*|[A-Z]{2,}[a-z]\w*")


def origins_in(body: list[ast.stmt]) -> Origins:
    found: Origins = defaultdict(set)
    for name, node in bindings(body, nested=True):
        found[name].add(_origin(name, node))
    return found


def _origin(name: str, node: ast.AST) -> Origin | None:
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return node.module, next(alias.name for alias in node.names if (alias.asname or alias.name) == name)
    if isinstance(node, ast.Import):
        return next((alias.name for alias in node.names if alias.asname == name), name), None
    return None


class Guesser:
    """Guesses a name only if it has one meaning across all pages or is a unique class of the package."""

    def __init__(self, pages: list[Origins], distributions: list[str]) -> None:
        self._distributions = distributions
        self._everywhere: Origins = defaultdict(set)
        self._imports: Counter[str] = Counter()
        for page in pages:
            for name, origins in page.items():
                self._everywhere[name] |= origins
                self._imports.update(origin[0].partition(".")[0] for origin in origins if origin)
        self._guesses: dict[str, Value] = {}

    def guess(self, name: str, page: Origins) -> Value:
        if name in page:  # the page binds the name further down
            return _resolve_if_unique(page[name])
        if "*" in page:
            return None
        if name not in self._guesses:
            found = self._guess_from_other_pages(name)
            self._guesses[name] = replace(found, guessed=True) if isinstance(found, Live) else None
        return self._guesses[name]

    def _guess_from_other_pages(self, name: str) -> Value:
        if name in self._packages:
            return modules.import_module(name)[0]
        if origins := {origin for origin in self._everywhere.get(name, ()) if not _is_wrong(origin)}:
            found = _resolve_if_unique(origins)
            # A word such as `config` or `tools` could just as well be a variable that the page omits.
            return found if name[0].isupper() or "_" in name or _is_alias(found, self._packages) else None
        if not name[0].isupper():
            return None
        homes = [home for package in self._packages for home in _classes(package).get(name, [])]
        if len(homes) != 1:
            return None
        package = homes[0].partition(".")[0]
        found = (
            _resolve((package, name)) if source.mentions(package, name) and _exports(package, name) else None
        )
        if found is None and _SEVERAL_WORDS.fullmatch(name) and "._" not in homes[0]:
            found = _resolve((homes[0], name))
        return found if class_in(found) else None

    @functools.cached_property
    def _packages(self) -> list[str]:
        """Return the documented packages: the target's own, or else the package that is imported most."""
        names = [package for name in self._distributions for package in _packages_of(name)]
        names = [name for name in names if name in self._imports] or names
        imported = (name for name, _ in self._imports.most_common() if not source.is_standard(name))
        loaded = (name for name in names or imported if modules.import_module(name)[0])
        return list(loaded) if names else [name for name in [next(loaded, None)] if name]


def _is_alias(value: Value, packages: list[str]) -> bool:
    """Return whether the value is a documented package under another name, like `np`."""
    return isinstance(value, Live) and value.path in packages


def _exports(package: str, name: str) -> bool:
    module = modules.import_module(package)[0]
    return isinstance(module, Live) and name in {*vars(module.thing), *vars(module.thing).get("__all__", ())}


def _resolve_if_unique(origins: set[Origin | None]) -> Value:
    imports = sorted((origin for origin in origins if origin), key=str)
    found = either(map(_resolve, imports)) if len(imports) == len(origins) else None
    return found if isinstance(found, Live) else None


def _resolve(origin: Origin) -> Value:
    return _import(origin)[0]


def _is_wrong(origin: Origin | None) -> bool:
    """Return whether the import is itself a fault, which then says nothing of what the name means."""
    fault = _import(origin)[1] if origin else None
    return fault is not None and fault.kind in ("module", "name")


def _import(origin: Origin) -> modules.Found:
    (module, fault), name = modules.import_module(origin[0]), origin[1]
    if name is None or not isinstance(module, Live):
        return module, fault
    return modules.import_member(module.thing, module.path, name)


def _packages_of(distribution: str) -> list[str]:
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        record = importlib.metadata.distribution(distribution).read_text("RECORD") or ""
        names = set(re.findall(r"^([A-Za-z]\w*)(?:/[^,]*)?\.py,", record, re.M))
        return sorted(names - {"tests", "test", "docs", "examples", "scripts", "setup"})
    return []


@functools.cache
def _classes(package: str) -> dict[str, list[str]]:
    """Map each class name in the package to the modules that define it."""
    homes = defaultdict(list)
    for module, text in source.texts(package).items():
        for name in set(re.findall(rb"\nclass (\w+)", b"\n" + text)):
            homes[name.decode()].append(module)
    return homes
