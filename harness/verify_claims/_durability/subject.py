"""What the steps are taken on. The rest of this package does not know how the job for one action is made."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any, Protocol

from verify_claims._durability.guarding import guarded
from verify_claims._programs.views import Call
from verify_claims._results import Step
from verify_claims._running.job import Job, Reply
from verify_claims._running.observing import Trial
from verify_claims._running.session import Session
from verify_claims._targets.target import Target
from verify_claims._workflows.scenario import Action, Scenario


class Subject(Protocol):
    """A graph on one target.

    Its actions have the verbs `run`, `stream`, `resume`, `inspect`, `edit`, `recover`, `checkpoint` and
    `rewind`, whose value is `[checkpoint, answer]`. The job's payload gains `disturbance`, the plan of a
    `verify_claims_worker.disturbing.Disturber`. The job wraps each run of a node in that, calls its
    `await_release()` once the graph is built, and journals one `step`.
    """

    target: Target
    recovers: bool
    """Whether it has `recover`. If not, a retry sends the interrupted request again."""

    def job(self, action: Action, runs: Mapping[str, int], seed: int) -> Job:
        """`runs` has the earlier processes' runs of each node."""

    def run(self, job: Job) -> Reply: ...

    def step(self, reply: Reply, action: Action) -> Step: ...


class Generated:
    """A workflow, rendered through the target's adapter. Raises Unsupported if that cannot be done."""

    def __init__(self, session: Session, scenario: Scenario, target: Target, actions: list[Action]) -> None:
        self.target = target
        self._runner = runner = session.runner(target)
        self.recovers = runner.adapter.offers("recover", runner.environment.packages)
        self._actions = list(self._elementary(actions, scenario))
        races = any(action.verb == "race" for action in actions)
        setup = replace(scenario.setup, store=scenario.store, races=races)
        self.trial = Trial(session, replace(scenario, actions=tuple(self._actions), setup=setup), target)
        if setup.guard:
            self.trial.program = guarded(self.trial.program, setup.guard)

    def call(self, action: Action) -> Call:
        def form(action: Action) -> tuple[Any, ...]:
            return action.verb, action.workflow, action.thread, action.mode, action.value is None

        call = self.trial.program.calls[[form(known) for known in self._actions].index(form(action))]
        if action.verb == "rewind":
            return replace(call, arguments=action.value)
        return replace(call, arguments=[] if action.value is None else [action.value])

    def job(self, action: Action, runs: Mapping[str, int], seed: int) -> Job:
        job = self.trial.job(seed)
        return replace(job, payload=job.payload | {"calls": [asdict(self.call(action))], "runs": dict(runs)})

    def run(self, job: Job) -> Reply:
        return self._runner.worker.run(job)

    def step(self, reply: Reply, action: Action) -> Step:
        return self.trial.steps(reply, [str(action)])[0]

    def _elementary(self, actions: list[Action], scenario: Scenario) -> Iterator[Action]:
        """Every call that these actions may come to."""
        for action in actions:
            if action.verb == "race":
                yield from (action.answering(answer) for answer in action.value)
            elif action.verb == "rewind":
                yield from (action.asking_checkpoint(), action)
            elif action.verb == "retry" and not self.recovers:
                requests = (other for other in scenario.actions if other.is_request and other.verb != "race")
                yield from (other for other in requests if other not in actions)  # begun on another target
            elif action.verb not in ("retry", "damage"):
                yield action
            if self.recovers and (action.verb == "retry" or scenario.setup.sweep):
                yield replace(action, verb="recover", value=None, mode=None)
            if scenario.setup.guard:
                yield Action("inspect", action.workflow, thread=action.thread)
