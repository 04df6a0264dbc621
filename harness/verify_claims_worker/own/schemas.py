"""Makes a JSON Schema from a type hint."""

import collections.abc
import contextlib
import dataclasses
import datetime
import enum
import inspect
import json
import sys
import types
import typing
import uuid
from collections.abc import Callable
from typing import Any

from verify_claims_worker.protocol import Message

_SIMPLE: dict[Any, Message] = {
    str: {"type": "string"},
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    type(None): {"type": "null"},
    datetime.datetime: {"type": "string", "format": "date-time"},
    datetime.date: {"type": "string", "format": "date"},
    datetime.time: {"type": "string", "format": "time"},
    uuid.UUID: {"type": "string", "format": "uuid"},
}
_BOUNDS = {"gt": "exclusiveMinimum", "ge": "minimum", "lt": "exclusiveMaximum", "le": "maximum"}
_CONSTRAINTS = _BOUNDS | {"multiple_of": "multipleOf", "pattern": "pattern", "description": "description"}
_ABSENT: Any = object()


@dataclasses.dataclass(frozen=True)
class Field:
    hint: Any
    required: bool
    default: Any = _ABSENT
    notes: tuple[Any, ...] = ()


def unwrapped(hint: Any) -> tuple[Any, list[Any]]:
    """Return the type inside `Annotated`, `Required`, aliases and the like, and the annotations on it."""
    notes: list[Any] = []
    while True:
        origin = typing.get_origin(hint)
        if origin is typing.Annotated or _name(origin) in ("Required", "NotRequired", "ReadOnly", "Final"):
            hint, *more = typing.get_args(hint)
            notes += [*more, origin]
        elif type(hint).__name__ in ("TypeAliasType", "NewType"):
            hint = getattr(hint, "__supertype__", None) or hint.__value__
        else:
            return type(None) if hint is None else hint, notes


def _name(form: Any) -> Any:
    return getattr(form, "_name", None)


def is_union(hint: Any) -> bool:
    return typing.get_origin(hint) in (typing.Union, types.UnionType)


def is_model(kind: Any) -> bool:
    return inspect.isclass(kind) and isinstance(getattr(kind, "model_fields", None), dict)


def hints_of(kind: type) -> dict[str, Any]:
    """Return the class's hints. One that cannot be resolved is `Any`, and does not spoil the others."""
    with contextlib.suppress(Exception):
        return typing.get_type_hints(kind, include_extras=True)
    hints = {}
    for base in reversed(kind.__mro__):
        names = {**getattr(sys.modules.get(base.__module__), "__dict__", {}), kind.__name__: kind}
        for name, hint in inspect.get_annotations(base).items():
            hints[name], alone = Any, type("Alone", (), {"__annotations__": {name: hint}})
            with contextlib.suppress(Exception):
                hints |= typing.get_type_hints(alone, names, include_extras=True)
    return hints


def fields_of(kind: Any) -> dict[str, Field] | None:
    """Return the fields of a TypedDict, a dataclass or a pydantic model."""
    if is_model(kind):
        return {
            name: Field(one.annotation, one.is_required(), one.default, (one,))
            for name, one in kind.model_fields.items()
        }
    if not inspect.isclass(kind):
        return None
    if dataclasses.is_dataclass(kind):
        hints, missing = hints_of(kind), dataclasses.MISSING
        return {
            one.name: Field(hints[one.name], one.default is one.default_factory is missing, one.default)
            for one in dataclasses.fields(kind)
            if one.init
        }
    if (required := getattr(kind, "__required_keys__", None)) is None:
        return None
    fields = {}
    for name, hint in hints_of(kind).items():
        # `__required_keys__` is wrong where annotations are strings.
        marks = [_name(note) for note in unwrapped(hint)[1]]
        by_class = name in required and "NotRequired" not in marks
        fields[name] = Field(hint, by_class or "Required" in marks)
    return fields


def schema_of(hint: Any, special: Callable[[Any], Message | None] = lambda _: None) -> Message:
    """Return the schema. `special` may give the schema of a framework's own type."""
    maker = _Maker(special)
    schema = maker.schema(hint)
    return schema | {"$defs": maker.definitions} if maker.definitions else schema


