"""What the kinds that run a workflow share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._engine.decision import Series
from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel
from verify_claims._judging import wording
from verify_claims._judging.answers import Choice
from verify_claims._judging.order import Order
from verify_claims._results import Finding, Observation, Verdict
from verify_claims._scenarios.faults import Mode
from verify_claims._scenarios.scenario import Setup
from verify_claims._targets.target import Target
from verify_claims._workflows import features, mermaid
from verify_claims._workflows.parser import read_scenario
from verify_claims._workflows.scenario import WorkflowScenario
from verify_claims_worker.protocol import OPERATIONS

if TYPE_CHECKING:
    from verify_claims._engine.workflow import WorkflowSubject


class WrittenScenario(FileModel):
    """`workflow` is a path, a bundled workflow's name, or the workflow itself."""

    workflow: Annotated[Any, Field(json_schema_extra={"type": ["string", "object"]})]
    steps: list[Any] | None = None
    store: Literal["file", "memory", "postgres"] | None = None
    durability: Mode | None = None
    sink: Literal["plain", "keyed"] = "plain"
    answers: list[Choice] = Field(default_factory=list)
    """The possible answers to the claim's question. Nothing else that the runs do is judged."""
    joined: bool = False
    """With `answers`: join the workflow's branches before END."""


def setup_of(written: WrittenScenario) -> Setup:
    return Setup(written.store, written.durability, idempotent_sink=written.sink == "keyed")


def scenario_of(written: WrittenScenario, document: Document, setup: Setup | None = None) -> WorkflowScenario:
    if written.joined and not written.answers:
        raise document.error(
            '"joined" goes with "answers". Without those, add a join to the edges.', "joined"
        )
    steps = None if written.steps is None else document.at("steps")
    return read_scenario(document.at("workflow"), steps, setup or setup_of(written))


def claim_key(check: Check) -> str:
    return f"{check.item.claim.pack}/{check.item.claim.id}"


@dataclass(eq=False)
class ScenarioQuestion(Question):
    scenario: WorkflowScenario

    def wording(self) -> str | None:
        return self.scenario.workflow.file.title or None

    def modules(self) -> list[str]:
        return [OPERATIONS["workflow"], *["verify_claims_worker.fault_injector"] * bool(self.scenario.store)]

    def features(self) -> list[str]:
        return features.wanted(self.scenario)

    def reads(self) -> list[Path]:
        return [module.path.parent for module in self.scenario.modules]

    def asks_model(self) -> bool:
        return self.scenario.asks_model

    def series(self, check: Check, target: Target) -> "Series[WorkflowSubject]":
        """Return the scenario's runs on a target, which the claim's checks on all targets share."""
        return check.memo.get(
            (self, target), lambda: Series(self.subject(check, target), self.scenario.portable)
        )

    def subject(self, check: Check, target: Target) -> "WorkflowSubject":
        # Imported here, so that the workers are already starting while the host loads Jinja.
        from verify_claims._engine.workflow import WorkflowSubject, subject_with_process_per_step

        if self.scenario.store:
            return subject_with_process_per_step(check.session, self.scenario, target, check.item.others)
        return WorkflowSubject(
            check.session, self.scenario, target, claim_key(check), draw=check.item.claim.show
        )

    def add_details(
        self, verdict: Verdict, subject: "WorkflowSubject", check: Check, order: Order
    ) -> Verdict:
        """Return the verdict with what a reader needs beside it: source, diagram, caveats and reproducers."""
        from verify_claims._programs.reproducer import reproducer

        observed, caveats = verdict.observed, subject.caveats
        assert observed is not None
        findings = [
            finding.model_copy(
                update={
                    "script": finding.script
                    or next(
                        (reproducer(subject.program, observed, d, order) for d in finding.differences), None
                    ),
                    "cause": finding.cause or claim_key(check),
                }
            )
            if finding.severity == "error"
            else finding
            for finding in verdict.findings
        ]
        if self.scenario.has_retries and not subject.recovers:
            caveats.append("The framework cannot recover, so a retry sends the interrupted request again.")
        is_told = self.scenario.store or verdict.status == "refuted"
        return verdict.model_copy(
            update={
                "findings": findings if is_told else [*self._failures(observed), *findings],
                "program": subject.program.source,
                "diagram": mermaid.draw(subject.rendered.workflow),
                "flowchart": mermaid.flatten(subject.rendered.workflow),
                "caveats": caveats,
            }
        )

    def _failures(self, observed: Observation) -> list[Finding]:
        """Return a warning for each node failure that the workflow did not plan, or that was hidden."""
        nodes = {name: node for flow in self.scenario.workflows for name, node in flow.nodes.items()}
        hidden = wording.swallowed(observed)
        errors = {e.node: e for e in observed.node_errors if e in hidden or not nodes[e.node].fail}
        return [
            Finding(
                id=f"raised {node}",
                severity="warning",
                message=f"{node} raised {error}"
                + (", and the caller was not told" if error in hidden else ""),
            )
            for node, error in errors.items()
        ]
