"""What a reproducer expects to see. It fails while it sees something else."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol

from verify_claims._durability.catalogue import PROPERTIES
from verify_claims._durability.history import History
from verify_claims._errors import NoVerdict
from verify_claims._judging.differences import same_events
from verify_claims._judging.values import ABSENT, canonical
from verify_claims._own.differences import Judge
from verify_claims._own.observing import Run, masked
from verify_claims._own.order import LearntOrder
from verify_claims._own.parting import clauses
from verify_claims._own.rules import Comparer, Rules
from verify_claims._results import Step
from verify_claims._running.observing import summed


@dataclass(frozen=True)
class Sight:
    expected: Any
    observed: Any
    agrees: bool


class Expected(Protocol):
    @property
    def runs(self) -> int:
        """How many it needs. It takes two to tell which ids and times are generated."""

    def sight(self, history: History, runs: list[Run]) -> Sight:
        """`history` is that of the last of `runs`."""


@dataclass(frozen=True)
class Safe:
    """A named property holds."""

    name: str
    repeatable: tuple[str, ...] = ()
    runs: ClassVar[int] = 1

    def sight(self, history: History, runs: list[Run]) -> Sight:
        known = PROPERTIES[self.name]
        judgement = known.judge(history, self.repeatable)
        if judgement.safe is None:
            raise NoVerdict(judgement.counts)
        return Sight(known.says, judgement.counts, judgement.safe)


@dataclass(frozen=True)
class Shows:
    """After `step`, from 0, `aspect` is `value`. `name` is a key of the state, a node or an action."""

    step: int
    aspect: str
    value: Any
    name: str | None = None
    rules: Rules = field(default_factory=Rules)

    @property
    def runs(self) -> int:
        return 2 if self.aspect in ("state", "events") else 1

    def sight(self, history: History, runs: list[Run]) -> Sight:
        last, name = summed(history.steps[: self.step + 1]), self.name
        order = LearntOrder(self.rules, runs, self.value)
        if name is None:
            seen = getattr(last, self.aspect)
            is_stream = self.aspect == "events"
            agrees = same_events(self.value, seen, order) if is_stream else seen == self.value
        elif self.aspect in ("state", "events"):
            state = last.events[-1] if self.aspect == "events" and last.events else last.state
            seen = state.get(name, ABSENT)
            agrees = order.same(name, self.value, seen)
        else:
            receipts = sum(receipt.id == name for receipt in last.written)
            seen = last.runs.get(name, 0) if self.aspect == "runs" else receipts
            agrees = seen == self.value
        return Sight(canonical(self.value), canonical(seen), agrees)


@dataclass(frozen=True)
class SameAs:
    """In `aspect`, `step` is as it was on the reference. `name` is a key of the state, a node or a tool."""

    step: int
    aspect: str
    name: str | None
    reference: Step
    rules: Rules = field(default_factory=Rules)
    racing: dict[str, list[set[str]]] = field(default_factory=dict)
    concurrent: bool = False
    one_framework: bool = True
    runs: ClassVar[int] = 2

    def sight(self, history: History, runs: list[Run]) -> Sight:
        (side,), _ = masked([runs], earlier=self.reference.model_dump())
        step = narrowed(side[-1].observed.steps[self.step], self.aspect, self.name)
        both = summed([self.reference]), summed([step])
        judge = Judge(Comparer(self.rules, self.racing), self.concurrent, self.one_framework)
        if found := judge.differences(*both):
            return Sight(*clauses(found[0], both), agrees=False)
        return Sight("what the reference did", "the same", agrees=True)


def narrowed(step: Step, aspect: str, name: str | None) -> Step:
    """How it ended, and one aspect of it."""
    parts: dict[str, dict[str, Any]] = {
        "state": {"state": {key: value for key, value in step.state.items() if key == name}},
        "pause": {"pauses": step.pauses},
        "stream": {"events": step.events},
        "saw": {"entries": [entry for entry in step.entries if entry.node == name]},
        "model": {"calls": [call for call in step.calls if call.kind == "model"]},
        "tool": {"calls": [call for call in step.calls if (call.kind, call.name) == ("tool", name)]},
    }
    return Step(action=step.action, outcome=step.outcome, error=step.error, **parts.get(aspect, {}))
