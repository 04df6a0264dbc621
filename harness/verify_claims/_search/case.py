"""A scenario while the search edits it, and the places in it that can be edited."""

import functools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from verify_claims._apps.examples import Schema
from verify_claims._files.json_paths import Path

REMOVED: Any = object()
"""As a new value: remove the key, or let the answer be generated again."""
LITERAL = "literal"
ANSWERS = ("replies", "http")
DEPLOY = "deploy-after"


def value_at(value: Any, path: Path) -> Any:
    """Return what is at the path, or REMOVED."""
    try:
        return functools.reduce(lambda part, key: part[key], path, value)
    except (KeyError, IndexError, TypeError):
        return REMOVED


def with_value(value: Any, path: Path, new: Any) -> Any:
    """Return a copy with `new` at the path. Missing parents are made, and a list is padded with None."""
    if not path:
        return new
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        items = [*value] if isinstance(value, list) else []
        items += [None] * (key + 1 - len(items))
        changed = with_value(items[key], rest, new)
        items[key] = None if changed is REMOVED else changed
        return items
    parts = dict(value) if isinstance(value, dict) else {}
    parts[key] = with_value(parts.get(key), rest, new)
    return {name: part for name, part in parts.items() if part is not REMOVED}


@dataclass(frozen=True, eq=False)
class Case:
    """`data` has the form of a `WrittenScenario`, and is never changed in place."""

    data: dict[str, Any]
    is_given: bool = False
    """Whether the user wrote the scenario. No edit of it is the user's."""

    @property
    def steps(self) -> list[dict[str, Any]]:
        return list(self.data["steps"])

    @functools.cached_property
    def text(self) -> str:
        return json.dumps(self.data, sort_keys=True)

    def at(self, path: Path) -> Any:
        return value_at(self.data, path)

    def edited(self, path: Path, value: Any) -> "Case":
        return Case(with_value(self.data, path, value))

    def answers(self) -> Iterator[tuple[Path, dict[str, Any]]]:
        """Yield each model reply and HTTP reply that was chosen, with its path."""
        for kind in ANSWERS:
            for place, entries in self.data.get(kind, {}).items():
                yield from (((kind, place, n), one) for n, one in enumerate(entries) if one is not None)

    def with_answers(self, answers: dict[Path, dict[str, Any]]) -> "Case":
        """Return the case with these answers and no others."""
        data = {key: part for key, part in self.data.items() if key not in ANSWERS and part}
        for path in sorted(answers):
            data = with_value(data, path, answers[path])
        return Case(data)


Kind = Literal["input", "config", "context", "answer", "reply", "http"]
Topic = tuple[Kind, str]
"""What a value is for, whichever scenario it is in: its kind, and the place that asks for it."""


def topic_of(kind: Kind, place: str = "") -> Topic:
    """Parallel runs of one node, such as `research[1]`, ask the same question."""
    return kind, re.sub(r"\[\d+\]", "", place)


@dataclass(frozen=True, eq=False)
class Slot:
    """One value that a run got from outside."""

    topic: Topic
    path: Path
    value: Any
    schema: Schema | None = None
    """For a reply: of the JSON that the request asks for."""
    tools: dict[str, Schema] = field(default_factory=dict)
    """For a reply: the parameters of each tool that the request offers."""
    requires_call: bool = False

    @property
    def ordinal(self) -> int:
        return next(part for part in self.path if isinstance(part, int))
