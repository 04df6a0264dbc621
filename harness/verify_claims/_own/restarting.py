"""Turns that each have a process: a user's graph as the subject of durability's steps."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from verify_claims._durability.history import History
from verify_claims._durability.performing import Stage
from verify_claims._durability.store import STORE
from verify_claims._models.chat import Answerer
from verify_claims._own.observing import Run, read_step
from verify_claims._own.performer import Performer
from verify_claims._own.turns import Turn
from verify_claims._results import Step
from verify_claims._running.job import Job, Reply
from verify_claims._workflows.scenario import Action
from verify_claims_worker.protocol import Message


class Restarts:
    """One side's turns. `performer_of` gives the performer on the target that a turn names, or on its own."""

    def __init__(
        self,
        turns: list[Turn],
        performer_of: Callable[[str | None], Performer],
        source: Callable[[], Answerer | None],
    ) -> None:
        self.turns = turns
        self.journal: list[Message] = []
        """Of every process so far."""
        self._performer_of = performer_of
        self.source = source
        self.stage = Stage(self._subject, performer_of(None).scratch)

    def _subject(self, action: Action) -> "_Subject":
        return _Subject(self._performer_of(action.target), self)

    def run(self, history: History) -> Run:
        return Run(history.observation, self.journal)


def missed_fault(turns: list[Turn], steps: list[Step]) -> str | None:
    """A kill that never came proves nothing, and is most likely a misspelt node."""
    for number, (turn, step) in enumerate(zip(turns, steps, strict=False), 1):
        if (
            turn.fault
            and not step.skipped
            and all(e.what not in ("killed", "faulted") for e in step.timeline)
        ):
            return f"step {number} did not come to {turn.fault}. It ran: {', '.join(step.runs) or 'no node'}"
    return None


class _Subject:
    def __init__(self, performer: Performer, restarts: Restarts) -> None:
        self._performer, self._restarts = performer, restarts
        self.target = performer.target
        self.recovers = performer.offers("recover")

    def job(self, action: Action, runs: Mapping[str, int], seed: int) -> Job:
        turn = action if isinstance(action, Turn) else Turn(action.verb, thread=action.thread)
        if turn.verb == "recover":  # with the settings of the thread's first turn, unless it has its own
            first = next(other for other in self._restarts.turns if other.thread == turn.thread)
            settings = {name: getattr(turn, name) or getattr(first, name) for name in ("config", "context")}
            turn = replace(turn, **settings, durability=turn.durability or first.durability)
        job = self._performer.job([turn], seed, runs)
        return replace(job, payload=job.payload | {"store": STORE, "revisits": True})

    def run(self, job: Job) -> Reply:
        reply = self._performer.run(job, self._restarts.source())
        self._restarts.journal += reply.journal
        return reply

    def step(self, reply: Reply, action: Action) -> Step:
        return read_step(str(action), reply.journal, self._performer.adapter.manifest.bookkeeping)
