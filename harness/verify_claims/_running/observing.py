"""Running a scenario on a target, and turning the job's journal into an observation."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from pydantic import ValidationError

from verify_claims._errors import NoVerdict
from verify_claims._models.access import ModelAccess, Replies, Unrecorded, replaying
from verify_claims._programs.rendering import Program, render
from verify_claims._results import Entry, NodeError, Observation, Seen, Step
from verify_claims._running.job import FIRST_SEED, Job, Reply
from verify_claims._running.memo import Memo
from verify_claims._running.session import Session
from verify_claims._running.surroundings import check_failure, check_refusals
from verify_claims._targets.target import Target
from verify_claims._workflows import features
from verify_claims._workflows.scenario import Scenario
from verify_claims_worker.protocol import Message


class Trial:
    """A scenario, ready to run on one target. Raises Unsupported if the framework cannot express it."""

    def __init__(self, session: Session, scenario: Scenario, target: Target, claim: str = "") -> None:
        self._claim = claim
        self._memo = Memo()
        self._session = session
        self._scenario = scenario
        self._target = target
        runner = session.runner(target)
        self._worker = runner.worker
        self.network_attempts = 0
        self._adapter = runner.adapter
        self.program: Program = render(scenario, self._adapter, runner.environment.packages)

    @property
    def caveats(self) -> list[str]:
        carried = self._adapter.manifest.carried
        return [carried[feature] for feature in features.needed(self._scenario) if feature in carried]

    @property
    def imitated(self) -> list[str]:
        return self._adapter.imitated(features.needed(self._scenario))

    @property
    def is_live(self) -> bool:
        return self._scenario.asks_model and self._session.models.is_live(self._target.name)

    def observe(
        self, seed: int = FIRST_SEED, *, draw: bool = False, replies: Replies | None = None
    ) -> Observation:
        """With `replies`, the model gives those. A live run is paid for, so it is made only once."""
        if replies is not None:
            return self._observe(self.job(seed, model=replaying(replies, self._adapter)))
        job = self.job(seed, draw=draw)
        return self._memo.get("live", lambda: self._observe(job)) if self.is_live else self._observe(job)

    def _observe(self, job: Job) -> Observation:
        reply, models, name = self._worker.run(job), self._session.models, self._target.name
        self.network_attempts = max(self.network_attempts, len(reply.refused))
        missed = reply.events("unrecorded")
        drawing = None if missed and reply.events("answer") else reply.answer()["drawing"]
        steps = self.steps(reply, [str(action) for action in self._scenario.actions])
        observed = summed(
            steps,
            exchanges=models.exchanges(name, reply.events("asked")),
            model=models.use(name) if self._scenario.asks_model else None,
            drawing=drawing,
        )
        if missed:
            raise Unrecorded(missed[0]["prompt"], job.payload["model"]["settings"]["replies"], observed)
        return observed

    def job(self, seed: int, *, draw: bool = False, model: ModelAccess | None = None) -> Job:
        adapter, session = self._adapter, self._session
        if model is None and self._scenario.asks_model:
            model = session.models.access(self._target.name, adapter, self._claim, self._worker)
        payload = {
            "source": self.program.source,
            "calls": [asdict(call) for call in self.program.calls],
            "keys": self._scenario.keys,
            "runs": {},
            "bookkeeping": adapter.manifest.bookkeeping,
            "control_flow": adapter.manifest.control_flow,
            "driver": str(adapter.driver) if adapter.driver else None,
            "draw": draw,
            "model": model.payload if model else None,
        }
        if model is None:
            return Job("workflow", payload, seed)
        return Job("workflow", payload, seed, allow=model.allow, secrets=model.secrets)

    def steps(self, reply: Reply, actions: list[str]) -> list[Step]:
        """Raises NoVerdict where the environment, not the framework, made a step go wrong."""
        try:
            steps = [
                self._step(action, events) for action, events in zip(actions, _by_step(reply), strict=True)
            ]
        except (ValidationError, ValueError, TypeError, KeyError) as error:
            raise NoVerdict(f"the adapter {self._adapter.name} gave a malformed result: {error}") from error
        for failure in (failure for step in steps for failure in (*step.node_errors, step.error) if failure):
            if failure.needs:
                raise NoVerdict(
                    f'the run needs "{failure.needs}", which is not installed. Add it to the target.'
                )
        check_refusals(reply.refused, "the run", failed=any(step.error or step.node_errors for step in steps))
        if modules := self._scenario.modules:
            for failure in (failure for step in steps for failure in step.node_errors):
                check_failure(failure, self.program.source, [module.path.parent for module in modules])
        return steps

    def _step(self, action: str, events: list[Message]) -> Step:
        *during, end = events
        entries = [Entry(node=e["node"], state=e["state"]) for e in during if e["event"] == "entered"]
        raised = [event for event in during if event["event"] == "raised"]
        result = end["result"]
        state = dict(result.get("state") or {})
        pattern = self._adapter.manifest.bookkeeping
        own = [
            key for key in state if pattern and key not in self._scenario.keys and re.fullmatch(pattern, key)
        ]
        return Step(
            action=action,
            outcome=result["outcome"],
            state={key: value for key, value in state.items() if key not in own},
            set_aside=own,
            runs=dict(Counter(entry.node for entry in entries)),
            entries=entries,
            node_errors=[NodeError(node=e["node"], attempt=e["attempt"], **e["error"]) for e in raised],
            error=result.get("error"),
            events=result.get("events"),
            account=end["account"],
            seconds=end["seconds"],
        )


def _by_step(reply: Reply) -> Iterator[list[Message]]:
    """The journal, cut after each step. What a node does after the last step counts with that step."""
    ends = [index for index, entry in enumerate(reply.journal) if entry["event"] == "step"]
    for start, end in zip([-1, *ends], ends, strict=False):
        late = reply.journal[end + 1 :] if end == ends[-1] else []
        yield [*reply.journal[start + 1 : end], *late, reply.journal[end]]


def summed(steps: list[Step], **more: Any) -> Observation:
    last = {name: value for name, value in steps[-1] if name in Seen.model_fields}
    totals = {
        "runs": dict(sum((Counter(step.runs) for step in steps), Counter[str]())),
        "node_errors": [error for step in steps for error in step.node_errors],
        "seconds": sum(step.seconds for step in steps),
    }
    return Observation(**last | totals, steps=steps, **more)
