"""What a reproducer must hold, in any language: the requests to make again, and what they need."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from verify_claims._durability.history import Taken
from verify_claims._durability.trial import DurableTrial
from verify_claims._durability.verdicts import Case
from verify_claims._workflows.disturbances import Fault
from verify_claims._workflows.scenario import Action

# A kill may race with the framework's checkpoint writer, so one safe run does not show that it is fixed.
_TRIES_AFTER_KILL = 3


@dataclass(frozen=True)
class Request:
    """One process."""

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
    """Its result names the checkpoint that this step left."""


class Outline:
    def __init__(self, trial: DurableTrial, case: Case, repeat: int) -> None:
        self.trial = trial
        self.case = case
        self.keyed = trial.scenario.setup.keyed
        self.others = [subject for subject in trial.subjects.values() if subject is not trial.own]
        self.replies = {exchange.prompt: exchange.reply for exchange in case.history.exchanges}
        self._taken = case.history.taken[: case.difference.step + 1]
        self._faults = [one.action.fault for one in self._taken if one.action.fault]
        self.points = {fault.at for fault in self._faults}
        self.counts_points = any(fault.how == "raise" or fault.run > 1 for fault in self._faults)
        unsynced = trial.scenario.setup.durability != "sync" and self.uses("kill")
        self.tries = max(repeat, _TRIES_AFTER_KILL if unsynced else 1)

    @cached_property
    def lines(self) -> list[Line]:
        return [line for number, one in enumerate(self._taken, 1) for line in self._lines(number, one)]

    def uses(self, *options: str) -> bool:
        requests = (request for line in self.lines for request in line.requests)
        return any(option in request.options for request in requests for option in options)

    @property
    def damages(self) -> bool:
        return any(line.keep is not None for line in self.lines)

    @property
    def tells_rejection(self) -> bool:
        """Whether it matters that an error came from `build`, and not from the run."""
        return "rejected" in (self.case.difference.expected, *(one.step.outcome for one in self._taken))

    @property
    def needs_sink(self) -> bool:
        """It is looked at, its receipts may be, or the time that a commit takes may decide the result."""
        unread = self.case.difference.aspect in ("outcome", "runs", "pending")
        return not unread or self.uses("kill", "fail", "racers")

    def _lines(self, number: int, one: Taken) -> Iterator[Line]:
        action = one.action
        if action.verb == "damage":
            yield Line(keep=0.5 if action.value == "truncate" else 0, only_if=action.only_if)
        elif action.verb == "race":
            first, *rest = map(action.answering, action.value)
            head_start = {"during": action.during} if action.during else {}
            racers = [self._request(first, racers=len(action.value), **head_start)]
            racers += [self._request(racer, racers=len(action.value)) for racer in rest]
            yield Line(racers, only_if=action.only_if)
        else:
            yield Line([self._request(one.sent)], only_if=action.only_if)
        if later := next((other.action for other in self._taken if other.action.earlier == number - 1), None):
            yield Line([self._request(later.asking_checkpoint())], checkpoint_of=number)

    def _request(self, action: Action, **options: Any) -> Request:
        subject = self.trial.subject_of(action)
        call = subject.call(action)
        options |= call.keywords
        if call.build != "build":
            options["builder"] = call.build
        if subject in self.others:
            options["other"] = self.others.index(subject)
        if action.fault:
            options["kill" if action.fault.how == "kill" else "fail"] = self._point(action.fault)
        if action.verb == "rewind" and action.earlier is not None:
            return Request(call.function, call.arguments[1:], options, action.earlier + 1)
        return Request(call.function, call.arguments, options, None)

    def _point(self, fault: Fault) -> list[Any]:
        return [fault.at, fault.node, *[fault.run] * self.counts_points]
