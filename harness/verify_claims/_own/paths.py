"""Paths into what a run shows, such as `state.messages[2].content`, and the patterns that match them."""

import fnmatch
import re
from dataclasses import dataclass

Path = tuple[str | int, ...]

_PART = re.compile(r'\.?([^.\[\]"]+)|\[(\d+|\*|)\]|\.?\["([^"]*)"\]')


def written(path: Path) -> str:
    return "".join(map(_written_part, path)).removeprefix(".")


def general(path: str) -> str:
    """Return the written path for every item of its lists."""
    return re.sub(r"\[\d+\]", "[*]", path)


def _written_part(part: str | int) -> str:
    if isinstance(part, int):
        return f"[{part}]"
    return f'["{part}"]' if re.search(r"[.\[\]]|^$", part) else f".{part}"


@dataclass(frozen=True)
class Pattern:
    """`*` is any one key or index, and `**` any number of them. `state.` may be left off."""

    text: str
    parts: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> "Pattern":
        bare = text.removeprefix("$")
        found = list(_PART.finditer(bare))
        if not found or "".join(part[0] for part in found) != bare:
            raise ValueError(f'"{text}" is not a path. Write it as in "messages[*].content".')
        return cls(text, tuple(part[1] or part[2] or part[3] or "*" for part in found))

    def matches(self, path: Path) -> bool:
        return _matches(self.parts, path) or (path[:1] == ("state",) and _matches(self.parts, path[1:]))

    def covers(self, path: Path) -> bool:
        """Whether it matches the path or one of its parents."""
        return any(self.matches(path[:length]) for length in range(1, len(path) + 1))


def _matches(parts: tuple[str, ...], path: Path) -> bool:
    if not parts:
        return not path
    if parts[0] == "**":
        return any(_matches(parts[1:], path[skipped:]) for skipped in range(len(path) + 1))
    return bool(path) and fnmatch.fnmatchcase(str(path[0]), parts[0]) and _matches(parts[1:], path[1:])
