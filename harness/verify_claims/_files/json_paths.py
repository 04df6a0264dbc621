"""Paths into JSON values, such as `state.messages[2].content`: their syntax, patterns, and a walk."""

import fnmatch
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import EllipsisType
from typing import Any

Path = tuple[str | int, ...]
Part = str | int | EllipsisType
"""A key, an index, or `...` for `[*]`."""

_PART = re.compile(r'\.?([^.\[\]"][^.\[\]]*)|\[(-?\d+)\]|\[\*?\]|\.?\["([^"]*)"\]')


def parse_path(text: str) -> list[Part]:
    """Split a path into its parts. Raise ValueError with a message for the user."""
    if not text or _PART.sub("", text):
        raise ValueError(f'"{text}" is not a path. Write it as in "steps[0].id" or "messages[*].content".')
    groups = (part.groups() for part in _PART.finditer(text))
    return [
        int(index) if index else key or (... if quoted is None else quoted) for key, index, quoted in groups
    ]


def written(path: Path) -> str:
    """Return the path as text."""
    return "".join(map(_format_part, path)).removeprefix(".")


def general(path: str) -> str:
    """Replace each list index in the text of a path with `*`."""
    return re.sub(r"\[\d+\]", "[*]", path)


def _format_part(part: str | int) -> str:
    if isinstance(part, int):
        return f"[{part}]"
    return f'["{part}"]' if re.search(r"[.\[\]]|^$", part) else f".{part}"


def walk_pairs(
    path: Path,
    one: Any,
    other: Any,
    absent: object,
    prepare: Callable[[Path, Any, Any], tuple[Any, Any] | None] = lambda path, one, other: (one, other),
) -> Iterator[tuple[Path, Any, Any]]:
    """Walk two JSON values side by side, and yield each pair that is not two objects or two lists.

    `absent` fills in for a missing member. `prepare` may replace each pair, or return None to skip the pair.
    """
    match prepare(path, one, other):
        case dict() as one, dict() as other:
            for key in one | other:
                yield from walk_pairs(
                    (*path, key), one.get(key, absent), other.get(key, absent), absent, prepare
                )
        case list() as one, list() as other:
            for index, (left, right) in enumerate(itertools.zip_longest(one, other, fillvalue=absent)):
                yield from walk_pairs((*path, index), left, right, absent, prepare)
        case one, other:
            yield path, one, other


@dataclass(frozen=True)
class Pattern:
    """A path in which `*` is any one key or index, and `**` any number of them. `state.` may be left off."""

    text: str
    parts: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> "Pattern":
        parts = parse_path(text.removeprefix("$"))
        if any(isinstance(part, int) and part < 0 for part in parts):
            raise ValueError(
                f'"{text}" has a negative index. Count from the start of the list, or write [*].'
            )
        return cls(text, tuple("*" if part is ... else str(part) for part in parts))

    def matches(self, path: Path) -> bool:
        return _matches(self.parts, path) or (path[:1] == ("state",) and _matches(self.parts, path[1:]))

    def covers(self, path: Path) -> bool:
        """Return whether the pattern matches the path or one of its parents."""
        return any(self.matches(path[:length]) for length in range(1, len(path) + 1))


def _matches(parts: tuple[str, ...], path: Path) -> bool:
    if not parts:
        return not path
    if parts[0] == "**":
        return any(_matches(parts[1:], path[skipped:]) for skipped in range(len(path) + 1))
    return bool(path) and fnmatch.fnmatchcase(str(path[0]), parts[0]) and _matches(parts[1:], path[1:])
