"""Builds the objects that a type hint names from generated JSON data."""

import collections
import collections.abc
import datetime
import enum
import inspect
import typing
import uuid
from collections.abc import Callable
from typing import Any

from verify_claims_worker.own.schemas import fields_of, is_model, is_union, unwrapped

Special = Callable[[Any, Any], Any]
"""Takes a hint and data. Returns an object of the framework's own, or else the data itself."""


def built(hint: Any, data: Any, special: Special) -> Any:
    """Return the data as the hint's type. Data that does not fit stays as it is, for the app to judge."""
    try:
        return _build(hint, data, special)
    except Exception:
        return data


def _build(hint: Any, data: Any, special: Special) -> Any:
    hint, _ = unwrapped(hint)
    if data is None:
        return None
    if (made := special(hint, data)) is not data:
        return made
    kind, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if is_union(hint):
        choices = (built(one, data, special) for one in arguments if type(data) not in arguments)
        return next((made for made in choices if made is not data), data)
    if kind is typing.Literal:
        return next((one for one in arguments if isinstance(one, enum.Enum) and one.value == data), data)
    if not inspect.isclass(kind):
        return data
    if issubclass(kind, (enum.Enum, uuid.UUID)):
        return kind(data)
    if issubclass(kind, (datetime.date, datetime.time)):
        return kind.fromisoformat(data.replace("Z", "+00:00"))  # Python 3.10 does not read "Z"
    if isinstance(data, dict):
        return _build_object(kind, arguments, data, special)
    if not isinstance(data, list) or kind in (str, bytes) or not issubclass(kind, collections.abc.Iterable):
        return data
    if kind is tuple and arguments and arguments[-1] is not ...:
        return tuple(built(one, item, special) for one, item in zip(arguments, data, strict=True))
    items = [built(arguments[0], item, special) for item in data] if arguments else data
    return kind(items) if kind in (tuple, set, frozenset, collections.deque) else items


def _build_object(kind: Any, arguments: tuple[Any, ...], data: dict[str, Any], special: Special) -> Any:
    if (fields := fields_of(kind)) is not None:
        made = {k: built(fields[k].hint, v, special) if k in fields else v for k, v in data.items()}
        if is_model(kind):
            aliases = {name: one.alias for name, one in kind.model_fields.items() if one.alias}
            made = {aliases.get(name, name): value for name, value in made.items()}
        return kind(**made)
    if issubclass(kind, collections.abc.Mapping) and len(arguments) == 2:
        return {built(arguments[0], k, special): built(arguments[1], v, special) for k, v in data.items()}
    return data
