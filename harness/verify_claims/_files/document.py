"""YAML and JSON files, read so that every value knows its line.

Scalars follow YAML 1.2, so `no` and `on` are words. Keys are always text, and a number remembers
how it was written, so a version such as `3.10` loses nothing.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from verify_claims._errors import InputError, Place
from verify_claims._files.text import read_text

MAX_DEPTH = 64
MAX_VALUES = 1_000_000
_TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH} levels."
_LONG = 500_000
"""A longer text is checked against the limits before its values are built."""

Key = str | int


class WrittenFloat(float):
    text: str


@dataclass(slots=True)
class _Value:
    data: Any
    line: int
    column: int
    children: "dict[Key, _Value] | None" = None
    size: int = 1
    height: int = 0
    # For a block scalar, the line of its first character.
    text_line: int | None = None


@dataclass(frozen=True)
class Document:
    path: Path
    _root: _Value

    @property
    def data(self) -> Any:
        return self._root.data

    def place(self, *keys: Key) -> Place:
        """Return the position of the value under `keys`, or of its nearest parent that exists."""
        value = self._walk(keys)
        return Place(self.path, value.line, value.column)

    def text_line(self, *keys: Key) -> int:
        """Return the line on which the text of the scalar under `keys` begins."""
        value = self._walk(keys)
        return value.text_line or value.line

    def at(self, *keys: Key) -> "Document":
        return Document(self.path, self._walk(keys))

    def error(self, message: str, *keys: Key) -> InputError:
        return InputError(message, self.place(*keys))

    def saying(self, scalar: str | int) -> "Document":
        """Return a document that holds `scalar` at this document's position."""
        return Document(self.path, replace(self._root, data=scalar))

    def holding(self, parts: "dict[str, Document] | list[Document]") -> "Document":
        """Return a mapping or a list at this document's position. Each part keeps its own position."""
        pairs = parts.items() if isinstance(parts, dict) else enumerate(parts)
        children: dict[Key, _Value] = {key: part._root for key, part in pairs}
        data = {key: child.data for key, child in children.items()}
        whole = data if isinstance(parts, dict) else list(data.values())
        return Document(self.path, replace(self._root, data=whole, children=children))

    def _walk(self, keys: tuple[Key, ...]) -> _Value:
        value = self._root
        for key in keys:
            # Validation paths also hold the names of union members, which the file does not.
            value = (value.children or {}).get(key, value)
        return value


def read_document(path: Path) -> Document:
    return parse_document(read_text(path), path)


def parse_document(text: str, path: Path) -> Document:
    if path.suffix == ".json":
        text = _NOT_FOR_YAML.sub(
            lambda found: f"\\u{ord(found[0]):04x}", _SURROGATE_PAIR.sub(_join_surrogates, text)
        )
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        if len(text) > _LONG:
            if path.suffix == ".json" and _JSON_STRING.sub("", text).count(",") >= MAX_VALUES:
                raise InputError(_too_many_values_message(), Place(path))
            _check_limits(path, loader(text))
        return Document(path, _Composer(path, yaml.parse(text, Loader=loader)).document())
    except yaml.MarkedYAMLError as error:
        mark, start = error.problem_mark, error.context_mark
        assert mark is not None
        if "nesting depth" in str(error.problem):  # libyaml's own limit
            raise InputError(_TOO_DEEP, Place(path, mark.line + 1)) from None
        context = f" ({error.context}, line {start.line + 1})" if start else ""
        message = f"invalid {'JSON' if path.suffix == '.json' else 'YAML'}: {error.problem}{context}."
        message += _likely_cause(text.split("\n")[: mark.line + 1])
        raise InputError(message, Place(path, mark.line + 1, mark.column + 1)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise InputError("this line holds a control character. Remove it.", Place(path, line)) from None


def _likely_cause(lines: list[str]) -> str:
    """Name what the parser's message does not. The last of the lines is the one with the error."""
    if lines[-1].startswith("```"):
        return " Remove the Markdown fence."
    if lines[-1].lstrip(" ").startswith("\t"):
        return " Indent with spaces, not tabs."
    for number, line in enumerate(lines, 1):
        if re.match(r" *(-|[^:#]*:)?\xa0", line):
            return f" Line {number} has a no-break space. Type a plain one."
    return ""


def _check_limits(path: Path, parser: Any) -> None:
    """Raise for too many values or too deep a nesting, much sooner than building the values would."""
    size, above, anchors = 0, list[tuple[str | None, int, int]](), dict[str | None, int]()
    is_key = in_mapping = 0
    scalar, alias, mapping = yaml.ScalarEvent, yaml.AliasEvent, yaml.MappingStartEvent
    for event in iter(parser.get_event, None):
        if (kind := type(event)) is scalar:
            size += 0 if is_key else 1 + len(event.value) // 100
            is_key ^= in_mapping
        elif kind is alias:
            size += anchors.get(event.anchor, 1)
            is_key = in_mapping
        elif kind is mapping or kind is yaml.SequenceStartEvent:
            above.append((event.anchor, size, in_mapping))
            size += 1
            is_key = in_mapping = kind is mapping
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start, in_mapping = above.pop()
            anchors[anchor], is_key = size - start, in_mapping
        if size > MAX_VALUES or len(above) > MAX_DEPTH:
            message = _TOO_DEEP if len(above) > MAX_DEPTH else _too_many_values_message()
            raise InputError(message, Place(path, event.start_mark.line + 1, event.start_mark.column + 1))


def _too_many_values_message() -> str:
    return f"the file expands to more than the limit of {MAX_VALUES:,} values. Split it."


_JSON_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"')
# A JSON string may hold these characters unescaped. YAML refuses them, or reads them as line ends.
_NOT_FOR_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
# JSON escapes a character above U+FFFF as two halves, which YAML does not allow.
_SURROGATE_PAIR = re.compile(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)


def _join_surrogates(pair: re.Match[str]) -> str:
    return bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be") if pair[1] else pair[0]


_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INT = re.compile(r"-?(0|[1-9][0-9]{0,999})")
_FLOAT = re.compile(r"-?(?=.*[.eE])(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,3})?")


def _scalar(event: yaml.ScalarEvent) -> Any:
    text = event.value
    if event.style or event.tag:
        return text
    if text in _WORDS:
        return _WORDS[text]
    if _INT.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text) and math.isfinite(float(text)):
        number = WrittenFloat(text)
        number.text = text
        return number
    return text