class _Maker:
    def __init__(self, special: Callable[[Any], Message | None]) -> None:
        self.definitions: dict[str, Message] = {}
        """Only the types that contain themselves. Others are written in place."""
        self._special = special
        self._open: list[Any] = []

    def schema(self, hint: Any, notes: tuple[Any, ...] = ()) -> Message:
        hint, more = unwrapped(hint)
        if (special := self._special(hint)) is not None:
            return dict(special)
        if is_union(hint):
            choices = [self.schema(one, (*more, *notes)) for one in typing.get_args(hint)]
            choices = [one for at, one in enumerate(choices) if one not in choices[:at]]
            return choices[0] if len(choices) == 1 else {"anyOf": choices}
        schema = self._named(hint)
        for note in (*more, *notes) if hint is not type(None) else ():
            schema |= _constraints(note, schema.get("type"))
        return schema

    def _named(self, hint: Any) -> Message:
        if hint in self._open:
            self.definitions.setdefault(name := self._title(hint), {})
            return {"$ref": f"#/$defs/{name}"}
        self._open.append(hint)
        schema = self._plain(typing.get_origin(hint) or hint, typing.get_args(hint))
        self._open.pop()
        if self._title(hint) in self.definitions:
            self.definitions[self._title(hint)] = json.loads(json.dumps(schema))
        return schema

    def _title(self, hint: Any) -> str:
        return hint.__name__ if type(hint) is not types.GenericAlias and inspect.isclass(hint) else str(hint)

    def _plain(self, kind: Any, arguments: tuple[Any, ...]) -> Message:
        if kind is typing.Literal or _name(kind) == "Literal":
            return _choice(arguments)
        if kind in (Any, object) or not inspect.isclass(kind):
            return {}
        if kind in _SIMPLE:
            return dict(_SIMPLE[kind])
        if issubclass(kind, enum.Enum):
            return _choice(tuple(kind))
        if (fields := fields_of(kind)) is not None:
            properties = {name: self._property(field) for name, field in fields.items()}
            required = [name for name, field in fields.items() if field.required]
            return {"type": "object", "title": kind.__name__, "properties": properties, "required": required}
        if issubclass(kind, collections.abc.Mapping):
            values = {"additionalProperties": self.schema(arguments[1])} if len(arguments) == 2 else {}
            return {"type": "object", **values}
        if kind is tuple and arguments and arguments[-1] is not ...:
            items, count = [self.schema(one) for one in arguments], len(arguments)
            return {"type": "array", "prefixItems": items, "minItems": count, "maxItems": count}
        if kind in (list, tuple, set, frozenset, collections.deque) or _is_abstract_collection(kind):
            unique = {"uniqueItems": True} if issubclass(kind, collections.abc.Set) else {}
            return {"type": "array", "items": self.schema(arguments[0]) if arguments else {}, **unique}
        return {"x-python": kind.__name__}

    def _property(self, field: Field) -> Message:
        schema = self.schema(field.hint, field.notes)
        with contextlib.suppress(TypeError, ValueError):  # there is no default, or JSON cannot hold it
            schema["default"] = json.loads(json.dumps(_value(field.default), allow_nan=False))
        return schema


def _is_abstract_collection(kind: type) -> bool:
    return kind.__module__ == "collections.abc" and issubclass(kind, collections.abc.Iterable)


def _value(value: Any) -> Any:
    return value.value if isinstance(value, enum.Enum) else value


def _choice(values: tuple[Any, ...]) -> Message:
    fit = [one for one in map(_value, values) if type(one) in (str, int, float, bool, type(None))]
    kinds = set(map(type, fit))
    return {**(_SIMPLE[kinds.pop()] if len(kinds) == 1 else {}), "enum": fit} if fit else {}


def _constraints(note: Any, kind: str | None) -> Message:
    """Return the keywords for a pydantic `Field` or a constraint of annotated-types."""
    unit = {"array": "Items", "object": "Properties"}.get(kind or "", "Length")
    names = _CONSTRAINTS | {"min_length": f"min{unit}", "max_length": f"max{unit}"}
    values = {keyword: getattr(note, name, None) for name, keyword in names.items()}
    values["pattern"] = getattr(values["pattern"], "pattern", values["pattern"])
    found = {keyword: value for keyword, value in values.items() if type(value) in (str, int, float)}
    for inner in note.metadata if isinstance(getattr(note, "metadata", None), list) else ():
        found |= _constraints(inner, kind)
    return found
