"""Taking steps, each in a process of its own, with nothing shared but a folder."""

import contextlib
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from verify_claims._durability import store
from verify_claims._durability.events import timeline_of
from verify_claims._durability.history import History, Taken
from verify_claims._durability.subject import Subject
from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._results import Exchange, Outcome, Receipt, Step
from verify_claims._running.job import FIRST_SEED, Reply
from verify_claims._workflows.scenario import Action
from verify_claims_worker.disturbing import STAGES
from verify_claims_worker.protocol import Message

_KILLED = {"event": "step", "result": {"outcome": "killed"}, "account": {}, "seconds": 0}
_BEST_FIRST: tuple[Outcome, ...] = ("completed", "paused", "failed", "rejected", "killed")


@dataclass(frozen=True)
class Stage:
    """Where steps are taken."""

    subject_of: Callable[[Action], Subject]
    scratch: Path
    keyed: bool = False
    name_receipts: Callable[[list[Receipt]], list[Receipt]] = list
    """Gives each the id of its action, where the sink cannot know that."""

    @contextlib.contextmanager
    def performance(self, seed: int = FIRST_SEED) -> Iterator["Performance"]:
        """One with an empty store and sink, which are removed afterwards."""
        try:
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            try:
                (folder / store.STORE).mkdir()
                yield Performance(self, folder, seed)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
        except OSError as error:
            raise NoVerdict(f"the steps could not be taken: {error}") from error

    def perform(self, actions: Sequence[Action], seed: int = FIRST_SEED) -> History:
        with self.performance(seed) as performance:
            for index, action in enumerate(actions):
                performance.take(action)
                if later := next((other for other in actions if other.earlier == index), None):
                    performance.note_checkpoint(index, later)
            return performance.history


class Performance:
    def __init__(self, stage: Stage, folder: Path, seed: int) -> None:
        self.history = History()
        self._stage = stage
        self._folder = folder
        self._seed = seed
        self._runs: Counter[str] = Counter()
        self._checkpoints: dict[int, Any] = {}
        self._secrets: set[str] = set()

    def take(self, action: Action) -> Step:
        sent = self._sent(action)
        if action.only_if and self.history.steps[-1].outcome != action.only_if:
            step = self._standing_still(action, skipped=True)
        elif action.verb == "damage":
            step = self._standing_still(action, damaged=store.damage(self._folder, action.value))
        elif action.verb == "race":
            step = self._race(action)
        else:
            step = self._process(sent)
        # A run that was killed does not use up one of a node's planned failures.
        killed = [event.node for event in step.timeline if event.what == "killed"]
        self._runs += Counter(step.runs) - Counter(killed)
        attempts, written = store.destination(self._folder, self._secrets)
        written = self._stage.name_receipts(written)
        facts = {"action": str(action), "attempts": attempts, "receipts": len(written), "written": written}
        step = step.model_copy(update=facts)
        self.history.taken.append(Taken(action, sent, step))
        return step

    def note_checkpoint(self, index: int, rewind: Action) -> None:
        reply = self._reply(rewind.asking_checkpoint(), None)
        result = reply.events("step")[0]["result"]
        if "error" in result and self.history.steps[-1].outcome == "paused":
            raise NoVerdict(
                f"the checkpoint of step {index + 1} could not be read: {result['error']['type']}"
            )
        self._checkpoints[index] = result.get("checkpoint")

    def _sent(self, action: Action) -> Action:
        """The request that carries the action out."""
        if action.earlier is not None:
            return replace(action, value=[self._checkpoints[action.earlier], action.value])
        if action.verb != "retry":
            return action
        if self._stage.subject_of(action).recovers:
            return replace(action, verb="recover")
        requests = [one for one in self.history.on_thread(action) if one.sent.is_request]
        last = requests[-1] if requests else None
        if last is None or last.sent.verb == "race" or not last.interrupted:
            raise Unsupported("the framework cannot go on from a checkpoint, and no request was interrupted")
        return replace(last.sent, fault=action.fault, target=action.target)

    def _standing_still(self, action: Action, **facts: Any) -> Step:
        last = self.history.steps[-1]
        return Step(action=str(action), outcome=last.outcome, state=last.state, error=last.error, **facts)

    def _process(self, action: Action, race: Message | None = None) -> Step:
        subject, reply = self._stage.subject_of(action), self._reply(action, race)
        step = subject.step(reply, action)
        facts = {
            "pending": reply.events("step")[0]["result"].get("pending"),
            "timeline": list(timeline_of(reply, action)),
            "target": subject.target.name if action.target else None,
        }
        return step.model_copy(update=facts)

    def _reply(self, action: Action, race: Message | None) -> Reply:
        subject = self._stage.subject_of(action)
        job = subject.job(action, self._runs, self._seed)
        plan = {
            "folder": str(self._folder),
            "keyed": self._stage.keyed,
            "fault": asdict(action.fault) if action.fault else None,
            "race": race,
        }
        reply = subject.run(replace(job, payload=job.payload | {"disturbance": plan}, work=self._folder))
        if reply.events("unrecorded"):
            raise NoVerdict("the recording has no reply to a prompt of these steps")
        self._secrets.update(job.secrets)
        self.history.refused += reply.refused
        self.history.exchanges += [
            Exchange(prompt=e["prompt"], reply=e["reply"]) for e in reply.events("asked")
        ]
        # Only the kill that was asked for is an outcome. Any other death is an error.
        if (
            action.fault
            and action.fault.how == "kill"
            and reply.events("struck")
            and not reply.events("fault")
        ):
            return replace(reply, journal=[*(e for e in reply.journal if e["event"] != "step"), _KILLED])
        reply.answer()
        return reply

    def _race(self, action: Action) -> Step:
        barrier = tempfile.mkdtemp(dir=self._folder)
        seats = [str(Path(barrier, str(number))) for number in range(len(action.value))]

        def racer(seat: str, answer: Any) -> Step:
            try:
                return self._process(
                    action.answering(answer), {"seats": seats, "seat": seat, "during": action.during}
                )
            finally:  # the others must not wait for one that has ended
                for stage in STAGES:
                    Path(f"{seat}.{stage}").touch()

        with ThreadPoolExecutor(len(seats)) as pool:
            racers = list(pool.map(racer, seats, action.value))
        together = {
            "runs": dict(sum((Counter(step.runs) for step in racers), Counter[str]())),
            "entries": [entry for step in racers for entry in step.entries],
            "node_errors": [error for step in racers for error in step.node_errors],
            "timeline": [event for step in racers for event in step.timeline],
            "racers": racers,
        }
        return min(racers, key=lambda step: _BEST_FIRST.index(step.outcome)).model_copy(update=together)
