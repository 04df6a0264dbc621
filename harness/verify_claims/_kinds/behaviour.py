"""`behaviour`: a run of a workflow shows what the claim expects."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field

from verify_claims._apps import claim_schema
from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._engine.decision import Meets, Repeats, decide
from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel, Text, shorthand
from verify_claims._judging.expectation import Documented, Expectation, StepExpectation
from verify_claims._judging.order import Order
from verify_claims._kinds.scenarios import ScenarioQuestion, WrittenScenario, scenario_of, setup_of
from verify_claims._results import Verdict
from verify_claims._scenarios.faults import Guard, Mode
from verify_claims._scenarios.step import Step
from verify_claims._wording import counted
from verify_claims._workflows.scenario import WorkflowScenario


class WrittenMitigation(FileModel):
    """With any key beside `says`, the claim is run again with that change, to test the mitigation."""

    says: Text
    workflow: Any = None
    steps: list[Any] | None = None
    durability: Mode | None = None
    sink: Literal["plain", "keyed"] = "plain"
    guard: Guard | None = None
    idiom: Text | None = None
    """The name under which an adapter's templates write the mitigation."""
    expect: Expectation | None = None
    else_: "WrittenMitigation | None" = None
    """The mitigation to try if this one does not work."""


class WrittenForWorkflow(WrittenScenario):
    expect: Expectation | None = None
    sweep: bool = False
    repeat: int | None = Field(None, ge=1, le=1000)
    control: Literal["plain-function"] | None = None
    documented: dict[str, Annotated[Documented, shorthand("says", Documented | str)]] = Field(
        default_factory=dict
    )
    cure: Annotated[WrittenMitigation, shorthand("says", WrittenMitigation | str)] | None = None

    @property
    def is_about_durability(self) -> bool:
        expect = self.expect or Expectation()
        counts = [
            value
            for part in (expect, *expect.steps)
            for value in (part.attempts, part.receipts, part.pending)
        ]
        asked = (
            self.sweep,
            self.repeat,
            self.control,
            self.documented,
            self.cure,
            expect.safe,
            expect.unsafe,
        )
        return any(asked) or any(value is not None for value in counts)


Written = Annotated[
    WrittenForWorkflow | None,
    claim_schema.exclude_app_claims(WrittenForWorkflow | claim_schema.WrittenForGraph),
]


def read(written: WrittenForWorkflow | None, document: Document) -> Question:
    if written is None:
        from verify_claims._kinds.app_questions import read_behaviour

        return read_behaviour(document)
    setup = setup_of(written)
    if written.is_about_durability:
        setup = replace(setup, store=setup.store or "file", sweep=written.sweep)
    scenario = scenario_of(written, document, setup)
    if written.answers:
        from verify_claims._kinds.answered import read_answered

        if written.expect:
            raise document.error('give "expect" or "answers", not both.', "answers")
        return read_answered(written, scenario, document, compares=False)
    if written.expect:
        check_expectation(written.expect, scenario, document.at("expect"))
    elif not written.sweep:
        raise document.error('the key "expect" is missing. Add it.')
    if scenario.store is None and written.expect:
        return Behaviour(scenario, written.expect)
    from verify_claims._kinds.durable_parser import read_durable

    return read_durable(written, scenario, document)


def check_expectation(expect: Expectation, scenario: WorkflowScenario, where: Document) -> None:
    if expect.only_properties and not (expect.safe or expect.unsafe):
        raise where.error('this expects nothing. Give "outcome", "state", "runs" or "events".')
    if len(expect.steps) > len(scenario.steps):
        raise where.error(
            f"the run has only {counted(len(scenario.steps), 'step')}.", "steps", len(scenario.steps)
        )
    _check_names(expect, scenario, where)
    for index, part in enumerate(expect.steps):
        _check_names(part, scenario, where.at("steps", index))
        _check_shown(part, scenario.steps[index], where.at("steps", index))
    _check_shown(expect, scenario.steps[-1], where)


def _check_shown(expect: StepExpectation, step: Step, where: Document) -> None:
    """Refuse an expectation of something that the step does not return. No framework could meet it."""
    if expect.is_about_traffic:
        raise where.error(
            'only a claim about an app has "requests", "sent", "not-sent", "returns" or "raises".'
        )
    if expect.pending is not None and step.verb != "inspect":
        message = 'only "inspect" tells what is pending. Add that step, or expect an outcome.'
        raise where.error(message, "pending")
    if expect.events is not None and step.verb != "stream":
        raise where.error(f'"{step}" gives no events. Use a step such as {{stream: custom}}.', "events")
    if expect.state and (step.verb == "edit" or step.mode not in (None, "values")):
        raise where.error(f'"{step}" gives no state. Add the step "inspect" after it.', "state")


def _check_names(expect: StepExpectation, scenario: WorkflowScenario, document: Document) -> None:
    nodes = [name for workflow in scenario.workflows for name in workflow.nodes]
    for node in expect.runs:
        if node not in nodes:
            raise document.error(f'unknown node "{node}".{suggest(node, nodes)}', "runs", node)
    # A function may return any key.
    if not scenario.modules and scenario.workflow.file.validate_:
        for key in expect.state:
            if key not in scenario.keys:
                message = f'"{key}" is not a key of the state.{suggest(key, scenario.keys)}'
                raise document.error(message, "state", key)


@dataclass(eq=False)
class Behaviour(ScenarioQuestion):
    expect: Expectation

    def answer(self, check: Check) -> Verdict:
        order, series = Order(self.scenario), self.series(check, check.item.target)
        repeats = Repeats(self.scenario.repeats, order.confirmations)
        verdict = decide(Meets(self.expect, order), [series], repeats)
        if verdict.status == "refuted" and series.subject.is_live:
            summary = (
                f"{verdict.findings[0].message}. The model's live answers may be why; replay them to judge it"
            )
            verdict = Verdict(status="inconclusive", summary=summary, observed=verdict.observed)
        return self.add_details(verdict, series.subject, check, order)
