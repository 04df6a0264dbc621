"""Measures which of the app's own code runs, and what that code compares."""

import ast
import builtins
import contextlib
import functools
import importlib.machinery
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from verify_claims_worker.own import operands
from verify_claims_worker.own.instrumenter import PROBES, Instrumenter
from verify_claims_worker.protocol import Message

_PAIRS_OF_A_SITE, _PAIRS_IN_ALL = 4, 400
_LOOKS = 200  # a hot loop that compares the same values again soon costs little
_MOST_RAISED = 200
_ROUNDS = ("none", "one", "several")

_folders: list[Path] = []
"""The app's root, then its other folders."""


@functools.cache
def app_file(path: str) -> str | None:
    """Return the path from the app's root, or None if the file is not the app's own."""
    file = Path(path).resolve()
    for folder in _folders if file.suffix == ".py" else ():
        if file.is_relative_to(folder) and "site-packages" not in file.relative_to(folder).parts:
            return Path(os.path.relpath(file, _folders[0])).as_posix()
    return None


@dataclass
class _Site:
    file: str
    line: int
    op: str
    form: str
    is_length: bool
    looks: int = _LOOKS
    pairs: int = 0
    firsts: dict[int, Any] = field(default_factory=dict)
    """Each thread's first operand, until the second is evaluated."""


class Recorder:
    """What instrumented code calls. The dicts serve as ordered sets."""

    def __init__(self) -> None:
        self.lines: dict[str, bool] = {}
        self.branches: dict[str, bool] = {}
        self.took = self.branches.setdefault
        self._imported: dict[str, set[int]] = {}
        self._sites: list[_Site] = []
        self._raised: dict[tuple[Any, bool], bool] = {}
        self._compared: dict[tuple[int, Any, Any], bool] = {}

    def compile(self, source: bytes, path: str, file: str) -> CodeType:
        def new_site(line: int, op: str, form: str, is_length: bool) -> int:
            self._sites.append(site := _Site(file, line, op, form, is_length))
            # Another thread may be importing too.
            return next(n for n in reversed(range(len(self._sites))) if self._sites[n] is site)

        self._imported.setdefault(file, set())
        try:
            tree = Instrumenter(file, new_site).visit(ast.parse(source, path))
            return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)
        except RecursionError:  # the file still runs, and its lines count as not reached
            return compile(source, path, "exec", dont_inherit=True)

    @contextlib.contextmanager
    def importing(self) -> Iterator[None]:
        """Set apart what an import runs, which is the same in every scenario."""
        lines, branches, compared = len(self.lines), len(self.branches), len(self._compared)
        try:
            yield
        finally:
            for key in list(self.lines)[lines:]:
                file, _, line = key.rpartition(":")
                self._imported[file].add(int(line))
                self.lines.pop(key, None)
            for key in list(self.branches)[branches:]:
                self.branches.pop(key, None)
            for pair in list(self._compared)[compared:]:
                self._compared.pop(pair, None)
                self._sites[pair[0]].looks, self._sites[pair[0]].pairs = _LOOKS, 0

    def caught(self) -> None:
        self.raised(sys.exc_info()[1], is_caught=True)

    def raised(self, error: BaseException | None, *, is_caught: bool = False) -> None:
        """Note the lines that an exception cut short, the innermost last."""
        if len(self._raised) < _MOST_RAISED:
            frames = traceback.walk_tb(error.__traceback__ if error else None)
            lines = [(app_file(frame.f_code.co_filename), line) for frame, line in frames]
            self._raised[tuple(line for line in lines if line[0]), is_caught] = True

    def operand(self, where: str, value: Any) -> Any:
        """Note the truth of an operand of `and` or `or`, unless only the value's own code can tell."""
        kind = type(value)
        if value is None or kind in (bool, int, float, str, list, dict, tuple, set):
            self.branches[f"{where}:{'T' if value else 'F'}"] = True
        elif not any("__bool__" in vars(base) or "__len__" in vars(base) for base in kind.__mro__):
            self.branches[f"{where}:T"] = True
        return value

    def looped(self, where: str, rounds: int) -> None:
        self.branches[f"{where}:{_ROUNDS[min(rounds, 2)]}"] = True

    def iterated(self, where: str, items: Any) -> Any:
        if (rounds := operands.size(items)) is not None:
            self.looped(where, rounds)
        return items

    def first(self, number: int, value: Any) -> Any:
        site = self._sites[number]
        if site.looks > 0:
            site.firsts[threading.get_ident()] = value
        return value

    def second(self, number: int, value: Any) -> Any:
        firsts = self._sites[number].firsts
        if firsts and (thread := threading.get_ident()) in firsts:
            self.matched(number, firsts.pop(thread), value)
        return value

    def matched(self, number: int, first: Any, second: Any) -> Any:
        site = self._sites[number]
        site.looks -= 1
        for left, right in operands.pairs(site.form, first, second) if site.looks >= 0 else ():
            if site.pairs == _PAIRS_OF_A_SITE:
                site.looks = 0
            elif (number, left, right) not in self._compared:
                self._compared[number, left, right] = True
                site.pairs += 1
        return first

    def report(self) -> Message:
        """Return the fields of the `coverage` event."""
        lines = (key.rpartition(":") for key in list(self.lines))
        return {
            "lines": [[file, int(line)] for file, _, line in lines],
            "imported": {file: sorted(lines) for file, lines in self._imported.items()},
            "branches": sorted(self.branches),
            "raised": [
                {"lines": lines, "caught": is_caught} for lines, is_caught in list(self._raised) if lines
            ],
            "comparisons": self._comparisons(),
        }

    def _comparisons(self) -> list[Message]:
        """Return every site's first pair before any second pair, so that the limit drops few sites."""
        ranked: list[list[Message]] = [[] for _ in range(_PAIRS_OF_A_SITE)]
        seen: dict[int, int] = {}
        for number, left, right in list(self._compared):
            site, seen[number] = self._sites[number], seen.get(number, -1) + 1
            facts = {"file": site.file, "line": site.line, "op": site.op, "left": left, "right": right}
            if seen[number] < _PAIRS_OF_A_SITE:
                ranked[seen[number]].append(facts | {"length": True} if site.is_length else facts)
        return [facts for rank in ranked for facts in rank][:_PAIRS_IN_ALL]


def begin(root: Path, paths: list[str]) -> Recorder:
    """Instrument each of the app's files that is imported from now on. No .pyc is read or written."""
    _folders[:] = [(root / path).resolve() for path in (".", *paths)]
    app_file.cache_clear()
    recorder = Recorder()
    setattr(builtins, PROBES, recorder)
    loader: Any = importlib.machinery.SourceFileLoader
    get_code, exec_module = loader.get_code, loader.exec_module

    def patched_get_code(self: Any, name: str) -> Any:
        file = app_file(self.path)
        return recorder.compile(self.get_data(self.path), self.path, file) if file else get_code(self, name)

    def patched_exec_module(self: Any, module: ModuleType) -> None:
        with recorder.importing() if app_file(self.path) else contextlib.nullcontext():
            exec_module(self, module)

    loader.get_code, loader.exec_module = patched_get_code, patched_exec_module
    return recorder
