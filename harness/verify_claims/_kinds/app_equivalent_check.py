"""One target's result for an `equivalent` claim about an app."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from packaging.version import InvalidVersion, Version

from verify_claims._apps import doubts, logs, remarks
from verify_claims._apps.app_run import AppRun, mask_sides
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.oracle import AppJudgement, SameAppBehaviour
from verify_claims._apps.rules import Rules
from verify_claims._apps.subject import InstalledApp
from verify_claims._apps.surfaces import describe_unused
from verify_claims._apps.usage import Usage
from verify_claims._checks.check import Check
from verify_claims._durability import timeline
from verify_claims._engine.decision import Repeats, decide
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging.equivalence import without_reference
from verify_claims._kinds.app_reproducer import add_reproducers
from verify_claims._kinds.app_runs import AppRuns, judge_early_failure
from verify_claims._results import Finding, ModelUse, Verdict
from verify_claims._targets.target import Target

# Two runs of a nondeterministic graph often match by chance. So there are three, and three more to confirm.
_RUNS = 3
_NO_VERDICT = (NoVerdict, Unavailable, Unsupported)


class AppEquivalentCheck:
    def __init__(self, comparison: Comparison, check: Check) -> None:
        self._comparison, self._check, self._runs = comparison, check, AppRuns(comparison, check)
        self._target, self._peers, self._reference = check.item.target, check.item.peers, check.item.peers[0]

    def verdict(self) -> Verdict:
        target, comparison, app = self._target, self._comparison, self._runs.app(self._target)
        run = self._runs.first(target)
        judgement = self._judge(run)
        verdict = _require_fault_triggered(judgement.verdict, run)
        assert verdict.observed is not None
        observed, seen = verdict.observed, [run, *(one for side in reversed(judgement.sides) for one in side)]
        # What limits a comparison is said once, in the result of the side that is not the reference.
        reports_limits = target != self._reference or len(self._peers) == 1
        limits = self._find_doubts(run, judgement) if reports_limits else ()
        verdict = doubts.doubted(verdict, [*doubts.refusals(seen), *limits])
        if verdict.status == "refuted":
            verdict = add_reproducers(verdict, comparison, self._check, self._runs.recording(target))
        findings = [*verdict.findings, *self._find_deprecations(), *self._find_logs(judgement)]
        if reports_limits:
            findings += remarks.untried(seen, comparison.terms)
            findings += remarks.failed_steps(run, comparison.steps) if verdict.status == "holds" else ()
        facts: dict[str, Any] = {
            "own_graph": app.app.reference,
            "model": self._runs.model_use(target),
        }
        if self._runs.recorder(target) == target and (comparison.record or facts["model"]):
            facts["model"] = facts["model"] or ModelUse(name="fake", source="stand-in")
            facts["recording"] = run.recorded.model_dump(exclude_defaults=True)
        return verdict.model_copy(
            update={
                "observed": observed.model_copy(update=facts),
                "findings": findings,
                "reference": self._reference.name,
                "caveats": [*describe_unused(judgement.unused), *remarks.caveats(run, app)],
                "scenarios": 1,
                "network_attempts": run.refusal_count,
            }
        )

    def _judge(self, first: AppRun) -> AppJudgement:
        if (
            first.failed_without_progress
            and not first.lacks
            and not any(map(self._makes_progress, self._peers))
        ):
            # What a function raises is its result. That refutes a claim, but is too little to confirm one.
            raised = self._runs.app(self._target).app.call and first.results[0].outcome == "failed"
            if raised and (judgement := self._compare(first)).verdict.status == "refuted":
                return judgement
            return AppJudgement(judge_early_failure(first))
        return self._compare(first)

    def _compare(self, first: AppRun) -> AppJudgement:
        target, reference = self._target, self._reference
        ours = list(map(AppRun.of, self._runs.compared(target).take(_RUNS)))
        try:
            theirs = list(map(AppRun.of, self._runs.compared(reference).take(_RUNS)))
        except _NO_VERDICT as why:
            return AppJudgement(
                without_reference(mask_sides([ours])[0][0][0].observed, reference.name, why), [ours]
            )
        if theirs[0].lacks and not first.lacks:
            summary = f"the recording answers this target, but not the reference {reference.name}"
            observed = mask_sides([theirs, ours])[0][1][0].observed
            return AppJudgement(
                Verdict(status="inconclusive", summary=summary, observed=observed), [theirs, ours]
            )
        targets = dict.fromkeys([reference, target])
        oracle = SameAppBehaviour(
            rules_for(self._comparison, self._runs.app(target)),
            [self._runs.app(one).adapter.name for one in targets],
        )
        # The reference runs anew for each target. A time that is cut to the minute may be the same in all
        # earlier runs of a side, and only runs from before and after the other side's show that it moves.
        repeats = Repeats(_RUNS, _RUNS, reference_skips=_RUNS * (self._peers.index(target) - 1))
        return decide(oracle, [self._runs.compared(one) for one in targets], repeats)

    def _find_doubts(self, run: AppRun, judgement: AppJudgement) -> Iterator[doubts.Doubt]:
        yield from judgement.doubts
        yield from doubts.find_stray_inputs(self._comparison.steps, run.observed)
        yield from doubts.find_idle_resumes(self._comparison.steps, run.observed, allow_repeats=False)
        yield from doubts.find_checkpointer_mismatch(
            {side[0].target: side[0] for side in reversed(judgement.sides)}
        )

    def _makes_progress(self, target: Target) -> bool:
        with contextlib.suppress(*_NO_VERDICT):
            return not self._runs.first(target).failed_without_progress
        return False

    def _find_deprecations(self) -> list[Finding]:
        """Return the deprecations that are new on the later release, whether or not that is the reference."""
        target, runs, found = self._target, self._runs, dict[str, Finding]()
        for other in self._peers[1:] if target == self._reference else [self._reference]:
            with contextlib.suppress(*_NO_VERDICT):
                later = later_release(runs.app(target), runs.app(other))
                if later is runs.app(target) or (later is None and target != self._reference):
                    new = remarks.new_deprecations(runs.first(target), runs.first(other), runs.app(target))
                    found |= {finding.id: finding for finding in new}
        return list(found.values())

    def _find_logs(self, judgement: AppJudgement) -> Iterator[Finding]:
        if len(judgement.sides) == 2:
            sides = [[event for run in side for event in run.events("logged")] for side in judgement.sides]
            yield from logs.one_sided(sides[1], sides[0], self._runs.app(self._target))
            yield from logs.one_sided(sides[0], sides[1], self._runs.app(self._reference))


def rules_for(comparison: Comparison, target: InstalledApp) -> Rules:
    """Return the claim's rules, with the framework's records that its steps and the target's source use."""
    asked = {
        "astream_events" if name == "events" else name: (step.place.file, step.place.line or 1)
        for step in reversed(comparison.steps)
        for name in (*step.modes, *step.views)
        if step.place and not step.if_used
    }
    files = [*target.launcher.contents.files, *filter(None, [target.app.file])]
    return replace(comparison.rules, usage=Usage(files, asked))


def later_release(one: InstalledApp, two: InstalledApp) -> InstalledApp | None:
    with contextlib.suppress(InvalidVersion):
        a, b = (Version(app.adapter.version(app.runner.environment.packages) or "") for app in (one, two))
        if one.adapter is two.adapter and a != b:
            return two if a < b else one
    return None


def _require_fault_triggered(verdict: Verdict, run: AppRun) -> Verdict:
    """Withhold a pass if a step's fault never happened. Give a difference the run's timeline."""
    if verdict.status == "holds" and run.fault_problem:
        return verdict.model_copy(update={"status": "inconclusive", "summary": run.fault_problem})
    if verdict.status != "refuted" or not run.taken or not verdict.findings[0].differences:
        return verdict
    first, *rest = verdict.findings
    return verdict.model_copy(
        update={"findings": [first.model_copy(update={"timeline": timeline.lines(run)}), *rest]}
    )
