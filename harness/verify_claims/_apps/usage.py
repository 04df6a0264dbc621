"""Which parts of a framework's own output a project's source reads."""

import ast
import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._files.python import parse_module

Line = tuple[Path, int]
"""A file, and a line of it."""
Level = tuple[str, Collection[str]]
"""The name of a field, and the names of the fields beside it."""

_ENTRY_POINTS = {
    "astream_events": {"astream_events", "stream_events"},
    "history": {"get_state_history", "aget_state_history", "get_state", "aget_state", "get_history"},
    "interrupts": {"__interrupt__", "interrupts", "Interrupt"},
    "drawing": {"get_graph", "aget_graph"},
}
_WHOLE_HISTORY = {"get_state_history", "aget_state_history", "get_history"}
_TIME_TRAVEL = {*_WHOLE_HISTORY, "checkpoint_id", "parent_config"}


@dataclass(eq=False)
class _File:
    path: Path
    reads: dict[str, list[int]] = field(default_factory=dict)
    """The lines of each attribute, imported name and text."""
    modes: dict[str, int] = field(default_factory=dict)
    """The line of each text that may name a stream mode."""

    def entry(self, surface: str) -> int | None:
        if surface not in _ENTRY_POINTS:
            return self.modes.get(surface)
        return min((self.reads[name][0] for name in _ENTRY_POINTS[surface] & self.reads.keys()), default=None)


class Usage:
    """A field counts as read if a file that asks for its surface names it. Files are parsed on first use."""

    def __init__(self, files: Sequence[Path] = (), asked: Mapping[str, Line] | None = None) -> None:
        self.asked = asked or {}
        """The user's step that asks for each surface."""
        self._paths = [file for file in dict.fromkeys(files) if file.suffix == ".py"]

    @functools.cached_property
    def _files(self) -> list[_File]:
        return list(map(_read, self._paths))

    @property
    def travels(self) -> bool:
        """Return whether the project goes back to earlier checkpoints."""
        return any(not _TIME_TRAVEL.isdisjoint(file.reads) for file in self._files)

    def find(self, surface: str, levels: Sequence[Level], *, is_added: bool) -> Line | None:
        """Return a line that uses the part of the surface to which the `levels` lead."""
        if surface in self.asked:
            return self.asked[surface]
        users = [(file, line) for file in self._files if (line := file.entry(surface))]
        for file, line in users:
            if found := _follow(file, line, surface, levels, is_added=is_added):
                return file.path, found
        # The records may be handed to a function in another file. One name alone may be there by chance.
        names = [name for name, _ in levels][-2:]
        for file in self._files if users and len(names) == 2 else ():
            if shared := set(file.reads.get(names[0], ())) & set(file.reads.get(names[1], ())):
                return file.path, min(shared)
        return None


def _follow(file: _File, line: int, surface: str, levels: Sequence[Level], *, is_added: bool) -> int | None:
    if surface == "history" and not levels and _WHOLE_HISTORY.isdisjoint(file.reads):
        return None
    for depth, (name, others) in enumerate(levels):
        if name not in file.reads:
            # Code that names none of a record's fields hands all of them on, and a new field breaks nothing.
            is_handed_on = file.reads.keys().isdisjoint(others) and not is_added
            return line if is_handed_on and (depth or surface not in ("history", "interrupts")) else None
        line = min(file.reads[name], key=lambda one: (one < line, abs(one - line)))
    return line


def _read(path: Path) -> _File:
    file = _File(path)
    try:
        nodes = list(ast.walk(parse_module(path.read_text(errors="replace"))))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return file
    is_indirect = False
    for node in nodes:
        match node:
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.Constant(value=str(name)):
                file.reads.setdefault(name, []).append(node.lineno)
            case ast.keyword(arg="stream_mode", value=value):
                parts = list(ast.walk(value))
                is_indirect |= any(isinstance(part, ast.Name) for part in parts)
                file.modes |= {str(one.value): one.lineno for one in parts if isinstance(one, ast.Constant)}
    for lines in file.reads.values():
        lines.sort()
    if is_indirect or "stream_mode" in file.reads:  # the modes are in a variable, or in a mapping of options
        file.modes = {name: lines[0] for name, lines in file.reads.items()} | file.modes
    return file
