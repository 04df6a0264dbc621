"""What is new, fixed and changed between two runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from verify_claims._baseline.parser import differs_in
from verify_claims._results import Finding, Result, Results

Category = Literal["new", "fixed", "changed"]


@dataclass(frozen=True)
class Change:
    category: Category
    result: Result
    """The later run's result, or the earlier run's if the later run lacks it."""
    before: str
    after: str
    text: str
    finding: Finding | None = None


@dataclass(frozen=True)
class Changes:
    changes: list[Change]
    releases: list[str]
    """A description of each target whose framework version changed."""
    same: int
    complete: bool

    def of(self, category: Category) -> list[Change]:
        return [change for change in self.changes if change.category == category]


def between(old: Results, new: Results) -> Changes:
    names = _renamed(old, new)
    before = {(r.pack, r.claim, names.get(r.target, r.target)): r for r in old.results}
    after = {(r.pack, r.claim, r.target): r for r in new.results}
    found = [list(_changes(before.get(key), after.get(key))) for key in after | before]
    releases = [
        f"{later}: {facts.release} → {new.targets[later].release}"
        for name, facts in old.targets.items()
        if (later := names.get(name, name)) in new.targets
        and facts.release
        and new.targets[later].release not in (None, facts.release)
    ]
    changes = [change for changes in found for change in changes]
    return Changes(changes, releases, found.count([]), old.complete and new.complete)


def _renamed(old: Results, new: Results) -> dict[str, str]:
    """Map old target names to new. A removed target matches the only new target of the same package."""
    removed = {name: facts.distribution for name, facts in old.targets.items() if name not in new.targets}
    added = {name: facts.distribution for name, facts in new.targets.items() if name not in old.targets}
    return {
        name: later
        for name, distribution in removed.items()
        for later in added
        if distribution and added[later] == distribution
        if [*removed.values(), *added.values()].count(distribution) == 2
    }


def _changes(old: Result | None, new: Result | None) -> Iterator[Change]:
    result = new or old
    assert result is not None
    before, after = (side.status if side else "absent" for side in (old, new))
    was, now = ({finding.id: finding for finding in side.errors} if side else {} for side in (old, new))
    found = [Change("new", result, before, after, f.message, f) for key, f in now.items() if key not in was]
    if old and new:
        found += [
            Change("new", result, before, after, f"the run now also differs in {', '.join(more)}", finding)
            for key, finding in now.items()
            if key in was and (more := _added_names(differs_in(old, was[key]), differs_in(new, finding)))
        ]
    # A finding is fixed only if the claim was checked again. An error merely hides the finding.
    if after in ("holds", "refuted"):
        found += [
            Change("fixed", result, before, after, f.message, f) for k, f in was.items() if k not in now
        ]
    found += [
        Change("changed", result, before, after, f"{_observed(f)} (before: {_observed(was[key])})", f)
        for key, f in now.items()
        if key in was and _observed(f) != _observed(was[key])
    ]
    if not found and before != after:
        found = [Change("changed", result, before, after, new.summary if new else "not in the later run")]
    yield from found


def _added_names(before: list[str] | None, after: list[str] | None) -> list[str]:
    return [] if before is None else [name for name in after or [] if name not in before]


def _observed(finding: Finding) -> str:
    return finding.observed or finding.message
