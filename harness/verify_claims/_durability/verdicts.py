"""Turn runs into a verdict. Whether a run is safe and whether it is as documented are separate answers."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from verify_claims._durability import timeline
from verify_claims._durability.catalogue import PROPERTIES
from verify_claims._durability.properties.judgement import as_it_ended
from verify_claims._durability.properties.pauses import missed_pause
from verify_claims._durability.sweep import Sweep
from verify_claims._durability.tallies import WORST_FIRST, Tally, judge_recovery
from verify_claims._engine.run import Run
from verify_claims._judging import expectation, wording
from verify_claims._judging.equivalence import Side
from verify_claims._judging.expectation import Documented, Expectation
from verify_claims._judging.order import Order
from verify_claims._results import Difference, Finding, KillPoint, Mitigation, PropertyResult, Safety, Verdict

_NO_PAUSE = "a run fails where it should pause"


@dataclass(frozen=True)
class Case:
    """What a reproducer repeats. The script fails while it sees the difference, or if `inverted`, none."""

    run: Run
    difference: Difference
    racer: int | None = None
    inverted: bool = False


@dataclass(frozen=True)
class Evidence:
    expect: Expectation
    order: Order
    runs: list[Run]
    tallies: list[Tally]
    sweep: Sweep | None = None

    @property
    def all_runs(self) -> list[Run]:
        return [*self.runs, *(kill.run for kill in (self.sweep.kills if self.sweep else []))]

    @property
    def exact(self) -> Verdict:
        return expectation.judge(
            self.expect, Side("the run", [run.observed for run in self.runs]), self.order
        )

    @property
    def doubt(self) -> str | None:
        """Return why the exact expectations are not shown to hold, if they are not."""
        if (exact := self.exact).status != "holds":
            return exact.summary
        return next(
            (f"not tested: {run.untriggered_fault}" for run in self.runs if run.untriggered_fault), None
        )


def compare_with_docs(evidence: Evidence, documented: Documented | None, promise: str | None) -> Safety:
    """Return what the framework's documentation says, as the claim cites it, and whether the runs agree."""
    answers = {tally.safe for tally in evidence.tallies}
    safe = False if False in answers else True if answers == {True} else None
    if documented is None:
        return Safety(safe=safe, documented=promise, as_documented=safe if promise else None)
    agrees = None if safe is None else not safe
    untested = safe is None if answers else any(run.untriggered_fault for run in evidence.runs)
    if (expect := documented.expect) and not untested:
        agrees = not any(
            expectation.find_unmet(expect, run.observed, evidence.order) for run in evidence.runs
        )
    return Safety(safe=safe, documented=documented.says, as_documented=agrees)


def judge_mitigation(
    says: str, evidence: Evidence, name: str, kept: Collection[str] = ()
) -> tuple[Mitigation, Case]:
    """Judge whether a mitigation restores the property `name` without breaking any that were `kept`."""
    exact, run = evidence.exact, evidence.runs[0]
    last, case = run.observed, Case(run, as_it_ended(run))
    cured: bool | None = True
    answer = None
    counts = f"it {wording.ending(last)}; {timeline.sink_counts(last)}"
    if last.pending is not None:
        counts = "the thread is pending" if last.pending else "it shows that nothing is pending"
    judged = [tally for tally in evidence.tallies if tally.name == name] or evidence.tallies
    judged = [*judged, *(tally for tally in evidence.tallies if tally.name in kept and tally.safe is False)]
    if judged:
        worst = min(judged, key=lambda tally: WORST_FIRST.index(tally.safe))
        cured, counts, answer = worst.safe, worst.counts, worst.judgement.answer
        case = Case(worst.run, worst.judgement.evidence or case.difference, worst.judgement.racer)
    if cured and exact.status == "refuted":
        cured, counts = False, exact.findings[0].message
    elif cured and (doubt := evidence.doubt):
        cured, counts = None, doubt
    lines = timeline.lines(case.run)
    return Mitigation(says=says, cured=cured, counts=counts, answer=answer, timeline=lines), case


