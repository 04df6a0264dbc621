"""Checks import statements, and the dotted names in API reference directives."""

import ast
import itertools
import sys
from collections.abc import Iterator

from verify_claims_worker.docs import members, modules
from verify_claims_worker.docs.notes import Fault, Notes
from verify_claims_worker.docs.values import Live, Lost, Value
from verify_claims_worker.introspection import source


def bound_by(node: ast.Import | ast.ImportFrom, notes: Notes) -> Iterator[tuple[str, Value]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            module = _module(alias.name, alias, notes)[0]
            yield from [(alias.asname, module)] if alias.asname else _packages_of(alias.name)
        return
    module, failure = modules.UNKNOWN if node.level or not node.module else _module(node.module, node, notes)
    for alias in node.names:
        if not isinstance(module, Live):
            needs = failure and failure.kind == "needs" and alias.name not in ("*", "_")
            if needs and (fault := modules.absent_from_source(node.module or "", alias.name)):
                notes.use(alias.lineno, alias.col_offset, alias.name, fault)
            yield alias.asname or alias.name, _lost(failure)
        elif alias.name == "*":
            public = [name for name in vars(module.thing) if not name.startswith("_")]
            for name in vars(module.thing).get("__all__", public):
                yield name, modules.import_member(module.thing, module.path, name)[0]
        elif alias.name != "_":  # `_` is the parser's placeholder for `...`
            value, fault = modules.import_member(module.thing, module.path, alias.name)
            if not source.is_standard(module.path):
                notes.use(alias.lineno, alias.col_offset, alias.name, fault)
            yield alias.asname or alias.name, value or _lost(fault)


def _lost(fault: Fault | None) -> Lost | None:
    """Return what hides the uses of a name, if its module is installed and cannot be imported."""
    return Lost(fault.owner) if fault and fault.kind in ("needs", "broken") else None


def _packages_of(name: str) -> Iterator[tuple[str, Value]]:
    """Yield what `import a.b` binds. Bind a missing part too, or every use would report it again."""
    for part in itertools.accumulate(name.split("."), "{}.{}".format):
        module = modules.import_module(part)[0]
        if module is None or "." not in part:
            yield part, module


def _module(name: str, node: ast.alias | ast.stmt, notes: Notes) -> modules.Found:
    value, fault = modules.import_module(name)
    if fault or (value and not source.is_standard(name)):
        notes.use(node.lineno, node.col_offset, name, fault)
    return value, fault


def check_reference(name: str, notes: Notes) -> None:
    first, *rest = name.split(".")
    value, fault = modules.import_module(first)
    if source.is_standard(first) or (value is None and not rest):  # `::: tip` opens an admonition
        return
    for part in rest:
        # Prefer a submodule to a function of the same name, which shadows it in the package.
        if isinstance(value, Live) and f"{value.path}.{part}" in sys.modules:
            value, fault = modules.import_module(f"{value.path}.{part}")
            continue
        if (found := members.resolve(value, part)) is None:
            break
        value, fault = found
    # A reference page lists deprecated names on purpose.
    notes.use(1, 0, name, None if fault and fault.kind == "deprecated" else fault)
