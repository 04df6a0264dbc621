"""Checks a call's arguments against the callee's signature."""

import ast
import contextlib
import functools
import inspect
import re
from dataclasses import dataclass, replace
from typing import Any

from verify_claims_worker.docs.notes import Fault, Notes
from verify_claims_worker.docs.values import (
    Instance,
    Live,
    Method,
    PageClass,
    Value,
    class_in,
    is_standard,
    label_of,
    path_of,
)
from verify_claims_worker.introspection import absence, callees, instances, keywords, source
from verify_claims_worker.introspection.fields import model_config, model_fields, typed_keys
from verify_claims_worker.introspection.source import NOTHING

_ELISION = re.compile(r"#.*(\.\.\.|…|\b(other|etc|more|omitted|rest|remaining|same as)\b)", re.I)
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)


@dataclass(frozen=True)
class _Callee:
    label: str
    path: str
    keywords: keywords.Keywords
    parameters: list[inspect.Parameter] | None
    """Without `self`. None if a decorator or similar hides the real parameters."""
    fields: list[list[str]]
    """For each required field of a pydantic model, the keywords that set it."""
    declared_as: type | None = None
    """The receiver's declared class, if the actual receiver may be of a subclass."""


def check(call: ast.Call, value: Value, notes: Notes, *, abbreviated: bool) -> None:
    if isinstance(value, PageClass):
        _check_inherited(call, value, notes, abbreviated=abbreviated)
    callee = _callee(value)
    if callee is None:
        _check_unsigned(call, value, notes)
        return
    misnamed = False
    for keyword in call.keywords:
        if keyword.arg:
            fault = _keyword_fault(callee, keyword.arg, call)
            if fault and fault.kind == "dropped" and isinstance(value, Method) and value.own:
                fault = replace(fault, sure=False)
            misnamed |= fault is not None and fault.kind != "deprecated"
            if fault is None and callee.keywords.fate(keyword.arg) in ("collected", "unread"):
                notes.aside(keyword.lineno, keyword.col_offset, f"{keyword.arg}=", None)
                notes.miss(keyword.lineno, callee.label)
            else:
                notes.use(keyword.lineno, keyword.col_offset, f"{keyword.arg}=", fault)
    if callee.parameters is None:
        notes.miss(call.lineno, callee.label)
        return
    fault = _positional_fault(callee, callee.parameters, call)
    # A name that is not imported may be the page's own helper, unless a keyword is merely misspelt.
    uncertain = isinstance(value, Live) and value.guessed and not misnamed
    if fault is None and not abbreviated and not uncertain:
        fault = _required_fault(callee, callee.parameters, call)
    if fault and isinstance(value, Method):
        fault = replace(
            fault, bound=value.binding == "instance", sure=not _may_be_overridden(callee, value.name)
        )
    notes.use(call.func.end_lineno or call.lineno, call.func.end_col_offset or 0, "()", fault)


def _check_unsigned(call: ast.Call, value: Value, notes: Notes) -> None:
    """Check the keys of a TypedDict. Count the arguments of any other callee without a signature."""
    if not (label := label_of(value)):
        return
    kind = class_in(value)
    keys = typed_keys(kind)
    for keyword in call.keywords:
        if keyword.arg and (kind is None or keys is None):
            notes.miss(keyword.lineno, label)
        elif keyword.arg and kind and keys is not None:
            fault = None
            if keyword.arg not in keys:
                # The dictionary keeps any key, so the package may read one that the class does not declare.
                read = source.mentions(source.package_of(kind), keyword.arg, r"['\"]{0}['\"]|\n +{0}:")
                nearest = absence.nearest_keyword(keyword.arg, keys)
                fault = Fault(
                    "dropped",
                    label,
                    keyword.arg,
                    path_of(kind),
                    nearest=nearest,
                    judged_by="keys",
                    sure=not read,
                )
            notes.use(keyword.lineno, keyword.col_offset, f"{keyword.arg}=", fault)


def _check_inherited(call: ast.Call, own: PageClass, notes: Notes, *, abbreviated: bool) -> None:
    """Check a call of an inherited constructor. A page may omit its own, so mark faults as uncertain."""
    if own.parent and not any({"__init__", "__new__"} & set(owner.members) for owner in own.owners()):
        with notes.uncertain():
            check(call, Live(own.parent, path_of(own.parent)), notes, abbreviated=abbreviated)


def _callee(value: Value) -> _Callee | None:
    with contextlib.suppress(TypeError, ValueError):  # the callee has no signature
        if isinstance(value, Method) and value.function:
            return _from_method(value.function, value.name, value.receiver, value.binding)
        if isinstance(value, Instance) and not is_standard(value.kind):
            function = callees.inherited(value.kind, "__call__")
            return (
                _from_method(function, "__call__", value, "instance")
                if inspect.isfunction(function)
                else None
            )
        if isinstance(value, Live) and not source.is_standard(getattr(value.thing, "__module__", "sys")):
            return _from_live(value.thing, value.path)
    return None


