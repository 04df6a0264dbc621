"""`stream`: each mode exists, and delivers events on a real run."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._files.document import Document, parse_document
from verify_claims._files.schema import FileModel, Texts
from verify_claims._judging.names import verdict_of
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._results import Finding, Verdict
from verify_claims._workflows.parser import read_workflow
from verify_claims._workflows.scenario import WorkflowScenario, WorkflowStep


class Written(FileModel):
    """`modes` are the framework's own words."""

    modes: Texts = Field(min_length=1)


def read(written: Written, document: Document) -> Question:
    workflow = read_workflow(parse_document("stream-probe", Path(__file__)))
    steps = [
        WorkflowStep("stream", workflow.first_input, f"thread {index}", mode, workflow=workflow, native=True)
        for index, mode in enumerate(dict.fromkeys(written.modes))
    ]
    return Stream(WorkflowScenario(workflow, tuple(steps)))


@dataclass(eq=False)
class Stream(ScenarioQuestion):
    def wording(self) -> str:
        return f"A run streams in the modes {', '.join(f'`{step.mode}`' for step in self.scenario.steps)}"

    def answer(self, check: Check) -> Verdict:
        from verify_claims._programs.reproducer import stream_reproducer

        series = self.series(check, check.item.target)
        observed, program = series.first.observed, series.subject.program
        findings = []
        for index, (step, result) in enumerate(zip(self.scenario.steps, observed.steps, strict=True)):
            if result.events:
                continue
            title = f"the stream mode `{step.mode}` {'raises' if result.error else 'delivers no event'}"
            message = f"{title} {result.error}" if result.error else title
            findings.append(
                Finding(
                    id=str(step.mode),
                    message=message,
                    title=title,
                    expected=f"the mode `{step.mode}` delivers events",
                    observed=message,
                    values={"raises": result.error.type if result.error else "nothing"},
                    harm="loud" if result.error else "silent",
                    cause=f"stream mode {step.mode}",
                    script=stream_reproducer(program, observed, index),
                )
            )
        verdict = verdict_of(findings, "each mode delivers events")
        return verdict.model_copy(update={"observed": observed, "program": program.source})
