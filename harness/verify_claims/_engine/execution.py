"""Execute a scenario: all steps in one process, or each in its own with only a folder shared."""

import contextlib
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from verify_claims._engine import store
from verify_claims._engine.reader import combine_steps
from verify_claims._engine.run import Run, TakenStep
from verify_claims._engine.subject import ProcessSetup, Subject
from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._results import Event, Exchange, Outcome
from verify_claims._results import Step as StepResult
from verify_claims._running.events import Asked, StepEnded, select
from verify_claims._running.job import FIRST_SEED, Reply
from verify_claims._scenarios.scenario import Scenario
from verify_claims._scenarios.step import Step
from verify_claims_worker.fault_injector import STAGES
from verify_claims_worker.protocol import Message

_ENDING_OF_A_KILL: list[Message] = [
    {"event": "step", "result": {"outcome": "killed"}, "seconds": 0},
    {"event": "answer", "answer": {}},
]
_BEST_FIRST: tuple[Outcome, ...] = ("completed", "paused", "failed", "rejected", "killed")


def execute(subject: Subject, scenario: Scenario, seed: int = FIRST_SEED) -> Run:
    """Run the scenario once, with `seed` as the hash seed."""
    if not scenario.setup.process_per_step:
        reply = subject.run(scenario, scenario.steps, ProcessSetup(seed))
        return Run(subject.target.name, subject.observe(scenario, scenario.steps, reply), _log_of(reply))
    with start_execution(subject, scenario, seed) as execution:
        for index, step in enumerate(scenario.steps):
            execution.take(step)
            if rewind := next((later for later in scenario.steps if later.earlier == index), None):
                execution.remember_checkpoint(index, rewind)
        return execution.run


@contextlib.contextmanager
def start_execution(subject: Subject, scenario: Scenario, seed: int = FIRST_SEED) -> Iterator["Execution"]:
    """Yield an execution with an empty store and sink, and remove both afterwards."""
    try:
        folder = Path(tempfile.mkdtemp(dir=subject.host.scratch))
        try:
            (folder / store.STORE).mkdir()
            yield Execution(subject, scenario, folder, seed)
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            subject.host.servers.drop(folder)
    except OSError as error:
        raise NoVerdict(f"the steps could not be taken: {error}") from error


