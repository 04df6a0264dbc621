"""Learns the shape of a value that has no schema, such as an HTTP body, from how the app's code reads it.

In a run for learning, the host marks each such JSON object with the key `UNKNOWN`. A marked object gives a
stand-in for every key that it lacks, and logs each use. Such a run is never compared.
"""

import contextlib
import functools
import json
import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any

from verify_claims_worker import event_log
from verify_claims_worker.own.coverage import app_file
from verify_claims_worker.protocol import UNKNOWN

_carriers = {"pydantic", "copy", "json", "dataclasses"}
"""These and the frameworks only pass a value along, so their reads say nothing about its shape."""
_logged: set[str] = set()
_read_keys: list[str] = []
"""Every key that the app's source reads from any mapping."""


def _is_carrier() -> bool:
    """Return whether the code that called the caller only passes the value along."""
    module = sys._getframe(2).f_globals.get("__name__", "")
    return bool(module.partition(".")[0] in _carriers or module.startswith("verify_claims_"))


def _caller() -> str:
    """Return the library whose code uses a value, or "" for the app."""
    frame: Any = sys._getframe(1)
    while frame.f_globals is globals():
        frame = frame.f_back
    return "" if app_file(frame.f_code.co_filename) else frame.f_globals.get("__name__", "").partition(".")[0]


