"""An app as the subject under test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from verify_claims._apps.app_run import observe
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.effects import SideEffects
from verify_claims._apps.functions import driver_of
from verify_claims._apps.launcher import DRIVER, Launcher
from verify_claims._apps.model import following
from verify_claims._apps.steering import Steering
from verify_claims._apps.steps import AppStep
from verify_claims._engine.subject import Host, ProcessSetup
from verify_claims._errors import Unsupported
from verify_claims._models.chat import Answerer
from verify_claims._results import Observation, Receipt
from verify_claims._running.job import Reply
from verify_claims._scenarios.scenario import Scenario
from verify_claims._targets.target import Target


class InstalledApp:
    """Raises Unsupported if the target's adapter cannot run an app."""

    def __init__(self, host: Host, comparison: Comparison, target: Target) -> None:
        self.host, self.app = host, comparison.app(target)
        self.runner = host.runner(replace(target, project=self.app.project))
        self.adapter = driver_of(self.app, self.runner)
        if not (self.adapter.folder / DRIVER).is_file():
            raise Unsupported(f"the adapter {self.adapter.name} runs workflows only, not a graph of your own")
        host.sandbox.require()
        roots = list(dict.fromkeys(app.root for app in comparison.apps.values()))
        scripted = following(comparison.script) if comparison.script else None
        self.launcher = Launcher(
            self.runner, self.app, comparison.terms, scripted, host.scratch, roots.index(self.app.root)
        )
        self.launcher.contents.require_protection(sandboxed=not host.sandbox.problem)

    def require(self, features: list[str]) -> None:
        self.adapter.require(features, self.runner.environment.packages)

    def offers(self, feature: str) -> bool:
        return self.adapter.offers(feature, self.runner.environment.packages)


@dataclass(eq=False)
class AppSubject:
    app: InstalledApp
    app_on: Callable[[str | None], InstalledApp]
    """Gives the app on the target that a step names."""
    model: Callable[[], Answerer | None]
    """Gives each process its source of model replies. With None, the mock server makes them up."""
    effects: SideEffects = field(default_factory=SideEffects)
    steering: Callable[[], Steering] | None = None
    """Gives each process of a searched scenario its replies."""

    def __post_init__(self) -> None:
        self.host, self.target = self.app.host, self.app.runner.target
        self.recovers = self.app.offers("recover")

    def on(self, target: str | None) -> "AppSubject":
        return replace(self, app=self.app_on(target))

    def run(self, scenario: Scenario, steps: Sequence[AppStep], process: ProcessSetup) -> Reply:
        if steps[0].verb == "recover":
            first = next(step for step in scenario.steps if step.thread == steps[0].thread)
            steps = [steps[0].with_settings_of(first)]
        return self.app.launcher.run(steps, process, self.model(), self.steering() if self.steering else None)

    def observe(self, scenario: Scenario, steps: Sequence[AppStep], reply: Reply) -> Observation:
        reply.answer()
        return observe(steps, reply.log, self.app.adapter.manifest.bookkeeping)

    def name_receipts(self, receipts: list[Receipt]) -> list[Receipt]:
        blanked = self.app.launcher.terms.variables.blanked
        return self.effects.name_receipts(
            [one.model_copy(update={"id": blanked(one.id)}) for one in receipts]
        )
