"""Checks the constants and coroutines in a call against what each parameter declares."""

import ast
import enum
import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from verify_claims_worker.docs import choices, forms
from verify_claims_worker.docs.notes import Fault, Notes
from verify_claims_worker.docs.values import (
    Instance,
    Live,
    Method,
    PageClass,
    Value,
    is_coroutine,
    label_of,
    path_of,
)
from verify_claims_worker.introspection import callees, instances, keywords, source
from verify_claims_worker.introspection.fields import model_config, model_fields, typed_keys

_TESTS_AWAITABLE = re.compile("isawaitable|iscoroutine")
_LOWERS = re.compile(r"\.(lower|upper|casefold)\(")


@dataclass(frozen=True)
class _Slot:
    annotation: Any
    namespace: dict[str, Any]
    code: Sequence[ast.stmt]
    """The code that receives the value, and may accept more than the annotation says."""
    validated: bool = False


def check(call: ast.Call, callee: Value, values: dict[ast.expr, Value], notes: Notes) -> None:
    if (
        isinstance(callee, PageClass)
        and callee.parent
        and not any("__init__" in own.members for own in callee.owners())
    ):
        overridden = {name for own in callee.owners() for name in own.members}
        call = ast.Call(
            call.func, [], [keyword for keyword in call.keywords if keyword.arg not in overridden]
        )
        callee = Live(callee.parent, path_of(callee.parent))
    if not isinstance(callee, (Live, Method)) or not (label := label_of(callee)):
        return
    thing = callee.thing if isinstance(callee, Live) else callee.function
    path = forms.path_to(callee)
    fault: Fault | None
    if isinstance(thing, enum.EnumMeta):
        if len(call.args) == 1 and (allowed := choices.of_enum(thing)):
            fault = choices.outside(choices.constant(call.args[0]), allowed, Fault("value", label, path=path))
            notes.use(call.args[0].lineno, call.args[0].col_offset, "value", fault)
        return
    given = [
        *zip(_positional(callee, thing, call), call.args, strict=False),
        *((k.arg, k.value) for k in call.keywords),
    ]
    for name, argument in given:
        passed = values[argument]
        maker = passed.maker if isinstance(passed, Instance) and is_coroutine(passed) else None
        if not name or not (maker or isinstance(argument, (ast.Constant, ast.List, ast.Tuple, ast.Set))):
            continue
        if (slot := _slot(thing, name)) is None:
            continue
        if isinstance(maker, (Live, Method)) and choices.excludes_coroutines(slot.annotation, slot.namespace):
            fault = forms.never_awaited(
                maker, sure=not any(_TESTS_AWAITABLE.search(ast.unparse(part)) for part in slot.code)
            )
            notes.use(argument.lineno, argument.col_offset, "result", fault)
        for node, allowed, names in choices.constants_for(argument, slot.annotation, slot.namespace):
            value = choices.constant(node)
            fault = choices.outside(value, allowed, Fault("value", label, f"{name}=", path))
            if fault and (_may_accept(slot, value, allowed, names) or _subclass_names(callee, value)):
                fault = replace(fault, sure=False)
            notes.use(node.lineno, node.col_offset, "value", fault)


def _positional(callee: Value, thing: Any, call: ast.Call) -> list[str]:
    """Return the names of the parameters that the call fills by position."""
    function = callees.unwrap(callees.constructor(thing) if callees.is_class(thing) else thing)
    unclear = any(isinstance(node, ast.Starred) or getattr(node, "value", None) is ... for node in call.args)
    if unclear or not inspect.isfunction(function) or "__wrapped__" in vars(function):
        return []
    if isinstance(callee, Method) and callee.binding == "unbound":
        return []
    bound = callees.is_class(thing) or (isinstance(callee, Method) and callee.binding != "static")
    return list(function.__code__.co_varnames[bound : function.__code__.co_argcount])


