"""Compare runs whose model is live or recorded.

Live answers differ, so a difference between two live runs proves nothing. What refutes is a difference that
remains when both targets are given the same answers, and those runs cost nothing.
"""

from dataclasses import dataclass, replace

from verify_claims._engine.decision import Repeats, SameAsReference, Series, decide, side_of
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._judging import model_replies, stable_text, wording
from verify_claims._judging.order import Order
from verify_claims._models.access import Replies, Unrecorded
from verify_claims._programs import reproducer
from verify_claims._results import Finding, Observation, Verdict
from verify_claims._running.job import FIRST_SEED, SECOND_SEED


@dataclass(frozen=True)
class Replays:
    reference: Series[WorkflowSubject]
    target: Series[WorkflowSubject]
    order: Order
    repeats: Repeats

    def judge_live(self, observed: Observation) -> Verdict:
        """Replay each side's model replies on both sides. `observed` is the target's live run."""
        name, expected, verdicts = self.reference.first.target, self.reference.first.observed, []
        for source, original in ((self.reference, expected), (self.target, observed)):
            if (verdict := self._judge_replay(source, original)) is None:
                continue
            verdicts.append(verdict)
            if verdict.status == "refuted":
                lead = f"given the answers that {source.subject.target.name} got"
                findings = [_as_replayed(finding, lead) for finding in verdict.findings]
                return Verdict(
                    status="refuted",
                    summary=f"{lead}: {verdict.summary}",
                    observed=observed,
                    findings=findings,
                )
        if doubt := next((verdict for verdict in verdicts if verdict.status != "holds"), None):
            return Verdict(status="inconclusive", summary=doubt.summary, observed=observed)
        summary = wording.summary(observed)
        if len(verdicts) == 2:
            summary += f"; given the same answers, it does the same as {name}"
        elif difference := model_replies.structural_difference(expected, observed):
            summary = f"{difference}. The answers may be why, and the runs do not repeat under replay"
            return Verdict(status="inconclusive", summary=summary, observed=observed)
        else:
            summary += f"; it has the same structure as on {name}, but the runs do not repeat under replay"
        return Verdict(status="holds", summary=summary, observed=observed)

    def judge_recorded(self, recorded: list[Replies]) -> Verdict | None:
        """Judge the target's own recorded runs as the live run judged them. Return None if they hold.

        A replay gives both sides the reference's replies, and a difference may show only under the target's.
        """
        for replies in recorded:
            if replies == self.reference.first.observed.replies:
                continue
            try:
                observed = _replay(self.target, replies).first.observed
            except Unrecorded:  # the recording is not of this workflow, as the target runs it today
                continue
            if (verdict := self.judge_live(observed)).status != "holds":
                return verdict
        return None

    def judge_missing_prompt(self, missing: Unrecorded, replies: Replies | None = None) -> Verdict:
        """Judge a prompt that only the target sent, and that the recording or `replies` lacks."""

        def missing_prompt(side: Series[WorkflowSubject], seed: int) -> str | None:
            try:
                _replay(side, replies).take(1, seed)
            except Unrecorded as again:
                return again.prompt
            return None

        # The reference goes last: a prompt that holds the time of day may have changed for it too.
        again = (missing_prompt(self.target, seed) for seed in (FIRST_SEED, SECOND_SEED))
        if any(prompt != missing.prompt for prompt in again) or missing_prompt(self.reference, FIRST_SEED):
            summary = f"the prompts vary from run to run, and {missing}"
            return Verdict(status="inconclusive", summary=summary, observed=missing.observed)
        expected, program = self.reference.first, self.target.subject.program
        answered = missing.observed.model_copy(update={"exchanges": expected.observed.exchanges})
        finding = Finding(
            id="unrecorded prompt",
            message=f"the target sends a prompt that {expected.target} does not: {missing}",
            expected=f"The same prompts as on {expected.target}",
            observed=str(missing),
            values={"prompt": stable_text.of_value(missing.prompt)},
            harm="silent",
            script=reproducer.script(program, answered, len(answered.steps) - 1, "unanswered", []),
        )
        return Verdict(
            status="refuted", summary="asks another prompt", observed=missing.observed, findings=[finding]
        )

    def _judge_replay(self, source: Series[WorkflowSubject], original: Observation) -> Verdict | None:
        """Give both sides the replies of `source`. Return None if `source` does not repeat with them."""
        sides = [_replay(side, original.replies) for side in (self.reference, self.target)]
        oracle, count = SameAsReference(self.order), self.repeats.first
        try:
            if side_of(sides[source is self.target].take(count)).variations(self.order):
                return None
        except Unrecorded:  # its prompts hold something random
            return None
        try:
            runs = [side.take(count) for side in sides]
        except Unrecorded as missing:
            if source is self.reference:
                return self.judge_missing_prompt(missing, original.replies)
            reference, target = (side.subject.target.name for side in sides)
            return Verdict(
                status="inconclusive", summary=f"{reference} sends a prompt that {target} did not: {missing}"
            )
        try:
            verdict = decide(oracle, sides, self.repeats)
        except Unrecorded as missing:
            summary = f"{oracle.judge(runs).summary}, but the prompts vary, and {missing}"
            return Verdict(status="inconclusive", summary=summary)
        if verdict.status != "refuted":
            return verdict
        program = self.target.subject.program
        answered = sides[1].first.observed.model_copy(update={"exchanges": original.exchanges})
        findings = [
            finding.model_copy(
                update={
                    "script": reproducer.reproducer(program, answered, finding.differences[0], self.order)
                }
            )
            for finding in verdict.findings
        ]
        return verdict.model_copy(update={"findings": findings})


def _replay(series: Series[WorkflowSubject], replies: Replies | None) -> Series[WorkflowSubject]:
    """Return a new series in which the model gives `replies`."""
    return Series(series.subject, replace(series.scenario, replies=replies))


def _as_replayed(finding: Finding, lead: str) -> Finding:
    """Detach the finding from its replay, because the result shows the live run."""
    nowhere = {"reference_entry": None, "target_entry": None}
    return finding.model_copy(
        update={
            "message": f"{lead}, {finding.message}",
            "values": {},  # they follow from the model's answers
            "parting": finding.parting and finding.parting.model_copy(update=nowhere),
        }
    )
