"""Reads a parameter's annotation, and builds the value that it asks for from JSON data."""

import contextlib
import dataclasses
import enum
import inspect
import sys
import types
import typing
from collections.abc import Mapping
from typing import Any

_JSON = (str, int, float, bool, list, dict, type(None), object, Any, inspect.Parameter.empty)
_UNIONS = (typing.Union, types.UnionType)


def hint_of(parameter: inspect.Parameter, function: Any) -> Any:
    """Return the parameter's type, or its text if the type is imported for type checkers only."""
    if isinstance(parameter.annotation, str):
        with contextlib.suppress(Exception):
            module = sys.modules[getattr(function, "func", function).__module__]
            return eval(parameter.annotation, vars(module))
    return parameter.annotation


def is_record(hint: Any) -> bool:
    return isinstance(hint, type) and (dataclasses.is_dataclass(hint) or hasattr(hint, "model_validate"))


def build(hint: Any, value: Any) -> Any:
    """Return the value as the type. What JSON holds as it is, is passed on unchecked, as Python would."""
    if _is_json(hint):
        return value
    if "pydantic" in sys.modules and (adapter := _pydantic_adapter(hint)):
        return adapter.validate_python(value)
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is typing.Annotated:
        return build(parts[0], value)
    if origin in _UNIONS:
        return value if value is None else build(next(one for one in parts if one is not type(None)), value)
    if isinstance(value, list) and origin in (list, set, frozenset, tuple):
        each = parts if origin is tuple and parts and ... not in parts else [(*parts, Any)[0]] * len(value)
        return origin(build(part, item) for part, item in zip(each, value, strict=True))
    if isinstance(value, Mapping) and origin is dict and parts:
        return {key: build(parts[1], item) for key, item in value.items()}
    if isinstance(value, Mapping) and dataclasses.is_dataclass(origin) and isinstance(origin, type):
        fields = typing.get_type_hints(origin)
        return origin(**{name: build(fields.get(name, Any), item) for name, item in value.items()})
    if isinstance(value, str) and hasattr(origin, "fromisoformat"):
        return origin.fromisoformat(value)
    if isinstance(origin, enum.EnumMeta) or getattr(origin, "__name__", "") in ("Path", "UUID", "Decimal"):
        return origin(value)
    return value


def _is_json(hint: Any) -> bool:
    if typing.get_origin(hint) in (list, dict, *_UNIONS):
        return all(map(_is_json, typing.get_args(hint)))
    # A TypedDict is a subclass of dict.
    return isinstance(hint, str) or hint in _JSON or dict in getattr(hint, "__bases__", ())


def _pydantic_adapter(hint: Any) -> Any:
    """Return pydantic's validator for the type, or None if it has none, as for a plain class."""
    with contextlib.suppress(Exception):
        return sys.modules["pydantic"].TypeAdapter(hint)
    return None
