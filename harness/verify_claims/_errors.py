"""The errors that users see: one type for each stage that can fail."""

import difflib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


def shown(path: Path) -> str:
    """Return the path relative to the working directory, for results and messages."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


@dataclass(frozen=True, slots=True)
class Place:
    """A position in a user's file; lines and columns count from 1."""

    file: Path
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (shown(self.file), self.line, self.column) if part)


class InputError(Exception):
    """A file or an option is wrong. The message says where, what, and what to do."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(f"{place}: {message}" if place else message)
        self.message = message
        self.place = place


class NoVerdict(Exception):
    """A check could not be completed. Its status is `error`, never `refuted`."""

    def __init__(self, message: str, failure: object = None) -> None:
        super().__init__(message)
        self.failure = failure
        """The app's exception behind it, if any: a `Failure`, or the fields of one."""


class Inconclusive(NoVerdict):
    """A check ran, but neither confirmed nor refuted the claim. Its status is `inconclusive`."""


class Unavailable(Exception):
    """Something optional was not supplied. The message says how to supply it."""


class Unsupported(Exception):
    """The framework lacks a feature that the check needs. The message says why."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return a hint to append to a message: the closest choice, or else the list of choices."""
    known = list(choices)
    if near := difflib.get_close_matches(word, known, n=1):
        return f' Did you mean "{near[0]}"?'
    if not known:
        return ""
    return f" Choose from: {', '.join(known[:30])}{', …' if len(known) > 30 else ''}."
