"""Kill a run at every point in turn, recover it, and compare it with a normal run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify_claims._engine.execution import execute, start_execution
from verify_claims._engine.run import Run, TakenStep
from verify_claims._engine.subject import Subject
from verify_claims._judging.differences import sink_differences
from verify_claims._judging.order import Order
from verify_claims._results import Difference
from verify_claims._results import Step as StepResult
from verify_claims._results.values import ABSENT
from verify_claims._scenarios.faults import Fault, Moment
from verify_claims._scenarios.scenario import Scenario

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
    run: Run
    differences: list[Difference]
    """How the end of the recovered run differs from that of the normal run."""

    @property
    def reached(self) -> bool:
        return self.run.taken[self.step].fault_injected

    def __str__(self) -> str:
        return f"{self.fault} in step {self.step + 1}"


@dataclass(frozen=True)
class Sweep:
    normal: Run
    variation: Difference | None
    """How two normal runs differ. If they do, nothing is killed."""
    kills: list[Kill]


def sweep(subject: Subject, scenario: Scenario, order: Order) -> Sweep:
    normal = execute(subject, scenario)
    if variations := _differences(normal, execute(subject, scenario), order):
        return Sweep(normal, variations[0], [])
    kills = []
    for index, result in enumerate(normal.results):
        for fault in _points(result):
            with start_execution(subject, scenario) as execution:
                for number, usual in enumerate(normal.taken):
                    taken = execution.take(
                        replace(usual.step, fault=fault) if number == index else usual.step
                    )
                    killed = taken.result.outcome == "killed"
                    if killed and _is_lost(execution.take(usual.step.as_retry()), usual, order):
                        execution.take(replace(usual.step, only_if=None, again=True))
                run = execution.run
            kills.append(Kill(index, fault, run, _differences(normal, run, order)))
    return Sweep(normal, None, kills)


def _points(step: StepResult) -> Iterator[Fault]:
    reached: Counter[tuple[Moment, str]] = Counter()
    for event in step.timeline:
        if moment := _MOMENTS.get(event.what):
            reached[moment, event.node] += 1
            yield Fault("kill", moment, event.node, reached[moment, event.node])


def _is_lost(retry: TakenStep, usual: TakenStep, order: Order) -> bool:
    """Return whether the request died before it was stored. Its caller would then send it again."""
    if retry.sent.verb != "recover" or retry.finished:
        return False
    unchanged = retry.result.outcome == usual.result.outcome and not _states(
        usual.result, retry.result, order
    )
    return not (unchanged and retry.unfinished <= usual.unfinished and retry.result.runs)


def _states(usual: StepResult, other: StepResult, order: Order) -> list[tuple[str, object, object]]:
    if usual.error or other.error:  # the caller got an exception, and no state
        return []
    pairs = (
        (key, usual.state.get(key, ABSENT), other.state.get(key, ABSENT)) for key in usual.state | other.state
    )
    return [pair for pair in pairs if not order.same(*pair)]


def _differences(normal: Run, run: Run, order: Order) -> list[Difference]:
    """Compare the sink, the last outcome and the last state. Node runs differ by nature after a kill."""
    usual, other, last = normal.results[-1], run.results[-1], len(run.results) - 1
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
