"""How two runs of an app differ."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.rules import Comparer, Gap
from verify_claims._apps.surfaces import Change, Surfaces
from verify_claims._apps.usage import Line
from verify_claims._files.json_paths import Path, written
from verify_claims._judging.differences import persistence_differences
from verify_claims._results import Difference, Observation, Receipt, Step

_ENOUGH = 20
"""After this many unmatched points the runs have diverged, so the rest of a long run is not searched."""


@dataclass(frozen=True)
class _Point:
    """A run of a node, a request to the model, a call of a tool, or an operation on the store."""

    aspect: str
    name: str
    path: Path
    value: Any
    number: int
    entry: int | None
    """The index of this node run, or of the last node run that began before this call."""

    def __str__(self) -> str:
        if self.aspect == "model":
            return f"request {self.number} to the model"
        if self.aspect == "http":
            return (
                f"HTTP request {self.number} ({self.value['method']} {self.value['url'].partition('?')[0]})"
            )
        if self.aspect == "store":
            return f"{self.name} {self.number} on the store"
        return f"{'run' if self.aspect == 'saw' else 'call'} {self.number} of {self.name}"


@dataclass(frozen=True)
class AppDifference:
    difference: Difference
    point: _Point | None = None
    other: _Point | None = None
    path: str = ""
    """The path of the value that differs, as `ignore` takes it."""
    is_persistence: bool = False
    use: Line | None = None
    """For a difference in a framework's own record: the line that reads it."""

    @property
    def is_in_trace(self) -> bool:
        """Return whether the difference is in a node run or a call, and not in what the caller got."""
        return bool(self.point or self.other)

    def precedes(self, step: int, entered: int) -> bool:
        """Return whether both runs showed it before that step had more than `entered` runs of nodes."""
        if self.difference.step != step or not (self.point and self.other):
            return self.difference.step < step
        # A call is known to be over only once a later node has begun.
        latest = max(self.point.entry or 0, self.other.entry or 0) + (self.point.aspect != "saw")
        return latest < entered

    @property
    def key(self) -> tuple[int, str]:
        return self.difference.step, self.path


