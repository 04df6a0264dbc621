"""`equivalent`: a target does what the first one, the reference, does."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._files.document import Document
from verify_claims._files.schema import shorthand
from verify_claims._judging import answers, equivalence
from verify_claims._judging.equivalence import Side
from verify_claims._judging.order import Order
from verify_claims._kinds import graphs
from verify_claims._kinds.question import Question
from verify_claims._kinds.scenarios import ScenarioQuestion, WrittenScenario, scenario_of
from verify_claims._models.access import Unrecorded
from verify_claims._results import Observation, Verdict
from verify_claims._running.job import FIRST_SEED, SECOND_SEED
from verify_claims._targets.target import Target
from verify_claims._workflows.scenario import Scenario

if TYPE_CHECKING:
    from verify_claims._kinds.replaying import Party
    from verify_claims._running.check import Check

Written = Annotated[
    Annotated[WrittenScenario, shorthand("workflow", WrittenScenario | str)] | None,
    graphs.set_apart(WrittenScenario | graphs.WrittenGraph | str),
]


def read(written: WrittenScenario | None, document: Document) -> Question:
    if written is None:
        from verify_claims._own.equivalence import read_equivalent

        return read_equivalent(document)
    return question_for(scenario_of(written, document), document)


def question_for(scenario: Scenario, document: Document) -> Question:
    if scenario.store is None:
        return Equivalent(scenario)
    if any(action.target for action in scenario.actions):
        raise document.error('a step that names a target belongs in a "behaviour" claim.', "steps")
    from verify_claims._durability.comparing import DurableEquivalent

    return DurableEquivalent(scenario)


@dataclass(eq=False)
class Equivalent(ScenarioQuestion):
    compares = True

    def answer(self, check: "Check") -> Verdict:
        target, reference = check.item.target, check.item.peers[0]
        order, trial = Order(self.scenario), self.trial(check, target)
        if target == reference:
            verdict = equivalence.judge_reference(self._side(check, target, self.scenario.repeats), order)
        else:
            verdict = self._against(reference, check, order)
        if verdict.status == "refuted":
            verdict = equivalence.excused(verdict, trial.imitated + self.trial(check, reference).imitated)
        verdict = self.completed(
            verdict.model_copy(update={"reference": reference.name}), trial, check, order
        )
        if verdict.observed and verdict.observed.model and verdict.status in ("holds", "refuted"):
            theirs = self._side(check, reference, 1).first
            warnings = answers.request_differences(reference.name, theirs, verdict.observed)
            return verdict.model_copy(update={"findings": [*verdict.findings, *warnings]})
        return verdict

    def _against(self, reference: Target, check: "Check", order: Order) -> Verdict:
        target, runs = check.item.target, self.scenario.repeats
        try:
            ours = self._side(check, target, runs)
        except Unrecorded as miss:
            return self._missed(miss, reference, check)
        try:
            theirs = self._side(check, reference, runs)
        except (NoVerdict, Unavailable, Unsupported) as why:
            return equivalence.without_reference(ours.first, reference.name, why)
        if self.asks_model() and not check.session.models.answer_alike(reference.name, target.name):
            from verify_claims._kinds.replaying import judge_live

            return judge_live(self._party(check, reference), self._party(check, target), order, runs)
        verdict = equivalence.judge(theirs, ours, order)
        if verdict.status == "refuted":
            theirs, ours = (
                self._side(check, side, runs + order.confirmations) for side in (reference, target)
            )
            verdict = equivalence.judge(theirs, ours, order)
        if verdict.status == "holds" and ours.first.model and ours.first.model.source == "recording":
            from verify_claims._kinds.replaying import judge_recorded

            claim = f"{check.item.claim.pack}/{check.item.claim.id}"
            recorded = check.session.models.recording(target.name).runs_of(claim, target.name)
            parties = self._party(check, reference), self._party(check, target)
            return judge_recorded([run.prompts for run in recorded], *parties, order, runs) or verdict
        return verdict

    def _missed(self, miss: Unrecorded, reference: Target, check: "Check") -> Verdict:
        """It tells of the target only if the reference got by on the same recording."""
        from verify_claims._kinds.replaying import judge_miss

        target = check.item.target
        if not check.session.models.answer_alike(reference.name, target.name):
            raise miss
        try:
            self._side(check, reference, self.scenario.repeats + 1)
        except (NoVerdict, Unavailable, Unsupported):
            raise miss from None
        return judge_miss(miss, self._party(check, reference), self.trial(check, target))

    def _party(self, check: "Check", target: Target) -> "Party":
        from verify_claims._kinds.replaying import Party

        return Party(target.name, self.trial(check, target), self._side(check, target, 1).first)

    def _side(self, check: "Check", target: Target, runs: int) -> Side:
        """A target's repeated runs, and any more under the second seed. Its peers share them."""
        memo, trial = check.memo, self.trial(check, target)

        def observe(number: int) -> Observation:
            seed = FIRST_SEED if number < self.scenario.repeats else SECOND_SEED
            draw = number == 0 and check.item.claim.show
            return memo.get((self, target, number), lambda: trial.observe(seed, draw=draw))

        return Side(target.name, [observe(number) for number in range(runs)])
