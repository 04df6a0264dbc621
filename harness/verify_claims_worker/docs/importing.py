"""Import statements, and the dotted names of API reference directives."""

import ast
from collections.abc import Iterator

from verify_claims_worker.docs import members, modules
from verify_claims_worker.docs.notes import Notes
from verify_claims_worker.docs.values import Live, Value
from verify_claims_worker.introspection import source


def bound_by(node: ast.Import | ast.ImportFrom, notes: Notes) -> Iterator[tuple[str, Value]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            module, top = _module(alias.name, alias, notes), alias.name.partition(".")[0]
            # Where the submodule is missing, each later use of it would say so again.
            yield alias.asname or top, module if alias.asname else module and modules.module_named(top)[0]
        return
    module = None if node.level or not node.module else _module(node.module, node, notes)
    for alias in node.names:
        if not isinstance(module, Live):
            yield alias.asname or alias.name, None
        elif alias.name == "*":
            public = [name for name in vars(module.thing) if not name.startswith("_")]
            for name in vars(module.thing).get("__all__", public):
                yield name, modules.member_named(module.thing, module.path, name)[0]
        elif alias.name != "_":  # which stands in for `...`
            value, fault = modules.member_named(module.thing, module.path, alias.name)
            if not source.is_standard(module.path):
                notes.use(alias.lineno, alias.col_offset, alias.name, fault)
            yield alias.asname or alias.name, value


def _module(name: str, node: ast.alias | ast.stmt, notes: Notes) -> Value:
    value, fault = modules.module_named(name)
    if fault or (value and not source.is_standard(name)):
        notes.use(node.lineno, node.col_offset, name, fault)
    return value


def check_reference(name: str, notes: Notes) -> None:
    first, *rest = name.split(".")
    value, fault = modules.module_named(first)
    if source.is_standard(first) or (value is None and not rest):  # `::: tip` opens a box
        return
    for part in rest:
        if (found := members.member(value, part)) is None:
            break
        value, fault = found
    # A reference page lists deprecated names on purpose.
    notes.use(1, 0, name, None if fault and fault.kind == "deprecated" else fault)
