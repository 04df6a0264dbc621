"""What a case is run against: another target, or the same target's plain run."""

import functools
from dataclasses import dataclass
from typing import Protocol

from verify_claims._checks.claim import Claim
from verify_claims._checks.plan import Item
from verify_claims._checks.session import Session
from verify_claims._engine.execution import execute
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._exploring import symptoms
from verify_claims._exploring.case import Case, SavedCase, as_document
from verify_claims._exploring.variants import VARIANTS
from verify_claims._judging.differences import differences, where
from verify_claims._judging.order import Order
from verify_claims._kinds import read_question
from verify_claims._results import Observation, Result
from verify_claims._running.job import FIRST_SEED, SECOND_SEED
from verify_claims._targets.target import Target
from verify_claims._workflows.parser import read_scenario
from verify_claims._workflows.scenario import WorkflowScenario

# A claim is refuted only by what at least so many runs all show, so fewer repeats need no second check.
_RUNS_OF_A_CHECK = 3


@dataclass(frozen=True)
class CaseDifference:
    """A difference, and the workflow that shows it."""

    symptom: str
    written: SavedCase


@dataclass(frozen=True)
class Race:
    """How a target differs from itself, and the workflow that may show it."""

    target: str
    text: str
    written: SavedCase


class Oracle(Protocol):
    """Its methods raise Unsupported for a case that a target cannot express, and may raise NoVerdict."""

    targets: tuple[Target, ...]

    def find_difference(self, case: Case) -> CaseDifference | Race | None:
        """Compare one run of each side. Return None if the sides agree."""

    def race(self, case: Case, repeats: int) -> Race | None:
        """Return how a side differs from itself, if it does."""


class _Runs:
    """Caches the first run of each scenario, because shrinking tries the same cases again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._slot = functools.lru_cache(maxsize=400)(lambda _: list[Observation]())

    def first(self, case: Case, target: Target) -> Observation:
        slot = self._slot((case.key, target.name))
        if not slot:
            scenario = _resumed(case)
            slot.append(execute(WorkflowSubject(self._session, scenario, target), scenario.portable).observed)
        return slot[0]

    def race(self, case: Case, target: Target, repeats: int) -> Race | None:
        scenario = _resumed(case)
        first, subject = self.first(case, target), WorkflowSubject(self._session, scenario, target)
        order = Order(scenario)
        for number in range(repeats):
            # Only under the second seed does each run get other addresses, which order a set of tasks.
            seed = SECOND_SEED if number else FIRST_SEED
            if found := differences(first, execute(subject, scenario.portable, seed).observed, order):
                text = f"run {number + 2} differs from the first, in {where(found[0])}"
                return Race(target.name, text, SavedCase(case.data_with_resume))
        return None


@functools.lru_cache(maxsize=8)
def _resumed(case: Case) -> WorkflowScenario:
    return (
        read_scenario(as_document(case.data_with_resume))
        if "steps" in case.data_with_resume
        else case.scenario
    )


class Pair:
    """A target must do what the reference does."""

    def __init__(self, reference: Target, target: Target, runs: _Runs) -> None:
        self.targets: tuple[Target, ...] = (reference, target)
        self._runs = runs

    def find_difference(self, case: Case) -> CaseDifference | None:
        order = Order(_resumed(case))
        ours, theirs = (self._runs.first(case, target) for target in self.targets)
        found = differences(ours, theirs, order)
        # A pause that was never reached leaves nothing to resume.
        if not found or (found[0].step and ours.steps[0].outcome != "paused"):
            return None
        written = SavedCase(case.data_with_resume if found[0].step else case.data)
        return CaseDifference(symptoms.between(ours, theirs, found[0], order), written)

    def race(self, case: Case, repeats: int) -> Race | None:
        return next(filter(None, (self._runs.race(case, target, repeats) for target in self.targets)), None)


class Itself:
    """A run that is paused and resumed, streamed, or killed and recovered must end as the plain run does."""

    def __init__(self, session: Session, target: Target, runs: _Runs) -> None:
        self.targets: tuple[Target, ...] = (target,)
        self._session = session
        self._runs = runs

    def find_difference(self, case: Case) -> CaseDifference | Race | None:
        twisted = self._twisted(case)
        if twisted is None:
            raise Unsupported("the plain run does not come to where it would be disturbed")
        result = self._check(twisted)
        if result.status == "holds":
            return None
        if result.status == "inconclusive":
            return Race(
                result.target, f"when {VARIANTS[case.variant or ''].words}, {result.summary}", twisted
            )
        assert result.observed is not None
        first = result.errors[0].differences[0]
        return CaseDifference(symptoms.of(first, result.observed.steps[first.step]), twisted)

    def race(self, case: Case, repeats: int) -> Race | None:
        target, twisted = self.targets[0], self._twisted(case)
        race = self._runs.race(case.plain, target, repeats)
        if race or twisted is None or repeats < _RUNS_OF_A_CHECK:
            return race
        if (again := self._check(twisted)).status == "refuted":
            return None
        return Race(target.name, f"a second check differs from the first: {again.summary}", twisted)

    def _twisted(self, case: Case) -> SavedCase | None:
        plain = self._runs.first(case.plain, self.targets[0])
        if plain.outcome != "completed" or plain.node_errors or case.variant is None:
            return None
        state = {key: value for key, value in plain.state.items() if key in case.data["state"]}
        runs = {node: plain.runs.get(node, 0) for node in case.scenario.workflow.nodes}
        return VARIANTS[case.variant].apply(case, {"outcome": "completed", "state": state, "runs": runs})

    def _check(self, twisted: SavedCase) -> Result:
        question = read_question("behaviour", as_document({"workflow": twisted.workflow, **twisted.claim}))
        result = self._session.check(
            Item(Claim("", "", "behaviour", question), self.targets[0], self.targets)
        )
        if result.status == "unsupported":
            raise Unsupported(result.summary)
        if result.status == "error":
            raise NoVerdict(result.summary)
        return result


def oracles(session: Session, targets: list[Target]) -> list[Oracle]:
    runs = _Runs(session)
    if len(targets) == 1:
        return [Itself(session, targets[0], runs)]
    return [Pair(targets[0], target, runs) for target in targets[1:]]
