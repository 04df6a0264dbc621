"""Findings, and the differences between two runs."""

from typing import Any, Literal

from pydantic import Field

from verify_claims._results.coverage import Story
from verify_claims._results.observation import Failure
from verify_claims._results.record import Record, optional

Harm = Literal["silent", "loud", "missing"]
"""Worst first: a wrong result with no error, a raised error, a missing feature or name."""


class Difference(Record):
    """One unexpected `aspect` of step number `step`. `name` is the state key or the node."""

    step: int
    aspect: Literal[
        "outcome",
        "state",
        "runs",
        "events",
        "saw",
        "attempts",
        "receipts",
        "written",
        "pending",
        "model",
        "tool",
        "http",
        "pause",
        "stream",
        "error",
        "store",
        "record",
    ]
    name: str | None = None
    expected: Any = None
    observed: Any = None


class DistinctDifference(Difference):
    """A difference where it first shows. It stands for the others that the same changed value causes."""

    also: list[str] = optional(list)
    """The other paths that show the change."""


class Divergence(Record):
    """The first divergence of two runs, with the index of each side's node run in that step, if any."""

    text: str
    step: int
    reference_entry: int | None = None
    target_entry: int | None = None

    @property
    def in_nodes(self) -> bool:
        """Return False if the nodes ran the same on both sides and only the returned result differs."""
        return self.reference_entry is not None or self.target_entry is not None


class Finding(Record):
    id: str
    """A claim kind sets a key that is unique in the claim. The runner hashes it with the pack and claim."""
    severity: Literal["error", "warning"] = "error"
    known: bool = False
    message: str
    symbol: str | None = None
    file: str | None = None
    line: int | None = None
    cell: int | None = None
    reproducer: str | None = None

    title: str | None = None
    expected: str | None = None
    observed: str | None = None
    harm: Harm | None = None
    cause: str | None = None
    """Findings with the same target and cause are grouped into one issue."""
    script: str | None = None
    """The reproducer's text."""
    differences: list[Difference] = Field(default_factory=list)
    distinct: list[DistinctDifference] = optional(list)
    """For an app, the worst of its `distinct_count` distinct differences. Baselines do not read them."""
    distinct_count: int = optional(int)
    failures: dict[str, Failure] = optional(dict)
    """The exception that each side of an app's comparison raised, by target, with the reference's first."""
    story: Story | None = optional()
    values: dict[str, str] = optional(dict)
    """The observed values by name, without message text, as `_judging.stable` formats them."""
    changes: list[str] = optional(list)
    """A description of each value that differs from the baseline."""
    parting: Divergence | None = None
    timeline: list[str] = optional(list)
    reason: str | None = None
    """The baseline's reason for accepting this finding."""
    links: list[str] = Field(default_factory=list)
