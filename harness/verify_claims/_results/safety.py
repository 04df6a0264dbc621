"""The results of a durability claim."""

from pydantic import Field

from verify_claims._results.record import Record, optional


class Mitigation(Record):
    says: str
    cured: bool | None = None
    """Whether the mitigation worked. None if it was not run."""
    counts: str = ""
    answer: str | None = optional()
    """What the run did with the mitigation, in a few words."""
    timeline: list[str] = Field(default_factory=list)
    script: str | None = optional()
    """If the mitigation worked: a script that demonstrates it and exits with 0."""
    reproducer: str | None = optional()
    """That script's path in the report's folder."""

    def __str__(self) -> str:
        shown = {True: "verified", False: "tried, and it does not work", None: "not verified"}[self.cured]
        return f"Mitigation: {self.says} ({shown}{': ' if self.counts else ''}{self.counts})"


class PropertyResult(Record):
    """The result of one safety property. `safe` is None if no run exercised the property."""

    name: str
    says: str
    safe: bool | None
    counts: str
    unsafe_runs: int
    runs: int
    cure: Mitigation | None = None


class KillPoint(Record):
    point: str
    recovers: bool | None
    counts: str
    ran_again: list[str]
    sent_again: bool


class Safety(Record):
    """Two separate answers: whether the runs were safe, and whether they behaved as documented."""

    safe: bool | None = None
    documented: str | None = None
    as_documented: bool | None = None
    properties: list[PropertyResult] = Field(default_factory=list)
    points: list[KillPoint] = Field(default_factory=list)
    timeline: list[str] = Field(default_factory=list)