class _Composer:
    def __init__(self, path: Path, events: Iterator[Any]) -> None:
        self._path = path
        self._events = events
        self._anchors: dict[str, _Value] = {}
        self._count = 0

    def document(self) -> _Value:
        root = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), 0)
                if root is not None and value.data is not None:
                    raise self._error("a second YAML document begins here. Keep one in a file.", event)
                root = root or value
        if root is None or root.data is None:
            raise InputError("the file is empty.", Place(self._path, 1))
        return root

    def _error(self, message: str, event: Any) -> InputError:
        return InputError(message, Place(self._path, event.start_mark.line + 1, event.start_mark.column + 1))

    def _value(self, event: Any, depth: int) -> _Value:
        value = _Value(None, event.start_mark.line + 1, event.start_mark.column + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(f'no anchor "&{event.anchor}" is defined above this alias.', event)
            old = self._anchors[event.anchor]
            value.data, value.children, value.size, value.height = (
                old.data,
                old.children,
                old.size,
                old.height,
            )
        elif event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self._error(
                f'the tag "{event.tag}" is not supported. Quote text that begins with "!".', event
            )
        elif isinstance(event, yaml.ScalarEvent):
            value.data = self._scalar(event)
            value.size += len(event.value) // 100
            value.text_line = value.line + (event.style in ("|", ">"))
        elif depth < MAX_DEPTH:
            self._fill(value, event, depth + 1)
        else:
            value.height = 1
        if depth + value.height > MAX_DEPTH:
            raise self._error(_TOO_DEEP, event)
        self._count += 1  # a flat file is refused on the way, not once it is all in memory
        if max(value.size, self._count) > MAX_VALUES:
            raise self._error(_too_many_values_message(), event)
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self._anchors[event.anchor] = value
        return value

    def _scalar(self, event: yaml.ScalarEvent) -> Any:
        data = _scalar(event)
        # YAML would take None, NaN or `1 // a note` for text.
        if self._path.suffix == ".json" and isinstance(data, str) and not event.style:
            raise self._error(
                f"invalid JSON: {data[:40]} is not a value. Quote text, and remove comments.", event
            )
        return data

    def _fill(self, value: _Value, start: Any, depth: int) -> None:
        if isinstance(start, yaml.MappingStartEvent):
            value.children = self._mapping(depth)
            value.data = {key: child.data for key, child in value.children.items()}
        else:
            value.children = dict(enumerate(self._value(event, depth) for event in self._items()))
            value.data = [child.data for child in value.children.values()]
        value.size += sum(child.size for child in value.children.values())
        value.height = 1 + max((child.height for child in value.children.values()), default=0)

    def _items(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[Key, _Value]:
        own: dict[Key, _Value] = {}
        merged: dict[Key, _Value] = {}
        for key in self._items():
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error("a key must be plain text. Quote it.", key)
            value = self._value(next(self._events), depth)
            if key.value == "<<" and not key.style:
                merged = self._merge(value, key) | merged
            elif key.value in own:
                first = own[key.value].line
                raise self._error(f'duplicate key "{key.value}", first on line {first}. Remove one.', key)
            else:
                assert key.start_mark is not None
                value.line, value.column = key.start_mark.line + 1, key.start_mark.column + 1
                own[key.value] = value
        return merged | own

    def _merge(self, value: _Value, key: Any) -> dict[Key, _Value]:
        sources = list((value.children or {}).values()) if isinstance(value.data, list) else [value]
        if not all(isinstance(source.data, dict) for source in sources):
            raise self._error('"<<" takes a mapping or a list of mappings.', key)
        return {
            name: child for source in reversed(sources) for name, child in (source.children or {}).items()
        }
