"""What a run of a graph was seen to do."""

from typing import Any, Literal

from pydantic import Field

from verify_claims._results.record import Record, optional

Outcome = Literal["completed", "failed", "paused", "rejected", "killed"]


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
    attempts: int | None = optional()
    """With `receipts` and `written`: the sink's own record so far."""
    receipts: int | None = optional()
    written: list[Receipt] = optional(list)
    pending: bool | None = optional()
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
    calls: list[Call] = optional(list)
    pauses: list[Any] = optional(list)
    """What a user's graph asks, where it has paused."""
    timeline: list[Event] = optional(list)
    racers: list["Step"] = optional(list)
    skipped: bool = optional(bool)
    damaged: int | None = optional()
    """How many files of the store it damaged."""
    target: str | None = optional()
    """Where it ran, if the step names a target."""


class Observation(Seen):
    """The last step's outcome and state, with the runs and node errors of all the steps."""

    steps: list[Step] = Field(default_factory=list)
    exchanges: list[Exchange] = Field(default_factory=list)
    model: ModelUse | None = None
    """None for the fake, and for a workflow that asks no model."""
    drawing: str | None = None
    """The framework's own Mermaid."""
    own_graph: str | None = optional()
    """The user's graph that ran, if it was no workflow."""
    ignored: list[str] = optional(list)
    """What the comparison overlooked."""
    recording: dict[str, Any] | None = optional()
    """The whole requests, replies and tool results of a user's graph, where this run is the recorded one."""

    @property
    def replies(self) -> dict[str, list[str]]:
        """For each prompt, the model's replies in order."""
        replies: dict[str, list[str]] = {}
        for exchange in self.exchanges:
            replies.setdefault(exchange.prompt, []).append(exchange.reply)
        return replies
