"""The operands of a comparison as JSON data. Only built-in code reads them, never the app's."""

import enum
import itertools
import math
import re
from collections.abc import Callable
from typing import Any

_LONGEST_TEXT, _MOST_MEMBERS = 300, 20
_UNFIT: Any = object()
_COLLECTIONS: tuple[Any, ...] = (list, tuple, dict, set, frozenset, type({}.keys()), type({}.values()))

Pairs = list[tuple[Any, Any]]


def size(value: Any) -> int | None:
    """Return the length of a built-in collection or a text."""
    kind = type(value)
    return next((one.__len__(value) for one in (str, *_COLLECTIONS) if issubclass(kind, one)), None)


def _scalar(value: Any) -> Any:
    kind = type(value)
    if kind is str:
        return value[:_LONGEST_TEXT]
    if kind is int:
        return value if value.bit_length() < 64 else _UNFIT
    if kind is float:
        return value if math.isfinite(value) else _UNFIT
    if value is None or kind is bool:
        return value
    if issubclass(kind, enum.Enum):
        return _scalar(vars(value).get("_value_", _UNFIT))
    return str.__str__(value)[:_LONGEST_TEXT] if issubclass(kind, str) else _UNFIT


def _members(value: Any) -> Any:
    kind = next((one for one in _COLLECTIONS if issubclass(type(value), one)), None)
    if kind is None:
        return _scalar(value)
    some = list(itertools.islice(kind.__iter__(value), _MOST_MEMBERS))
    members = [one for one in map(_scalar, some) if one is not _UNFIT]
    return tuple(sorted(members, key=repr) if kind in (set, frozenset) else members)


def _key(mapping: Any, key: Any) -> Pairs:
    return [(_scalar(key), _members(mapping))] if issubclass(type(mapping), dict) else []


def _slice(sliced: Any, bound: Any) -> Pairs:
    length = size(sliced)
    return [(length, _scalar(abs(bound)))] if type(bound) is int and length is not None else []


def _text(subject: Any, argument: Any) -> Pairs:
    if not issubclass(type(subject), str):
        return []
    choices = argument if type(argument) is tuple else (argument,)
    return [(_scalar(subject), _scalar(one)) for one in choices if one is not None]


def _pattern(pattern: Any, subject: Any) -> Pairs:
    text = pattern.pattern if type(pattern) is re.Pattern else pattern
    return _text(subject, text) if type(text) is str else []


_FORMS: dict[str, Callable[[Any, Any], Pairs]] = {
    "values": lambda first, second: [(_scalar(first), _scalar(second))],
    "reversed": lambda first, second: [(_scalar(second), _scalar(first))],
    "members": lambda first, second: [(_scalar(first), _members(second))],
    "key": _key,
    "slice": _slice,
    "text": _text,
    "pattern": _pattern,
}


def pairs(form: str, first: Any, second: Any) -> Pairs:
    """Return each `left` and `right` to report for two operands, given in the order of their evaluation."""
    return [pair for pair in _FORMS[form](first, second) if pair[0] is not _UNFIT and pair[1] is not _UNFIT]
