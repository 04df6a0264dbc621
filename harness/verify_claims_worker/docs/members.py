"""Resolves `value.name` to a value, or to a fault if the attribute does not exist."""

import ast
import collections.abc as abc
import contextlib
import enum
import functools
import inspect
import re
import types
from dataclasses import replace
from typing import Any

from verify_claims_worker.docs import annotations, choices, modules
from verify_claims_worker.docs.modules import UNKNOWN, Found
from verify_claims_worker.docs.notes import Fault
from verify_claims_worker.docs.values import (
    Choices,
    Instance,
    Live,
    Method,
    OneOf,
    PageClass,
    PageInstance,
    Super,
    Value,
    either,
    is_standard,
    options_of,
    path_of,
)
from verify_claims_worker.introspection import absence, callees, deprecation, instances, source
from verify_claims_worker.introspection.fields import declared_fields
from verify_claims_worker.introspection.source import NOTHING

# Return types that a function may have had instead of a richer object, in the version that a page describes.
_PLAIN = (str, bytes, int, float, bool, list, set, dict)
_OF_MOCKS = re.compile(r"assert_\w+|return_value|side_effect|called|(call|await|mock|reset)_\w+")
_AS_ATTRIBUTE = r"property\s+def {0}\b|\n +(self\.)?{0} *[:=]"


def resolve(value: Value, name: str) -> Found | None:
    """Return the attribute's value and fault, or None if even its existence is unknown."""
    if isinstance(value, Live):
        return _of_live(value, name)
    if isinstance(value, Instance):
        return _of_instance(value, name)
    if isinstance(value, OneOf):
        return _of_either(value, name)
    if isinstance(value, Super):
        return _of_instance(Instance(value.parent), name)
    if isinstance(value, (PageClass, PageInstance)):
        return _of_page_class(value, name)
    if isinstance(value, Method) and value.function and value.binding == "instance":
        return _of_uncalled(value, name)
    return None


def _of_uncalled(method: Method, name: str) -> Found | None:
    """Report `x.method.name`, which pages write for what used to be a property."""
    kind = method.receiver.kind
    if hasattr(method.function, name) or name.startswith("_") or _OF_MOCKS.fullmatch(name):
        return None
    overridden = not method.receiver.exact and instances.subclass_mentions(kind, method.name, _AS_ATTRIBUTE)
    owner = f"{absence.label(kind)}.{method.name}"
    return None, Fault("uncalled", owner, name, f"{path_of(kind)}.{method.name}", sure=not overridden)


def _of_either(value: OneOf, name: str) -> Found | None:
    found = [resolve(option, name) for option in value.options]
    known = [item for item in found if item is not None]
    if len(known) < len(found):
        return None
    if present := [item for item in known if item[1] is None or item[1].kind == "deprecated"]:
        held = either(item[0] for item in present)
        # A class that may have the attribute unseen may have other values for it too.
        is_open = any(fault and not fault.sure for _, fault in known) and choices.allowed_by(held)
        return None if is_open else held, None
    return min(
        known, key=lambda item: (item[1] and item[1].sure, item[1] and item[1].path.startswith("builtins"))
    )


def _of_page_class(value: PageClass | PageInstance, name: str) -> Found | None:
    kind = value.kind if isinstance(value, PageInstance) else value
    for owner in kind.owners():
        if name in owner.members:
            return owner.members[name], None
    if (parent := kind.parent) is None or is_standard(parent):
        return None
    found = _of_instance(Instance(parent, exact=True), name) if kind is not value else _of_class(parent, name)
    if found is None:
        return None
    # A page may omit part of its class.
    result, fault = found
    if isinstance(result, Method):
        result = replace(result, own=PageInstance(kind))
    return result, replace(fault, sure=False) if fault and fault.kind == "attribute" else fault


def _of_live(value: Live, name: str) -> Found | None:
    thing = value.thing
    if modules.is_module(thing):
        return modules.import_member(thing, value.path, name)
    if callees.is_class(thing):
        return _of_class(thing, name)
    if is_standard(type(thing)):
        return None
    with contextlib.suppress(AttributeError):
        if name in (held := object.__getattribute__(thing, "__dict__")):
            return Live(held[name], f"{value.path}.{name}"), None
    return _of_instance(Instance(type(thing), exact=True), name)


@functools.cache
def _of_class(kind: type, name: str) -> Found | None:
    if is_standard(kind):
        return None
    if isinstance(kind, enum.EnumMeta) and name in kind.__members__:
        return Instance(kind, exact=True), None
    stored = callees.inherited(kind, name)
    if method := _method(stored, name, Instance(kind, exact=True), "unbound"):
        return method
    if callees.is_class(stored):
        return Live(stored, f"{path_of(kind)}.{name}"), None
    if stored is not NOTHING or _is_declared(kind, name):
        return UNKNOWN
    try:
        getattr(kind, name)
    except AttributeError:
        added = source.mentions(source.package_of(kind), name, rf"\b(cls|{kind.__name__})\.{{}} *=(?!=)")
        return None, _missing(kind, name, sure=not added)
    except Exception:
        return None
    return UNKNOWN


def _is_declared(kind: type, name: str) -> bool:
    return any(name in instances.own_annotations(base) for base in kind.__mro__) or (
        name in declared_fields(kind) or instances.assigns_itself(kind, name)
    )


