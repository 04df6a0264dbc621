"""Checks constants against the values that a `Literal` or an enum allows."""

import ast
import collections.abc as abc
import enum
import inspect
import re
import sys
import types
import typing
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from verify_claims_worker.docs import annotations
from verify_claims_worker.docs.notes import Fault
from verify_claims_worker.docs.values import Choices, Instance, Live, Value, options_of
from verify_claims_worker.introspection import absence, callees, keywords, source
from verify_claims_worker.introspection.fields import model_fields

_ANYTHING: Any = object()
_WORD = re.compile(r"\w[\w./:-]*")
_CONVERTERS = ("BeforeValidator", "PlainValidator", "WrapValidator", "SkipValidation")
_SEQUENCES = (list, set, frozenset, tuple, abc.Sequence, abc.Collection, abc.Iterable, abc.Set)
_CLOSED = (type(None), type, dict, abc.Mapping, abc.Callable)
_MAX_DEPTH = 12


def constant(node: ast.expr) -> str | int | None:
    """Return a text or whole number that the page means as written, unlike `"<mode>"` or `"a|b"`."""
    value = node.value if isinstance(node, ast.Constant) else None
    if isinstance(value, str):
        return value if _WORD.fullmatch(value) else None
    return value if type(value) is int else None


def of_enum(kind: Any) -> tuple[Any, ...]:
    """Return an enum's values, or none if the enum can make members for other values."""
    if issubclass(kind, enum.Flag) or "_missing_" in {
        key for base in kind.__mro__ if base is not enum.Enum for key in vars(base)
    }:
        return ()
    values = tuple(member.value for member in kind.__members__.values())
    return values if all(type(value) in (str, int) for value in values) else ()


def allowed_by(value: Value) -> tuple[Any, ...]:
    """Return all that an inferred value can equal, or nothing if that is open."""
    allowed: list[Any] = []
    for option in options_of(value):
        own = option.allowed if isinstance(option, Choices) else ()
        if isinstance(option, Instance) and isinstance(option.kind, enum.EnumMeta):
            own = () if inspect.isfunction(callees.inherited(option.kind, "__eq__")) else of_enum(option.kind)
        if not own:
            return ()
        allowed += [item.value if isinstance(item, enum.Enum) else item for item in own]
    return tuple(dict.fromkeys(allowed))


def outside(given: str | int | None, allowed: tuple[Any, ...], fault: Fault) -> Fault | None:
    """Return the fault, filled in, if `given` is not among the allowed values."""
    if given is None or given in allowed:
        return None
    texts = [item for item in allowed if isinstance(item, str)]
    nearest = absence.nearest(given, texts) if isinstance(given, str) else None
    shown = ", ".join(repr(item) for item in allowed if item is not None)
    return replace(fault, value=repr(given), detail=shown, nearest=nearest)


def constants_for(
    argument: ast.expr, annotation: Any, namespace: dict[str, Any]
) -> Iterator[tuple[ast.expr, tuple[Any, ...], set[str]]]:
    """Yield each constant of the argument that the annotation limits, its values, and the enums' names."""
    context = annotations.module_context(namespace)
    members = list(_members(annotation, context))
    if isinstance(argument, (ast.List, ast.Tuple, ast.Set)):
        items = [parts[0] for kind, parts in members if any(kind is each for each in _SEQUENCES) and parts]
        plain_tuple = any(
            kind is tuple and len(parts) > 1 and not _is_dots(parts[1]) for kind, parts in members
        )
        if len(items) == 1 and not plain_tuple and all(kind is not _ANYTHING for kind, _ in members):
            for item in argument.elts:
                yield from constants_for(item, items[0], namespace)
    elif (given := constant(argument)) is not None:
        allowed: list[Any] = []
        names: set[str] = set()
        for kind, parts in members:
            if kind is Choices:
                allowed += [part.value if isinstance(part, enum.Enum) else part for part in parts]
            elif isinstance(kind, enum.EnumMeta) and (values := of_enum(kind)):
                allowed += values
                names.update(name.lower() for name in kind.__members__)
            elif _may_take(kind, given) or (isinstance(given, str) and _is_text(kind, parts, context)):
                return
        if allowed:
            allowed += [True, False] * any(kind is bool for kind, _ in members)
            yield argument, tuple(dict.fromkeys(allowed)), names


