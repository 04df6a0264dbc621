"""`behaviour`: a run of a workflow shows what the claim expects."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify_claims._errors import suggest
from verify_claims._files.document import Document
from verify_claims._judging import expectation
from verify_claims._judging.equivalence import Side
from verify_claims._judging.expectation import Expectation, StepExpectation
from verify_claims._judging.order import Order
from verify_claims._kinds.question import Question
from verify_claims._kinds.scenarios import ScenarioQuestion, WrittenScenario, scenario_of
from verify_claims._results import Verdict
from verify_claims._running.job import SECOND_SEED
from verify_claims._workflows.scenario import Scenario

if TYPE_CHECKING:
    from verify_claims._running.check import Check


class Written(WrittenScenario):
    expect: Expectation


def read(written: Written, document: Document) -> Question:
    scenario, expect, where = scenario_of(written, document), written.expect, document.at("expect")
    if all(part.is_empty for part in (expect, *expect.steps)):
        raise where.error('this expects nothing. Give "outcome", "state", "runs" or "events".')
    if len(expect.steps) > len(scenario.actions):
        raise where.error(f"there are only {len(scenario.actions)} steps.", "steps", len(scenario.actions))
    _check_names(expect, scenario, where)
    for index, part in enumerate(expect.steps):
        _check_names(part, scenario, where.at("steps", index))
    return Behaviour(scenario, expect)


def _check_names(expect: StepExpectation, scenario: Scenario, document: Document) -> None:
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

    def answer(self, check: "Check") -> Verdict:
        target = check.item.target
        order, trial = Order(self.scenario), self.trial(check, target)
        runs = [trial.observe(draw=check.item.claim.show), trial.observe()]
        verdict = expectation.judge(self.expect, Side(target.name, runs), order)
        if verdict.status == "refuted" and trial.is_live:
            summary = (
                f"{verdict.findings[0].message}. The model's live answers may be why; replay them to judge it"
            )
            verdict = Verdict(status="inconclusive", summary=summary, observed=runs[0])
        elif verdict.status == "refuted":
            verdict = expectation.judge(
                self.expect, Side(target.name, [*runs, trial.observe(SECOND_SEED)]), order
            )
        return self.completed(verdict, trial, check, order)
