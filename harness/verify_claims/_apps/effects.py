"""Which calls of a tool are one side effect.

The sink knows a call by the tool's name and its exact arguments, which is all that a keyed destination has to
go by. A repeat may carry a new id or time, and a graph may mean to make two calls that pattern alike. So the
effects are learnt from normal runs.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from verify_claims._apps.masks import GENERATED
from verify_claims._apps.steps import AppStep
from verify_claims._engine.reader import split_by_step
from verify_claims._engine.run import Run
from verify_claims._results import Receipt
from verify_claims._results.values import canonical


@dataclass(frozen=True)
class SideEffects:
    erratic: tuple[str, ...] = ()
    """The tools whose arguments differ from run to run in more than ids and times."""
    several: dict[str, int] = field(default_factory=dict)
    """The calls that pattern alike, with how many of them the graph means to make."""
    identical: tuple[str, ...] = ()
    """The calls in `several` that are sometimes equal in every argument."""

    def pattern(self, call: str) -> str:
        return _tool(call) if _tool(call) in self.erratic else re.sub(GENERATED, "…", call)

    def name_receipts(self, receipts: list[Receipt]) -> list[Receipt]:
        """Return each receipt under the id of its side effect, so that two with one id are a repeat."""
        numbers: dict[str, int] = {}
        made, named = Counter[str](), []
        for receipt in receipts:
            pattern = self.pattern(receipt.id)
            if pattern in self.identical or receipt.id not in numbers:
                numbers[receipt.id] = made[pattern] % self.several.get(pattern, 1) + 1
                made[pattern] += 1
            effect = f"{pattern}, call {numbers[receipt.id]}" if pattern in self.several else pattern
            named.append(receipt.model_copy(update={"id": effect}))
        return named


def learn(usual: Sequence[Run], steps: Sequence[AppStep]) -> SideEffects:
    """Learn the side effects from `usual`, which are two normal runs of `steps`."""
    calls, other_calls = (list(_intended_calls(run, steps)) for run in usual)
    one, two = (Counter(map(SideEffects().pattern, made)) for made in (calls, other_calls))
    erratic = tuple(sorted({_tool(pattern) for pattern in (one - two) + (two - one)}))
    pattern = SideEffects(erratic).pattern
    several = {key: count for key, count in Counter(map(pattern, calls)).items() if count > 1}
    identical = {pattern(call) for call, count in Counter(calls).items() if count > 1}
    return SideEffects(erratic, several, tuple(sorted(identical)))


def _tool(call: str) -> str:
    return call.partition(" ")[0]


def _intended_calls(run: Run, steps: Sequence[AppStep]) -> Iterator[str]:
    """Yield the calls of the nodes that finished. A request that is sent again adds no call."""
    starts: list[tuple[str, str]] = []
    is_again: dict[str, bool] = {}
    for step, events in zip(steps, split_by_step(run.log), strict=True):
        if step.verb == "run":
            is_again[step.thread] = (start := (step.thread, canonical(step.value))) in starts
            starts.append(start)
        if not is_again.get(step.thread):
            yield from (call for event in events if event["event"] == "effects" for call in event["calls"])


def has_repeat(run: Run) -> bool:
    effects = [receipt.id for receipt in run.results[-1].written]
    return len(set(effects)) < len(effects)


def asks_again_before_repeat(run: Run, effects: Sequence[str]) -> bool:
    """Return whether a call is repeated after a repeated model request, which may have caused it."""
    seen: set[str] = set()
    asked_again = False
    for call in (call for step in run.results for part in step.racers or [step] for call in part.calls):
        text = re.sub(GENERATED, "", canonical([call.kind, call.name, call.sent]))
        if text in seen and call.kind == "model":
            asked_again = True
        elif text in seen and call.name in effects and asked_again:
            return True
        seen.add(text)
    return False