@dataclass(frozen=True)
class Judge:
    comparer: Comparer
    concurrent: bool
    """Whether nodes ran at the same time, so that streamed events come in any order."""
    one_framework: bool
    """Only then is an exception's type promised, and the store seen on both sides."""

    def differences(self, ours: Observation, theirs: Observation) -> list[AppDifference]:
        """Compare step by step: first the nodes, model and tools in their order, then what the caller got."""
        found: list[AppDifference] = []
        for index, (one, two) in enumerate(zip(ours.steps, theirs.steps, strict=True)):
            if "rejected" not in (one.outcome, two.outcome):  # that no node ran is no news then
                found += self._compare_traces(index, self._points(one), self._points(two))
            found += self._results(index, one, two)
        # These come last, so that they name a finding only if nothing else differs.
        for index, (one, two) in enumerate(zip(ours.steps, theirs.steps, strict=True)):
            found += self._persistence(index, one, two)
        return found + [_of_change(*pair) for pair in self._changes(ours, theirs) if not pair[1].is_unused]

    def unused(self, ours: Observation, theirs: Observation) -> set[tuple[str, str]]:
        """Return each surface and part that differs, and that the project does not use."""
        return {(str(one.gap[0][0]), one.part) for _, one in self._changes(ours, theirs) if one.is_unused}

    def _changes(self, ours: Observation, theirs: Observation) -> Iterator[tuple[int, Change]]:
        surfaces = Surfaces(self.comparer, self.concurrent)
        for index, (one, two) in enumerate(zip(ours.steps, theirs.steps, strict=True)):
            if self.one_framework and not (one.error or two.error):
                yield from ((index, change) for change in surfaces.changes(one, two))

    def _persistence(self, index: int, *steps: Step) -> Iterator[AppDifference]:
        """Count receipts by tool. The arguments are compared with the calls, under the claim's rules."""
        tools = [[Receipt(id=receipt.id.partition(" ")[0]) for receipt in step.written] for step in steps]
        one, two = (
            step.model_copy(update={"written": by_tool}) for step, by_tool in zip(steps, tools, strict=True)
        )
        for aspect, name, a, b in persistence_differences(one, two):
            path = (aspect, name) if name else (aspect,)
            counted = (
                {receipt.id for receipt in (*one.written, *two.written)} if aspect == "attempts" else {name}
            )
            paths = [
                path[:1],
                path,
                *(path for tool in counted if tool for path in _ignoring_paths("tool", tool)),
            ]
            if not any(map(self.comparer.ignores, paths)):
                difference = Difference(step=index, aspect=aspect, name=name, expected=a, observed=b)
                yield AppDifference(difference, path=written(path), is_persistence=True)

    def _points(self, step: Step) -> list[_Point]:
        placed: list[tuple[float, str, str, Path, Any]] = [
            (index, "saw", entry.node, ("state",), entry.state) for index, entry in enumerate(step.entries)
        ]
        for call in step.calls:
            if call.kind == "model":
                placed.append((call.after - 0.5, "model", call.name, ("model",), call.sent))
            elif call.kind == "http":
                placed.append((call.after - 0.5, "http", call.name, ("http",), call.sent))
            elif call.kind == "store":
                if self.one_framework:
                    placed.append((call.after - 0.5, "store", call.name, ("store", call.name), call.sent))
            else:
                value = {"arguments": call.sent, "result": call.received}
                placed.append((call.after - 0.5, "tool", call.name, ("tools", call.name), value))
        points: list[_Point] = []
        counts: Counter[tuple[str, str]] = Counter()
        for place, aspect, name, path, value in sorted(placed, key=lambda item: item[0]):
            if not any(map(self.comparer.ignores, _ignoring_paths(aspect, name))):
                counts[aspect, name] = number = counts[aspect, name] + 1
                points.append(_Point(aspect, name, path, value, number, int(place) if place >= 0 else None))
        return points

    def _compare_traces(self, step: int, ours: list[_Point], theirs: list[_Point]) -> Iterator[AppDifference]:
        """Compare as multisets, since parallel nodes start in any order."""
        left, right = [], list(enumerate(theirs))
        for place, point in enumerate(ours):
            candidates = (item for item in right if _alike(point, item[1]))
            if same := next(
                (t for t in candidates if self.comparer.same(point.path, point.value, t[1].value)), None
            ):
                right.remove(same)
            else:
                left.append((place, point))
            if len(left) == _ENOUGH:
                break
        del right[10 * _ENOUGH :]
        pairs: list[tuple[int, _Point | None, _Point | None]] = []
        for place, point in left:
            others = [item for item in right if _alike(point, item[1])]
            if nearest := min(others, key=lambda item: self._distance(point, item[1]), default=None):
                right.remove(nearest)
            pairs.append((max(place, nearest[0]), point, nearest[1]) if nearest else (place, point, None))
        pairs += [(place, None, point) for place, point in right]
        for _, one, two in sorted(pairs, key=lambda pair: pair[0]):
            yield from self._of_pair(step, one, two, (ours, theirs))

    def _distance(self, one: _Point, two: _Point) -> int:
        return sum(1 for _ in self.comparer.gaps(one.path, one.value, two.value))

    def _of_pair(
        self, step: int, one: _Point | None, two: _Point | None, sides: tuple[list[_Point], list[_Point]]
    ) -> Iterator[AppDifference]:
        point = one or two
        assert point is not None
        aspect: Any = point.aspect
        if one and two:
            for path, a, b in self.comparer.gaps(point.path, one.value, two.value):
                name = point.name if aspect == "saw" else written(path)
                left, right = ({written(path[1:]): value} if aspect == "saw" else value for value in (a, b))
                difference = Difference(step=step, aspect=aspect, name=name, expected=left, observed=right)
                yield AppDifference(difference, one, two, written(path))
            return
        a, b = (sum(_alike(point, other) for other in side) for side in sides)
        names = {"saw": point.name, "model": "the model", "http": "the HTTP client"}
        name = names.get(aspect, f"store.{point.name}" if aspect == "store" else f"the tool {point.name}")
        difference = Difference(step=step, aspect="runs", name=name, expected=a, observed=b)
        yield AppDifference(difference, one, two, written(_ignoring_paths(aspect, point.name)[-1]))

    def _results(self, step: int, one: Step, two: Step) -> Iterator[AppDifference]:
        def found(aspect: Any, gap: Gap) -> AppDifference:
            path, a, b = gap
            name = written(path[1:] if aspect == "state" else path)
            difference = Difference(step=step, aspect=aspect, name=name, expected=a, observed=b)
            return AppDifference(difference, path=written(path))

        if one.outcome != two.outcome:
            difference = Difference(step=step, aspect="outcome", expected=one.outcome, observed=two.outcome)
            yield AppDifference(difference, path="outcome")
        if one.error and two.error and self.one_framework:
            yield from (
                found("error", gap) for gap in self.comparer.gaps(("error",), one.error.type, two.error.type)
            )
        # Locus returns from a run whose node has failed, and says so only here.
        if self.one_framework and one.outcome == two.outcome == "completed":
            gaps = self.comparer.gaps(("success",), one.account.get("success"), two.account.get("success"))
            yield from (found("record", gap) for gap in gaps)
        # A caller that gets an exception gets no state. Only a function reports what came before it raised.
        if (one.error or two.error) and not all(
            side.error and side.events is not None for side in (one, two)
        ):
            return
        yield from (found("state", gap) for gap in self.comparer.gaps(("state",), one.state, two.state))
        yield from (found("pause", gap) for gap in self.comparer.gaps(("pauses",), one.pauses, two.pauses))
        if one.events is not None and two.events is not None and not self.comparer.ignores(("events",)):
            gaps = Surfaces(self.comparer, self.concurrent).events(
                ("events",),
                one.events,
                two.events,
                states=one.action.endswith("values"),
                any_order=self.concurrent,
            )
            yield from (found("stream", gap) for gap in gaps)


def _of_change(step: int, change: Change) -> AppDifference:
    path, a, b = change.gap
    aspect: Any = {"store": "store", "events": "stream"}.get(str(path[0]), "record")
    difference = Difference(step=step, aspect=aspect, name=written(path), expected=a, observed=b)
    return AppDifference(difference, path=written(path), is_persistence=aspect == "store", use=change.use)


def _alike(one: _Point, two: _Point) -> bool:
    return (one.aspect, one.name) == (two.aspect, two.name)


def _ignoring_paths(aspect: str, name: str) -> list[Path]:
    """Return the paths that ignore all runs of a node, all model requests, or all calls of a tool."""
    top = {"saw": "nodes", "tool": "tools", "store": "store"}.get(aspect)
    return [(top,), (top, name)] if top else [(aspect,)]
