"""`stream`: each mode exists, and delivers events on a real run."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from verify_claims._files.document import Document, parse_document
from verify_claims._files.schema import FileModel, Texts
from verify_claims._judging.names import verdict_of
from verify_claims._kinds.question import Question
from verify_claims._kinds.scenarios import ScenarioQuestion
from verify_claims._results import Finding, Verdict
from verify_claims._workflows.reading import read_workflow
from verify_claims._workflows.scenario import Action, Scenario

if TYPE_CHECKING:
    from verify_claims._running.check import Check


class Written(FileModel):
    """`modes` are the framework's own words."""

    modes: Texts = Field(min_length=1)


def read(written: Written, document: Document) -> Question:
    workflow = read_workflow(parse_document("stream-probe", Path(__file__)))
    actions = [
        Action("stream", workflow, workflow.first_input, thread=f"thread {index}", mode=mode, native=True)
        for index, mode in enumerate(dict.fromkeys(written.modes))
    ]
    return Stream(Scenario(workflow, tuple(actions)))


@dataclass(eq=False)
class Stream(ScenarioQuestion):
    def wording(self) -> str:
        return (
            f"A run streams in the modes {', '.join(f'`{action.mode}`' for action in self.scenario.actions)}"
        )

    def answer(self, check: "Check") -> Verdict:
        from verify_claims._programs.reproducer import delivers_events

        trial = self.trial(check, check.item.target)
        observed = trial.observe()
        findings = []
        for index, (action, step) in enumerate(zip(self.scenario.actions, observed.steps, strict=True)):
            if step.events:
                continue
            title = f"the stream mode `{action.mode}` {'raises' if step.error else 'delivers no event'}"
            message = f"{title} {step.error}" if step.error else title
            findings.append(
                Finding(
                    id=str(action.mode),
                    message=message,
                    title=title,
                    expected=f"the mode `{action.mode}` delivers events",
                    observed=message,
                    values={"raises": step.error.type if step.error else "nothing"},
                    harm="loud" if step.error else "silent",
                    cause=f"stream mode {action.mode}",
                    script=delivers_events(trial.program, observed, index),
                )
            )
        verdict = verdict_of(findings, "each mode delivers events")
        return verdict.model_copy(update={"observed": observed, "program": trial.program.source})
