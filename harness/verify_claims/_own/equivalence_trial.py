"""One target's result in a comparison of a user's graph."""

import contextlib
from collections.abc import Iterator
from typing import Any

from packaging.version import InvalidVersion, Version

from verify_claims._durability import timeline
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._judging.equivalence import without_reference
from verify_claims._own import doubts, remarks
from verify_claims._own.comparison import Comparison
from verify_claims._own.judging import Side, Sides
from verify_claims._own.observing import Run, masked
from verify_claims._own.repro_script import add_reproducers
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
        self._reference, self._check = self._peers[0], check
        self._seen: dict[Target, list[Run]] = {}
        """The runs of each side that the verdict rests on."""
        self._doubts: list[doubts.Doubt] = []

    def verdict(self) -> Verdict:
        target, performer = self._target, self._runs.performer(self._target)
        run, verdict = self._runs.numbered(target, 0), self._judged()
        assert verdict.observed is not None
        observed, seen = verdict.observed, [run, *(one for runs in self._seen.values() for one in runs)]
        verdict = doubts.doubted(verdict, [*doubts.refusals(seen), *self._other_doubts(run)])
        if verdict.status == "refuted":
            live = self._runs.numbered(self._runs.recorder(target), 0).recorded
            verdict = add_reproducers(verdict, self._comparison, self._check, live)
        findings = [*verdict.findings, *self._deprecations()]
        if self._speaks_for_both:
            findings += remarks.untried(seen, self._comparison.terms)
            findings += remarks.failed_steps(run, self._comparison.turns) if verdict.status == "holds" else ()
        facts: dict[str, Any] = {"own_graph": performer.app.reference, "model": self._models.use(target.name)}
        if self._runs.recorder(target) == target and (self._comparison.record or facts["model"]):
            facts["model"] = facts["model"] or ModelUse(name="fake", source="stand-in")
            facts["recording"] = run.recorded.model_dump(exclude_defaults=True)
        return verdict.model_copy(
            update={
                "observed": observed.model_copy(update=facts),
                "findings": findings,
                "reference": self._reference.name,
                "caveats": list(remarks.caveats(run, performer)),
                "network_attempts": len(run.events("refused")),
            }
        )

    @property
    def _speaks_for_both(self) -> bool:
        """What limits a comparison is said once, in the result of the side that is not the reference."""
        return self._target != self._reference or len(self._peers) == 1

    def _other_doubts(self, run: Run) -> Iterator[doubts.Doubt]:
        if not self._speaks_for_both:
            return
        yield from self._doubts
        yield from doubts.stray_inputs(self._comparison.turns, run.observed)
        yield from doubts.idle_resumes(self._comparison.turns, run.observed, allow_repeats=False)
        yield from doubts.unlike_checkpointers({side.name: runs[0] for side, runs in self._seen.items()})

    def _judged(self) -> Verdict:
        target, reference = self._target, self._reference
        first = self._runs.numbered(target, 0)
        if first.got_nowhere and not first.lacks and not any(map(self._gets_somewhere, self._peers)):
            return self._runs.nowhere(first)
        self._add_runs(target, 0)
        if target != reference:
            try:
                self._add_runs(reference, 0)
            except _NO_VERDICT as why:
                return without_reference(self._sides()[0].first, reference.name, why)
            if self._seen[reference][0].lacks and not first.lacks:
                summary = f"it keeps to the recording, and the reference {reference.name} does not"
                return Verdict(status="inconclusive", summary=summary, observed=self._sides()[-1].first)
        sides = Sides(self._comparison.rules, *self._sides())
        verdict = sides.verdict()
        if verdict.status == "refuted" and target != reference:
            # The reference runs anew for each target. A time that is cut to the minute may be the same in all
            # earlier runs of a side, and only runs from before and after the other side's show that it moves.
            self._add_runs(reference, RUNS * self._peers.index(target))
            self._add_runs(target, RUNS)
            sides = Sides(self._comparison.rules, *self._sides())
            verdict = sides.verdict()
        self._doubts = sides.doubts
        return self._unless_spared(self._add_timeline(verdict))

    def _add_timeline(self, verdict: Verdict) -> Verdict:
        history = self._runs.numbered(self._target, 0).history
        if verdict.status != "refuted" or history is None or not verdict.findings[0].differences:
            return verdict
        first, *rest = verdict.findings
        first = first.model_copy(update={"timeline": timeline.lines(history)})
        return verdict.model_copy(update={"findings": [first, *rest]})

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

    def _add_runs(self, target: Target, first: int) -> None:
        runs = [self._runs.numbered(target, number) for number in range(first, first + RUNS)]
        self._seen.setdefault(target, []).extend(runs)

    def _sides(self) -> list[Side]:
        """Return the runs so far, masked together, with the reference's first."""
        targets = list(reversed(self._seen))
        sides, used = masked([self._seen[target] for target in targets])
        return [
            Side(target.name, self._runs.performer(target).adapter.name, runs, used)
            for target, runs in zip(targets, sides, strict=True)
        ]