class Execution:
    """A run in progress, which takes one step at a time, each in a new process."""

    def __init__(self, subject: Subject, scenario: Scenario, folder: Path, seed: int) -> None:
        self._subject, self._scenario, self._folder, self._seed = subject, scenario, folder, seed
        self._taken: list[TakenStep] = []
        self._log: list[Message] = []
        self._node_runs: Counter[str] = Counter()
        self._checkpoints: dict[int, Any] = {}
        self._secrets: set[str] = set()

    @property
    def run(self) -> Run:
        exchanges = [Exchange(prompt=e["prompt"], reply=e["reply"]) for e in select(self._log, Asked)]
        observed = combine_steps([taken.result for taken in self._taken], exchanges=exchanges)
        return Run(self._subject.target.name, observed, self._log, self._taken)

    def take(self, step: Step) -> TakenStep:
        sent = self._request_for(step)
        if step.only_if and self._taken[-1].result.outcome != step.only_if:
            result = self._repeat_last_result(step, skipped=True)
        elif step.verb == "damage":
            result = self._repeat_last_result(step, damaged=store.damage(self._folder, step.value))
        elif step.verb == "race":
            result = self._race(step)
        else:
            result = self._run_step(sent)
        # A node run that was killed does not use up one of the node's planned failures.
        killed = [event.node for event in result.timeline if event.what == "killed"]
        self._node_runs += Counter(result.runs) - Counter(killed)
        attempts, written = store.read_sink(self._folder, self._secrets)
        written = self._subject.name_receipts(written)
        facts = {"action": str(step), "attempts": attempts, "receipts": len(written), "written": written}
        self._taken.append(TakenStep(step, sent, result.model_copy(update=facts)))
        return self._taken[-1]

    def remember_checkpoint(self, index: int, rewind: Step) -> None:
        result = select(self._run_process(rewind.as_checkpoint_query(), None).log, StepEnded)[0]["result"]
        if "error" in result and self._taken[-1].result.outcome == "paused":
            raise NoVerdict(
                f"the checkpoint of step {index + 1} could not be read: {result['error']['type']}"
            )
        self._checkpoints[index] = result.get("checkpoint")

    def _request_for(self, step: Step) -> Step:
        """Return the request that carries out the step."""
        if step.earlier is not None:
            return replace(step, value=[self._checkpoints[step.earlier], step.value])
        if step.verb != "retry":
            return step
        if self._subject.on(step.target).recovers:
            return replace(step, verb="recover")
        same_thread = (taken for taken in reversed(self._taken) if taken.step.thread_key == step.thread_key)
        last = next(
            (taken for taken in same_thread if taken.sent.is_request and not taken.result.skipped), None
        )
        if last is None or last.sent.verb == "race" or not last.interrupted:
            raise Unsupported("the framework cannot go on from a checkpoint, and no request was interrupted")
        return replace(last.sent, fault=step.fault, target=step.target)

    def _repeat_last_result(self, step: Step, **facts: Any) -> StepResult:
        last = self._taken[-1].result
        return StepResult(action=str(step), outcome=last.outcome, state=last.state, error=last.error, **facts)

    def _run_step(self, step: Step, race: Message | None = None) -> StepResult:
        subject, reply = self._subject.on(step.target), self._run_process(step, race)
        result = subject.observe(self._scenario, [step], reply).steps[0]
        facts = {
            "pending": select(reply.log, StepEnded)[0]["result"].get("pending"),
            "timeline": list(_read_timeline(reply, step)),
            "target": subject.target.name if step.target else None,
        }
        return result.model_copy(update=facts)

    def _run_process(self, step: Step, race: Message | None) -> Reply:
        faults = {
            "folder": str(self._folder),
            "keyed": self._scenario.setup.idempotent_sink,
            "fault": asdict(step.fault) if step.fault else None,
            "race": race,
        }
        process = ProcessSetup(self._seed, self._folder, dict(self._node_runs), faults)
        reply = self._subject.on(step.target).run(self._scenario, [step], process)
        if reply.events("unrecorded"):
            raise NoVerdict("the recording has no reply to a prompt of these steps")
        self._secrets.update(reply.secrets)
        self._log.extend(_log_of(reply))
        # Only the kill that the step asks for is an outcome. Any other death of the process is an error.
        if step.fault and step.fault.how == "kill" and reply.events("struck") and not reply.events("fault"):
            return replace(reply, log=[*(e for e in reply.log if e["event"] != "step"), *_ENDING_OF_A_KILL])
        reply.answer()
        return reply

    def _race(self, step: Step) -> StepResult:
        barrier = tempfile.mkdtemp(dir=self._folder)
        seats = [str(Path(barrier, str(number))) for number in range(len(step.value))]

        def resume(seat: str, answer: Any) -> StepResult:
            try:
                return self._run_step(
                    step.as_resume(answer), {"seats": seats, "seat": seat, "during": step.during}
                )
            finally:  # the other processes must not wait for one that has ended
                for stage in STAGES:
                    Path(f"{seat}.{stage}").touch()

        with ThreadPoolExecutor(len(seats)) as pool:
            racers = list(pool.map(resume, seats, step.value))
        together = {
            "runs": dict(sum((Counter(racer.runs) for racer in racers), Counter[str]())),
            "entries": [entry for racer in racers for entry in racer.entries],
            "node_errors": [error for racer in racers for error in racer.node_errors],
            "timeline": [event for racer in racers for event in racer.timeline],
            "racers": racers,
        }
        return min(racers, key=lambda racer: _BEST_FIRST.index(racer.outcome)).model_copy(update=together)


def _log_of(reply: Reply) -> list[Message]:
    """Return the events to keep with a run. A second copy of each state would double the memory used."""
    return [{key: value for key, value in event.items() if key != "state"} for event in reply.log]


def _read_timeline(reply: Reply, step: Step) -> Iterator[Event]:
    for event in reply.log:
        match event["event"]:
            case "entered" | "finished":
                yield Event(what=event["event"], node=event["node"])
            case "raised":
                yield Event(what="raised", node=event["node"], detail=event["error"]["type"])
            case "effect":
                what: Any = "committed" if event["new"] else "deduplicated"
                yield Event(what=what, node=event["node"], detail=event["receipt"])
            case "struck" if step.fault:
                what = "killed" if step.fault.how == "kill" else "faulted"
                yield Event(what=what, node=event["node"], detail=str(step.fault))
