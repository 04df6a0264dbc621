"""How two steps differ in what a caller can see beside their results: streams, history and the store."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from verify_claims._apps.rules import Comparer, Gap
from verify_claims._apps.usage import Level, Line
from verify_claims._files.json_paths import Path
from verify_claims._results import Step
from verify_claims._results.values import ABSENT, canonical

_TITLES = {
    "debug": "the debug stream",
    "tasks": "the tasks stream",
    "checkpoints": "the checkpoints stream",
    "astream_events": "astream_events",
    "history": "the history",
    "interrupts": "the pause object",
    "drawing": "the drawn graph",
    "replay": "a replay or a fork from an earlier checkpoint",
}
"""The surfaces on which a framework shows its own records, which change with many a release."""
_APP_DATA = ("values", "value", "result", "writes", "input", "output", "chunk")
"""Below these fields, the keys are the app's."""
_MOST_ALIGNED, _LISTED = 40, 3


@dataclass(frozen=True)
class Change:
    gap: Gap
    part: str = ""
    """For a framework's own record: the field, such as `metadata.writes`, or "" for the whole surface."""
    use: Line | None = None
    is_unused: bool = False


@dataclass(frozen=True)
class Surfaces:
    comparer: Comparer
    concurrent: bool

    def changes(self, one: Step, two: Step) -> Iterator[Change]:
        ignores = self.comparer.ignores
        # A node that is ignored, say for its new name, still leaves its mark on the order and the records.
        is_reshaped = one.if_used and any(ignores(("nodes", e.node)) for e in (*one.entries, *two.entries))
        for name in one.surfaces | two.surfaces:
            a, b = one.surfaces.get(name), two.surfaces.get(name)
            if a == b or ignores((name,)):
                continue
            if name == "store":
                yield from map(Change, self._items(a or [], b or []))
            elif name == "events":
                any_order = self.concurrent or _may_interleave(one) or _may_interleave(two)
                yield from map(Change, self._streams(a or {}, b or {}, any_order, is_reshaped))
            elif not is_reshaped:
                yield from self._records(name, a or type(b)(), b or type(a)(), if_used=one.if_used)

    def _items(self, ours: list[Any], theirs: list[Any]) -> Iterator[Gap]:
        path = ("store", "items")
        theirs = self.comparer.aligned(ours, theirs, lambda i, a, b: self.comparer.same((*path, i), a, b))
        # The rules for a put apply to the item that it leaves.
        for gap in self.comparer.gaps(path, ours, theirs):
            as_put = ("store", "put", *gap[0][3:])
            if not any(self.comparer.ignores(as_put[:n]) for n in range(2, len(as_put) + 1)):
                yield from () if self.comparer.same(as_put, *gap[1:]) else [gap]

    def _streams(self, ours: Any, theirs: Any, any_order: bool, is_reshaped: bool) -> Iterator[Gap]:
        for name in ours | theirs:
            is_values, path = name.startswith("values"), ("events", name)
            if not (self.comparer.ignores(path) or (is_reshaped and (is_values or " of " in name))):
                sides = ours.get(name, []), theirs.get(name, [])
                yield from self.events(path, *sides, states=is_values, any_order=any_order)

    def events(
        self, path: Path, ours: list[Any], theirs: list[Any], *, states: bool, any_order: bool
    ) -> Iterator[Gap]:
        """Compare the events of one stream, without those of the nodes that are ignored."""
        ours, theirs = ([one for one in side if not self._is_of_ignored_node(one)] for side in (ours, theirs))

        def gaps(index: int, a: Any, b: Any) -> list[Gap]:
            return list(self.comparer.of_event((*path, index), a, b, states=states))

        if any_order:
            theirs = self.comparer.aligned(ours, theirs, lambda index, a, b: not gaps(index, a, b))
        for index in range(max(len(ours), len(theirs))):
            yield from gaps(index, *(side[index] if index < len(side) else ABSENT for side in (ours, theirs)))

    def _is_of_ignored_node(self, event: Any) -> bool:
        return isinstance(event, dict) and self.comparer.ignores(("nodes", str(event.get("node"))))

    def _records(self, surface: str, ours: Any, theirs: Any, *, if_used: bool) -> Iterator[Change]:
        found: list[tuple[Gap, tuple[Level, ...]]]
        if surface == "drawing":
            found = [(gap, ()) for gap in self.comparer.gaps((surface,), ours, theirs)]
        else:
            found = list(self._walk((surface,), (), ours, theirs))
        for gap, levels in found:
            # Only in these two does the caller see an event's kind as a name.
            levels = levels[1:] if surface in ("tasks", "checkpoints") else levels
            usage = self.comparer.usage
            use = (
                usage.find(surface, levels, is_added=gap[1] == ABSENT)
                if if_used
                else usage.asked.get(surface)
            )
            yield Change(gap, ".".join(name for name, _ in levels), use, if_used and use is None)

    def _walk(
        self, path: Path, levels: tuple[Level, ...], one: Any, two: Any
    ) -> Iterator[tuple[Gap, tuple[Level, ...]]]:
        """Yield each gap with the framework's fields that lead to it."""
        if one == two or self.comparer.ignores(path):
            return
        if path[-1] in _APP_DATA:
            yield from ((gap, levels) for gap in self._app_data(path, one, two))
        elif isinstance(one, dict) and isinstance(two, dict):
            names = list(one | two)
            for name in names:
                sides = one.get(name, ABSENT), two.get(name, ABSENT)
                yield from self._walk((*path, name), (*levels, (name, names)), *sides)
        elif isinstance(one, list) and isinstance(two, list) and all(isinstance(x, dict) for x in one + two):
            if len(one) != len(two):
                yield ((*path, "length"), len(one), len(two)), levels
                return
            for index, pair in enumerate(zip(one, self._paired(path, one, two), strict=True)):
                yield from self._walk((*path, index), levels, *pair)
        else:
            yield from ((gap, levels) for gap in self.comparer.gaps(path, one, two))

    def _paired(self, path: Path, ours: list[Any], theirs: list[Any]) -> list[Any]:
        """Return `theirs` in the order of `ours`. Generated data may have upset the adapter's order."""
        if path == ("history",):
            return theirs
        if sorted(map(canonical, ours)) == sorted(map(canonical, theirs)):
            return ours
        if len(ours) > _MOST_ALIGNED:
            return theirs
        return self.comparer.aligned(ours, theirs, lambda i, a, b: not any(self._walk((*path, i), (), a, b)))

    def _app_data(self, path: Path, one: Any, two: Any) -> Iterator[Gap]:
        """Compare a state, an update, or updates by node, under the rules for the state."""
        if path[-1] == "writes" and isinstance(one, dict) and isinstance(two, dict):
            for node in one | two:
                yield from self._app_data((*path, node), one.get(node, ABSENT), two.get(node, ABSENT))
        elif path[-1] == "value":
            yield from self.comparer.gaps(path, one, two) if self._pause_differs(one, two) else ()
        else:
            yield from self.comparer.of_event(path, one, two, states=True)

    def _pause_differs(self, one: Any, two: Any) -> bool:
        return not self.comparer.same(("pauses",), [one], [two])


def describe_unused(unused: Collection[tuple[str, str]]) -> list[str]:
    """Return the one line about what differs and is not used, if anything does."""
    listed = []
    for surface, title in _TITLES.items():
        parts = {part for name, part in unused if name == surface}
        # A field is named once, whichever kinds of event have it.
        names = sorted({".".join(part.split(".")[-2:]).removeprefix("payload.") for part in parts if part})
        fields = ", ".join(names[:_LISTED]) + f" and {len(names) - _LISTED} more" * (len(names) > _LISTED)
        listed += [f"{title} ({fields})" if fields else title] * bool(parts)
    return [f"Also changed, and not used by this project: {'; '.join(listed)}."] * bool(listed)


def _may_interleave(step: Step) -> bool:
    """Return whether calls within a node, or nodes of which one paused, may have run at the same time."""
    calls = Counter(call.after for call in step.calls if call.kind in ("model", "tool"))
    return max(calls.values(), default=0) > 1 or (bool(step.pauses) and len(step.entries) > 1)
