"""An `equivalent` claim whose steps each have a process."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify_claims._durability import reproducer, timeline
from verify_claims._durability.history import History
from verify_claims._durability.trial import DurableTrial
from verify_claims._durability.verdicts import Case
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging import equivalence
from verify_claims._judging.equivalence import Side
from verify_claims._judging.order import Order
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._results import Verdict
from verify_claims._running.job import FIRST_SEED, SECOND_SEED
from verify_claims._targets.target import Target
from verify_claims._workflows import mermaid

if TYPE_CHECKING:
    from verify_claims._running.check import Check


@dataclass(eq=False)
class DurableEquivalent(ScenarioQuestion):
    compares = True

    def answer(self, check: "Check") -> Verdict:
        target, claim, order = check.item.target, check.item.claim, Order(self.scenario)
        verdict = self._judge(check, order)
        trial, first = self._trial(check, target), self._run(check, target, 0)
        if verdict.status == "holds" and first.spared:
            verdict = Verdict(
                status="inconclusive", summary=f"not tested: {first.spared}", observed=first.observation
            )
        findings = [
            finding.model_copy(
                update={
                    "timeline": timeline.lines(first),
                    "script": reproducer.script(trial, Case(first, finding.differences[0]), order),
                    "cause": finding.cause or f"{claim.pack}/{claim.id}",
                }
            )
            for finding in verdict.findings
        ]
        extras = {
            "reference": check.item.peers[0].name,
            "findings": findings,
            "program": trial.program.source,
            "diagram": mermaid.draw(self.scenario.workflow),
            "caveats": trial.caveats,
            "network_attempts": len(first.refused),
        }
        return verdict.model_copy(update=extras)

    def _judge(self, check: "Check", order: Order) -> Verdict:
        target, reference, runs = check.item.target, check.item.peers[0], self.scenario.repeats
        ours = self._side(check, target, runs)
        if target == reference:
            return equivalence.judge_reference(ours, order)
        try:
            theirs = self._side(check, reference, runs)
            if self.asks_model() and not check.session.models.answer_alike(reference.name, target.name):
                raise NoVerdict("its model answers otherwise")
        except (NoVerdict, Unavailable, Unsupported) as why:
            return equivalence.without_reference(ours.first, reference.name, why)
        verdict = equivalence.judge(theirs, ours, order)
        if verdict.status != "refuted":
            return verdict
        theirs, ours = (self._side(check, side, runs + order.confirmations) for side in (reference, target))
        imitated = self._trial(check, target).imitated + self._trial(check, reference).imitated
        return equivalence.excused(equivalence.judge(theirs, ours, order), imitated)

    def _trial(self, check: "Check", target: Target) -> DurableTrial:
        return check.memo.get((self, target), lambda: DurableTrial(check.session, self.scenario, target))

    def _run(self, check: "Check", target: Target, number: int) -> History:
        seed = FIRST_SEED if number < self.scenario.repeats else SECOND_SEED
        return check.memo.get((self, target, number), lambda: self._trial(check, target).perform(seed))

    def _side(self, check: "Check", target: Target, runs: int) -> Side:
        return Side(target.name, [self._run(check, target, number).observation for number in range(runs)])
