"""What the engine needs from the graph under test, and from the session that hosts the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from verify_claims._databases.servers import Servers
from verify_claims._engine.runner import Runner
from verify_claims._models.access import Models
from verify_claims._options import Options
from verify_claims._results import Observation, Receipt
from verify_claims._running.job import Reply
from verify_claims._sandbox.sandbox import Sandbox
from verify_claims._scenarios.scenario import Scenario
from verify_claims._targets.target import Target
from verify_claims_worker.protocol import Message


class Host(Protocol):
    models: Models
    options: Options
    sandbox: Sandbox
    scratch: Path
    servers: Servers

    def runner(self, target: Target) -> Runner: ...


@dataclass(eq=False)
class Handover:
    """What one process saved for the next, where the two share no folder."""

    saved: dict[str, str] | None = None


@dataclass(frozen=True)
class ProcessSetup:
    """The setup of one process. All fields after `seed` are for a scenario with several processes."""

    seed: int
    folder: Path | None = None
    """The working folder that the steps share, which holds the store and the sink."""
    node_runs: Mapping[str, int] = field(default_factory=dict)
    """How often the earlier processes ran each node."""
    faults: Message | None = None
    """The plan for the worker's `FaultInjector`, which the job wraps around each node."""
    handover: Handover | None = None


class Subject(Protocol):
    """The graph under test on one target: a workflow or an app. Each takes its own subclass of `Step`.

    The engine carries out `retry`, `race` and `damage` itself. A subject gets the verbs `run`, `stream`,
    `resume`, `inspect`, `edit`, `recover`, `checkpoint` and `rewind`, whose value is `[checkpoint, answer]`.
    """

    host: Host
    target: Target
    recovers: bool
    """Whether the framework has `recover`. If not, a retry sends the interrupted request again."""

    def on(self, target: str | None) -> "Subject":
        """Return the subject on the target that a step names."""

    def run(self, scenario: Scenario, steps: Sequence[Any], process: ProcessSetup) -> Reply:
        """Take the steps in one process, which logs a `step` event for each."""

    def observe(self, scenario: Scenario, steps: Sequence[Any], reply: Reply) -> Observation:
        """Read the reply. Raise NoVerdict if the environment, and not the graph, made a step fail."""

    def name_receipts(self, receipts: list[Receipt]) -> list[Receipt]:
        """Return the sink's receipts, with equal ids for repeats of one side effect."""
