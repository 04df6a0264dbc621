"""What the compared scenarios have reached on each side."""

import ast
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from verify_claims._apps.app_run import AppRun
from verify_claims._results import Coverage, Part, Route, Source
from verify_claims._search.changes import Line
from verify_claims._search.hints import Operands
from verify_claims._search.source import Code
from verify_claims._search.survey import Side, Survey
from verify_claims._search.trial import Trial
from verify_claims_worker.protocol import Message


def lines_of(run: AppRun) -> list[Line]:
    """Return the lines that ran, in the order of their first run."""
    return [(file, line) for event in run.events("coverage") for file, line in event["lines"]]


def _cut_short(run: AppRun, code: Code) -> Iterator[Line]:
    """Yield the lines that began to run, but whose effect an exception that no `raise` meant has hidden."""
    for error in (one for event in run.events("coverage") for one in event["raised"]):
        frames = [(file, code.statement_at(file, line)) for file, line in error["lines"]]
        if (last := frames[-1][1]) and isinstance(last.node, ast.Raise | ast.Assert):
            continue
        for file, raising in ((file, one) for file, one in frames if one):
            earlier = [] if error["caught"] else [s for s in code.statements(file) if s.line < raising.line]
            yield from ((file, one.line) for one in (*earlier, raising) if one.function == raising.function)


def operands_of(run: AppRun) -> Iterator[Operands]:
    for one in (one for event in run.events("coverage") for one in event["comparisons"]):
        yield Operands((one["file"], one["line"]), one["op"], one["left"], one["right"], "length" in one)


def outcomes_of(trial: Trial) -> set[Hashable]:
    """Return how each comparison came out."""
    seen = (one for run in trial.runs for one in operands_of(run))
    return {(one.site, one.op, one.relation or one.matched) for one in seen}


def features_of(trial: Trial) -> set[Hashable]:
    """Return all that makes a scenario worth keeping if no earlier scenario had it."""
    found: set[Hashable] = {slot.topic for slot in trial.slots}
    for side, run in enumerate(trial.runs):
        seen: list[Hashable] = [*lines_of(run)]
        seen += [branch for event in run.events("coverage") for branch in event["branches"]]
        seen += [(one.site, one.op, one.relation) for one in operands_of(run)]
        seen += [("route", event["source"], event["target"]) for event in run.events("route")]
        seen += [("tool", event["name"], event.get("failed")) for event in run.events("gave")]
        seen += [("runs", node, min(count.bit_length(), 2)) for node, count in run.observed.runs.items()]
        seen += [("raised", error.node, error.type) for error in run.observed.node_errors]
        seen += [("step", min(index, 2), step.action, step.outcome) for index, step in enumerate(run.results)]
        found |= {(side, feature) for feature in seen}
    return found


@dataclass
class _Reached:
    lines: set[Line] = field(default_factory=set)
    shown: set[Line] = field(default_factory=set)
    """The lines that ran where their effect could be seen."""
    nodes: set[str] = field(default_factory=set)
    routes: set[tuple[str, str]] = field(default_factory=set)
    tools: dict[str, bool] = field(default_factory=dict)
    """For each tool that was called: whether a call has finished."""

    def add(self, run: AppRun, code: Code) -> None:
        ran = set(lines_of(run))
        for event in run.events("coverage"):
            ran.update((file, line) for file, lines in event["imported"].items() for line in lines)
        self.lines |= ran
        self.shown |= ran - set(_cut_short(run, code))
        self.nodes.update(event["node"] for event in run.events("returned"))
        self.routes.update((event["source"], event["target"]) for event in run.events("route"))
        replaced = {event["name"] for event in run.events("spared")}
        for event in run.events("gave"):
            has_finished = not event.get("failed") and event["name"] not in replaced
            self.tools[event["name"]] = self.tools.get(event["name"], False) or has_finished


