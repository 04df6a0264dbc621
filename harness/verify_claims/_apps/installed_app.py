"""An app that is installed on one target."""

from dataclasses import replace

from verify_claims._apps.comparison import Comparison
from verify_claims._apps.launcher import DRIVER, Launcher
from verify_claims._apps.model import following
from verify_claims._engine.subject import Host
from verify_claims._errors import Unsupported
from verify_claims._targets.target import Target


class InstalledApp:
    """Raises Unsupported if the target's adapter cannot run an app."""

    def __init__(self, host: Host, comparison: Comparison, target: Target) -> None:
        self.host, self.app = host, comparison.app(target)
        self.runner = host.runner(replace(target, project=self.app.project))
        self.adapter = self.runner.adapter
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