@functools.cache
def _of_instance(instance: Instance, name: str) -> Found | None:
    kind = instance.kind
    if is_standard(kind):
        return _of_standard(instance, name)
    if isinstance(kind, enum.EnumMeta) and name == "value" and (allowed := choices.of_enum(kind)):
        return Choices(allowed), None
    stored = callees.inherited(kind, name)
    if method := _method(stored, name, instance, "instance"):
        # A constructor may replace a method with something else.
        replaced = name in instances.assigned(kind) and instances.set_by_constructor(kind, name)
        return UNKNOWN if replaced else method
    if issubclass(type(stored), (property, functools.cached_property)):
        return _of_property(stored.fget if isinstance(stored, property) else stored.func, name, instance)
    if stored is not NOTHING and hasattr(type(stored), "__get__") and not is_standard(type(stored)):
        return UNKNOWN
    for base in kind.__mro__:
        if name in (declared := instances.own_annotations(base)):
            return hide_descriptor(
                annotations.from_object(declared[name], annotations.class_context(base, instance))
            ), None
    if stored is not NOTHING or _is_declared(kind, name):
        return _assigned_value(instance, name), None
    hidden = instances.may_acquire(kind, name) or (not instance.exact and _subclass_may_have(kind, name))
    return None, _missing(kind, name, sure=not hidden and not name.startswith("__"))


def hide_descriptor(declared: Value) -> Value:
    """Return the value of an attribute declared in a class body. It is unknown for a descriptor."""
    kinds = (option.kind for option in options_of(declared) if isinstance(option, Instance))
    return None if any(map(instances.is_descriptor, kinds)) else declared


def _of_standard(instance: Instance, name: str) -> Found | None:
    kind = instance.kind
    if kind is abc.Coroutine and instance.exact and not hasattr(types.CoroutineType, name):
        result = resolve(instance.arguments[-1], name)
        if result and not result[1] and isinstance(awaited := instance.arguments[-1], Instance):
            return None, replace(_missing(awaited.kind, name), kind="unawaited", nearest=None)
    if kind in _PLAIN and not instance.exact and not hasattr(kind, name):
        return None, _missing(kind, name)
    return (Method(None, name, instance, "instance"), None) if issubclass(kind, abc.Mapping) else None


def _method(stored: Any, name: str, receiver: Instance, binding: str) -> Found | None:
    function = callees.plain_function(stored)
    if not inspect.isfunction(function):
        return None
    if function is not stored:
        binding = "class" if isinstance(stored, classmethod) else "static"
    return Method(function, name, receiver, binding), _deprecated(function, receiver.kind, name)


def _of_property(getter: Any, name: str, instance: Instance) -> Found:
    if not inspect.isfunction(getter):
        return UNKNOWN
    context = annotations.module_context(inspect.unwrap(getter).__globals__, instance)
    context = replace(context, variables=annotations.type_variables(instance))
    value = annotations.from_object(getter.__annotations__.get("return"), context)
    return None if inspect.iscoroutinefunction(getter) else value, _deprecated(getter, instance.kind, name)


def _deprecated(function: Any, kind: type, name: str) -> Fault | None:
    notice = deprecation.find_notice(function)
    return None if notice is None else Fault("deprecated", absence.label(kind), name, detail=notice)


def _assigned_value(instance: Instance, name: str) -> Value:
    """Infer what the constructor assigns, from `self.name: X`, `self.name = X(…)` or `self.name = x`."""
    function = callees.unwrap(callees.inherited(instance.kind, "__init__"))
    if (node := source.definition(function)) is None:
        return None
    context = annotations.module_context(function.__globals__, instance)
    rebound = {
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
    }
    values = []
    for statement in source.statements(node.body, nested=False):
        match statement:
            case ast.AnnAssign(target=ast.Attribute(ast.Name("self"), attr)) if attr == name:
                return annotations.from_syntax(statement.annotation, context)
            case ast.Assign(targets=[ast.Attribute(ast.Name("self"), attr)], value=value) if attr == name:
                if isinstance(value, ast.Name) and value.id not in rebound:
                    values.append(annotations.from_object(function.__annotations__.get(value.id), context))
                else:
                    made = (
                        callees.resolve(value.func, function, None) if isinstance(value, ast.Call) else None
                    )
                    values.append(Instance(made) if callees.is_class(made) and made else None)
    return either(values)


def _subclass_may_have(kind: type, name: str) -> bool:
    return (
        instances.is_interface(kind)
        or instances.subclass_mentions(kind, name)
        or any(
            callees.inherited(child, name) is not NOTHING or _is_declared(child, name)
            for child in instances.subclasses(kind)
        )
    )


def _missing(kind: type, name: str, *, sure: bool = True) -> Fault:
    own = [base for base in kind.__mro__ if not instances.is_model_base(base)]
    names = {*declared_fields(kind), *instances.assigned(kind), *(key for base in own for key in vars(base))}
    nearest = absence.nearest(name, (other for other in names if not other.startswith("_"))) if sure else None
    return Fault("attribute", absence.label(kind), name, path_of(kind), nearest=nearest, sure=sure)


def check_assignment(value: Value, name: str) -> Found | None:
    """Check `value.name = …`. Only a pydantic model rejects an assignment to an unknown attribute."""
    if isinstance(value, Instance) and instances.is_closed_model(value.kind) and not name.startswith("_"):
        return _of_instance(value, name)
    return None