def judge(
    evidence: Evidence,
    mitigations: Mapping[str, Mitigation | None],
    safety: Safety,
    write_reproducer: Callable[[Case], str | None] = lambda _: None,
) -> Verdict:
    exact, tallies = evidence.exact, evidence.tallies
    properties = [
        PropertyResult(
            name=tally.name,
            says=tally.says,
            safe=tally.safe,
            counts=tally.counts,
            unsafe_runs=tally.unsafe,
            runs=tally.runs,
            cure=mitigations.get(tally.name),
        )
        for tally in tallies
    ]
    shown = next((tally.run for tally in tallies if tally.safe is False), evidence.runs[0])
    details = {"properties": properties, "points": _points(evidence.sweep), "timeline": timeline.lines(shown)}
    safety = safety.model_copy(update=details)
    found = list(_findings(evidence, mitigations, safety))
    if safety.as_documented is False and not found:
        message = f"this is not what the framework documents: {safety.documented}"
        found.append((Finding(id="documented", severity="warning", message=message), None))
    summary = _summary(evidence, safety)
    unsure = evidence.doubt is not None or any(tally.safe is None for tally in tallies)
    if not summary or (exact.status != "holds" and not missed_pause(shown)):
        counts = f"; {timeline.sink_counts(shown.results[-1])}" if shown.results[-1].attempts else ""
        summary = (evidence.doubt or exact.summary) + counts
    return Verdict(
        status="refuted" if any(case for _, case in found) else "inconclusive" if unsure else "holds",
        summary=summary,
        observed=(evidence.runs[0] if evidence.sweep else shown).observed,
        findings=[
            finding.model_copy(update={"script": write_reproducer(case)}) if case else finding
            for finding, case in found
        ],
        network_attempts=sum(run.refusal_count for run in evidence.all_runs),
        safety=safety,
    )


def _summary(evidence: Evidence, safety: Safety) -> str:
    """Summarize the first of the worst properties."""
    if not evidence.tallies:
        return ""
    worst = min(evidence.tallies, key=lambda tally: WORST_FIRST.index(tally.safe))
    expected = worst.safe is False and worst.name in evidence.expect.unsafe
    return f"NOT SAFE, as the claim expects: {worst.counts}" if expected else _describe(worst, safety)


def _describe(tally: Tally, safety: Safety) -> str:
    if tally.safe is None:
        return f"not tested: {tally.counts}"
    documents = {True: ", as documented", False: ", unlike what is documented", None: ""}[
        safety.as_documented
    ]
    return f"{'safe' if tally.safe else 'NOT SAFE'}{documents}: {tally.counts}"


def _points(swept: Sweep | None) -> list[KillPoint]:
    points = []
    for kill in swept.kills if swept else []:
        assert swept is not None
        usual, seen, recovery = swept.normal.observed, kill.run.observed, judge_recovery(kill)
        again = [node for node, count in seen.runs.items() if count > usual.runs.get(node, 0)]
        lost = any(tally.step.again for tally in kill.run.taken)
        points.append(
            KillPoint(
                point=str(kill),
                recovers=recovery.safe,
                counts=recovery.counts,
                ran_again=again,
                sent_again=lost,
            )
        )
    return points


def _findings(
    evidence: Evidence, mitigations: Mapping[str, Mitigation | None], safety: Safety
) -> Iterator[tuple[Finding, Case | None]]:
    first, exact = evidence.runs[0], evidence.exact.findings
    tested = [tally for tally in evidence.tallies if tally.safe is not None]
    wrong = [tally for tally in tested if tally.safe == (tally.name in evidence.expect.unsafe)]
    if (exact or wrong) and (missed := missed_pause(first)):  # all else follows from that
        if missed.evidence is None:
            return
        finding = Finding(id="no pause", message=missed.counts, expected="the run pauses", cause=_NO_PAUSE)
        yield _with_case(finding, Case(first, missed.evidence))
        return
    for finding in exact:
        yield _with_case(finding, Case(first, finding.differences[0]))
    for tally in wrong:
        mitigation = mitigations.get(tally.name)
        finding = Finding(
            id=tally.name,
            message=_describe(tally, safety) + (f". {mitigation}" if mitigation else ""),
            title=_title(tally),
            expected=f"a violation of the property that {tally.says}" if tally.safe else tally.says,
            observed=tally.counts,
        )
        assert tally.judgement.evidence is not None
        yield _with_case(
            finding, Case(tally.run, tally.judgement.evidence, tally.judgement.racer, bool(tally.safe))
        )


def _title(tally: Tally) -> str:
    """Return what went wrong, and what was done to the run."""
    done = timeline.describe_steps(tally.run)
    if tally.safe:
        return f"{tally.says} when {done}, although the claim expects a violation"
    known = PROPERTIES.get(tally.name)
    return f"{known.violation if known else 'the run does not recover correctly'} when {done}"


def _with_case(finding: Finding, case: Case) -> tuple[Finding, Case]:
    facts = {
        "timeline": timeline.lines(case.run),
        "harm": wording.harm(case.run.results[case.difference.step]),
        "differences": [case.difference],
    }
    return finding.model_copy(update=facts), case
