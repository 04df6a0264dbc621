"""One target's result in a comparison of a user's graph."""

import contextlib
from typing import Any

from packaging.version import InvalidVersion, Version

from verify_claims._durability import timeline
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging.equivalence import without_reference
from verify_claims._own import remarks
from verify_claims._own.comparison import Comparison
from verify_claims._own.judging import Side, Sides
from verify_claims._own.observing import masked
from verify_claims._own.reproducer.writing import Writer
from verify_claims._own.restarting import missed_fault
from verify_claims._own.runs import RUNS, Runs
from verify_claims._results import Finding, ModelUse, Verdict
from verify_claims._running.check import Check
from verify_claims._targets.target import Target

_NO_VERDICT = (NoVerdict, Unavailable, Unsupported)


class EquivalenceTrial:
    def __init__(self, comparison: Comparison, check: Check) -> None:
        self._comparison, self._models, self._runs = comparison, check.session.models, Runs(comparison, check)
        self._target, self._peers = check.item.target, check.item.peers
        self._reference, self._writer = self._peers[0], Writer(comparison, check)

    def verdict(self) -> Verdict:
        target, performer = self._target, self._runs.performer(self._target)
        run, verdict = self._runs.numbered(target, 0), self._judged()
        assert verdict.observed is not None
        findings = [*verdict.findings, *self._deprecations()]
        # The reference does the same, so these are said once.
        if verdict.status == "holds" and target != self._reference:
            findings += remarks.warnings(run, self._comparison)
        facts: dict[str, Any] = {"own_graph": performer.app.reference, "model": self._models.use(target.name)}
        if self._runs.recorder(target) == target and (self._comparison.record or facts["model"]):
            facts["model"] = facts["model"] or ModelUse(name="fake", source="stand-in")
            facts["recording"] = run.recorded.model_dump(exclude_defaults=True)
        return verdict.model_copy(
            update={
                "observed": verdict.observed.model_copy(update=facts),
                "findings": findings,
                "reference": self._reference.name,
                "caveats": list(remarks.caveats(run, performer)),
                "network_attempts": len(run.events("refused")),
            }
        )

    def _judged(self) -> Verdict:
        target, reference, rules = self._target, self._reference, self._comparison.rules
        first = self._runs.numbered(target, 0)
        if first.got_nowhere and not first.lacks and not any(map(self._gets_somewhere, self._peers)):
            return self._runs.nowhere(first)
        ours = self._side(target, RUNS)
        if target == reference:
            return self._unless_spared(Sides(rules, ours).verdict())
        try:
            theirs = self._side(reference, RUNS)
        except _NO_VERDICT as why:
            return without_reference(ours.first, reference.name, why)
        if theirs.runs[0].lacks and not first.lacks:
            summary = f"it keeps to the recording, and the reference {reference.name} does not"
            return Verdict(status="inconclusive", summary=summary, observed=ours.first)
        verdict = Sides(rules, theirs, ours).verdict()
        if verdict.status == "refuted":
            sides = Sides(rules, self._side(reference, 2 * RUNS), self._side(target, 2 * RUNS))
            verdict = self._reproducible(sides.verdict(), sides)
        return self._unless_spared(verdict)

    def _reproducible(self, verdict: Verdict, sides: Sides) -> Verdict:
        if verdict.status != "refuted" or (expected := sides.expected()) is None:
            return verdict
        ours, theirs = (self._runs.numbered(target, 0) for target in (self._target, self._reference))
        # Once it is mended, the app asks the model what it asks on the reference.
        play = self._writer.play(self._runs.compared_turns(self._target), expected, [ours, theirs])
        facts = {
            "script": self._writer.script(play),
            "timeline": timeline.lines(ours.history) if ours.history else [],
        }
        first, *rest = verdict.findings
        return verdict.model_copy(update={"findings": [first.model_copy(update=facts), *rest]})

    def _unless_spared(self, verdict: Verdict) -> Verdict:
        missed = verdict.status == "holds" and missed_fault(self._runs.numbered(self._target, 0).history)
        return verdict.model_copy(update={"status": "inconclusive", "summary": missed}) if missed else verdict

    def _gets_somewhere(self, target: Target) -> bool:
        with contextlib.suppress(*_NO_VERDICT):
            return not self._runs.numbered(target, 0).got_nowhere
        return False

    def _deprecations(self) -> list[Finding]:
        """New on the later release, whether that is the reference or not."""
        target, runs, found = self._target, self._runs, dict[str, Finding]()
        for other in self._peers[1:] if target == self._reference else [self._reference]:
            with contextlib.suppress(*_NO_VERDICT):
                later = self._later(target, other)
                if later == target or (later is None and target != self._reference):
                    ours, theirs = runs.numbered(target, 0), runs.numbered(other, 0)
                    found |= {f.id: f for f in remarks.new_deprecations(ours, theirs, runs.performer(target))}
        return list(found.values())

    def _later(self, *targets: Target) -> Target | None:
        one, two = map(self._runs.performer, targets)
        with contextlib.suppress(InvalidVersion):
            a, b = (Version(p.adapter.version(p.runner.environment.packages) or "") for p in (one, two))
            if one.adapter is two.adapter and a != b:
                return targets[a < b]
        return None

    def _side(self, target: Target, count: int) -> Side:
        runs = [self._runs.numbered(target, number) for number in range(count)]
        return Side(target.name, self._runs.performer(target).adapter.name, *masked(runs))