def _slot(thing: Any, name: str) -> _Slot | None:
    """Return where the keyword ends up: a parameter, or a field that `**kwargs` lead straight to."""
    is_class = callees.is_class(thing)
    if is_class and (typed_keys(thing) is not None or _dataclass_fields(thing)):
        return _field(thing, name)
    function = callees.unwrap(callees.constructor(thing) if is_class else thing)
    if not inspect.isfunction(function) or "__wrapped__" in vars(function):
        return None
    node = source.definition(function)
    if is_class and (node is None or keywords.is_model_constructor(function)):  # a model or a dataclass
        return _field(thing, name)
    if node and name in inspect.signature(function).parameters:
        home = next((base for base in thing.__mro__ if "__init__" in vars(base)), thing) if is_class else None
        code = source.class_body(home) if home else []
        return _Slot(function.__annotations__.get(name, object), function.__globals__, code or [node])
    if node and (options := _unpacked(node, function, thing)):
        slot = _field(options, name)
        return slot and replace(slot, code=source.class_body(thing) if is_class else [node])
    model = keywords.keywords_of(thing).decider
    if node and model_fields(model) is not None:
        text = ast.unparse(node)
        if (model is thing or model.__name__ in text) and not re.search(rf"\b{name}\b", text):
            return _field(model, name)
    return None


def _unpacked(node: source.Function, function: Any, thing: Any) -> type | None:
    """Return the TypedDict that declares the `**kwargs`. It may be nested in the class."""
    match node.args.kwarg and node.args.kwarg.annotation:
        case ast.Subscript(slice=ast.Name(name)) if callees.is_class(thing) and hasattr(thing, name):
            options = getattr(thing, name)
        case _:
            options = keywords.unpacked(node, function)
    return options if typed_keys(options) is not None else None


def _dataclass_fields(kind: type) -> dict[str, Any]:
    """Return the fields of a pydantic dataclass, whose constructor does not show them."""
    return vars(kind).get("__pydantic_fields__", {}) if model_fields(kind) is None else {}


def _field(kind: type, keyword: str) -> _Slot | None:
    if fields := model_fields(kind) or _dataclass_fields(kind):
        config = model_config(kind)
        name = next((key for key in fields if keyword in keywords.spellings(key, fields[key], config)), None)
        if name is None or not hasattr(fields[name], "metadata") or _is_converted(kind, name, fields[name]):
            return None
        return _Slot(fields[name].annotation, source.namespace_of(kind), [], validated=True)
    for base in kind.__mro__:
        if keyword in (declared := instances.own_annotations(base)):
            code = [
                part
                for each in kind.__mro__
                for part in source.class_body(each)
                if isinstance(part, source.Function)
            ]
            return _Slot(declared[keyword], source.namespace_of(base), code)
    return None


def _is_converted(model: Any, name: str, field: Any) -> bool:
    """Return whether a validator sees the field's value before its type is checked."""
    declared = model.__pydantic_decorators__
    early = [
        item.info.fields
        for item in (*declared.field_validators.values(), *declared.validators.values())
        if item.info.mode != "after"
    ]
    validators = [source.definition(function) for function in keywords.early_validators(model)]
    return (
        any(name in fields or "*" in fields for fields in early)
        or any(map(choices.converts, field.metadata))
        or any(node is None or name in ast.unparse(node) for node in validators)
    )


def _may_accept(slot: _Slot, value: Any, allowed: tuple[Any, ...], names: set[str]) -> bool:
    """Return whether the receiving code knows the value, as a former name or in another case."""
    if slot.validated:
        return False
    nodes = [node for part in slot.code for node in ast.walk(part)]
    if isinstance(value, str) and any(
        isinstance(node, ast.Constant) and node.value == value for node in nodes
    ):
        return True
    folded = str(value).lower()
    lowers = any(_LOWERS.search(ast.unparse(part)) for part in slot.code)
    return folded in names or (lowers and folded in {str(item).lower() for item in allowed})


def _subclass_names(callee: Value, value: Any) -> bool:
    receiver = callee.receiver if isinstance(callee, Method) else None
    return (
        isinstance(receiver, Instance)
        and not receiver.exact
        and instances.subclass_mentions(receiver.kind, str(value), instances.QUOTED)
    )
