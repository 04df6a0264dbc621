"""Repeat a scenario, ask an oracle, and confirm what the oracle finds under a second hash seed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from verify_claims._engine.execution import execute
from verify_claims._engine.run import Run
from verify_claims._engine.subject import Subject
from verify_claims._judging import equivalence, expectation
from verify_claims._judging.answers import Choices
from verify_claims._judging.order import Order
from verify_claims._memo import Memo
from verify_claims._results import Verdict
from verify_claims._running.job import FIRST_SEED, SECOND_SEED
from verify_claims._scenarios.scenario import Scenario

T = TypeVar("T")
S = TypeVar("S", bound=Subject, covariant=True)


@dataclass(frozen=True, eq=False)
class Series(Generic[S]):
    """The runs of one scenario on one subject. Each is executed once, so a claim's targets can share them."""

    subject: S
    scenario: Scenario
    _memo: Memo = field(default_factory=Memo, init=False)

    @property
    def first(self) -> Run:
        return self.take(1)[0]

    def take(self, count: int, seed: int = FIRST_SEED, skip: int = 0) -> list[Run]:
        return [
            self._memo.get((seed, number), lambda: execute(self.subject, self.scenario, seed))
            for number in range(skip, skip + count)
        ]


@dataclass(frozen=True)
class Repeats:
    first: int
    """How many runs each side makes under the first hash seed."""
    confirming: int
    """How many more it makes under the second seed, to confirm a difference."""
    always_confirm: bool = False
    reference_skips: int = 0
    """How many of the reference's confirming runs belong to other targets, and are not used again."""


class Oracle(Protocol[T]):
    """Judges runs, and does no I/O."""

    def judge(self, sides: Sequence[Sequence[Run]]) -> T:
        """Judge the runs of each side. The reference, if there is one, is the first side."""

    def needs_confirmation(self, judgement: T) -> bool: ...


def decide(oracle: Oracle[T], sides: Sequence[Series[Subject]], repeats: Repeats) -> T:
    """Return the oracle's judgement of the first runs, or of all runs if those needed confirmation."""
    runs = [side.take(repeats.first) for side in sides]
    if not repeats.always_confirm and not oracle.needs_confirmation(judgement := oracle.judge(runs)):
        return judgement
    for index, side in enumerate(sides):
        runs[index] += side.take(repeats.confirming, SECOND_SEED, 0 if index else repeats.reference_skips)
    return oracle.judge(runs)


def side_of(runs: Sequence[Run]) -> equivalence.Side:
    return equivalence.Side(runs[0].target, [run.observed for run in runs])


@dataclass(frozen=True)
class SameAsReference:
    """The oracle for a workflow on two targets. Given one side, it checks that the side repeats itself."""

    order: Order

    def judge(self, sides: Sequence[Sequence[Run]]) -> Verdict:
        if len(sides) == 1:
            return equivalence.judge_reference(side_of(sides[0]), self.order)
        return equivalence.judge(side_of(sides[0]), side_of(sides[1]), self.order)

    def needs_confirmation(self, judgement: Verdict) -> bool:
        return judgement.status == "refuted"


@dataclass(frozen=True)
class Meets:
    """The oracle for exact expectations."""

    expect: expectation.Expectation
    order: Order

    def judge(self, sides: Sequence[Sequence[Run]]) -> Verdict:
        return expectation.judge(self.expect, side_of(sides[0]), self.order)

    def needs_confirmation(self, judgement: Verdict) -> bool:
        return judgement.status == "refuted"


@dataclass(frozen=True)
class GivesAnswer:
    """The oracle for one question. Two sides must agree, and with `harmless` a lone side must do no harm."""

    choices: Choices
    harmless: bool = False

    def judge(self, sides: Sequence[Sequence[Run]]) -> Verdict:
        if len(sides) > 1:
            return self.choices.judge_against(side_of(sides[0]), side_of(sides[1]))
        judge = self.choices.judge_harm if self.harmless else self.choices.judge_alone
        return judge(side_of(sides[0]))

    def needs_confirmation(self, judgement: Verdict) -> bool:
        return judgement.status == "refuted" or bool(judgement.answer and judgement.answer.harm)
