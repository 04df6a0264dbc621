"""An app that is deployed in the middle of a scenario, and finds the threads that the reference saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify_claims._apps.steps import AppStep
from verify_claims._apps.subject import AppSubject, InstalledApp
from verify_claims._engine.subject import Handover, ProcessSetup
from verify_claims._running.job import Reply
from verify_claims._scenarios.scenario import Scenario

_ABOUT_THE_CODE = ("answer", "coverage", "deprecated", "checkpointer", "storage", "substituted")
"""Events of the first process that would be taken for facts about the deployed app."""


@dataclass(eq=False, kw_only=True)
class DeployedSubject(AppSubject):
    earlier: InstalledApp
    steps_before: int
    """How many steps the earlier app takes."""

    def run(self, scenario: Scenario, steps: Sequence[AppStep], process: ProcessSetup) -> Reply:
        process, steering = replace(process, handover=Handover()), self.steering() if self.steering else None
        try:
            first = self.earlier.run(steps[: self.steps_before], process, self.model(), steering)
            first.answer()
            second = self.app.run(steps[self.steps_before :], process, self.model(), steering)
        finally:
            self.host.servers.drop(process.handover)
        before = [event for event in first.log if event["event"] not in _ABOUT_THE_CODE]
        return replace(second, log=[*before, *second.log])
