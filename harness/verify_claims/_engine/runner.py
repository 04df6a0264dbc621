"""One target during a run: its environment, its adapter and its worker, each made when first needed."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import Adapter, Extras
from verify_claims._errors import NoVerdict, Unavailable, Unsupported
from verify_claims._installer.builder import Builder
from verify_claims._memo import Memo
from verify_claims._models.access import Models
from verify_claims._options import Options
from verify_claims._results import TargetFacts
from verify_claims._running.warm_pool import WarmPool
from verify_claims._running.worker import Worker
from verify_claims._sandbox.sandbox import Sandbox
from verify_claims._targets.environment import Environment
from verify_claims._targets.target import Target


class Resources(Protocol):
    """What all the targets of a run share."""

    options: Options
    models: Models
    sandbox: Sandbox
    builder: Builder
    installs: threading.Semaphore
    kept: Memo


@dataclass(frozen=True)
class Needs:
    """What the run's claims will ask of a target."""

    modules: list[str]
    features: list[str]
    asks_model: bool
    reads: list[Path]


@dataclass(frozen=True)
class _Built:
    environment: Environment
    adapter: Adapter | None
    worker: Worker
    pool: WarmPool


class Runner:
    """The properties raise Unavailable for a target that is not supplied, or NoVerdict if a build fails."""

    def __init__(self, target: Target, needs: Needs, session: Resources) -> None:
        self.target = target
        self._needs = needs
        self._session = session
        self._memo = Memo()
        self._built: _Built | None = None

    @property
    def environment(self) -> Environment:
        return self._get().environment

    @property
    def worker(self) -> Worker:
        return self._get().worker

    @property
    def pool(self) -> WarmPool:
        return self._get().pool

    @property
    def adapter(self) -> Adapter:
        """Return the target's adapter. Raise NoVerdict if the target has none."""
        if adapter := self._get().adapter:
            return adapter
        found = [adapter.name for adapter in self._adapters_in(self.environment)]
        problem = f"holds {' and '.join(found)}" if found else "holds no framework that has an adapter"
        raise NoVerdict(f'the target {self.target.name} {problem}. Name one with "adapter".')

    def facts(self) -> TargetFacts:
        """Return what is known of the target so far, without building anything."""
        built = self._built
        adapter = built.adapter if built else self.target.adapter
        return TargetFacts(
            python=built.environment.python or None if built else None,
            node=built.environment.node if built else None,
            packages=built.environment.packages if built else {},
            adapter=adapter.name if adapter else None,
            title=adapter.manifest.title if adapter else None,
            distribution=adapter.distribution if adapter else self.target.distribution,
            tracker=adapter.manifest.tracker if adapter else None,
            as_of=str(self.target.as_of) if self.target.as_of else None,
            form=self.target.form,
            project=self._project(adapter),
        )

    def _project(self, adapter: Adapter | None) -> str | None:
        """Return the first package installed, if it is a local project or depends on the framework."""
        if adapter is None or not self.target.install:
            return None
        first, named = self.target.install[0], [item.distribution for item in self.target.install]
        name = first.distribution or (first.path.name if first.path else None)
        is_subject = first.path is not None or adapter.distribution not in named
        return name if is_subject and name != adapter.distribution else None

    def close(self) -> None:
        if self._built:
            self._built.pool.close()
            self._built.worker.close()

    def _get(self) -> _Built:
        return self._built or self._memo.get("built", self._build)

    def _build(self) -> _Built:
        if self.target.missing:
            raise Unavailable(self.target.missing)
        if self.target.form:
            raise Unsupported(
                f'this claim needs an environment, and not the {self.target.form} "{self.target.name}"'
            )
        session, adapter = self._session, self.target.adapter
        environment = self._environment(adapter)
        if adapter is None and len(found := self._adapters_in(environment)) == 1:
            adapter = found[0]
            if any(extras.install for extras in self._extras(adapter)):
                environment = self._environment(adapter)
        preload = [module for extras in self._extras(adapter) for module in extras.preload]
        modules = list(dict.fromkeys(preload + ([] if environment.node else self._needs.modules)))
        env = adapter.manifest.env if adapter else {}
        worker = self._worker(environment, modules, env, self._reads(adapter))
        self._built = _Built(environment, adapter, worker, WarmPool(worker, session.sandbox, session.options))
        return self._built

    def _worker(
        self, environment: Environment, modules: list[str], env: Mapping[str, str], reads: list[Path]
    ) -> Worker:
        session, apps = self._session, "own-graph" in self._needs.features
        worker = Worker(environment, modules, env, reads, session.options, session.sandbox, runs_apps=apps)
        # Two versions of an app often have one environment, whose framework need be imported only once.
        return session.kept.get(("worker", repr(worker.settings)), lambda: worker) if apps else worker

    def _reads(self, adapter: Adapter | None) -> list[Path]:
        reads = [*self._needs.reads, *(item.path for item in self.target.install if item.path)]
        if adapter is None:
            return reads
        if self._needs.asks_model:
            reads += self._session.models.access(self.target.name, adapter).reads
        return [*reads, adapter.folder]

    def _adapters_in(self, environment: Environment) -> list[Adapter]:
        return registry.for_distributions(environment.packages, self.target.runtime)

    def _environment(self, adapter: Adapter | None) -> Environment:
        install = [requirement for extras in self._extras(adapter) for requirement in extras.install]
        with self._session.installs:
            return self._session.builder.environment(self.target, install)

    def _extras(self, adapter: Adapter | None) -> list[Extras]:
        if adapter is None or not self._needs.features:
            return []
        extras = adapter.extras(self._needs.features)
        # A client's requirements are names on PyPI, which on npm would be a stranger's packages.
        if self._needs.asks_model and self.target.runtime == "python":
            extras.append(self._session.models.access(self.target.name, adapter).client)
        return extras
