"""Does an app do on a target what it does on the reference? Each side is judged from several runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify_claims._apps import divergence, doubts, remarks
from verify_claims._apps.app_run import AppRun, mask_sides, racing_items
from verify_claims._apps.call_order import find_swapped_calls
from verify_claims._apps.differences import AppDifference, Judge
from verify_claims._apps.doubts import Doubt
from verify_claims._apps.lookalikes import find_lookalike
from verify_claims._apps.masks import ID, TIME
from verify_claims._apps.rules import Comparer, Rules
from verify_claims._engine.run import Run
from verify_claims._errors import shown
from verify_claims._files.json_paths import general, written
from verify_claims._judging import wording
from verify_claims._judging.distinct import distinct
from verify_claims._results import Finding, Observation, Verdict
from verify_claims._wording import counted

_KEPT_DIFFERENCES = 50


@dataclass(frozen=True)
class Side:
    name: str
    framework: str
    runs: list[AppRun]

    @property
    def first(self) -> Observation:
        return self.runs[0].observed


@dataclass(frozen=True)
class AppJudgement:
    verdict: Verdict
    sides: Sequence[list[AppRun]] = ()
    """The runs that the verdict rests on, with the reference's first."""
    doubts: Sequence[Doubt] = ()
    unused: frozenset[tuple[str, str]] = frozenset()
    """Each surface and part that differs, and that the project does not use."""


@dataclass(frozen=True)
class SameAppBehaviour:
    """The oracle for an app on two targets. Given one side, it checks that the side repeats itself."""

    rules: Rules
    frameworks: Sequence[str]
    """The adapter of each side."""

    def judge(self, sides: Sequence[Sequence[Run]]) -> AppJudgement:
        runs = [list(map(AppRun.of, side)) for side in sides]
        masked, kinds = mask_sides(runs)
        pairs = zip(masked, self.frameworks, strict=True)
        compared = Sides(
            self.rules, kinds, *(Side(side[0].target, framework, side) for side, framework in pairs)
        )
        return AppJudgement(compared.verdict(), runs, compared.doubts, compared.unused())

    def needs_confirmation(self, judgement: AppJudgement) -> bool:
        return judgement.verdict.status == "refuted" and len(judgement.sides) > 1


