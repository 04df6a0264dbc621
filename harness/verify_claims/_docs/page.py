"""Pages and their snippets. Every line of code carries its file and line number."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

SKIP = r"verify-claims:\s*(?:skip|ignore)\b"
_SKIP_COMMENT = re.compile(rf"#\s*{SKIP}")


class Line(NamedTuple):
    text: str
    file: Path
    number: int
    cell: int | None = None

    def with_text(self, text: str) -> "Line":
        return Line(text, self.file, self.number, self.cell)


@dataclass(frozen=True)
class Snippet:
    lines: Sequence[Line]
    span: tuple[Line, Line]
    """The first and last line of its block, fences included."""
    is_reference: bool = False
    """Whether the snippet is one dotted name from an API reference directive."""
    is_transcript: bool = False
    marked: bool = False
    """Whether a skip comment precedes the snippet."""
    raising: frozenset[int] = frozenset()
    """The lines of the snippet, from 1, that a `>>>` transcript shows raising an exception."""

    @property
    def code(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def skipped(self) -> bool:
        return self.marked or any(_SKIP_COMMENT.match(line.text.lstrip()) for line in self.lines)

    @property
    def skipped_lines(self) -> list[int]:
        commented = (number for number, line in enumerate(self.lines, 1) if _SKIP_COMMENT.search(line.text))
        return sorted(self.raising.union(commented))

    def line(self, number: int) -> Line:
        return self.lines[min(max(number, 1), len(self.lines)) - 1]


@dataclass(frozen=True)
class Problem:
    """Part of a page, or all of it, that could not be read."""

    file: Path
    line: int | None
    why: str


@dataclass
class Page:
    file: Path
    snippets: list[Snippet] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unreadable: bool = False

    @property
    def is_program(self) -> bool:
        """Return whether this is a .py file, which unlike prose must import every name that it uses."""
        return self.file.suffix.lower() == ".py"


def number_lines(text: str, file: Path, cell: int | None = None) -> list[Line]:
    return [Line(line, file, number, cell) for number, line in enumerate(text.split("\n"), 1)]


def indentation(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(4))


def dedent(lines: Sequence[Line]) -> list[Line]:
    """Remove the common indentation. Ignore comments, which often sit left of a method fragment."""
    code = [line.text for line in lines if line.text.strip() and not line.text.lstrip().startswith("#")]
    if not code or not code[0][0].isspace():
        return list(lines)
    margin = os.path.commonprefix([text[: len(text) - len(text.lstrip())] for text in code])  # noqa: RUF071
    margin = margin or code[0][: len(code[0]) - len(code[0].lstrip())]
    return [line.with_text(line.text.removeprefix(margin)) for line in lines]
