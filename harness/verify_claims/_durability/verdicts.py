"""From histories to a verdict. Whether a run is safe, and whether it is as documented, are two answers."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from verify_claims._durability import timeline
from verify_claims._durability.history import History
from verify_claims._durability.properties.judgement import as_it_ended
from verify_claims._durability.properties.pauses import missed_pause
from verify_claims._durability.sweep import Sweep
from verify_claims._durability.tallies import WORST_FIRST, Tally, recovery_from
from verify_claims._judging import expectation, wording
from verify_claims._judging.equivalence import Side
from verify_claims._judging.expectation import Expectation
from verify_claims._judging.order import Order
from verify_claims._kinds.behaviour import Documented
from verify_claims._results import Cure, Difference, Finding, KillPoint, PropertyResult, Safety, Verdict

_NO_PAUSE = "a run fails where it should pause"


@dataclass(frozen=True)
class Case:
    """What a reproducer repeats. It fails while it sees the difference, or if `inverted`, none."""

    history: History
    difference: Difference
    racer: int | None = None
    inverted: bool = False


@dataclass(frozen=True)
class Evidence:
    expect: Expectation
    order: Order
    runs: list[History]
    tallies: list[Tally]
    sweep: Sweep | None = None

    @property
    def everything(self) -> list[History]:
        return [*self.runs, *(kill.history for kill in (self.sweep.kills if self.sweep else []))]

    @property
    def exact(self) -> Verdict:
        return expectation.judge(
            self.expect, Side("the run", [run.observation for run in self.runs]), self.order
        )

    @property
    def doubt(self) -> str | None:
        """Why exact expectations that no run is known to miss are still not shown to hold."""
        if (exact := self.exact).status != "holds":
            return exact.summary
        return next((f"not tested: {run.spared}" for run in self.runs if run.spared), None)


def standing(evidence: Evidence, documented: Documented | None, promise: str | None) -> Safety:
    """What the framework's own documents say, as far as the claim cites them, and whether the runs agree."""
    answers = {tally.safe for tally in evidence.tallies}
    safe = False if False in answers else True if answers == {True} else None
    if documented is None:
        return Safety(safe=safe, documented=promise, as_documented=safe if promise else None)
    agrees = None if safe is None else not safe
    untested = safe is None if answers else any(run.spared for run in evidence.runs)
    if (expect := documented.expect) and not untested:
        agrees = not any(expectation.misses(expect, run.observation, evidence.order) for run in evidence.runs)
    return Safety(safe=safe, documented=documented.says, as_documented=agrees)


def cure_and_case(says: str, evidence: Evidence, name: str, kept: Collection[str] = ()) -> tuple[Cure, Case]:
    """Whether the runs with a cure mend the property `name`, and break none of those that were `kept`."""
    exact, history = evidence.exact, evidence.runs[0]
    last, case = history.observation, Case(history, as_it_ended(history))
    cured: bool | None = True
    counts = f"it {wording.ending(last)}; {timeline.sink_counts(last)}"
    if last.pending is not None:
        counts = "the thread is pending" if last.pending else "it shows that nothing is pending"
    judged = [one for one in evidence.tallies if one.name == name] or evidence.tallies
    judged = [*judged, *(one for one in evidence.tallies if one.name in kept and one.safe is False)]
    if judged:
        worst = min(judged, key=lambda one: WORST_FIRST.index(one.safe))
        cured, counts = worst.safe, worst.counts
        case = Case(worst.history, worst.judgement.evidence or case.difference, worst.judgement.racer)
    if cured and exact.status == "refuted":
        cured, counts = False, exact.findings[0].message
    elif cured and (doubt := evidence.doubt):
        cured, counts = None, doubt
    return Cure(says=says, cured=cured, counts=counts, timeline=timeline.lines(case.history)), case


