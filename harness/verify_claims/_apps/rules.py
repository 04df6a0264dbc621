"""Comparing two JSON values under the user's rules: ignored paths, unordered lists and tolerances."""

import contextlib
import itertools
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from verify_claims._apps.usage import Usage
from verify_claims._files.json_paths import Path, Pattern, walk_pairs
from verify_claims._results.values import ABSENT, canonical
from verify_claims_worker.own.values import OPAQUE

Gap = tuple[Path, Any, Any]
"""A path, with the two values there."""


@dataclass(frozen=True)
class Tolerance:
    where: Pattern
    amount: float
    relative: bool

    def allows(self, one: float, other: float) -> bool:
        limit = self.amount * max(abs(one), abs(other)) if self.relative else self.amount
        return abs(one - other) <= limit * (1 + 1e-9)  # 0.8 - 0.7 is a little more than 0.1

    def __str__(self) -> str:
        return f"{self.amount * 100:g}%" if self.relative else f"{self.amount:g}"


@dataclass(frozen=True)
class Rules:
    ignore: list[Pattern] = field(default_factory=list)
    unordered: list[Pattern] = field(default_factory=list)
    tolerances: list[Tolerance] = field(default_factory=list)
    """The first tolerance that covers a path applies."""
    usage: Usage = field(default_factory=Usage)


class Comparer:
    """Compares values under the rules, and records each rule that was used."""

    def __init__(self, rules: Rules, racing: dict[str, list[set[str]]]) -> None:
        self._rules, self.usage = rules, rules.usage
        self._racing = racing
        """For each key of the state, the groups of items that concurrent nodes appended to it."""
        self.ignored: set[Pattern] = set()
        self.tolerated: dict[Path, Tolerance] = {}
        self.reordered: set[Path] = set()
        self.opaque: dict[Path, str] = {}
        """The paths whose values could not be compared by content, each with its placeholder."""

    def ignores(self, path: Path) -> bool:
        found = [pattern for pattern in self._rules.ignore if pattern.matches(path)]
        self.ignored.update(found)
        return bool(found)

    def same(self, path: Path, one: Any, other: Any) -> bool:
        return next(self.gaps(path, one, other), None) is None

    def gaps(self, path: Path, one: Any, other: Any) -> Iterator[Gap]:
        return (
            pair for pair in walk_pairs(path, one, other, ABSENT, self._prepare) if not self._equal(*pair)
        )

    def _prepare(self, path: Path, one: Any, other: Any) -> tuple[Any, Any] | None:
        """Return two values as they are to be compared, or None if the path is ignored."""
        if self.ignores(path):
            return None
        for value in (one, other):
            if isinstance(value, str) and OPAQUE.fullmatch(value):
                self.opaque[path] = value
        one, other = _as_json(one, other) or (one, other)
        if isinstance(one, list) and isinstance(other, list):
            return one, self._reorder(path, one, other)
        return one, other

    def of_event(self, path: Path, one: Any, other: Any, *, states: bool) -> Iterator[Gap]:
        """Compare two streamed events. The rules for the state apply to a state or an update in an event."""
        updates = all(isinstance(event, dict) and set(event) == {"node", "update"} for event in (one, other))
        if updates and one["node"] == other["node"]:
            path, one, other, states = (*path, "update"), one["update"], other["update"], True
        if not states:
            yield from self.gaps(path, one, other)
            return
        if any(self.ignores(path[:n]) for n in range(1, len(path) + 1)):
            return
        for inner, a, b in self.gaps(("state",), one, other):
            whole = (*path, *inner[1:])
            if not any(self.ignores(whole[:n]) for n in range(1, len(whole))) and not self.same(whole, a, b):
                yield whole, a, b

    def _reorder(self, path: Path, one: list[Any], other: list[Any]) -> list[Any]:
        if any(pattern.matches(path) for pattern in self._rules.unordered):
            arranged = self.aligned(one, other, lambda index, a, b: self.same((*path, index), a, b))
        else:
            arranged = self._order_concurrent_appends(path, other, one)
        if arranged != other:
            self.reordered.add(path)
        return arranged

    def aligned(self, one: list[Any], other: list[Any], same: Callable[[int, Any, Any], bool]) -> list[Any]:
        """Return `other`, with each item that is also in `one` moved to its position in `one`."""
        rest, places = list(other), {}
        for index, item in enumerate(one):
            match = next((i for i, left in enumerate(rest) if same(index, item, left)), None)
            if match is not None:
                places[index] = rest.pop(match)
        filled = [places[i] if i in places else rest.pop(0) if rest else ABSENT for i in range(len(one))]
        return filled + rest

    def _order_concurrent_appends(self, path: Path, items: list[Any], model: list[Any]) -> list[Any]:
        """Return `items`, with each slice that concurrent nodes appended put in the order of `model`."""
        groups = self._racing.get(str(path[1])) if len(path) == 2 and path[0] == "state" else None
        if not groups:
            return items
        ordered, ours, theirs = list(items), [*map(canonical, items)], [*map(canonical, model)]
        for group in groups:
            inside = [a in group and b in group for a, b in zip(ours, theirs, strict=False)]
            for racing, run in itertools.groupby(range(len(inside)), inside.__getitem__):
                indexes = list(run)
                part = slice(indexes[0], indexes[-1] + 1)
                if racing and sorted(ours[part]) == sorted(theirs[part]):
                    ordered[part] = model[part]
        return ordered

    def _equal(self, path: Path, one: Any, other: Any) -> bool:
        kinds = {type(one), type(other)}
        if not kinds <= {int, float}:
            return len(kinds) == 1 and one == other
        if one == other:
            return True
        tolerance = next((item for item in self._rules.tolerances if item.where.covers(path)), None)
        if float in kinds and tolerance and tolerance.allows(one, other):
            self.tolerated[path] = tolerance
            return True
        return False


def _as_json(one: Any, other: Any) -> tuple[Any, Any] | None:
    """Parse two strings as JSON, as tool results often are. Return None if only their layout differs."""
    if one != other and all(isinstance(text, str) and text[:1] in ("{", "[") for text in (one, other)):
        with contextlib.suppress(ValueError, RecursionError):
            parsed = json.loads(one, parse_constant=str), json.loads(other, parse_constant=str)
            return parsed if canonical(parsed[0]) != canonical(parsed[1]) else None
    return None
