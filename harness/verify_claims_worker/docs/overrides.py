"""Finds the methods of a page's subclass that are meant to override a method which its base lacks."""

import ast
import difflib
import functools
import inspect
import re
from collections.abc import Callable
from typing import Any

from verify_claims_worker.docs.notes import Fault, Kind, Notes
from verify_claims_worker.docs.scope import dotted_name
from verify_claims_worker.docs.values import PageClass, class_in, is_standard, path_of
from verify_claims_worker.introspection import absence, callees, instances, keywords, source
from verify_claims_worker.introspection.source import NOTHING, Function

_HOOK = re.compile(r"a?(on|before|after|pre|post|wrap)_")
_PLAIN_DECORATORS = {
    "override",
    "staticmethod",
    "classmethod",
    "property",
    "asynccontextmanager",
    "contextmanager",
}


def check(methods: list[Function], own: PageClass, notes: Notes, page_uses: Callable[[str], bool]) -> None:
    kinds = [
        class_in(base) for owner in own.owners() for base in owner.bases if not isinstance(base, PageClass)
    ]
    bases = [kind for kind in kinds if kind and not is_standard(kind)]
    if None in kinds or not bases:
        return
    inherited = {name for owner in own.owners()[1:] for name in owner.members}
    for method in methods:
        if method.name.startswith("__") or method.name in inherited:
            continue
        if any(kind and _has(kind, method.name) for kind in kinds):
            notes.use(method.lineno, method.col_offset, method.name)
            continue
        decorators = {(dotted_name(node) or "?").rpartition(".")[2] for node in method.decorator_list}
        unused = {name: base for base in bases for name in _hooks(base) if name not in own.members}
        nearest = _meant(method, unused)
        base = unused.get(nearest or "", bases[0])
        declared = "override" in decorators
        suspect = (
            not declared
            and decorators <= _PLAIN_DECORATORS
            and (nearest is not None or any(_shares_prefix(method.name, base) for base in bases))
            and not page_uses(method.name)
            and not any(_may_call(base, method.name) for base in bases)
        )
        kind: Kind = "hook" if suspect else "override"
        fault = Fault(
            kind, absence.label(base), method.name, path_of(base), nearest=nearest, sure=declared or suspect
        )
        notes.use(method.lineno, method.col_offset, method.name, fault)


def _has(kind: type, name: str) -> bool:
    return callees.inherited(kind, name) is not NOTHING or any(
        name in instances.own_annotations(base) for base in kind.__mro__
    )


@functools.cache
def _hooks(kind: type) -> list[str]:
    """Return the methods that are there to be overridden."""
    names = {
        name
        for base in kind.__mro__
        if not is_standard(base) and not instances.is_model_base(base)
        for name in vars(base)
    }
    return sorted(name for name in names if not name.startswith("__") and _is_hook(kind, name))


def _is_hook(kind: type, name: str) -> bool:
    function = _function(callees.inherited(kind, name))
    if not inspect.isfunction(function):
        return False
    node = source.definition(inspect.unwrap(function))
    return bool(
        _HOOK.match(name)
        or getattr(function, "__isabstractmethod__", False)
        or (
            node
            and (keywords.is_stub(node) or re.search("overrid|subclass", ast.get_docstring(node) or "", re.I))
        )
        or instances.subclass_mentions(kind, name, r"def {}\(")
    )


def _meant(method: Function, hooks: dict[str, type]) -> str | None:
    """Return the hook that has nearly this name, or a like name and some other sign of being meant."""
    if method.name.startswith("_"):  # a private helper is often named after the hook that it serves
        hooks = {name: base for name, base in hooks.items() if name.startswith("_")}
    for name in difflib.get_close_matches(method.name, hooks, cutoff=0.4):
        stored = callees.inherited(hooks[name], name)
        node = source.definition(inspect.unwrap(_function(stored)))
        same_parameters = node is not None and _parameters(node) == _parameters(method)
        is_required = getattr(stored, "__isabstractmethod__", False) or vars(hooks[name]).get("_is_protocol")
        shares_word = not set(name.split("_")).isdisjoint(method.name.split("_")) or name in method.name
        likeness = difflib.SequenceMatcher(None, name, method.name).ratio()
        if (
            likeness >= 0.85
            or (shares_word and is_required)
            or (shares_word and same_parameters and (_parameters(method) or likeness >= 0.7))
            or (_HOOK.match(name) and _HOOK.match(method.name))
        ):
            return name
    return None


def _parameters(function: Function) -> list[str]:
    return [
        arg.arg
        for arg in ast.walk(function.args)
        if isinstance(arg, ast.arg) and arg.arg not in ("self", "cls")
    ]


def _function(stored: Any) -> Any:
    return stored.fget if issubclass(type(stored), property) else callees.plain_function(stored)


def _shares_prefix(name: str, base: type) -> bool:
    prefix = _HOOK.match(name)
    return prefix is not None and any(hook.startswith(prefix[0]) for hook in _hooks(base))


def _may_call(base: type, name: str) -> bool:
    """Return whether the package may look the method up by name, although the base does not define it."""
    package, stem = source.package_of(base), name.partition("_")[0]
    return (
        source.mentions(package, name, instances.QUOTED)
        or instances.subclass_mentions(base, name)
        or source.mentions(package, f"{stem}_", r"""(attr\([^()\n]*f?|startswith\(|name = f?)['"]{}['"{{%]""")
        or any(
            f"self.{name}(" in ast.unparse(part)
            for kind in base.__mro__
            if not is_standard(kind)
            for part in source.class_body(kind)
        )
    )
