"""One side of a benchmark, and one round of it in a process of its own."""

from collections.abc import Sequence
from dataclasses import replace

from verify_claims._checks.session import Session
from verify_claims._engine.execution import execute
from verify_claims._engine.subject import ProcessSetup
from verify_claims._engine.workflow import WorkflowSubject
from verify_claims._errors import NoVerdict
from verify_claims._measured.ratios import Round
from verify_claims._running.events import StepEnded, select
from verify_claims._running.job import FIRST_SEED, Job
from verify_claims._scenarios.scenario import Scenario
from verify_claims._targets.target import Target
from verify_claims._workflows import cache_modes, features
from verify_claims._workflows.scenario import WorkflowScenario, WorkflowStep
from verify_claims._workflows.workflow import Workflow

_IMPORTS = 3


def _unlimited(workflow: Workflow) -> Workflow:
    return replace(workflow, file=workflow.file.model_copy(update={"limit": None}))


class _TimedSubject(WorkflowSubject):
    """Runs the generated program without tracing."""

    fresh = False

    def job(self, scenario: Scenario, steps: Sequence[WorkflowStep], process: ProcessSetup) -> Job:
        # Node's server would start its next spare process beside the one that is timed.
        fresh = self.fresh or self.target.runtime == "node"
        return replace(super().job(scenario, steps, process), operation="timing", fresh=fresh)


class TimedWorkflow:
    """Runs the first of `scenarios` that the framework can express. Raises Unsupported if there is none."""

    def __init__(self, session: Session, target: Target, scenarios: Sequence[WorkflowScenario]) -> None:
        self.target = target
        self._session = session
        self._runner = runner = session.runner(target)
        packages = runner.environment.packages
        if "limit" not in runner.adapter.offered:  # a workload raises the limit only to make room
            scenarios = [cache_modes.rewritten(one, _unlimited) for one in scenarios]
        offered = (
            one
            for one in scenarios[:-1]
            if all(
                f in runner.adapter.offered and runner.adapter.offers(f, packages)
                for f in features.needed(one)
            )
        )
        self.scenario = next(offered, scenarios[-1])
        self.subject = _TimedSubject(session, self.scenario, target)
        if self.subject.is_live:
            raise NoVerdict("a benchmark cannot ask a live model. Use the fake, or a recording")

    @property
    def configuration(self) -> str:
        cache = self.scenario.workflow.file.cache
        return "" if cache == "none" else f"cache: {cache}"

    def round(self, *, fresh: bool = False, seed: int = FIRST_SEED) -> Round:
        """Time one run. Import time and peak memory are measured only in a `fresh` interpreter."""
        self.subject.fresh = fresh
        run = execute(self.subject, self.scenario.portable, seed)
        facts, last = run.events("answer")[0]["answer"], select(run.log, StepEnded)[-1]
        figures = {"build": facts["build"] * 1000, "run": last["seconds"] * 1000}
        if fresh:
            figures["import"] = facts["import"] * 1000
            figures["total"] = figures["import"] + figures["build"] + run.observed.seconds * 1000
            if facts["memory"]:
                figures["memory"] = facts["memory"] / 1e6
        return Round(run.observed.model_copy(update={"exchanges": [], "model": None}), last["nodes"], figures)

    def import_times(self) -> list[float]:
        """Return the import times, which all workloads with the same imports share."""
        job = self.subject.job(self.scenario.portable, [], ProcessSetup(FIRST_SEED))
        job = replace(job, payload=job.payload | {"calls": []}, fresh=True)
        imports = tuple(
            line for line in job.payload["source"].split("\n") if line.startswith(("import ", "from "))
        )
        return self._session.kept.get(
            (self.target, imports),
            lambda: [self._runner.worker.run(job).answer()["import"] * 1000 for _ in range(_IMPORTS)],
        )
