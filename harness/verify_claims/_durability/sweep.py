"""Killing a workflow at every point in turn, recovering, and comparing with the undisturbed run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from verify_claims._durability.history import History, Taken
from verify_claims._durability.performing import Stage
from verify_claims._judging.differences import sink_differences
from verify_claims._judging.order import Order
from verify_claims._judging.values import ABSENT
from verify_claims._results import Difference, Step
from verify_claims._workflows.disturbances import Fault, Moment
from verify_claims._workflows.scenario import Action

_MOMENTS: dict[str, Moment] = {
    "entered": "before",
    "committed": "after-effect",
    "deduplicated": "after-effect",
    "finished": "after",
}


@dataclass(frozen=True)
class Kill:
    step: int
    fault: Fault
    history: History
    differences: list[Difference]
    """How the recovered run ends otherwise than the undisturbed one."""

    @property
    def reached(self) -> bool:
        return self.history.taken[self.step].struck

    def __str__(self) -> str:
        return f"{self.fault} in step {self.step + 1}"


@dataclass(frozen=True)
class Sweep:
    undisturbed: History
    variation: Difference | None
    """How two undisturbed runs differ. If they do, nothing is killed."""
    kills: list[Kill]


def sweep(stage: Stage, actions: Sequence[Action], order: Order) -> Sweep:
    undisturbed = stage.perform(actions)
    if variations := _differences(undisturbed, stage.perform(actions), order):
        return Sweep(undisturbed, variations[0], [])
    kills = []
    for index, step in enumerate(undisturbed.steps):
        for fault in _points(step):
            history = _recovered(stage, undisturbed, index, fault, order)
            kills.append(Kill(index, fault, history, _differences(undisturbed, history, order)))
    return Sweep(undisturbed, None, kills)


def _points(step: Step) -> Iterator[Fault]:
    reached: Counter[tuple[Moment, str]] = Counter()
    for event in step.timeline:
        if moment := _MOMENTS.get(event.what):
            reached[moment, event.node] += 1
            yield Fault("kill", moment, event.node, reached[moment, event.node])


def _recovered(stage: Stage, undisturbed: History, index: int, fault: Fault, order: Order) -> History:
    with stage.performance() as performance:
        for number, usual in enumerate(undisturbed.taken):
            action = usual.action
            step = performance.take(replace(action, fault=fault) if number == index else action)
            if step.outcome == "killed":
                performance.take(Action("retry", action.workflow, thread=action.thread, target=action.target))
                if _is_lost(performance.history.taken[-1], usual, order):
                    performance.take(replace(action, only_if=None, again=True))
        return performance.history


def _is_lost(retry: Taken, usual: Taken, order: Order) -> bool:
    """Whether the request died before the store knew of it. Its caller got no reply, and sends it again."""
    if retry.sent.verb != "recover" or retry.finished:
        return False
    standing = retry.step.outcome == usual.step.outcome and not _states(usual.step, retry.step, order)
    return not (standing and retry.unfinished <= usual.unfinished and retry.step.runs)


def _states(usual: Step, other: Step, order: Order) -> list[tuple[str, object, object]]:
    if usual.error or other.error:  # the caller got an exception, and no state
        return []
    pairs = (
        (key, usual.state.get(key, ABSENT), other.state.get(key, ABSENT)) for key in usual.state | other.state
    )
    return [pair for pair in pairs if not order.same(*pair)]


def _differences(undisturbed: History, history: History, order: Order) -> list[Difference]:
    """In the sink, the last outcome and the last state. Runs differ by nature, and are not compared."""
    usual, other, last = undisturbed.steps[-1], history.steps[-1], len(history.steps) - 1
    found = [
        Difference(step=last, aspect=aspect, name=name, expected=one, observed=two)
        for aspect, name, one, two in sink_differences(usual, other)
    ]
    if usual.outcome != other.outcome:
        found.append(Difference(step=last, aspect="outcome", expected=usual.outcome, observed=other.outcome))
    if usual.events is None:  # a stream gives no state to compare with
        found += [
            Difference(step=last, aspect="state", name=key, expected=one, observed=two)
            for key, one, two in _states(usual, other, order)
        ]
    return found