@functools.cache
def _from_method(function: Any, name: str, receiver: Instance, binding: str) -> _Callee | None:
    kind = receiver.kind
    if source.is_standard(function.__module__) or keywords.is_model_constructor(function):
        return None
    # Pages write `Class.method(x)` to refer to the method, and omit the instance.
    parameters = None if binding == "unbound" else _parameters(function, bound=binding != "static")
    found = keywords.keywords_of(function, kind)
    label, path = f"{absence.label(kind)}.{name}", f"{path_of(kind)}.{name}"
    return _Callee(label, path, found, parameters, [], None if receiver.exact else kind)


@functools.cache
def _from_live(thing: Any, path: str) -> _Callee | None:
    label = absence.label(thing)
    label = path.replace(":", ".") if "<" in label else label
    if not callees.is_class(thing):
        if not inspect.isroutine(callees.unwrap(thing)):
            return None
        return _Callee(label, path, keywords.keywords_of(thing), _parameters(thing, bound=False), [])
    constructor = callees.constructor(thing)
    if constructor is NOTHING or vars(thing).get("_is_protocol"):
        return None
    parameters = [] if constructor is object.__init__ else _parameters(constructor, bound=True)
    fields = []
    if keywords.is_model_constructor(constructor) and not keywords.early_validators(thing):
        fields = [
            keywords.spellings(name, field, model_config(thing))
            for name, field in (model_fields(thing) or {}).items()
            if (field.is_required() if hasattr(field, "is_required") else field.required)
        ]
    return _Callee(label, path, keywords.keywords_of(thing), parameters, fields)


def _parameters(function: Any, *, bound: bool) -> list[inspect.Parameter] | None:
    function = callees.unwrap(function)
    if hasattr(function, "__wrapped__"):
        return None
    parameters = list(inspect.signature(function).parameters.values())
    return parameters[1:] if bound and parameters and parameters[0].kind in _POSITIONAL else parameters


def _keyword_fault(callee: _Callee, name: str, call: ast.Call) -> Fault | None:
    found = callee.keywords
    fate = found.fate(name)
    # A function that never reads its `**kwargs` has them to fit an interface, which the page may be using.
    if fate in ("accepted", "collected", "unread"):
        notice = found.deprecated.get(name)
        return None if notice is None else Fault("deprecated", callee.label, f"{name}=", detail=notice)
    unused = found.named - {*found.deprecated, *(keyword.arg for keyword in call.keywords)}
    decider, judged_by = found.decision(name)
    kind = callee.declared_as
    # On its way through `**kwargs`, the keyword may reach a method that a subclass overrides.
    may_be_read = (
        kind
        and fate == "dropped"
        and (instances.is_interface(kind) or instances.subclass_mentions(kind, name))
    )
    return Fault(
        "rejected" if fate == "rejected" else "dropped",
        callee.label,
        name,
        callee.path,
        nearest=absence.nearest_keyword(name, unused),
        decider=keywords.path_to(decider),
        judged_by=judged_by,
        sure=not (may_be_read or _may_be_overridden(callee, name)),
    )


def _may_be_overridden(callee: _Callee, word: str) -> bool:
    kind = callee.declared_as
    if kind is None:
        return False
    method = callee.label.rpartition(".")[2]
    stored = callees.inherited(kind, method)
    if vars(kind).get("_is_protocol") or getattr(stored, "__isabstractmethod__", False):
        return True
    overridden = any(method in vars(child) for child in instances.subclasses(kind))
    return (overridden or instances.subclass_mentions(kind, f"def {method}")) and (
        instances.subclass_mentions(kind, word) or word == method
    )


def is_placeholder(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...


def is_abbreviated(call: ast.Call, snippet: list[str]) -> bool:
    lines = snippet[(call.func.end_lineno or call.lineno) - 1 : call.end_lineno]
    return (
        any(isinstance(node, ast.Starred) or is_placeholder(node) for node in call.args)
        or any(keyword.arg is None or is_placeholder(keyword.value) for keyword in call.keywords)
        or any(_ELISION.search(line) for line in lines[:-1])
        or (len(lines) > 2 and not call.args and not call.keywords)  # the call contains only comments
    )


def _positional_fault(callee: _Callee, parameters: list[inspect.Parameter], call: ast.Call) -> Fault | None:
    given = [node for node in call.args if not isinstance(node, ast.Starred) and not is_placeholder(node)]
    slots = [parameter for parameter in parameters if parameter.kind in _POSITIONAL]
    fault = Fault("positional", callee.label, "", callee.path, given=len(given))
    if len(given) > len(slots) and all(p.kind is not p.VAR_POSITIONAL for p in parameters):
        return replace(fault, detail=str(len(slots)))
    names = {keyword.arg for keyword in call.keywords}
    twice = [p.name for p in slots[: len(given)] if p.name in names and p.kind is p.POSITIONAL_OR_KEYWORD]
    return replace(fault, name=twice[0]) if twice else None


def _required_fault(callee: _Callee, parameters: list[inspect.Parameter], call: ast.Call) -> Fault | None:
    names = {keyword.arg for keyword in call.keywords}
    filled = [parameter.name for parameter in parameters if parameter.kind in _POSITIONAL][: len(call.args)]
    missing = [
        p.name
        for p in parameters
        if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        if p.name not in filled and p.name not in names
    ]
    missing += [spellings[0] for spellings in callee.fields if spellings and names.isdisjoint(spellings)]
    return Fault("required", callee.label, ", ".join(missing), callee.path) if missing else None
