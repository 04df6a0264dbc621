"""What is wrong, and where two runs part."""

from typing import Any, Literal

from pydantic import Field

from verify_claims._results.record import Record, optional

Harm = Literal["silent", "loud", "missing"]
"""Worst first: a wrong result with no error, an error, a feature or name that is not there."""


class Difference(Record):
    """`aspect` of step `step` is not as expected. `name` is the state's key or the node."""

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
        "pause",
        "stream",
        "error",
    ]
    name: str | None = None
    expected: Any = None
    observed: Any = None


class Parting(Record):
    """The first point where two runs part, with the index of each side's entry in that step, if any."""

    text: str
    step: int
    reference_entry: int | None = None
    target_entry: int | None = None

    @property
    def in_nodes(self) -> bool:
        """False if the nodes ran alike, and only what came back differs."""
        return self.reference_entry is not None or self.target_entry is not None


class Finding(Record):
    id: str
    """A kind gives a key that tells its findings apart; the result has a hash of pack, claim and key."""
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
    """Findings of one target with one cause make one entry of the issue list."""
    script: str | None = None
    """The reproducer's text."""
    differences: list[Difference] = Field(default_factory=list)
    values: dict[str, str] = optional(dict)
    """What was observed, by name and with no prose of ours, as `_judging.stable` writes it."""
    changes: list[str] = optional(list)
    """In words, each value that is no longer the one in the baseline."""
    parting: Parting | None = None
    timeline: list[str] = optional(list)
    reason: str | None = None
    """Why it is known, as the baseline says."""
    links: list[str] = Field(default_factory=list)