class Unknown(dict[str, Any]):
    """An object with the keys that are known so far. If there are none, it may turn out to be any value."""

    def __init__(self, known: dict[str, Any], path: tuple[str | int, ...] = ()) -> None:
        super().__init__(known)
        self._mark, self._path = known[UNKNOWN], path
        self._copied: set[str] = set()
        self._reader = _caller() if path else None

    def note(self, **schema: Any) -> None:
        if (text := json.dumps([self._mark, self._path, schema], default=str)) not in _logged:
            _logged.add(text)
            event_log.write("shape", mark=self._mark, path=self._path, schema=json.loads(text)[2])

    def _part(self, key: str | int) -> "Unknown":
        part = Unknown({UNKNOWN: self._mark}, (*self._path, key))
        part.note()
        return part

    def _as_text(self) -> str:
        self.note(type="string")
        return "text"

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            self.note()
            return self
        if dict.__contains__(self, key) or _is_carrier():
            return _handed(dict.__getitem__(self, key))
        if key in self._copied:
            self._copied.remove(key)
            return Unknown({UNKNOWN: self._mark}, (*self._path, key))
        return self._part(key if isinstance(key, str) else 0)

    def keys(self) -> Any:
        """`{**value}` makes a plain dict. It gets a stand-in for every likely key, which logs when used."""
        self._copied = set() if _is_carrier() else set(_read_keys) - set(dict.keys(self))
        return [*dict.keys(self), *sorted(self._copied)]

    def __bool__(self) -> bool:
        if not _is_carrier():
            self.note()
        return True

    def get(self, key: Any, default: Any = None) -> Any:
        if dict.__contains__(self, key) or _is_carrier() or not isinstance(key, str):
            return _handed(dict.get(self, key, default))
        part = self._part(key)
        if isinstance(default, (bool, int, float, list, dict)):
            part.note(like=default)
        return part

    def __contains__(self, key: Any) -> bool:
        if isinstance(key, str) and not dict.__contains__(self, key) and not _is_carrier():
            self._part(key)
        return dict.__contains__(self, key)

    def __iter__(self) -> Iterator[Any]:
        # `{**value}` calls `keys`, so only a loop or the like comes here.
        if len(self) > 1 or _is_carrier():
            return dict.__iter__(self)
        # A library that was handed the value, say to put it in a URL, loops over whatever it is given.
        is_meant = self._reader is None or _caller() in ("", self._reader)
        return iter([self._part(0)] if is_meant else ["text"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or _is_carrier():
            raise AttributeError(name)
        if name in ("append", "extend", "sort"):
            self._part(0)
            return getattr([], name)
        return getattr(self._as_text(), name) if hasattr(str, name) else object.__getattribute__(self, name)

    def __str__(self) -> str:
        if not _is_carrier():
            self.note()
        return "text"

    def __format__(self, spec: str) -> str:
        if spec[-1:] in ("f", "%", "d", ","):
            self.note(like=1 if spec.endswith("d") else 1.5)
        self.note()
        return "text"

    def __hash__(self) -> int:  # type: ignore[override]
        return hash("text" if _is_carrier() else self._as_text())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, (str, int, float)) and not _is_carrier():
            self.note(like=other, examples=[other])
        return self is other

    def __ne__(self, other: object) -> bool:
        if isinstance(other, (str, int, float)):
            self.note(like=other, examples=[other])
        return self is not other

    def __float__(self) -> float:
        self.note(like=1.5)
        return 1.5

    def __int__(self) -> int:
        self.note(like=1)
        return 1

    __index__ = __int__

    def __round__(self, digits: int | None = None) -> float:
        return float(self)

    def __abs__(self) -> float:
        return float(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Unknown, (dict(dict.items(self)), self._path)


def _handed(part: Any) -> Any:
    """Note who took a known part from its object."""
    if isinstance(part, Unknown):
        part._reader = _caller()
    return part


def _operation(apply: Callable[[Any, Any], Any]) -> Callable[[Unknown, Any], Any]:
    def method(self: Unknown, other: Any) -> Any:
        like: Any = other if isinstance(other, (str, int, float, list)) else 1
        self.note(like=type(like)())
        if isinstance(other, Unknown):
            other.note(like=1)
        return apply(like, like)

    return method


for _name in ("lt", "le", "gt", "ge"):
    setattr(Unknown, f"__{_name}__", _operation(getattr(operator, _name)))
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod"):
    setattr(Unknown, f"__{_name}__", _operation(getattr(operator, _name)))
    setattr(Unknown, f"__r{_name}__", _operation(getattr(operator, _name)))


def opened(value: Any) -> Any:
    """Return the JSON value with an `Unknown` for each marked object."""
    if isinstance(value, list):
        return [opened(item) for item in value]
    if type(value) is not dict:
        return value
    parts = {key: opened(part) for key, part in value.items()}
    return Unknown(parts) if UNKNOWN in parts else parts


def begin(read_keys: list[str], framework_packages: list[str]) -> None:
    _carriers.update(framework_packages)
    _read_keys[:] = read_keys
    _watch_parsers()


@functools.cache
def _watch_parsers() -> None:
    """Make marked JSON text parse to an `Unknown`, and log the schema of a pydantic model that gets one."""
    decode = json.JSONDecoder.decode

    def decoding(decoder: Any, text: str, *arguments: Any, **keywords: Any) -> Any:
        value = decode(decoder, text, *arguments, **keywords)
        is_ours = sys._getframe(2).f_globals.get("__name__") == __name__
        return opened(value) if UNKNOWN in text and not is_ours else value

    json.JSONDecoder.decode = decoding  # type: ignore[method-assign,assignment]
    if base := getattr(sys.modules.get("pydantic.main"), "BaseModel", None):
        base.__init__ = _validating(base.__init__)
        for name in ("model_validate", "model_validate_json"):
            if hasattr(base, name):
                setattr(base, name, classmethod(_validating(getattr(base, name).__func__)))


def _validating(validate: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(validate)
    def validating(model: Any, /, *arguments: Any, **keywords: Any) -> Any:
        with contextlib.suppress(Exception):  # a field's type may have no JSON Schema
            given = arguments[0] if arguments else keywords
            given = json.loads(given) if isinstance(given, (str, bytes)) else given
            if dict.__contains__(given, UNKNOWN):
                unknown = given if isinstance(given, Unknown) else Unknown(given)
                unknown.note(model=model.model_json_schema())
        return validate(model, *arguments, **keywords)

    return validating
