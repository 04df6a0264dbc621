"""`equivalent`: a target does what the first one, the reference, does."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from verify_claims._apps import claim_schema
from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._engine.decision import Repeats, SameAsReference, Series, decide
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._files.document import Document
from verify_claims._files.schema import shorthand
from verify_claims._judging import equivalence, model_replies
from verify_claims._judging.order import Order
from verify_claims._kinds.scenarios import ScenarioQuestion, WrittenScenario, claim_key, scenario_of
from verify_claims._models.access import Unrecorded
from verify_claims._results import Verdict
from verify_claims._running.job import SECOND_SEED
from verify_claims._targets.target import Target
from verify_claims._workflows.scenario import WorkflowScenario

if TYPE_CHECKING:
    from verify_claims._engine.workflow import WorkflowSubject

Written = Annotated[
    Annotated[WrittenScenario, shorthand("workflow", WrittenScenario | str)] | None,
    claim_schema.exclude_app_claims(WrittenScenario | claim_schema.WrittenComparison | str),
]


def read(written: WrittenScenario | None, document: Document) -> Question:
    if written is None:
        from verify_claims._kinds.app_questions import read_equivalent

        return read_equivalent(document)
    scenario = scenario_of(written, document)
    if written.answers:
        from verify_claims._kinds.answered import read_answered

        return read_answered(written, scenario, document, compares=True)
    return question_for(scenario, document)


def question_for(scenario: WorkflowScenario, document: Document) -> Question:
    if any(step.target for step in scenario.steps):
        raise document.error('a step that names a target belongs in a "behaviour" claim.', "steps")
    return Equivalent(scenario)


@dataclass(eq=False)
class Equivalent(ScenarioQuestion):
    compares = True

    def answer(self, check: Check) -> Verdict:
        target, reference = check.item.target, check.item.peers[0]
        order, ours = Order(self.scenario), self.series(check, target)
        repeats = Repeats(self.scenario.repeats, order.confirmations)
        if target == reference:
            verdict = decide(SameAsReference(order), [ours], repeats)
        else:
            verdict = self._compare(check, order, repeats)
        if verdict.status == "refuted":
            theirs = self.series(check, reference)
            verdict = equivalence.downgrade_if_emulated(
                verdict, ours.subject.emulated_features + theirs.subject.emulated_features
            )
        if self.scenario.store:
            verdict = _add_timeline(verdict, ours, order)
        verdict = self.add_details(
            verdict.model_copy(update={"reference": reference.name}), ours.subject, check, order
        )
        if verdict.observed and verdict.observed.model and verdict.status in ("holds", "refuted"):
            expected = self.series(check, reference).first.observed
            warnings = model_replies.request_differences(reference.name, expected, verdict.observed)
            return verdict.model_copy(update={"findings": [*verdict.findings, *warnings]})
        return verdict

    def _compare(self, check: Check, order: Order, repeats: Repeats) -> Verdict:
        from verify_claims._kinds.replays import Replays

        target, reference, models = check.item.target, check.item.peers[0], check.session.models
        ours = self.series(check, target)
        same_replies = not self.asks_model() or models.get_same_replies(reference.name, target.name)
        try:
            observed = ours.take(repeats.first)[0].observed
        except Unrecorded as missing:
            # A missing prompt counts against the target only if the reference finishes on the recording.
            if not same_replies or not self._finishes(check, reference):
                raise
            return Replays(self.series(check, reference), ours, order, repeats).judge_missing_prompt(missing)
        try:
            theirs = self.series(check, reference)
            theirs.take(repeats.first)
            if self.scenario.store and not same_replies:
                raise NoVerdict("the two targets get different model replies. Give both the same --model.")
        except (NoVerdict, Unavailable, Unsupported) as why:
            return equivalence.without_reference(observed, reference.name, why)
        replays = Replays(theirs, ours, order, repeats)
        if not same_replies:
            return replays.judge_live(observed)
        verdict = decide(SameAsReference(order), [theirs, ours], repeats)
        if verdict.status == "holds" and observed.model and observed.model.source == "recording":
            recorded = models.recording(target.name).runs_of(claim_key(check), target.name)
            return replays.judge_recorded([run.prompts for run in recorded]) or verdict
        return verdict

    def _finishes(self, check: Check, target: Target) -> bool:
        try:
            series = self.series(check, target)
            return bool(series.take(self.scenario.repeats) + series.take(1, SECOND_SEED))
        except (NoVerdict, Unavailable, Unsupported):
            return False


def _add_timeline(verdict: Verdict, series: "Series[WorkflowSubject]", order: Order) -> Verdict:
    """Complete the verdict for a scenario with a process per step, whose faults must have been injected."""
    from verify_claims._durability import timeline
    from verify_claims._durability.verdicts import Case
    from verify_claims._kinds.durable import write_reproducer

    run = series.first
    if verdict.status == "holds" and run.untriggered_fault:
        verdict = Verdict(
            status="inconclusive", summary=f"not tested: {run.untriggered_fault}", observed=run.observed
        )
    findings = [
        finding.model_copy(
            update={
                "timeline": timeline.lines(run),
                "script": write_reproducer(series.subject, Case(run, finding.differences[0]), order),
            }
        )
        if finding.severity == "error"
        else finding
        for finding in verdict.findings
    ]
    return verdict.model_copy(update={"findings": findings, "network_attempts": run.refusal_count})
