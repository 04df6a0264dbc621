"""One target's result in a `behaviour` claim about a user's graph, with cures and reproducers."""

import math
from collections import Counter

from verify_claims._durability import verdicts
from verify_claims._durability.gathering import Gatherer
from verify_claims._durability.verdicts import Evidence
from verify_claims._judging import expectation
from verify_claims._judging.equivalence import Side
from verify_claims._judging.expectation import Expectation
from verify_claims._judging.values import canonical
from verify_claims._own import doubts, effects, remarks
from verify_claims._own.behaviour import OwnBehaviour
from verify_claims._own.comparison import Comparison
from verify_claims._own.cures import Cures, would_drop
from verify_claims._own.observing import Run
from verify_claims._own.order import LearntOrder
from verify_claims._own.repro_script import add_reproducers
from verify_claims._own.restarting import Restarts, Sink, missed_fault
from verify_claims._own.runs import Runs
from verify_claims._own.spelling import unknown_name
from verify_claims._own.turns import calm
from verify_claims._results import Finding, Observation, Verdict
from verify_claims._running.check import Check
from verify_claims._running.job import SECOND_SEED
from verify_claims_worker.own.values import OPAQUE


class BehaviourTrial:
    def __init__(self, question: OwnBehaviour, check: Check) -> None:
        self._question, self._comparison, self._target = question, question.comparison, check.item.target
        self._runs, self._check = Runs(self._comparison, check), check
        self._usual = [self._runs.undisturbed(self._target) for _ in range(2)]
        rules, variables = self._comparison.rules, self._comparison.terms.variables
        self._order = LearntOrder(rules, self._usual, question.expect.model_dump(), variables.blanked)
        self._actions = effects.learn(self._usual, calm(self._comparison.turns))
        finished = Counter(event["node"] for event in self._usual[0].events("returned"))
        self._repeatable = tuple(node for node, count in finished.items() if count > 1)
        self._seen = list(self._usual)
        """The runs that the verdict rests on."""

    def verdict(self) -> Verdict:
        usual, performer = self._usual[0], self._runs.performer(self._target)
        if usual.got_nowhere and not self._expects_failure(usual):
            return self._runs.nowhere(usual)
        if unknown := unknown_name(usual, self._question.expect, self._comparison.terms.effects):
            verdict = Verdict(status="inconclusive", summary=unknown, observed=usual.observed)
        else:
            verdict = self._apart() if self._comparison.apart else self._in_one_process()
        assert verdict.observed is not None
        observed = verdict.observed
        if lacks := usual.lacks:
            verdict = verdict.model_copy(
                update={"status": "refuted", "findings": [remarks.unrecorded(lacks[0])], "summary": lacks[0]}
            )
        verdict = add_reproducers(self._doubted(verdict, observed), self._comparison, self._check)
        caveats = list(remarks.caveats(usual, performer))
        if self._comparison.keyed and self._actions.identical:
            caveats.append(f"The sink is keyed, and {would_drop(self._actions)}.")
        facts = {
            "observed": observed.model_copy(update={"own_graph": performer.app.reference}),
            "findings": [*verdict.findings, *remarks.untried(self._seen, self._comparison.terms)],
            "caveats": caveats,
            "network_attempts": max(verdict.network_attempts, len(usual.events("refused"))),
        }
        return verdict.model_copy(update=facts)

    def _doubted(self, verdict: Verdict, observed: Observation) -> Verdict:
        """Make it `inconclusive` if a refusal, a mistake in the steps or an opaque value may explain it."""
        turns, comparer = self._comparison.turns, self._order.comparer
        derailed = [
            *doubts.refusals(self._seen),
            *doubts.dropped_keys(self._seen, comparer.ignores),
            *doubts.stray_inputs(turns, observed),
        ]
        limit = min((doubt.step for doubt in derailed), default=math.inf)

        def stands(finding: Finding) -> bool:
            if not finding.differences:
                return not derailed
            miss = finding.differences[0]
            return miss.step < limit and not OPAQUE.search(canonical(miss.observed))

        errors = [finding for finding in verdict.findings if finding.severity == "error"]
        if verdict.status == "refuted" and not any(map(stands, errors)):
            summary = f"the run is not as expected ({errors[0].message}), which proves nothing"
            verdict = Verdict(
                status="inconclusive", summary=summary, network_attempts=verdict.network_attempts
            )
        idle = doubts.idle_resumes(turns, observed, allow_repeats=True)
        return doubts.doubted(verdict, [*derailed, *idle, *doubts.opaque_values(comparer.opaque)])

    def _expects_failure(self, run: Run) -> bool:
        """An app that does not load, perhaps for want of a variable, refutes no claim about a failure."""
        expect = self._question.expect
        outcomes = {part.outcome for part in (expect, *expect.steps[:1])}
        return "rejected" in outcomes or run.observed.steps[0].outcome in outcomes

    def _in_one_process(self) -> Verdict:
        more = range(max(self._question.repeat - len(self._usual), 1))
        runs = [*self._usual, *(self._runs.undisturbed(self._target, SECOND_SEED) for _ in more)]
        self._seen = runs
        side = Side(self._target.name, [run.observed for run in runs])
        return expectation.judge(self._question.expect, side, self._order)

    def _apart(self) -> Verdict:
        expect = self._question.expect
        restarts = self._restarts(self._comparison)
        evidence = self._gather(restarts, expect)
        first = evidence.runs[0]
        self._seen.append(restarts.run(first))
        if missed := missed_fault(first):
            return Verdict(status="inconclusive", summary=missed, observed=first.observation)
        properties = Expectation(safe=[*expect.safe, *expect.unsafe])
        cures = Cures(
            self._comparison,
            self._actions,
            gather=lambda changed: self._gather(self._restarts(changed), properties),
            kept=[one.name for one in evidence.tallies if one.safe is not False],
        )
        tried = {one.name: cures.of(one) for one in evidence.tallies if one.safe is False}
        verdict, _ = verdicts.judge(evidence, tried, verdicts.standing(evidence, None, None))
        refused = sum(len(history.refused) for history in evidence.everything)
        return verdict.model_copy(update={"network_attempts": refused})

    def _restarts(self, comparison: Comparison) -> Restarts:
        return self._runs.restarts(self._target, comparison.turns, Sink(comparison.keyed, self._actions))

    def _gather(self, restarts: Restarts, expect: Expectation) -> Evidence:
        gatherer = Gatherer(restarts.stage, restarts.turns, self._order, self._repeatable)
        if self._question.sweep:
            return gatherer.swept(expect)
        return gatherer.repeated(expect, self._question.repeat)
