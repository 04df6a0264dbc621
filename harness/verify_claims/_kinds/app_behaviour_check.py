"""One target's result in a `behaviour` claim about an app, with mitigations and reproducers."""

import math
from collections import Counter
from dataclasses import replace
from typing import cast

from verify_claims._apps import doubts, effects, remarks
from verify_claims._apps.app_run import AppRun
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.mitigations import Mitigator, would_drop
from verify_claims._apps.order import LearnedOrder
from verify_claims._apps.steps import AppStep, fault_free_steps
from verify_claims._checks.check import Check
from verify_claims._durability import verdicts
from verify_claims._durability.oracle import Safe, collect_evidence
from verify_claims._durability.verdicts import Evidence
from verify_claims._engine.decision import Meets, Repeats, decide
from verify_claims._judging.expectation import Expectation
from verify_claims._kinds.app_reproducer import add_reproducers
from verify_claims._kinds.app_runs import AppRuns, judge_early_failure
from verify_claims._results import Finding, Observation, Verdict
from verify_claims._results.values import canonical
from verify_claims._running.job import SECOND_SEED
from verify_claims._scenarios.scenario import Scenario, Setup
from verify_claims_worker.own.values import OPAQUE


class AppBehaviourCheck:
    def __init__(
        self, comparison: Comparison, check: Check, expect: Expectation, repeat: int, *, sweep: bool
    ) -> None:
        self._comparison, self._check, self._target = comparison, check, check.item.target
        self._expect, self._repeat, self._sweep = expect, repeat, sweep
        self._runs, steps = AppRuns(comparison, check), fault_free_steps(comparison.steps)
        self._normal = self._runs.series(self._target, steps, Setup())
        self._seen = usual = list(map(AppRun.of, self._normal.take(2)))
        """The runs that the verdict rests on. The first two are normal runs in one process."""
        self._order = LearnedOrder(comparison.rules, usual, expect.model_dump(), comparison.terms.variables)
        self._effects = effects.learn(usual, steps)
        finished = Counter(event["node"] for event in usual[0].events("returned"))
        self._repeatable = tuple(node for node, count in finished.items() if count > 1)

    def verdict(self) -> Verdict:
        usual, app = self._seen[0], self._runs.app(self._target)
        if usual.failed_without_progress and not self._expects_failure(usual):
            return judge_early_failure(usual)
        if unknown := doubts.find_unknown_name(usual, self._expect, self._comparison.terms.effects):
            verdict = Verdict(status="inconclusive", summary=unknown, observed=usual.observed)
        else:
            verdict = (
                self._judge_process_per_step()
                if self._comparison.process_per_step
                else self._judge_one_process()
            )
        assert verdict.observed is not None
        observed = verdict.observed
        if lacks := usual.lacks:
            verdict = verdict.model_copy(
                update={"status": "refuted", "findings": [remarks.unrecorded(lacks[0])], "summary": lacks[0]}
            )
        verdict = add_reproducers(self._apply_doubts(verdict, observed), self._comparison, self._check)
        caveats = list(remarks.caveats(usual, app))
        if self._comparison.idempotent_sink and self._effects.identical:
            caveats.append(f"The sink is idempotent, and {would_drop(self._effects)}.")
        facts = {
            "observed": observed.model_copy(update={"own_graph": app.app.reference}),
            "findings": [*verdict.findings, *remarks.untried(self._seen, self._comparison.terms)],
            "caveats": caveats,
            "network_attempts": max(verdict.network_attempts, usual.refusal_count),
        }
        return verdict.model_copy(update=facts)

    def _apply_doubts(self, verdict: Verdict, observed: Observation) -> Verdict:
        """Return `inconclusive` if a refusal, a mistake in the steps or an opaque value may explain it."""
        steps, comparer = self._comparison.steps, self._order.comparer
        derailed = [
            *doubts.refusals(self._seen),
            *doubts.find_dropped_keys(self._seen, comparer.ignores),
            *doubts.find_stray_inputs(steps, observed),
        ]
        limit = min((doubt.step for doubt in derailed), default=math.inf)

        def stands(finding: Finding) -> bool:
            if not finding.differences:
                return not derailed
            difference = finding.differences[0]
            return difference.step < limit and not OPAQUE.search(canonical(difference.observed))

        errors = [finding for finding in verdict.findings if finding.severity == "error"]
        if verdict.status == "refuted" and not any(map(stands, errors)):
            summary = f"the run is not as expected ({errors[0].message}), which proves nothing"
            verdict = Verdict(
                status="inconclusive", summary=summary, network_attempts=verdict.network_attempts
            )
        idle = doubts.find_idle_resumes(steps, observed, allow_repeats=True)
        return doubts.doubted(verdict, [*derailed, *idle, *doubts.find_opaque_values(comparer.opaque)])

    def _expects_failure(self, run: AppRun) -> bool:
        """Return whether the claim expects this failure. An app that does not load refutes no claim."""
        expect = self._expect
        outcomes = {part.outcome for part in (expect, *expect.steps[:1])}
        return "rejected" in outcomes or run.observed.steps[0].outcome in outcomes

    def _judge_one_process(self) -> Verdict:
        repeats = Repeats(2, max(self._repeat - 2, 1), always_confirm=True)
        verdict = decide(Meets(self._expect, self._order), [self._normal], repeats)
        self._seen += map(AppRun.of, self._normal.take(repeats.confirming, SECOND_SEED))
        return verdict

    def _judge_process_per_step(self) -> Verdict:
        scenario = Scenario(self._comparison.steps, replace(self._runs.setup, sweep=self._sweep))
        evidence = self._collect_evidence(scenario, self._expect)
        self._seen += map(AppRun.of, evidence.all_runs)
        if (first := AppRun.of(evidence.runs[0])).fault_problem:
            return Verdict(status="inconclusive", summary=first.fault_problem, observed=first.observed)
        properties = Expectation(safe=[*self._expect.safe, *self._expect.unsafe])
        mitigator = Mitigator(
            scenario,
            self._effects,
            self._comparison.terms.effects,
            collect=lambda changed: self._collect_evidence(changed, properties),
            kept=[tally.name for tally in evidence.tallies if tally.safe is not False],
        )
        tried = {tally.name: mitigator.mitigate(tally) for tally in evidence.tallies if tally.safe is False}
        return verdicts.judge(evidence, tried, verdicts.compare_with_docs(evidence, None, None))

    def _collect_evidence(self, scenario: Scenario, expect: Expectation) -> Evidence:
        subject = self._runs.series(
            self._target, cast("list[AppStep]", scenario.steps), scenario.setup
        ).subject
        oracle = Safe(expect, self._order, self._repeatable)
        return collect_evidence(oracle, replace(subject, effects=self._effects), scenario, self._repeat)
