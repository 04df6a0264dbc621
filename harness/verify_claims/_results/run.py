"""A whole run: its targets, its results and its exit status."""

from collections import Counter, defaultdict
from typing import Literal

from pydantic import Field

from verify_claims._results.record import Record, optional
from verify_claims._results.result import Result, Stale, Status

_NOT_COMPARED = {
    "status": "inconclusive",
    "summary": "only the reference ran, so nothing was compared. Give a second target",
}


class TargetFacts(Record):
    python: str | None = None
    node: str | None = None
    packages: dict[str, str] = Field(default_factory=dict)
    adapter: str | None = None
    title: str | None = None
    distribution: str | None = None
    tracker: str | None = None
    as_of: str | None = None
    form: Literal["executable", "checkout", "numbers"] | None = optional()
    """The kind of target, if it is not an installed environment."""
    project: str | None = optional()
    """The project or package under test, if that is a user of the framework and not the framework itself."""

    @property
    def runtime(self) -> str | None:
        """Return text such as `Python 3.11.7` or `Node 20.20.2`, or None if the target was never built."""
        return f"Node {self.node}" if self.node else f"Python {self.python}" if self.python else None

    @property
    def release(self) -> str | None:
        """Return the framework and its version, such as `locus-sdk 3.0.1`."""
        version = self.packages.get(self.distribution or "")
        return f"{self.distribution} {version}" if version else None

    @property
    def releases(self) -> list[str]:
        """Return the project under test, if any, and then the framework, each with its version."""
        project = self.project and f"{self.project} {self.packages.get(self.project, '')}".strip()
        return list(filter(None, [project, self.release]))


class Scope(Record):
    """All claims in the run's files, selected or not, so that a deselected claim is not taken for deleted."""

    claims: dict[str, list[str]] = Field(default_factory=dict)
    origins: dict[str, str | None] = Field(default_factory=dict)
    """For each pack, the file or bundled pack that included it. None if a command generated the pack."""
    targets_chosen: bool = False


class Shard(Record):
    """The `positions` of this shard's results among the `size` results of the run that `plan` identifies."""

    index: int
    count: int
    plan: str
    size: int
    positions: list[int]
    targets: list[str]


class Bisection(Record):
    """The last release before the verdict changed, and the first after. Both are null if it never changed."""

    before: str | None
    after: str | None
    untested: list[str] = Field(default_factory=list, exclude_if=lambda releases: not releases)
    """The releases between the two, which gave no verdict. The change may be in any of them."""
    dependencies: list[str] = optional(list)
    """The dependency changes, if they alone give the release `before` the later verdict."""


class Results(Record):
    format: Literal[1] = 1
    targets: dict[str, TargetFacts] = Field(default_factory=dict)
    results: list[Result] = Field(default_factory=list)
    titles: dict[str, str] = Field(default_factory=dict)
    """Each pack's title."""
    complete: bool = True
    left_out: int = 0
    """How many claims name only targets that this run does not have."""
    scope: Scope | None = None
    stale: list[Stale] = Field(default_factory=list)
    shard: Shard | None = None
    strict: bool = optional(bool)
    """The run was made with `--strict`."""
    bisect: Bisection | None = Field(None, exclude_if=lambda bisection: bisection is None)

    @property
    def verdicts(self) -> list[Result]:
        """Return the results as reports count them, with one verdict for each comparison.

        A reference that agrees with itself is no verdict. If it has no other target, it is inconclusive.
        """
        others = defaultdict(set)
        for result in self.results:
            if not result.is_reference:
                others[result.pack, result.claim].add(result.status)
        verdicts = []
        for result in self.results:
            compared = others[result.pack, result.claim]
            if result.is_reference and result.status == "holds":
                verdicts += [] if compared else [result.model_copy(update=_NOT_COMPARED)]
            elif not (result.is_reference and result.status == "inconclusive" and result.status in compared):
                verdicts.append(result)
        return verdicts

    @property
    def counts(self) -> Counter[Status]:
        return Counter(result.status for result in self.verdicts)

    @property
    def sandbox_notes(self) -> list[str]:
        return list(dict.fromkeys(result.sandbox for result in self.results if result.sandbox))

    def origin_of(self, pack: str) -> str | None:
        return self.scope.origins.get(pack) if self.scope else None

    @property
    def checked_nothing(self) -> bool:
        """Return whether no claim holds or is refuted. False for a shard, since only `merge` can tell."""
        is_part = self.shard is not None and self.shard.size > len(self.results)
        return not is_part and not any(result.status in ("holds", "refuted") for result in self.verdicts)

    def exit_status(self, *, exit_zero: bool = False, strict: bool = False) -> int:
        new = any(not finding.known for result in self.results for finding in result.errors)
        if not exit_zero and (new or self.stale):
            return 1
        failed = any(result.lacks_required_verdict(strict=strict or self.strict) for result in self.verdicts)
        return 3 if failed or self.checked_nothing or not self.complete else 0
