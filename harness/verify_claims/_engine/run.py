"""One execution of a scenario: what was done, and what was seen. Oracles judge from this alone."""

from collections import Counter
from dataclasses import dataclass, field

from verify_claims._results import Observation
from verify_claims._results import Step as StepResult
from verify_claims._running.events import Refused, select
from verify_claims._scenarios.step import Step
from verify_claims_worker.protocol import Message


def nodes_that(what: str, result: StepResult) -> list[str]:
    return [event.node for event in result.timeline if event.what == what]


@dataclass(frozen=True, eq=False)
class TakenStep:
    step: Step
    sent: Step
    """What went to the framework. A retry is sent as `recover`, or as the interrupted request again."""
    result: StepResult

    @property
    def finished(self) -> list[str]:
        return nodes_that("finished", self.result)

    @property
    def unfinished(self) -> set[str]:
        """Return the nodes that paused, raised or were killed."""
        return set(Counter(self.result.runs) - Counter(self.finished))

    @property
    def fault_injected(self) -> bool:
        return any(event.what in ("killed", "faulted") for event in self.result.timeline)

    @property
    def interrupted(self) -> bool:
        return self.result.outcome in ("killed", "failed", "rejected") or bool(self.result.node_errors)


@dataclass(frozen=True, eq=False)
class Run:
    target: str
    observed: Observation
    log: list[Message] = field(default_factory=list, repr=False)
    """The events of all its processes, without the states that `observed` already holds."""
    taken: list[TakenStep] = field(default_factory=list, repr=False)
    """Empty unless each step had a process of its own."""

    def events(self, kind: str) -> list[Message]:
        return [event for event in self.log if event["event"] == kind]

    @property
    def results(self) -> list[StepResult]:
        return self.observed.steps

    @property
    def refusal_count(self) -> int:
        return len(select(self.log, Refused))

    @property
    def executed(self) -> list[TakenStep]:
        """Return the steps that were not skipped."""
        return [taken for taken in self.taken if not taken.result.skipped]

    @property
    def untriggered_fault(self) -> str | None:
        """Describe the first fault or overlap that a step asks for and that never happened."""
        for taken in self.executed:
            step, number = taken.step, self.index(taken) + 1
            if step.fault and not taken.fault_injected:
                return f"the fault in step {number} ({step.fault}) was never triggered"
            if step.during and step.during not in taken.result.racers[0].runs:
                return f"the first process of the race in step {number} never entered {step.during}"
        return None

    def index(self, taken: TakenStep) -> int:
        return self.taken.index(taken)

    def before(self, taken: TakenStep) -> list[TakenStep]:
        """Return the thread's earlier steps that could run nodes, from its latest start on."""
        earlier = [
            other
            for other in self.taken[: self.index(taken)]
            if other.step.thread_key == taken.step.thread_key
            and other.step.verb not in ("inspect", "edit", "damage")
            and not other.result.skipped
        ]
        starts = [number for number, other in enumerate(earlier) if other.step.verb in ("run", "stream")]
        return earlier[starts[-1] :] if starts else earlier

    def pause_before(self, taken: TakenStep) -> TakenStep | None:
        """Return the step that left the thread paused, if the thread was paused when `taken` began."""
        earlier = self.before(taken)
        return earlier[-1] if earlier and earlier[-1].result.outcome == "paused" else None

    def node_runs(self, node: str, upto: TakenStep) -> int:
        return sum(result.runs.get(node, 0) for result in self.results[: self.index(upto) + 1])

    def is_damaged_before(self, taken: TakenStep) -> bool:
        return any(result.damaged is not None for result in self.results[: self.index(taken)])
