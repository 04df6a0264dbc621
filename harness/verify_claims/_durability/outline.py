"""What a reproducer must hold, in any language: the requests to make again, and what they need."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from verify_claims._durability.validation import REPEATS_AFTER_KILL
from verify_claims._durability.verdicts import Case
from verify_claims._engine.run import TakenStep
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._scenarios.faults import Fault
from verify_claims._scenarios.step import Step
from verify_claims._workflows.scenario import WorkflowStep


@dataclass(frozen=True)
class Request:
    """A call of the generated program, in a process of its own."""

    function: str
    arguments: list[Any]
    options: dict[str, Any]
    """Any of `thread`, `builder`, `other`, `kill`, `fail`, `racers` and `during`."""
    checkpoint: int | None
    """The number of the step whose checkpoint goes before the arguments."""


@dataclass(frozen=True)
class Line:
    """One statement: a request, a race between several, or damage that keeps a share of each file."""

    requests: list[Request] = field(default_factory=list)
    keep: float | None = None
    only_if: str | None = None
    checkpoint_of: int | None = None
    """The number of the step whose checkpoint this statement reads."""


class Outline:
    def __init__(self, subject: WorkflowSubject, case: Case, repeat: int) -> None:
        self.subject = subject
        self.case = case
        self.keyed = subject.rendered.setup.idempotent_sink
        self.others = [peer for peer in dict.fromkeys(subject.peers.values()) if peer is not subject]
        self.replies = {exchange.prompt: exchange.reply for exchange in case.run.observed.exchanges}
        self._taken = case.run.taken[: case.difference.step + 1]
        self._faults = [taken.step.fault for taken in self._taken if taken.step.fault]
        self.points = {fault.at for fault in self._faults}
        self.counts_points = any(fault.how == "raise" or fault.run > 1 for fault in self._faults)
        unsynced = subject.rendered.setup.durability != "sync" and self.uses("kill")
        self.tries = max(repeat, REPEATS_AFTER_KILL if unsynced else 1)

    @cached_property
    def lines(self) -> list[Line]:
        return [line for number, taken in enumerate(self._taken, 1) for line in self._lines(number, taken)]

    def uses(self, *options: str) -> bool:
        requests = (request for line in self.lines for request in line.requests)
        return any(option in request.options for request in requests for option in options)

    @property
    def damages(self) -> bool:
        return any(line.keep is not None for line in self.lines)

    @property
    def tells_rejection(self) -> bool:
        """Return whether it matters that an error came from `build`, and not from the run."""
        return "rejected" in (self.case.difference.expected, *(taken.result.outcome for taken in self._taken))

    @property
    def needs_sink(self) -> bool:
        """Return whether the script reads the sink, or the time that a commit takes may decide the result."""
        unread = self.case.difference.aspect in ("outcome", "runs", "pending")
        return not unread or self.uses("kill", "fail", "racers")

    def _lines(self, number: int, taken: TakenStep) -> Iterator[Line]:
        step = taken.step
        if step.verb == "damage":
            yield Line(keep=0.5 if step.value == "truncate" else 0, only_if=step.only_if)
        elif step.verb == "race":
            first, *rest = map(step.as_resume, step.value)
            head_start = {"during": step.during} if step.during else {}
            racers = [self._request(first, racers=len(step.value), **head_start)]
            racers += [self._request(racer, racers=len(step.value)) for racer in rest]
            yield Line(racers, only_if=step.only_if)
        else:
            yield Line([self._request(taken.sent)], only_if=step.only_if)
        if later := next((other.step for other in self._taken if other.step.earlier == number - 1), None):
            yield Line([self._request(later.as_checkpoint_query())], checkpoint_of=number)

    def _request(self, step: Step, **options: Any) -> Request:
        subject = self.subject.on(step.target)
        call = subject.call_for(cast("WorkflowStep", step))
        options |= call.keywords
        if call.build != "build":
            options["builder"] = call.build
        if subject in self.others:
            options["other"] = self.others.index(subject)
        if step.fault:
            options["kill" if step.fault.how == "kill" else "fail"] = self._point(step.fault)
        if step.verb == "rewind" and step.earlier is not None:
            return Request(call.function, call.arguments[1:], options, step.earlier + 1)
        return Request(call.function, call.arguments, options, None)

    def _point(self, fault: Fault) -> list[Any]:
        return [fault.at, fault.node, *[fault.run] * self.counts_points]
