"""Converts any value to JSON data that compares by value."""

import dataclasses
import enum
import json
import math
import re
from collections.abc import Callable, Mapping
from typing import Any

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text)


def plain(value: Any, _within: tuple[int, ...] = (), convert: Callable[[Any], Any] | None = None) -> Any:
    """Return the value as JSON data. `convert` sees each object first, and may return a replacement."""
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if value is None or isinstance(value, (bool, int, str)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else repr(value)
    if id(value) in _within:
        return "<itself>"
    within = (*_within, id(value))
    if convert and (converted := convert(value)) is not value:
        return plain(converted, within, convert)
    if isinstance(value, (list, tuple)):
        return [plain(item, within, convert) for item in value]
    if isinstance(value, (set, frozenset)):
        return sorted((plain(item, within, convert) for item in value), key=json.dumps)
    if (fields := fields_of(value)) is not None:
        return {_key(key): plain(item, within, convert) for key, item in list(fields.items())}
    return without_addresses(repr(value))


def _key(key: object) -> str:
    return key if isinstance(key, str) else without_addresses(repr(key))


def fields_of(value: Any) -> Mapping[Any, Any] | None:
    kind: Any = type(value)
    if isinstance(value, Mapping):
        return value
    if isinstance(getattr(kind, "model_fields", None), dict):
        return dict(value)
    if dataclasses.is_dataclass(kind):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(kind)}
    if kind.__repr__ is object.__repr__ and hasattr(value, "__dict__"):
        return {"<type>": kind.__name__, **vars(value)}
    return None
