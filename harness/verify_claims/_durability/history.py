"""What was done and what was seen, step by step. Properties are judged from this alone."""

from collections import Counter
from dataclasses import dataclass, field

from verify_claims._results import Exchange, Observation, Step
from verify_claims._running.observing import summed
from verify_claims._workflows.scenario import Action


def nodes_that(what: str, step: Step) -> list[str]:
    return [event.node for event in step.timeline if event.what == what]


@dataclass(frozen=True, eq=False)
class Taken:
    action: Action
    sent: Action
    """What went to the framework: a retry is a `recover`, or the interrupted request once more."""
    step: Step

    @property
    def finished(self) -> list[str]:
        return nodes_that("finished", self.step)

    @property
    def unfinished(self) -> set[str]:
        """The nodes that paused, raised or were killed."""
        return set(Counter(self.step.runs) - Counter(self.finished))

    @property
    def struck(self) -> bool:
        return any(event.what in ("killed", "faulted") for event in self.step.timeline)

    @property
    def interrupted(self) -> bool:
        return self.step.outcome in ("killed", "failed", "rejected") or bool(self.step.node_errors)


@dataclass(eq=False)
class History:
    taken: list[Taken] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def steps(self) -> list[Step]:
        return [one.step for one in self.taken]

    @property
    def observation(self) -> Observation:
        return summed(self.steps, exchanges=self.exchanges)

    @property
    def real(self) -> list[Taken]:
        """Without the steps that were skipped."""
        return [one for one in self.taken if not one.step.skipped]

    @property
    def spared(self) -> str | None:
        """In words, a fault or an overlap that the steps ask for, and that did not come about."""
        for one in self.real:
            if one.action.fault and not one.struck:
                return f"step {self.index(one) + 1} did not come to {one.action.fault}"
            if one.action.during and one.action.during not in one.step.racers[0].runs:
                return f"the first racer did not come to {one.action.during}"
        return None

    def index(self, one: Taken) -> int:
        return self.taken.index(one)

    def on_thread(self, action: Action) -> list[Taken]:
        """The steps that went to the framework on this action's thread."""
        thread = action.workflow, action.thread
        same = (one for one in self.real if (one.action.workflow, one.action.thread) == thread)
        return [one for one in same if one.action.verb != "damage"]

    def before(self, one: Taken) -> list[Taken]:
        """The earlier steps of its thread that could run nodes, from the latest start on."""
        earlier = [other for other in self.on_thread(one.action) if self.index(other) < self.index(one)]
        moves = [other for other in earlier if other.action.verb not in ("inspect", "edit")]
        starts = [number for number, other in enumerate(moves) if other.action.verb in ("run", "stream")]
        return moves[starts[-1] :] if starts else moves

    def pause_before(self, one: Taken) -> Taken | None:
        """The step that left its thread paused, if that is how the thread stood."""
        earlier = self.before(one)
        return earlier[-1] if earlier and earlier[-1].step.outcome == "paused" else None

    def runs(self, node: str, upto: Taken) -> int:
        return sum(step.runs.get(node, 0) for step in self.steps[: self.index(upto) + 1])

    def damaged_before(self, one: Taken) -> bool:
        return any(step.damaged is not None for step in self.steps[: self.index(one)])
