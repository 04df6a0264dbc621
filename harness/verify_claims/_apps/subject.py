"""An app as the subject under test."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from verify_claims._apps import dummy_keys
from verify_claims._apps.app_run import observe
from verify_claims._apps.comparison import Comparison
from verify_claims._apps.dummy_keys import Diagnosis
from verify_claims._apps.effects import SideEffects
from verify_claims._apps.environment import DUMMY, keys_named_in
from verify_claims._apps.functions import driver_of
from verify_claims._apps.launcher import DRIVER, Launcher
from verify_claims._apps.steering import Steering
from verify_claims._apps.steps import AppStep
from verify_claims._engine.subject import Host, ProcessSetup
from verify_claims._errors import Unsupported
from verify_claims._memo import Memo
from verify_claims._models.chat import Answerer
from verify_claims._results import Observation, Receipt
from verify_claims._running.job import FIRST_SEED, Reply
from verify_claims._scenarios.scenario import Scenario
from verify_claims._targets.target import Target


class InstalledApp:
    """Raises Unsupported if the target's adapter cannot run an app."""

    def __init__(
        self,
        host: Host,
        comparison: Comparison,
        target: Target,
        sides: Callable[[], Iterable["InstalledApp"]],
    ) -> None:
        self.host, self.app = host, comparison.app(target)
        self.runner = host.runner(replace(target, project=self.app.project))
        self.adapter = driver_of(self.app, self.runner)
        if not (self.adapter.folder / DRIVER).is_file():
            raise Unsupported(f"the adapter {self.adapter.name} runs workflows only, not a graph of your own")
        self.adapter.require_apps(self.runner.environment.packages)
        host.sandbox.require()
        roots = list(dict.fromkeys(app.root for app in comparison.apps.values()))
        self.launcher = Launcher(
            self.runner, self.app, comparison.terms, comparison.script, host, roots.index(self.app.root)
        )
        self.launcher.contents.require_protection(sandboxed=not host.sandbox.problem)
        self._sides, self._with_all_keys, self._memo = sides, self.launcher, Memo()

    def run(
        self,
        steps: Sequence[AppStep],
        process: ProcessSetup,
        source: Answerer | None,
        steering: Steering | None,
    ) -> Reply:
        """Take the steps. The first run decides which dummy keys all runs go without."""
        launcher = self.launcher
        reply = launcher.run(steps, process, source, steering)
        # A run that only describes the app has not read the settings that the app reads on first use.
        describes = steering if steering and steering.probes.get("describe") == "only" else None
        if not describes or dummy_keys.load_failure(reply):
            self._memo.get("settled", lambda: self._withhold_harmful_keys(reply, steps[0], describes))
        if launcher is not self.launcher:
            reply = self.launcher.run(steps, process, source, steering)
        if not dummy_keys.load_failure(reply):
            return reply
        given = {"event": "dummy_keys", "names": sorted(self.named_keys - self.launcher.app.withheld)}
        return replace(reply, log=[given, *reply.log])

    @functools.cached_property
    def named_keys(self) -> frozenset[str]:
        """The keys that the app names, and for which the user gave no value."""
        launcher = self._with_all_keys
        sources = {*(file for file in launcher.contents.files if file.suffix == ".py"), self.app.file}
        listed = {name for name, value in self.app.env.items() if value == DUMMY}
        given = {*launcher.terms.variables.values, *self.app.env.keys() - listed}
        return frozenset((keys_named_in(filter(None, sources)) | listed) - given)

    def _withhold_harmful_keys(self, first: Reply, step: AppStep, steering: Steering | None) -> None:
        if dummy_keys.load_failure(first) and self._diagnose(step, steering, first).harmful:
            sides = [side._diagnose(step, steering) for side in dict.fromkeys([self, *self._sides()])]
            self.launcher = self._without(dummy_keys.withheld_from_all(sides) & self.named_keys)

    def _diagnose(self, step: AppStep, steering: Steering | None, first: Reply | None = None) -> Diagnosis:
        def trial(keys: frozenset[str]) -> Reply:
            return self._without(keys).run([step], ProcessSetup(FIRST_SEED), None, steering)

        name = self.runner.target.name
        return self._memo.get(
            Diagnosis, lambda: dummy_keys.diagnose(name, self.named_keys, first or trial(frozenset()), trial)
        )

    def _without(self, keys: frozenset[str]) -> Launcher:
        env = {name: value for name, value in self.app.env.items() if name not in keys}
        return replace(self._with_all_keys, app=replace(self.app, env=env, withheld=keys))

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
        return self.app.run(steps, process, self.model(), self.steering() if self.steering else None)

    def observe(self, scenario: Scenario, steps: Sequence[AppStep], reply: Reply) -> Observation:
        reply.answer()
        return observe(steps, reply.log, self.app.adapter.manifest.bookkeeping)

    def name_receipts(self, receipts: list[Receipt]) -> list[Receipt]:
        blanked = self.app.launcher.terms.variables.blanked
        return self.effects.name_receipts(
            [one.model_copy(update={"id": blanked(one.id)}) for one in receipts]
        )