def excludes_coroutines(annotation: Any, namespace: dict[str, Any]) -> bool:
    kinds = [kind for kind, _ in _members(annotation, annotations.module_context(namespace))]
    return not any(
        kind is _ANYTHING
        or vars(kind).get("_is_protocol")
        or kind in (*abc.Coroutine.__mro__, abc.Hashable, types.CoroutineType)
        for kind in kinds
    )


def _is_dots(part: Any) -> bool:
    return part is ... or (isinstance(part, ast.Constant) and part.value is ...)


def _is_text(kind: Any, parts: list[Any], context: annotations.Context) -> bool:
    """Return whether a `str` fits, as it does `Sequence[str]`."""
    items = [item for item, _ in _members(parts[0], context)] if parts else [str]
    return kind in (abc.Sequence, abc.Collection, abc.Iterable) and (str in items or _ANYTHING in items)


def _may_take(kind: Any, given: str | int) -> bool:
    """Return whether the constant is of this class, or pydantic may convert it to one."""
    if not callees.is_class(kind) or isinstance(kind, enum.EnumMeta) or vars(kind).get("_is_protocol"):
        return True
    if kind in (int, float, bool):
        return isinstance(given, int) or bool(re.fullmatch(r"[\d.]+|true|false", given, re.I))
    if kind in (*_SEQUENCES, *_CLOSED):
        return False
    if source.is_standard(kind.__module__):
        return kind is not str or isinstance(given, str)
    has_own_schema = model_fields(kind) is None and hasattr(kind, "__get_pydantic_core_schema__")
    return issubclass(kind, (str, int)) or has_own_schema or bool(keywords.early_validators(kind))


def _members(annotation: Any, context: annotations.Context) -> Iterator[tuple[Any, list[Any]]]:
    """Yield the class and type arguments of each member of a union. A `Literal` has the class `Choices`."""
    if isinstance(annotation, typing.ForwardRef):
        # A TypedDict repeats its bases' annotations, which belong to other modules.
        if home := sys.modules.get(annotation.__forward_module__ or ""):
            context = replace(annotations.module_context(vars(home)), depth=context.depth)
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        annotation = _parsed(annotation)
    origin, parts = _split(annotation, context)
    if context.depth > _MAX_DEPTH:
        yield _ANYTHING, []
    elif isinstance(annotation, ast.AST) and (typing.get_args(origin) or isinstance(origin, str)):
        yield from _members(origin, context.deeper())  # a name for an alias
    elif type(origin).__name__ == "TypeAliasType":
        yield from _members(origin.__value__, context.deeper())
    elif annotations.special_form(origin) == "Literal":
        values = [part.value if isinstance(part, ast.Constant) else part for part in parts]
        yield _ANYTHING if any(isinstance(part, ast.AST) for part in values) else Choices, values
    elif annotations.is_union(origin):
        for part in parts:
            yield from _members(part, context.deeper())
    elif annotations.special_form(origin) in annotations.TRANSPARENT and parts:
        converted = any(converts(extra) for extra in parts[1:])
        yield from [(_ANYTHING, [])] if converted else _members(parts[0], context.deeper())
    else:
        origin = typing.get_origin(origin) or origin
        vague = not callees.is_class(origin) or origin is object or annotations.special_form(origin)
        yield _ANYTHING if vague else origin, parts


def converts(metadata: Any) -> bool:
    """Return whether this part of an `Annotated` may turn any value into an allowed one."""
    text = ast.unparse(metadata) if isinstance(metadata, ast.AST) else type(metadata).__name__
    return any(name in text for name in _CONVERTERS) or isinstance(metadata, ast.Name)


def _parsed(text: str) -> Any:
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        return _ANYTHING


def _split(annotation: Any, context: annotations.Context) -> tuple[Any, list[Any]]:
    """Return the origin and the arguments of an annotation's object or syntax."""
    match annotation:
        case None | ast.Constant(None):
            return type(None), []
        case ast.Constant(str(text)):
            return text, []
        case ast.BinOp(left=left, right=right):
            return typing.Union, [left, right]
        case ast.Subscript(value=head, slice=inside):
            return _split(head, context)[0], inside.elts if isinstance(inside, ast.Tuple) else [inside]
        case ast.expr():
            found = context.look_up(annotation)
            return found.thing if isinstance(found, Live) else _ANYTHING, []
    return typing.get_origin(annotation) or annotation, list(typing.get_args(annotation))
