"""What was observed while a graph ran."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from verify_claims._results.record import Record, optional

Outcome = Literal["completed", "failed", "paused", "rejected", "killed"]


class Frame(Record):
    """A line of an app's own code that an exception passed through."""

    file: str
    """From the app's folder."""
    line: int
    function: str
    text: str


class Failure(Record):
    type: str
    message: str
    needs: str | None = None
    """The missing package that caused the failure."""
    frames: list[Frame] = optional(list)
    """For an app, with the innermost last. Like the fields below, they are shown and never compared."""
    cause: "Failure | None" = optional()
    members: list["Failure"] = optional(list)
    """The exceptions in an exception group."""
    on_import: bool = optional(bool)

    @property
    def chain(self) -> Iterator["Failure"]:
        """Yield this failure, and then its members and causes."""
        yield self
        for link in filter(None, (*self.members, self.cause)):
            yield from link.chain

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
    """The rest of the client's request, if the mock server received it."""


class ModelUse(Record):
    name: str
    """The value to pass to `--model`."""
    source: Literal["live", "stand-in", "recording"]


class Receipt(Record):
    """One write that the sink (the destination of side effects) accepted."""

    id: str
    value: Any = None


class Event(Record):
    """A timeline event of a step that ran in its own process."""

    what: Literal["entered", "finished", "raised", "committed", "deduplicated", "killed", "faulted"]
    node: str
    detail: str = ""


class Seen(Record):
    """The observed fields that one step and a whole run have in common."""

    outcome: Outcome
    state: dict[str, Any] = Field(default_factory=dict)
    runs: dict[str, int] = Field(default_factory=dict)
    node_errors: list[NodeError] = Field(default_factory=list)
    error: Failure | None = None
    events: list[Any] | None = None
    set_aside: list[str] = Field(default_factory=list)
    """The framework's bookkeeping keys, which `state` leaves out."""
    account: dict[str, Any] = Field(default_factory=dict)
    """What the framework reports about the run, such as `success`. Never used for a verdict."""
    seconds: float = 0
    attempts: int | None = optional()
    """The writes sent to the sink so far. `receipts` counts the accepted writes, and `written` lists them."""
    receipts: int | None = optional()
    written: list[Receipt] = optional(list)
    pending: bool | None = optional()
    """After an `inspect` step: whether the thread is waiting to be resumed."""


class Call(Record):
    """A model request, a tool call, an HTTP request or an operation on the store, made by an app."""

    kind: Literal["model", "tool", "http", "store"]
    name: str
    after: int
    """How many node runs of the step started before this call."""
    sent: Any = None
    received: Any = None


class Step(Seen):
    action: str
    entries: list[Entry] = Field(default_factory=list)
    calls: list[Call] = optional(list)
    pauses: list[Any] = optional(list)
    """The interrupt values of an app that has paused."""
    surfaces: dict[str, Any] = optional(dict)
    """What else an app's caller saw, by name: several streams, the history, or the store's items."""
    if_used: bool = optional(bool)
    """Whether the framework's own records among those count only where the project's source reads them."""
    timeline: list[Event] = optional(list)
    racers: list["Step"] = optional(list)
    skipped: bool = optional(bool)
    damaged: int | None = optional()
    """How many of the store's files the step damaged."""
    target: str | None = optional()
    """The target that the step ran on, if the step names one."""


class Observation(Seen):
    """The last step's outcome and state, with the runs and node errors of all the steps."""

    steps: list[Step] = Field(default_factory=list)
    exchanges: list[Exchange] = Field(default_factory=list)
    model: ModelUse | None = None
    """None for the fake model, and for a workflow that calls no model."""
    drawing: str | None = None
    """The Mermaid diagram that the framework drew."""
    own_graph: str | None = optional()
    """The app's graph that ran. None for a workflow."""
    ignored: list[str] = optional(list)
    """What the comparison left out."""
    recording: dict[str, Any] | None = optional()
    """The app's full model requests, replies and tool results, if this run was recorded."""

    @property
    def replies(self) -> dict[str, list[str]]:
        """Return the model's replies to each prompt, in order."""
        replies: dict[str, list[str]] = {}
        for exchange in self.exchanges:
            replies.setdefault(exchange.prompt, []).append(exchange.reply)
        return replies
