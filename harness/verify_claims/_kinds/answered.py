"""An `equivalent` or `behaviour` claim with `answers`: one question about a workflow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify_claims._checks.check import Check
from verify_claims._engine.decision import GivesAnswer, Repeats, Series, decide
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._files.document import Document
from verify_claims._judging import answers
from verify_claims._judging.answers import Choice, Choices
from verify_claims._judging.order import Order
from verify_claims._kinds.behaviour import check_expectation
from verify_claims._kinds.scenarios import ScenarioQuestion, WrittenScenario, claim_key
from verify_claims._results import Idiom, Verdict
from verify_claims._targets.target import Target
from verify_claims._workflows import features
from verify_claims._workflows.joining import JOINED, can_join, joined
from verify_claims._workflows.scenario import WorkflowScenario


def read_answered(
    written: WrittenScenario, scenario: WorkflowScenario, document: Document, *, compares: bool
) -> "Answered":
    where = document.at("answers")
    if scenario.store:
        raise where.error('"answers" cannot judge steps that each have a process. Use "expect".')
    if not compares and all(choice.harm for choice in written.answers):
        raise where.error("every answer is harmful, so the claim cannot hold. Add the right answer.")
    if written.joined and not can_join(scenario):
        message = '"joined" needs one workflow whose branches all run, so no route may have an "if".'
        raise document.error(message, "joined")
    for index, choice in enumerate(written.answers):
        check_expectation(choice.when, scenario, where.at(index, "when"))
    return Answered(scenario, written.answers, written.joined, compares)


@dataclass(eq=False)
class Answered(ScenarioQuestion):
    choices: Sequence[Choice]
    is_joined: bool
    compares: bool

    def subject(self, check: Check, target: Target) -> WorkflowSubject:
        """Raise Unsupported if generated code would answer in the framework's place."""
        runner, scenario = check.session.runner(target), self.scenario
        adapter, packages, needed = runner.adapter, runner.environment.packages, features.needed(scenario)
        if scenario.asks_model:
            check.session.models.refuse_live(target.name)
        adapter.require(needed, packages)
        active = [name for name in needed if name not in (*features.PASSIVE, *adapter.manifest.idiomatic)]
        adapter.require_built_in([*check.item.claim.about, *active])
        if self.is_joined:
            scenario = joined(scenario, has_join=adapter.offers("join", packages))
        return WorkflowSubject(check.session, scenario, target, claim_key(check), draw=check.item.claim.show)

    def answer(self, check: Check) -> Verdict:
        target, reference = check.item.target, check.item.peers[0]
        ours = self.series(check, target)
        order = Order(self.scenario)
        choices = Choices(self.choices, order, check.runner.adapter.name)
        repeats = Repeats(self.scenario.repeats, order.confirmations)
        if not self.compares or target == reference:
            verdict = decide(GivesAnswer(choices, harmless=not self.compares), [ours], repeats)
        else:
            verdict = self._compare(check, ours, GivesAnswer(choices), repeats)
        assert verdict.answer is not None
        if verdict.answer.harm and (idiom := self._try_remedy(check, choices, ours, repeats)):
            verdict = verdict.model_copy(
                update={"answer": verdict.answer.model_copy(update={"idiom": idiom})}
            )
        if self.compares:
            verdict = verdict.model_copy(update={"reference": reference.name})
        return self.add_details(verdict, ours.subject, check, order)

    def _compare(
        self, check: Check, ours: Series[WorkflowSubject], oracle: GivesAnswer, repeats: Repeats
    ) -> Verdict:
        reference, alone = check.item.peers[0], decide(oracle, [ours], repeats)
        try:
            theirs = self.series(check, reference)
            theirs.take(repeats.first)
        except (NoVerdict, Unavailable, Unsupported) as why:
            return answers.without_reference(alone, reference.name, why)
        return decide(oracle, [theirs, ours], repeats)

    def _try_remedy(
        self, check: Check, choices: Choices, ours: Series[WorkflowSubject], repeats: Repeats
    ) -> Idiom | None:
        """Return the answer with the cause's remedy applied, if the claim can apply it on this framework."""
        choice = choices.given_by(ours.first.observed)
        if not (idiom := choice and choice.idiom_on(choices.framework)):
            return None
        cured = (
            replace(self, is_joined=True)
            if idiom == JOINED
            else replace(self, scenario=replace(self.scenario, idiom=idiom))
        )
        series = cured.series(check, check.item.target)
        if series.subject.program.source == ours.subject.program.source:  # the adapter does not know it
            return None
        answer = decide(GivesAnswer(choices), [series], repeats).answer
        assert answer is not None
        return answer.as_idiom(series.subject.program.source)
