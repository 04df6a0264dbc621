"""Turns that each have a process: a user's graph as the subject of durability's steps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from verify_claims._durability.history import History
from verify_claims._durability.performing import Stage
from verify_claims._durability.store import STORE
from verify_claims._models.chat import Answerer
from verify_claims._own.effects import Actions
from verify_claims._own.launching import Launcher
from verify_claims._own.observing import Run, read_step
from verify_claims._own.turns import Turn
from verify_claims._results import Receipt, Step
from verify_claims._running.job import Job, Reply
from verify_claims._workflows.scenario import Action
from verify_claims_worker.protocol import Message


@dataclass(frozen=True)
class Sink:
    keyed: bool = False
    actions: Actions = field(default_factory=Actions)


class Restarts:
    """One side's turns. `launcher_of` gives the launcher on the target that a turn names, or on its own."""

    def __init__(
        self,
        turns: Sequence[Turn],
        launcher_of: Callable[[str | None], Launcher],
        source: Callable[[], Answerer | None],
        sink: Sink,
    ) -> None:
        self.turns = turns
        self.journal: list[Message] = []
        """Of every process so far."""
        self.source = source
        self._launcher_of, self._actions = launcher_of, sink.actions
        self.stage = Stage(self._subject, launcher_of(None).scratch, sink.keyed, name_receipts=self._named)

    def _subject(self, action: Action) -> "_Subject":
        return _Subject(self._launcher_of(action.target), self)

    def _named(self, receipts: list[Receipt]) -> list[Receipt]:
        blanked = self._launcher_of(None).terms.variables.blanked
        return self._actions.named([one.model_copy(update={"id": blanked(one.id)}) for one in receipts])

    def run(self, history: History) -> Run:
        return Run(history.observation, self.journal, history)


def missed_fault(history: History | None) -> str | None:
    """A kill that never came proves nothing, and is most likely a misspelt node."""
    if history is None or history.spared is None:
        return None
    return f"{history.spared}. The steps ran: {', '.join(history.observation.runs) or 'no node'}"


class _Subject:
    def __init__(self, launcher: Launcher, restarts: Restarts) -> None:
        self._launcher, self._restarts = launcher, restarts
        self.target = launcher.target
        self.recovers = launcher.framework.recovers

    def job(self, action: Action, runs: Mapping[str, int], seed: int) -> Job:
        turn = action if isinstance(action, Turn) else Turn(action.verb, thread=action.thread)
        if turn.verb == "recover":  # with the settings of the thread's first turn, unless it has its own
            first = next(other for other in self._restarts.turns if other.thread == turn.thread)
            names = ("config", "context", "factory_config", "served", "needs_checkpointer")
            settings = {name: getattr(turn, name) or getattr(first, name) for name in names}
            waits = first.waits if turn.waits is None else turn.waits
            turn = replace(turn, **settings, waits=waits, durability=turn.durability or first.durability)
        job = self._launcher.job([turn], seed, runs)
        return replace(job, payload=job.payload | {"store": STORE, "revisits": True})

    def run(self, job: Job) -> Reply:
        reply = self._launcher.run(job, self._restarts.source())
        self._restarts.journal += reply.journal
        return reply

    def step(self, reply: Reply, action: Action) -> Step:
        return read_step(str(action), reply.journal, self._launcher.framework.bookkeeping)
