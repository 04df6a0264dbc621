"""A `behaviour` claim about an app with `answers`: one question, such as what an agent does on an error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify_claims._apps import doubts, remarks
from verify_claims._apps.app_run import AppRun
from verify_claims._apps.claim_schema import WrittenForGraph
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.order import LearnedOrder
from verify_claims._apps.search_options import SearchOptions
from verify_claims._apps.steps import AppStep
from verify_claims._checks.check import Check
from verify_claims._engine.decision import GivesAnswer, Repeats, decide
from verify_claims._errors import Inconclusive, Unsupported, shown
from verify_claims._files.document import Document
from verify_claims._judging.answers import Choice, Choices
from verify_claims._kinds.app_questions import AppEquivalent
from verify_claims._kinds.app_reproducer import add_reproducers, bundled_sources
from verify_claims._kinds.app_runs import AppRuns, judge_early_failure
from verify_claims._kinds.app_verdicts import explained
from verify_claims._results import Observation, Verdict
from verify_claims._scenarios.scenario import Setup
from verify_claims._wording import counted

_LONG = 8
"""Of more model requests than this, the result keeps only the last in full, which holds the conversation."""


def read_answered(written: WrittenForGraph, comparison: Comparison, document: Document) -> "AppAnswered":
    where, steps = document.at("answers"), comparison.steps
    if written.expect:
        raise document.error('give "expect" or "answers", not both.', "answers")
    if written.sweep or comparison.process_per_step:
        raise where.error('"answers" cannot judge steps that each have a process. Use "expect".')
    if all(choice.harm for choice in written.answers):
        raise where.error("every answer is harmful, so the claim cannot hold. Add the right answer.")
    for index, choice in enumerate(written.answers):
        if len(choice.when.steps) > len(steps):
            raise where.error(f"the run has only {counted(len(steps), 'step')}.", index, "when", "steps")
        has_idiom = any(map(choice.idiom_on, choice.frameworks))
        if has_idiom and not all(isinstance(step.value, dict | None) for step in steps):
            raise where.error("an idiom is added to the input, so each input must be a mapping.", index)
    warm = replace(comparison, terms=replace(comparison.terms, warm=True))
    return AppAnswered(warm, SearchOptions(), written.answers, written.unsupported, written.repeat or 2)


@dataclass(eq=False)
class AppAnswered(AppEquivalent):
    choices: Sequence[Choice]
    unsupported: dict[str, str]
    repeat: int
    compares = False

    def wording(self) -> str:
        return f"{' and '.join(self.graphs)} gives a harmless answer"

    def answer(self, check: Check) -> Verdict:
        if why := self.unsupported.get(_framework(check)):
            raise Unsupported(why)
        return explained(lambda: self._verdict(check), self.comparison, check.item.target)

    def _verdict(self, check: Check) -> Verdict:
        verdict, choice = self._ask(check, self.comparison.steps)
        if choice and choice.harm and (idiom := choice.idiom_on(_framework(check))):
            steps = [
                replace(step, value={**(step.value or {}), idiom: True}) for step in self.comparison.steps
            ]
            cured = self._ask(check, steps)[0].answer
            assert verdict.answer is not None
            assert cured is not None
            verdict = verdict.model_copy(
                update={"answer": verdict.answer.model_copy(update={"idiom": cured.as_idiom()})}
            )
        file = self.comparison.app(check.item.target).file
        findings = [one.model_copy(update={"file": file and shown(file)}) for one in verdict.findings]
        return add_reproducers(verdict.model_copy(update={"findings": findings}), self.comparison, check)

    def _ask(self, check: Check, steps: Sequence[AppStep]) -> tuple[Verdict, Choice | None]:
        """Return the verdict on these steps, and the answer that their first run gave."""
        comparison, target, runs = self.comparison, check.item.target, AppRuns(self.comparison, check)
        series = runs.series(target, steps, Setup())
        usual = list(map(AppRun.of, series.take(self.repeat)))
        first = usual[0]
        if first.results[0].outcome == "rejected":
            judge_early_failure(first)
        expected = [choice.when.model_dump() for choice in self.choices]
        order = LearnedOrder(comparison.rules, usual, expected, comparison.terms.variables)
        self._require_undisturbed(usual, steps, order)
        choices = Choices(self.choices, order, _framework(check))
        verdict = decide(GivesAnswer(choices, harmless=True), [series], Repeats(self.repeat, 1))
        app = runs.app(target)
        facts = {
            "observed": _abridged(first.observed).model_copy(update={"own_graph": app.app.reference}),
            "findings": [*verdict.findings, *remarks.untried(usual, comparison.terms)],
            "program": next(iter(bundled_sources(app.app).values()), None),
            "caveats": list(remarks.caveats(first, app)),
        }
        opaque = doubts.find_opaque_values(order.comparer.opaque)
        return doubts.doubted(verdict.model_copy(update=facts), opaque), choices.given_by(first.observed)

    def _require_undisturbed(self, runs: list[AppRun], steps: Sequence[AppStep], order: LearnedOrder) -> None:
        """Raise Inconclusive if a refusal or a mistake in the claim may have decided the answer."""
        first = runs[0]
        problems = (
            *(doubts.find_unknown_name(first, choice.when, ()) for choice in self.choices),
            *first.lacks,
            *doubts.refusals(runs),
            *doubts.find_dropped_keys(runs, order.comparer.ignores),
            *doubts.find_stray_inputs(steps, first.observed),
            *doubts.find_idle_resumes(steps, first.observed, allow_repeats=True),
        )
        if problem := next(filter(None, problems), None):
            raise Inconclusive(str(problem))


def _framework(check: Check) -> str:
    """Return the target's name in its claim file. A run of several files may prefix it with the pack's."""
    return check.item.target.name.rpartition("/")[2]


def _abridged(observed: Observation) -> Observation:
    steps = []
    for step in observed.steps:
        asked = [call for call in step.calls if call.kind == "model"]
        dropped = set(map(id, asked[:-1] if len(asked) > _LONG else ()))
        calls = [
            call.model_copy(update={"sent": None}) if id(call) in dropped else call for call in step.calls
        ]
        steps.append(step.model_copy(update={"calls": calls}))
    return observed.model_copy(update={"steps": steps})