class Reach:
    def __init__(self, survey: Survey, waived: Sequence[str]) -> None:
        self._survey, self._waived = survey, waived
        self._sides = [
            _Reached({(file, line) for file, lines in side.loaded.items() for line in lines})
            for side in survey.sides
        ]
        self._offered: set[str] = set()
        self._requested: set[str] = set()

    def add(self, trial: Trial) -> None:
        for reached, run, side in zip(self._sides, trial.runs, self._survey.sides, strict=True):
            reached.add(run, side.code)
        for slot in trial.slots:
            self._offered.update(slot.tools)
            if slot.tools and (calls := slot.value.get("tool-calls")) and not trial.runs[-1].observed.error:
                self._requested.update(call["name"] for call in calls[:1])

    def coverage(self, *, with_sources: bool = False) -> Coverage:
        return Coverage(
            nodes=list(self._nodes()),
            routes=list(self._routes()),
            tools=list(self._tools()),
            changed_lines=list(self._changed_lines()),
            sources=list(self._sources()) if with_sources else [],
        )

    def _declared(self, kind: str, *keys: str) -> Iterator[tuple[Message, list[_Reached], str | None]]:
        """Yield each part with the sides that have it, and the reference's name if only that does."""
        by_side = [
            {tuple(one[key] for key in keys): one for one in side.structure.get(kind, ())}
            for side in self._survey.sides
        ]
        for name, part in (by_side[0] | by_side[-1]).items():
            sides = [reached for reached, parts in zip(self._sides, by_side, strict=True) if name in parts]
            yield part, sides, None if name in by_side[-1] else self._survey.reference.name

    def _facts(self, name: str, declared: Message, side: str | None) -> Message:
        file, line = declared.get("file"), declared.get("line")
        is_waived = any(_names(text, name, file, line) for text in self._waived)
        return {"name": name, "file": file, "line": line, "side": side, "waived": is_waived}

    def _nodes(self) -> Iterator[Part]:
        for node, sides, only in self._declared("nodes", "name"):
            is_reached = all(node["name"] in side.nodes for side in sides)
            yield Part(reached=is_reached, **self._facts(node["name"], node, only))

    def _routes(self) -> Iterator[Route]:
        for route, sides, only in self._declared("routes", "source", "target"):
            ends = route["source"], route["target"]
            yield Route(
                reached=all(ends in side.routes for side in sides),
                source=ends[0],
                target=ends[1],
                conditional=route["conditional"],
                **self._facts(" -> ".join(ends), route, only),
            )

    def _tools(self) -> Iterator[Part]:
        """A tool that the app does not run when the model calls it only lends the model its schema."""
        called = {
            name: all(side.tools.get(name, True) for side in self._sides) for name in self._sides[-1].tools
        }
        for tool, sides, only in self._declared("tools", "name"):
            name = tool["name"]
            if called.pop(name, None) is not None or tool["bound"] or name in self._offered - self._requested:
                yield Part(
                    reached=all(side.tools.get(name) for side in sides), **self._facts(name, tool, only)
                )
        yield from (
            Part(reached=done, **self._facts(name, {}, None)) for name, done in sorted(called.items())
        )

    def _changed_lines(self) -> Iterator[Part]:
        changes, reference = self._survey.changes, self._survey.reference.name
        for lines, reached, only in ((changes.added, -1, None), (changes.removed, 0, reference)):
            for file, line in sorted(lines):
                facts = self._facts(f"{file}:{line}", {"file": file, "line": line}, only)
                yield Part(reached=(file, line) in self._sides[reached].shown, **facts)

    def _sources(self) -> Iterator[Source]:
        """Yield the target's files that have changed, or in which some function ran."""
        side: Side = self._survey.target
        ran, changed = self._sides[-1].lines, self._survey.changes.added
        for file in sorted({file for file, _ in (*ran, *changed)}):
            statements = side.code.statements(file)
            ours = [one.line for one in statements if (file, one.line) in changed]
            if ours or any(one.function and (file, one.line) in ran for one in statements):
                never = [one.line for one in statements if (file, one.line) not in ran]
                yield Source(file=file, text=side.code.text(file), changed=ours, never_ran=never)


def _names(waiver: str, name: str, file: str | None, line: int | None) -> bool:
    """Return whether the waiver is the part's name, or for a line its file or `file:first-last`."""
    if waiver == name or file is None or line is None or name != f"{file}:{line}":
        return waiver == name
    path, _, lines = waiver.partition(":")
    first, _, last = lines.partition("-")
    is_within = not lines or (first.isdecimal() and (last or first).isdecimal())
    is_within = is_within and (not lines or int(first) <= line <= int(last or first))
    return is_within and f"/{file}".endswith(f"/{path.removeprefix('./')}")
