"""The content of an app's objects, and the Python types that JSON data does not show."""

import collections
import contextlib
import dataclasses
import datetime
import decimal
import enum
import functools
import hashlib
import inspect
import io
import math
import pathlib
import re
import sys
import sysconfig
import uuid
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.plain import fields_of

OPAQUE = re.compile(r"<opaque [^<>]+>")
"""The placeholder for a value whose content cannot be read, or not without consuming the value."""

_AS_TEXT = (uuid.UUID, decimal.Decimal, pathlib.PurePath)
_WHOLE_REPR = (bytes, bytearray, complex, range, slice, datetime.timedelta, datetime.tzinfo, type(...))
_TYPES = (tuple, set, frozenset, collections.deque, datetime.datetime, datetime.date, datetime.time)
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def content_of(value: Any) -> Any:
    """Return a form of `value` that `plain` can compare by content, or else the mark of an opaque value."""
    kind: Any = type(value)
    if isinstance(value, (list, tuple, set, frozenset, Mapping, *_WHOLE_REPR)) or _is_record(kind):
        return value
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, _AS_TEXT):
        return str(value)
    if isinstance(value, BaseException):
        return failures.sentence(value)
    if isinstance(value, (collections.deque, KeysView, ValuesView, ItemsView)):
        return list(value)
    if isinstance(value, type):
        return f"<class {value.__name__}>"
    # The repr of a large array or table leaves most of it out. Only `to_dict` keeps a table's index.
    for method in ("to_dict", "tolist") if hasattr(kind, "__array__") else ():
        if hasattr(value, method):
            return getattr(value, method)()
    if (parts := _parts(value)) is not None:
        return {"<type>": kind.__name__, **parts}
    # The attributes of a library's value type hold caches, which vary with the release.
    if kind.__eq__ is not object.__eq__ and not _is_app_class(kind):
        text = repr(value)
        if not text.startswith("<") and "..." not in text:
            return text
    return f"<opaque {kind.__name__}>"


def _is_record(kind: Any) -> bool:
    return dataclasses.is_dataclass(kind) or isinstance(getattr(kind, "model_fields", None), dict)


def is_library_record(kind: type) -> bool:
    return _is_record(kind) and not _is_app_class(kind)


def _parts(value: Any) -> dict[str, Any] | None:
    """Return all that the object holds, by name, or None if some of that is out of reach."""
    kind: Any = type(value)
    with contextlib.suppress(ValueError):  # the buffer is closed
        if isinstance(value, (io.BytesIO, io.StringIO)):
            return {"content": value.getvalue()}
        if isinstance(value, memoryview):
            return {"content": value.tobytes()}
    if isinstance(value, re.Pattern):
        return {"pattern": value.pattern, "flags": value.flags}
    if hasattr(kind, "get_secret_value"):
        return {"digest": hashlib.sha256(repr(value.get_secret_value()).encode()).hexdigest()[:8]}
    if kind is object or kind.__name__ == "SimpleNamespace":
        return dict(getattr(value, "__dict__", {}))
    bases = [vars(base) for base in kind.__mro__[:-1]]
    has_c_state = any(inspect.isbuiltin(base.get("__new__")) for base in bases)
    if has_c_state or not any("__dict__" in base or "__slots__" in base for base in bases):
        return None
    if kind.__repr__ is not object.__repr__ and not _is_app_class(kind):
        return None
    slots = (name for base in bases for name, member in base.items() if inspect.ismemberdescriptor(member))
    filled = {name: getattr(value, name) for name in slots if hasattr(value, name)}
    return filled | getattr(value, "__dict__", {})


@functools.cache
def _is_app_class(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return isinstance(file, str) and not file.startswith(_LIBRARIES)


def hidden_types(
    value: Any, convert: Callable[[Any], Any], path: tuple[str | int, ...] = (), within: tuple[int, ...] = ()
) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Yield the path and type of each part that differs in Python from the JSON data that stands for it.

    What `convert` has a form for, such as a message, is compared in that form alone.
    """
    is_plain = isinstance(value, (str, int, type(None))) and not isinstance(value, enum.Enum)
    if is_plain or id(value) in within or convert(value) is not value:
        return
    if name := _hidden_type(value):
        yield path, name
    parts: list[tuple[Any, Any]] = []
    if isinstance(value, (list, tuple, collections.deque)):
        parts = list(enumerate(value))
    elif isinstance(value, Mapping) or _is_record(type(value)):
        parts = [(k if isinstance(k, str) else repr(k), v) for k, v in (fields_of(value) or {}).items()]
    for key, item in parts:
        yield from hidden_types(item, convert, (*path, key), (*within, id(value)))


def _hidden_type(value: Any) -> str | None:
    kind: Any = type(value)
    if isinstance(value, float):
        return None if math.isfinite(value) else "float"
    if isinstance(value, Mapping):
        keys = sorted({type(key).__name__ for key in value if not isinstance(key, str)})
        return f"dict with {' and '.join(keys)} keys" if keys else None
    if _is_record(kind):
        return f"class {kind.__name__}" if _is_app_class(kind) else None
    types = (*_TYPES, *_AS_TEXT, enum.Enum)
    return next((known.__name__ for known in types if isinstance(value, known)), None)