class Sides:
    """The sides of one verdict: the reference alone, or the reference and a target."""

    def __init__(self, rules: Rules, masked: set[str], reference: Side, target: Side | None = None) -> None:
        self._rules, self._reference, self._target = rules, reference, target or reference
        runs = [*reference.runs, *self._target.runs]
        self._masked = masked
        self.comparer = Comparer(rules, racing_items(runs))
        concurrent = any(run.supersteps for run in runs)
        self._judge = Judge(self.comparer, concurrent, reference.framework == self._target.framework)
        self._reported: AppDifference | None = None
        self.doubts: list[Doubt] = []
        """What `verdict` could not compare."""
        self._first_refusal = min((moment for run in runs for _, moment in run.refusals), default=None)

    def verdict(self) -> Verdict:
        verdict = self._decide()
        runs = [*self._reference.runs, *self._target.runs]
        self.doubts = [
            *doubts.find_dropped_keys(runs, self.comparer.ignores),
            *doubts.find_opaque_values(self.comparer.opaque),
        ]
        observed = self._target.first.model_copy(update={"ignored": self._ignored()})
        unused = [pattern.text for pattern in self._rules.ignore if pattern not in self.comparer.ignored]
        warnings = [
            Finding(
                id=f"unused {text}", severity="warning", message=f'the ignored path "{text}" matches nothing'
            )
            for text in unused
            if verdict.status == "holds" and self._target is not self._reference
        ]
        return verdict.model_copy(update={"observed": observed, "findings": [*verdict.findings, *warnings]})

    def unused(self) -> frozenset[tuple[str, str]]:
        """Return the unused parts that differ between the sides, and not between the runs of one side."""
        found = self._judge.unused(self._reference.first, self._target.first)
        for side in (self._reference, self._target):
            for run in side.runs[1:] if found else ():
                found -= self._judge.unused(side.first, run.observed)
        return frozenset(found)

    def _decide(self) -> Verdict:
        reference, target = self._reference, self._target
        if variations := self._variations(reference):
            own = self._variations(target)
            return (
                self._judge_nondeterministic(target, own[0])
                if own
                else self._judge_nondeterministic(reference, variations[0])
            )
        variations = [] if target is reference else self._variations(target)
        findings = (
            [] if target is reference else self._findings({found.key for found in variations}, variations)
        )
        if all(run.lacks for run in target.runs):
            self._reported, lack = None, target.runs[0].lacks[0]
            findings = [remarks.unrecorded(lack), *findings]
            findings = [findings[0].model_copy(update={"parting": findings[-1].parting})]
        if not findings and target is not reference:
            hidden = find_lookalike(
                reference.runs,
                target.runs,
                reference.name,
                self.comparer.ignores,
                one_framework=self._judge.one_framework,
            ) or find_swapped_calls(reference.runs, target.runs, self.comparer.ignores)
            findings = [hidden] if hidden else []
        # With what was refused, the app would have taken another path, on which the sides may agree.
        if (
            findings
            and self._first_refusal
            and not (self._reported and self._reported.precedes(*self._first_refusal))
        ):
            summary = f"the runs differ only after a refusal ({findings[0].message})"
            return Verdict(status="inconclusive", summary=summary)
        if findings:
            return Verdict(status="refuted", summary=findings[0].message, findings=findings)
        if variations:
            return self._judge_nondeterministic(target, variations[0])
        return Verdict(status="holds", summary=_summary(target.first))

    def _variations(self, side: Side) -> list[AppDifference]:
        found = [item for run in side.runs[1:] for item in self._judge.differences(side.first, run.observed)]
        return sorted(found, key=lambda item: item.difference.step)

    def _judge_nondeterministic(self, side: Side, found: AppDifference) -> Verdict:
        one, two = divergence.values(found)
        lead = wording.in_step(side.first, found.difference.step)
        where = f"{lead}{side.name} differs from itself in {found.path}"
        advice = "" if found.path == "outcome" else f". If that is harmless, ignore {general(found.path)}"
        return Verdict(status="inconclusive", summary=f"{where}: {one}, then {two}{advice}")

    def _findings(self, unstable: set[tuple[int, str]], variations: list[AppDifference]) -> list[Finding]:
        """Report a difference only where the target agrees with itself, and each of its runs shows it."""
        reference, target = self._reference, self._target
        found = [
            item
            for item in self._judge.differences(reference.first, target.first)
            if item.key not in unstable
        ]
        for run in target.runs[1:] if variations else ():
            again = {item.key for item in self._judge.differences(reference.first, run.observed)}
            found = [item for item in found if item.key in again]
        if not found:
            return []
        if refusal := self._first_refusal:
            found = [item for item in found if item.precedes(*refusal)] or found
        runs, names = (reference.first, target.first), (reference.name, target.name)
        step = found[0].difference.step
        results = (item for item in found if not item.is_in_trace and not item.is_persistence)
        self._reported = reported = next((item for item in results if item.difference.step == step), found[0])
        expected, observed = divergence.clauses(reported, runs)
        lead = wording.in_step(target.first, step)
        others = [item for item in found if item is not reported]
        separate = distinct(item.difference for item in found)
        finding = Finding(
            id=f"step {step + 1}: {reported.path}",
            message=lead + divergence.sentence(reported, runs, names),
            expected=f"As on {reference.name}: {lead}{expected}",
            observed=f"{lead}{observed}",
            harm=wording.harm(target.first.steps[step]),
            differences=[item.difference for item in [reported, *others][:_KEPT_DIFFERENCES]],
            distinct=separate[:_KEPT_DIFFERENCES],
            distinct_count=len(separate),
            failures=divergence.failures(step, runs, names),
            parting=divergence.parting(found[0], runs, names),
        )
        if reported.use:
            file, line = shown(reported.use[0]), reported.use[1]
            message = f"{finding.message}. {file}:{line} uses that"
            finding = finding.model_copy(update={"file": file, "line": line, "message": message})
        return [finding]

    def _ignored(self) -> list[str]:
        comparer = self.comparer
        tolerated = {f"{general(written(path))} within {limit}" for path, limit in comparer.tolerated.items()}
        return [
            *(words for mark, words in ((ID, "generated ids"), (TIME, "timestamps")) if mark in self._masked),
            *(pattern.text for pattern in self._rules.ignore if pattern in comparer.ignored),
            *sorted(tolerated),
            *sorted({f"the order of {general(written(path))}" for path in comparer.reordered}),
        ]


def _summary(observed: Observation) -> str:
    calls = [call.kind for step in observed.steps for call in step.calls]
    counts = {
        "step": len(observed.steps),
        "node run": sum(observed.runs.values()),
        "model request": calls.count("model"),
        "tool call": calls.count("tool"),
        "HTTP request": calls.count("http"),
    }
    listed = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    return f"{wording.ending(observed)}: {listed}"
