"""Schemas for the values that have none, built from the worker's log of how the app reads them."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.examples import Schema, resolved
from verify_claims._files.json_paths import Path
from verify_claims._search.case import Case, Topic, with_value
from verify_claims._search.values import KINDS, is_untyped, leaves
from verify_claims_worker.protocol import UNKNOWN, Message

_DEEPEST = 8


@dataclass(frozen=True)
class Open:
    """A value whose shape the app's code decides. `path` leads to it in a case."""

    topic: Topic
    path: Path
    value: Any
    schema: Schema


def marked(case: Case, values: Iterable[Open]) -> tuple[Case, list[tuple[Topic, Path]]]:
    """Return the case with each part of unknown shape marked, and where in its topic each mark is."""
    marks: list[tuple[Topic, Path]] = []
    for one in values:
        value = one.value
        for path, known in _open_parts(one):
            value = with_value(value, path, known | {UNKNOWN: len(marks)})
            marks.append((one.topic, path))
        case = case.edited(one.path, value) if value is not one.value else case
    return case, marks


def _open_parts(one: Open) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield outer parts first, so that marking an inner part keeps the outer mark."""
    for leaf in leaves(one.value, one.schema, one.schema):
        if not leaf.is_given:
            continue
        if leaf.is_open:
            yield leaf.path, leaf.value
        elif is_untyped(leaf.schema) and leaf.value is not None:
            yield leaf.path, {}


def learn(
    shapes: dict[Topic, Schema], marks: list[tuple[Topic, Path]], uses: list[Message]
) -> dict[Topic, Schema]:
    """Return the schemas that the uses have changed. `shapes` stays as it is."""
    grown: dict[Topic, Schema] = {}
    for use in uses:
        topic, start = marks[use["mark"]]
        if topic not in grown:
            grown[topic] = copy.deepcopy(shapes.get(topic, {}))
        if len(path := (*start, *use["path"])) <= _DEEPEST:
            note_use(grown[topic], path, use["schema"])
    return {topic: schema for topic, schema in grown.items() if schema != shapes.get(topic, {})}


def note_use(root: Schema, path: Path, facts: Schema) -> None:
    schema = root
    for key in path:
        schema = _inlined(schema, root)
        if schema.setdefault("type", "object" if isinstance(key, str) else "array") not in (
            "object",
            "array",
        ):
            return
        if isinstance(key, str):
            if "properties" not in schema:
                schema |= {"type": "object", "x-learnt": True, "properties": {}}
            schema = schema["properties"].setdefault(key, {})
        elif "properties" in schema:  # a loop over an object's keys
            return
        else:
            schema["type"] = "array"
            schema = schema.setdefault("items", {})
    if model := facts.get("model"):
        root.setdefault("$defs", {}).update(model.get("$defs", {}))
        schema |= {key: part for key, part in model.items() if key != "$defs"}
    elif is_untyped(schema) and ("like" in facts or "type" in facts):
        schema["type"] = facts.get("type") or KINDS[type(facts["like"])]
    for example in facts.get("examples", ()):
        if example not in schema.setdefault("examples", []):
            schema["examples"].append(example)


def _inlined(schema: Schema, root: Schema) -> Schema:
    """Return the part of the schema that a use adds to: itself, or the first member of its union."""
    if "$ref" in schema:
        whole = copy.deepcopy(resolved(schema, root))
        schema.clear()
        schema |= whole
    if members := schema.get("anyOf") or schema.get("oneOf"):
        return _inlined(next((one for one in members if one.get("type") != "null"), members[0]), root)
    return schema
