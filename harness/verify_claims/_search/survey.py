"""What the search knows of the two apps before it runs a scenario: their graphs, schemas and source."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.app_run import AppRun
from verify_claims._apps.examples import Schema, resolved
from verify_claims._apps.subject import InstalledApp
from verify_claims._search.case import Case, Kind, Topic, topic_of, with_value
from verify_claims._search.changes import Changes, Line, find_changes
from verify_claims._search.source import Code, read_dictionary
from verify_claims._search.values import Plain, leaves
from verify_claims_worker.protocol import Message

_CALL_DEPTH = 3


@dataclass(frozen=True)
class Side:
    name: str
    structure: Message
    """The `structure` event: nodes, routes, tools and schemas."""
    code: Code
    loaded: dict[str, list[int]]
    """The lines that ran while the app was imported and built, by file."""

    @classmethod
    def of(cls, app: InstalledApp, described: AppRun) -> "Side":
        contents = app.launcher.contents
        loaded: dict[str, list[int]] = {}
        for event in described.events("coverage"):
            loaded = {file: list(lines) for file, lines in event["imported"].items()}
            for file, line in event["lines"]:
                loaded.setdefault(file, []).append(line)
        structure = next(iter(described.events("structure")), {})
        return cls(described.target, structure, Code(contents.root, contents.files), loaded)


class Survey:
    def __init__(self, apps: Sequence[InstalledApp], described: Sequence[AppRun]) -> None:
        self.sides = [Side.of(app, run) for app, run in zip(apps, described, strict=True)]
        self.reference, self.target = self.sides[0], self.sides[-1]
        files = [side.code.with_imports(side.loaded) for side in self.sides]
        statements = [
            one
            for side, names in zip(self.sides, files, strict=True)
            for file in sorted(names)
            for one in side.code.statements(file)
        ]
        self.dictionary = read_dictionary(statements)
        self.names = {name for one in statements for name in one.names}
        pairs = _pair_files(apps[0], apps[-1], files[0] | files[-1])
        self.is_upgrade = apps[0].runner.environment.packages != apps[-1].runner.environment.packages
        self.compares_source = bool(pairs)
        self.changes = find_changes(self.reference.code, self.target.code, pairs) if pairs else Changes()
        self._changed_functions = {
            self._function_at(line) for line in (*self.changes.added, *self.changes.gaps)
        } - {None}
        self._near = self._find_near_parts()

    def _find_near_parts(self) -> set[str]:
        """Return the last name of each node and tool whose function has a change, or calls one that has."""
        code, structure = self.target.code, self.target.structure
        names = {function[-1] for function in self._changed_functions if function}
        statements = [one for file in self.target.loaded for one in code.statements(file) if one.function]
        for _ in range(_CALL_DEPTH if names else 0):
            names |= {one.function[-1] for one in statements if one.names & names}
        near = set()
        for part in (*structure["nodes"], *structure["routes"], *structure["tools"]):
            found = part["file"] and code.function_around(part["file"], part["line"])
            if found and found.name in names and part.get("conditional", True):
                near.add(str(part.get("name") or part["source"]).rpartition("/")[2])
        return near

    def is_near_part(self, place: str) -> bool:
        return not self._near.isdisjoint(re.split(r"/| [A-Z]+ ", place))

    def _function_at(self, line: Line) -> tuple[str, ...] | None:
        found = self.target.code.statement_at(*line)
        return (line[0], *found.function) if found and found.function else None

    def is_near_change(self, line: Line) -> bool:
        """Return whether the target's line is in a function that has a changed line."""
        return bool(self._changed_functions) and self._function_at(line) in self._changed_functions

    @property
    def shapes(self) -> dict[Topic, Schema]:
        """Return the declared schemas, with the keys of both sides."""
        kinds: list[Kind] = ["input", "config", "context"]
        return {topic_of(kind): _joined(self._schemas(kind)) for kind in kinds}

    def _schemas(self, name: str) -> list[Schema]:
        return [side.structure[name] for side in self.sides if side.structure.get(name)]

    def seeds(self, shapes: dict[Topic, Schema]) -> Iterator[Case]:
        """Yield the first scenarios: the least input that a caller would send, and all keys.

        A state's numbers are often counters, which let loops run only from zero.
        """
        kinds: list[Kind] = ["config", "context"]
        settings = {kind: _required(shapes[topic_of(kind)]) for kind in kinds}
        schema = shapes[topic_of("input")]
        whole = zeroed = Plain(schema).build(schema or {"type": "object"}, "input")
        for leaf in leaves(whole, schema, schema):
            if leaf.is_given and type(leaf.value) is int and leaf.accepts(0):
                zeroed = with_value(zeroed, leaf.path, 0)
        for value in {repr(one): one for one in (least_input(schema), whole, zeroed)}.values():
            yield Case({"steps": [{"run": value} | {name: part for name, part in settings.items() if part}]})


def least_input(schema: Schema, tag: str = "") -> Any:
    """Return the messages of a chat, or else the required keys that have no reducer."""
    whole = Plain(schema, tag=tag).build(schema or {"type": "object"}, "input")
    parts = {key: resolved(part, schema) for key, part in schema.get("properties", {}).items()}
    chats = [key for key, part in parts.items() if part.get("items", {}).get("format") == "message"]
    plain = [key for key, part in parts.items() if "default" not in part and not part.get("x-reducer")]
    required = [key for key in plain if key in schema.get("required", ())]
    return (
        {key: whole[key] for key in chats[:1] or required or plain or parts if key in whole}
        if parts
        else whole
    )


def _required(schema: Schema) -> dict[str, Any]:
    whole = Plain(schema).build(schema | {"type": "object"})
    return {key: whole[key] for key in schema.get("required", ()) if key in whole}


def _joined(schemas: list[Schema]) -> Schema:
    joined: Schema = {}
    for schema in reversed(schemas):
        schema = resolved(schema, schema)
        merged = {key: joined.get(key, {}) | schema.get(key, {}) for key in ("properties", "$defs")}
        joined = joined | schema | {key: part for key, part in merged.items() if part}
    return joined


def _pair_files(reference: InstalledApp, target: InstalledApp, files: set[str]) -> list[tuple[str, str]]:
    """Return the files to compare line by line. A port to another framework has no line in common."""
    one, two = reference.app, target.app
    if reference.adapter.name != target.adapter.name:
        return []
    own = [app for app in (one, two) if app.file and app.file.is_relative_to(app.root)]
    entries = [app.file.relative_to(app.root).as_posix() for app in own if app.file]
    renamed = [(entries[0], entries[1])] if len(set(entries)) == 2 else []
    same = (
        []
        if one.root == two.root
        else [(file, file) for file in sorted(files) if not renamed or file not in entries]
    )
    return [*renamed, *same]
