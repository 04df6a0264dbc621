"""What a run yields. `Results` is the whole of results.json, and all that a renderer sees."""

from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Status = Literal["holds", "refuted", "unsupported", "unavailable", "unchecked", "inconclusive", "error"]
Outcome = Literal["completed", "failed", "paused", "rejected", "killed"]
Harm = Literal["silent", "loud", "missing"]
"""Worst first: a wrong result with no error, an error, a feature or name that is not there."""


class Record(BaseModel):
    # Keys that a later release adds are kept, so merging or comparing its files loses nothing.
    model_config = ConfigDict(frozen=True, defer_build=True, extra="allow")


def _optional(empty: Callable[[], object] = lambda: None) -> Any:
    """A field that few results have, and that the others leave out of the file."""
    return Field(default_factory=empty, exclude_if=lambda value: value == empty())


class Failure(Record):
    type: str
    message: str
    needs: str | None = None
    """The package whose absence caused it."""

    def __str__(self) -> str:
        first_line = self.message.strip().partition("\n")[0][:300]
        return f"{self.type}: {first_line}" if first_line else self.type


class NodeError(Failure):
    node: str
    attempt: int


class Entry(Record):
    """One run of a node, with the state that it was given."""

    node: str
    state: dict[str, Any]


class Exchange(Record):
    prompt: str
    reply: str
    request: dict[str, Any] | None = None
    """All else that the client sent, where a stand-in received it."""


class ModelUse(Record):
    name: str
    """As `--model` takes it."""
    source: Literal["live", "stand-in", "recording"]


class Receipt(Record):
    """A row of the sink."""

    id: str
    value: Any = None


class Event(Record):
    """Something that happened in a step that had a process of its own."""

    what: Literal["entered", "finished", "raised", "committed", "deduplicated", "killed", "faulted"]
    node: str
    detail: str = ""


class Seen(Record):
    """What the caller and the nodes saw."""

    outcome: Outcome
    state: dict[str, Any] = Field(default_factory=dict)
    runs: dict[str, int] = Field(default_factory=dict)
    node_errors: list[NodeError] = Field(default_factory=list)
    error: Failure | None = None
    events: list[Any] | None = None
    set_aside: list[str] = Field(default_factory=list)
    """The framework's bookkeeping keys, which `state` leaves out."""
    account: dict[str, Any] = Field(default_factory=dict)
    """What the framework says of the run, such as `success`. It decides no verdict."""
    seconds: float = 0
    attempts: int | None = _optional()
    """With `receipts` and `written`: the sink's own record so far."""
    receipts: int | None = _optional()
    written: list[Receipt] = _optional(list)
    pending: bool | None = _optional()
    """After `inspect`: whether the thread waits to go on."""


class Call(Record):
    """A request to the model, or a call of a tool, by a graph that a user wrote."""

    kind: Literal["model", "tool"]
    name: str
    after: int
    """How many of the step's entries came before it."""
    sent: Any = None
    received: Any = None


class Step(Seen):
    action: str
    entries: list[Entry] = Field(default_factory=list)
    calls: list[Call] = _optional(list)
    pauses: list[Any] = _optional(list)
    """What a user's graph asks, where it has paused."""
    timeline: list[Event] = _optional(list)
    racers: list["Step"] = _optional(list)
    skipped: bool = _optional(bool)
    damaged: int | None = _optional()
    """How many files of the store it damaged."""
    target: str | None = _optional()
    """Where it ran, if the step names a target."""


class Observation(Seen):
    """The last step's outcome and state, with the runs and node errors of all the steps."""

    steps: list[Step] = Field(default_factory=list)
    exchanges: list[Exchange] = Field(default_factory=list)
    model: ModelUse | None = None
    """None for the fake, and for a workflow that asks no model."""
    drawing: str | None = None
    """The framework's own Mermaid."""
    own_graph: str | None = _optional()
    """The user's graph that ran, if it was no workflow."""
    ignored: list[str] = _optional(list)
    """What the comparison overlooked."""
    recording: dict[str, Any] | None = _optional()
    """The whole requests, replies and tool results of a user's graph, where this run is the recorded one."""

    @property
    def replies(self) -> dict[str, list[str]]:
        """For each prompt, the model's replies in order."""
        replies: dict[str, list[str]] = {}
        for exchange in self.exchanges:
            replies.setdefault(exchange.prompt, []).append(exchange.reply)
        return replies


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
    parting: Parting | None = None
    timeline: list[str] = _optional(list)
    reason: str | None = None
    """Why it is known, as the baseline says."""
    links: list[str] = Field(default_factory=list)


class Cure(Record):
    says: str
    cured: bool | None = None
    """None if it was not run."""
    counts: str = ""
    timeline: list[str] = Field(default_factory=list)

    def __str__(self) -> str:
        shown = {True: "shown", False: "tried, and it does not cure it", None: "not shown"}[self.cured]
        return f"Cure: {self.says} ({shown}{': ' if self.counts else ''}{self.counts})"


class PropertyResult(Record):
    """`safe` is None if the runs did not come to the test."""

    name: str
    says: str
    safe: bool | None
    counts: str
    unsafe_runs: int
    runs: int
    cure: Cure | None = None


class KillPoint(Record):
    point: str
    recovers: bool | None
    counts: str
    ran_again: list[str]
    sent_again: bool