def judge(
    evidence: Evidence, cures: Mapping[str, Cure | None], safety: Safety
) -> tuple[Verdict, list[Case | None]]:
    """The verdict, and the case behind each of its findings."""
    exact, tallies = evidence.exact, evidence.tallies
    properties = [
        PropertyResult(
            name=one.name,
            says=one.says,
            safe=one.safe,
            counts=one.counts,
            unsafe_runs=one.unsafe,
            runs=one.runs,
            cure=cures.get(one.name),
        )
        for one in tallies
    ]
    shown = next((one.history for one in tallies if one.safe is False), evidence.runs[0])
    details = {"properties": properties, "points": _points(evidence.sweep), "timeline": timeline.lines(shown)}
    safety = safety.model_copy(update=details)
    found = list(_findings(evidence, cures, safety))
    if safety.as_documented is False and not found:
        message = f"this is not what the framework documents: {safety.documented}"
        found.append((Finding(id="documented", severity="warning", message=message), None))
    summary = _summary(evidence, safety)
    unsure = evidence.doubt is not None or any(one.safe is None for one in tallies)
    if not summary or (exact.status != "holds" and not missed_pause(shown)):
        counts = f"; {timeline.sink_counts(shown.steps[-1])}" if shown.steps[-1].attempts else ""
        summary = (evidence.doubt or exact.summary) + counts
    verdict = Verdict(
        status="refuted" if any(case for _, case in found) else "inconclusive" if unsure else "holds",
        summary=summary,
        observed=(evidence.runs[0] if evidence.sweep else shown).observation,
        findings=[finding for finding, _ in found],
        safety=safety,
    )
    return verdict, [case for _, case in found]


def _summary(evidence: Evidence, safety: Safety) -> str:
    """The first of the worst properties speaks for them all."""
    if not evidence.tallies:
        return ""
    worst = min(evidence.tallies, key=lambda tally: WORST_FIRST.index(tally.safe))
    expected = worst.safe is False and worst.name in evidence.expect.unsafe
    return f"NOT SAFE, as the claim expects: {worst.counts}" if expected else _words(worst, safety)


def _words(one: Tally, safety: Safety) -> str:
    if one.safe is None:
        return f"not tested: {one.counts}"
    documents = {True: ", as documented", False: ", unlike what is documented", None: ""}[
        safety.as_documented
    ]
    return f"{'safe' if one.safe else 'NOT SAFE'}{documents}: {one.counts}"


def _points(swept: Sweep | None) -> list[KillPoint]:
    points = []
    for kill in swept.kills if swept else []:
        assert swept is not None
        usual, seen, recovery = swept.undisturbed.observation, kill.history.observation, recovery_from(kill)
        again = [node for node, count in seen.runs.items() if count > usual.runs.get(node, 0)]
        lost = any(one.action.again for one in kill.history.taken)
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
    evidence: Evidence, cures: Mapping[str, Cure | None], safety: Safety
) -> Iterator[tuple[Finding, Case | None]]:
    first, exact = evidence.runs[0], evidence.exact.findings
    tested = [one for one in evidence.tallies if one.safe is not None]
    wrong = [one for one in tested if one.safe == (one.name in evidence.expect.unsafe)]
    if (exact or wrong) and (missed := missed_pause(first)):  # all else follows from that
        if missed.evidence is None:
            return
        finding = Finding(id="no pause", message=missed.counts, expected="the run pauses", cause=_NO_PAUSE)
        yield _told(finding, Case(first, missed.evidence))
        return
    for finding in exact:
        yield _told(finding, Case(first, finding.differences[0]))
    for one in wrong:
        remedy = cures.get(one.name)
        finding = Finding(
            id=one.name,
            message=_words(one, safety) + (f". {remedy}" if remedy else ""),
            title=f"{'it holds' if one.safe else 'it does not hold'} that {one.says}: {one.judgement.counts}",
            expected=f"it does not hold that {one.says}" if one.safe else one.says,
            observed=one.counts,
        )
        assert one.judgement.evidence is not None
        yield _told(finding, Case(one.history, one.judgement.evidence, one.judgement.racer, bool(one.safe)))


def _told(finding: Finding, case: Case) -> tuple[Finding, Case]:
    facts = {
        "timeline": timeline.lines(case.history),
        "harm": wording.harm(case.history.steps[case.difference.step]),
        "differences": [case.difference],
    }
    return finding.model_copy(update=facts), case
