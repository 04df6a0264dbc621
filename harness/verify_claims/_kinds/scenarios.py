"""What the kinds that run a workflow share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from verify_claims._files.document import Document
from verify_claims._files.schema import FileModel
from verify_claims._judging import wording
from verify_claims._judging.order import Order
from verify_claims._kinds.question import Question
from verify_claims._results import Finding, Observation, Verdict
from verify_claims._workflows import features, mermaid
from verify_claims._workflows.disturbances import Mode, Setup
from verify_claims._workflows.reading import read_scenario
from verify_claims._workflows.scenario import Scenario
from verify_claims_worker.protocol import OPERATIONS

if TYPE_CHECKING:
    from verify_claims._running.check import Check
    from verify_claims._running.observing import Trial
    from verify_claims._targets.target import Target


class WrittenScenario(FileModel):
    """`workflow` is a path, a bundled workflow's name, or the workflow itself."""

    workflow: Annotated[Any, Field(json_schema_extra={"type": ["string", "object"]})]
    steps: list[Any] | None = None
    store: Literal["file", "memory"] | None = None
    durability: Mode | None = None
    sink: Literal["plain", "keyed"] = "plain"


def setup_of(written: WrittenScenario) -> Setup:
    return Setup(written.store, written.durability, keyed=written.sink == "keyed")


def scenario_of(written: WrittenScenario, document: Document, setup: Setup | None = None) -> Scenario:
    steps = None if written.steps is None else document.at("steps")
    return read_scenario(document.at("workflow"), steps, setup or setup_of(written))


@dataclass(eq=False)
class ScenarioQuestion(Question):
    scenario: Scenario

    def wording(self) -> str | None:
        return self.scenario.workflow.file.title or None

    def modules(self) -> list[str]:
        return [OPERATIONS["workflow"], *["verify_claims_worker.disturbing"] * bool(self.scenario.store)]

    def features(self) -> list[str]:
        return features.wanted(self.scenario)

    def reads(self) -> list[Path]:
        return [module.path.parent for module in self.scenario.modules]

    def asks_model(self) -> bool:
        return self.scenario.asks_model

    def trial(self, check: "Check", target: "Target") -> "Trial":
        # Imported here, so that the workers are already starting while the host loads Jinja.
        from verify_claims._running.observing import Trial

        session, claim = check.session, f"{check.item.claim.pack}/{check.item.claim.id}"
        return check.memo.get((self, target), lambda: Trial(session, self.scenario, target, claim))

    def completed(self, verdict: Verdict, trial: "Trial", check: "Check", order: Order) -> Verdict:
        """The verdict with what a reader needs beside it: source, diagram and reproducers."""
        from verify_claims._programs.reproducer import reproducer

        observed, claim = verdict.observed, check.item.claim
        assert observed is not None
        findings = [
            finding.model_copy(
                update={
                    "script": finding.script
                    or reproducer(trial.program, observed, finding.differences[0], order),
                    "cause": finding.cause or f"{claim.pack}/{claim.id}",
                }
            )
            for finding in verdict.findings
        ]
        return verdict.model_copy(
            update={
                "findings": findings or self._failures(observed),
                "program": trial.program.source,
                "diagram": mermaid.draw(self.scenario.workflow),
                "caveats": trial.caveats,
                "network_attempts": trial.network_attempts,
            }
        )

    def _failures(self, observed: Observation) -> list[Finding]:
        """Even a pass shows the failures that the workflow did not plan, and those that were hidden."""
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