class Safety(Record):
    """Two answers that are kept apart: whether the runs were safe, and whether they were as documented."""

    safe: bool | None = None
    documented: str | None = None
    as_documented: bool | None = None
    properties: list[PropertyResult] = Field(default_factory=list)
    points: list[KillPoint] = Field(default_factory=list)
    timeline: list[str] = Field(default_factory=list)


class Reading(Record):
    """How much of the pages a `docs` claim covered."""

    pages: int
    unreadable: int
    snippets: int
    unparsed: int
    skipped: int
    uses: int
    """The names, keywords and calls that could be checked against the target."""


class Quantity(Record):
    """A count, or a median with its spread."""

    value: int | float
    low: float | None = _optional()
    high: float | None = _optional()
    unit: str = _optional(str)
    samples: list[float] = _optional(list)

    @property
    def ends(self) -> tuple[float, float]:
        return (self.value if self.low is None else self.low, self.value if self.high is None else self.high)


class Measurement(Record):
    """What a `benchmark`, `count`, `arithmetic` or `command` claim found."""

    quantities: dict[str, Quantity] = _optional(dict)
    files: dict[str, int] = _optional(dict)
    commit: str | None = _optional()
    workload: str | None = _optional()
    size: int | None = _optional()
    no_gain: bool = _optional(bool)
    """Nothing in this workload can be skipped."""
    side: str = _optional(str)
    configuration: str = _optional(str)
    against: "Measurement | None" = _optional()
    command: list[str] = _optional(list)
    exit: int | None = _optional()
    stdout: str = _optional(str)
    stderr: str = _optional(str)


class Verdict(Record):
    """A kind's answer for one claim and target."""

    status: Status
    summary: str = ""
    """What happened, in a few words."""
    observed: Observation | None = None
    findings: list[Finding] = Field(default_factory=list)
    reference: str | None = None
    """The target that this one was compared with; the reference names itself."""
    caveats: list[str] = Field(default_factory=list)
    program: str | None = None
    """The generated source that ran."""
    diagram: str | None = None
    """The workflow, as Mermaid."""
    network_attempts: int = 0
    """How many connections and look-ups the guard refused."""
    reading: Reading | None = Field(None, exclude_if=lambda reading: reading is None)
    safety: Safety | None = _optional()
    measured: Measurement | None = _optional()


class _Subject(Record):
    pack: str
    claim: str
    target: str


class Result(Verdict, _Subject):
    kind: str = ""
    says: str | None = None
    source: str | None = None
    group: str | None = None
    promise: str | None = None
    """Where this framework's own documents promise what the claim says."""
    file: str | None = None
    line: int | None = None
    show: bool = False

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]


class TargetFacts(Record):
    python: str | None = None
    node: str | None = None
    packages: dict[str, str] = Field(default_factory=dict)
    adapter: str | None = None
    title: str | None = None
    distribution: str | None = None
    tracker: str | None = None
    as_of: str | None = None
    form: Literal["executable", "checkout", "numbers"] | None = _optional()
    """What it is, if it is no environment."""

    @property
    def runtime(self) -> str | None:
        """Such as `Python 3.11.7` or `Node 20.20.2`. None if the target was never built."""
        return f"Node {self.node}" if self.node else f"Python {self.python}" if self.python else None

    @property
    def release(self) -> str | None:
        """The framework and its version, such as `locus-sdk 3.0.1`."""
        version = self.packages.get(self.distribution or "")
        return f"{self.distribution} {version}" if version else None


class Scope(Record):
    """What the run's claim files hold, selected or not. It tells a deselected claim from one that is gone."""

    claims: dict[str, list[str]] = Field(default_factory=dict)
    origins: dict[str, str | None] = Field(default_factory=dict)
    """For each pack, the file or bundled pack that brought it in. None if a command made it."""
    targets_chosen: bool = False


class Stale(_Subject):
    """An entry of the baseline that is fixed, or matches nothing. It fails the run until it is removed."""

    id: str
    fixed: bool
    message: str
    file: str
    line: int | None = None


class Shard(Record):
    """Where this run's results stand among the `size` of the whole run, which `plan` identifies."""

    index: int
    count: int
    plan: str
    size: int
    positions: list[int]
    targets: list[str]


class Bisection(Record):
    """The last release with the first verdict, and the first with another. Null if no change was found."""

    before: str | None
    after: str | None
    untested: list[str] = Field(default_factory=list, exclude_if=lambda releases: not releases)
    """The releases between the two, which gave no verdict. The change may be in any of them."""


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
    bisect: Bisection | None = Field(None, exclude_if=lambda bisection: bisection is None)

    @property
    def counts(self) -> Counter[Status]:
        return Counter(result.status for result in self.results)

    def exit_status(self, *, exit_zero: bool = False, strict: bool = False) -> int:
        counts = self.counts
        new = any(not finding.known for result in self.results for finding in result.errors)
        if not exit_zero and (new or self.stale):
            return 1
        undecided = counts["unsupported"] + counts["unavailable"] + counts["inconclusive"]
        # A shard may be dealt nothing to check. Whether any shard was, `merge` tells.
        checked = counts["holds"] + counts["refuted"] or (self.shard and self.shard.size > len(self.results))
        return 3 if counts["error"] or not checked or not self.complete or (strict and undecided) else 0
