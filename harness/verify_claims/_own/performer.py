"""A user's graph on one target of the session."""

from dataclasses import replace

from verify_claims._errors import Unsupported
from verify_claims._own.answering import following
from verify_claims._own.comparison import Comparison
from verify_claims._own.launching import Framework, Launcher
from verify_claims._running.session import Session
from verify_claims._targets.target import Target


class Performer:
    """Raises Unsupported if the target's adapter cannot run a user's graph."""

    def __init__(self, session: Session, comparison: Comparison, target: Target) -> None:
        self.app = comparison.app(target)
        self.runner = session.runner(replace(target, project=self.app.project))
        self.adapter = self.runner.adapter
        driver, manifest = self.adapter.folder / "own.py", self.adapter.manifest
        if not driver.is_file():
            raise Unsupported(f"the adapter {self.adapter.name} runs workflows only, not a graph of your own")
        session.sandbox.require()
        roots = list(dict.fromkeys(app.root for app in comparison.apps.values()))
        self.launcher = Launcher(
            target=self.runner.target,
            app=self.app,
            framework=Framework(driver, manifest.control_flow, manifest.bookkeeping, self.offers("recover")),
            terms=comparison.terms,
            scripted=following(comparison.script) if comparison.script else None,
            interpreter=self.runner.environment.interpreter,
            execute=self.runner.worker.run,
            scratch=session.scratch,
            copy=roots.index(self.app.root),
        )
        self.launcher.contents.require_protection(sandboxed=not session.sandbox.problem)

    def require(self, features: list[str]) -> None:
        self.adapter.require(features, self.runner.environment.packages)

    def offers(self, feature: str) -> bool:
        return self.adapter.offers(feature, self.runner.environment.packages)
