"""The verdict for one claim and target."""

from typing import Literal

from pydantic import Field

from verify_claims._results.answer import Answer
from verify_claims._results.coverage import Coverage, Search
from verify_claims._results.finding import Finding
from verify_claims._results.measurement import Measurement, Reading
from verify_claims._results.observation import Failure, Observation
from verify_claims._results.record import Record, optional
from verify_claims._results.safety import Safety

Status = Literal["holds", "refuted", "unsupported", "unavailable", "unchecked", "inconclusive", "error"]


class Arrow(Record):
    source: str
    target: str
    kind: str = "static"
    """`static`, `join` or `conditional`."""
    label: str = ""


class Flowchart(Record):
    """A workflow's nodes and edges, with its subgraphs flattened."""

    nodes: dict[str, str]
    """The label of each node, by the node's path."""
    edges: list[Arrow]


class Verdict(Record):
    """What a claim kind decides for one claim and target."""

    status: Status
    summary: str = ""
    """What happened, in a few words."""
    answer: Answer | None = optional()
    observed: Observation | None = None
    failure: Failure | None = optional()
    """The app's exception that kept the check from a verdict."""
    findings: list[Finding] = Field(default_factory=list)
    reference: str | None = None
    """The target that this target was compared with. The reference names itself."""
    caveats: list[str] = Field(default_factory=list)
    program: str | None = None
    """The generated source that ran."""
    diagram: str | None = None
    """The workflow, as Mermaid."""
    flowchart: Flowchart | None = optional()
    """The same workflow as data, which the HTML report draws."""
    network_attempts: int = 0
    """How many connections, look-ups and writes were refused."""
    sandbox: str | None = optional()
    """Why the check ran without the operating system's sandbox, or with part of it.

    None if it was fully confined.
    """
    reading: Reading | None = Field(None, exclude_if=lambda reading: reading is None)
    safety: Safety | None = optional()
    measured: Measurement | None = optional()
    scenarios: int | None = optional()
    """How many scenarios of an app were compared."""
    coverage: Coverage | None = optional()
    search: Search | None = optional()


class _ResultKey(Record):
    pack: str
    claim: str
    target: str


class Result(Verdict, _ResultKey):
    kind: str = ""
    says: str | None = None
    source: str | None = None
    group: str | None = None
    promise: str | None = None
    """Where this framework's own documents promise what the claim says."""
    docs: str | None = optional()
    """The framework's page on the feature that the claim asks about."""
    file: str | None = None
    line: int | None = None
    show: bool = False

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def is_reference(self) -> bool:
        return self.reference == self.target

    @property
    def is_about_app(self) -> bool:
        return bool(self.observed and self.observed.own_graph)

    def lacks_required_verdict(self, *, strict: bool = False) -> bool:
        """Return whether this result makes the exit status 3."""
        if self.status == "inconclusive":
            return strict or self.is_about_app
        return self.status == "error" or (strict and self.status in ("unsupported", "unavailable"))


class Stale(_ResultKey):
    """A baseline entry that is fixed or matches nothing. The run fails until the entry is removed."""

    id: str
    fixed: bool
    message: str
    file: str
    line: int | None = None
