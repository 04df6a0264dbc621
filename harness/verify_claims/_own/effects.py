"""Which calls of a tool are one action.

The sink knows a call by the tool's name and its exact arguments, which is all that a keyed destination has to
go by. A repeat may carry a new id or time, and a graph may mean to make two calls that look alike. So the
actions are learnt from undisturbed runs.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from verify_claims._durability.history import History
from verify_claims._judging.values import canonical
from verify_claims._own.masking import GENERATED
from verify_claims._own.observing import Run
from verify_claims._own.turns import Turn
from verify_claims._results import Receipt


@dataclass(frozen=True)
class Actions:
    erratic: tuple[str, ...] = ()
    """The tools whose arguments differ from run to run in more than ids and times."""
    several: dict[str, int] = field(default_factory=dict)
    """The calls that look alike, with how many of them the graph means to make."""
    identical: tuple[str, ...] = ()
    """Those of them that are sometimes the same in every argument."""

    def look(self, call: str) -> str:
        return _tool(call) if _tool(call) in self.erratic else re.sub(GENERATED, "…", call)

    def named(self, receipts: list[Receipt]) -> list[Receipt]:
        """Each under the id of its action, so two with one id are a repeat."""
        numbers: dict[str, int] = {}
        made, named = Counter[str](), []
        for receipt in receipts:
            look = self.look(receipt.id)
            if look in self.identical or receipt.id not in numbers:
                numbers[receipt.id] = made[look] % self.several.get(look, 1) + 1
                made[look] += 1
            action = f"{look}, call {numbers[receipt.id]}" if look in self.several else look
            named.append(receipt.model_copy(update={"id": action}))
        return named


def learn(usual: list[Run], turns: Sequence[Turn]) -> Actions:
    """`usual` are two undisturbed runs of `turns`."""
    calls, other_calls = (list(_meant(run, turns)) for run in usual)
    one, two = (Counter(map(Actions().look, made)) for made in (calls, other_calls))
    erratic = tuple(sorted({_tool(look) for look in (one - two) + (two - one)}))
    look = Actions(erratic).look
    several = {key: count for key, count in Counter(map(look, calls)).items() if count > 1}
    identical = {look(call) for call, count in Counter(calls).items() if count > 1}
    return Actions(erratic, several, tuple(sorted(identical)))


def _tool(call: str) -> str:
    return call.partition(" ")[0]


def _meant(run: Run, turns: Sequence[Turn]) -> Iterator[str]:
    """The calls of the nodes that finished. A request that is sent a second time means nothing new."""
    starts: list[tuple[str, str]] = []
    is_again: dict[str, bool] = {}
    for turn, events in zip(turns, run.by_step, strict=True):
        if turn.verb == "run":
            is_again[turn.thread] = (start := (turn.thread, canonical(turn.value))) in starts
            starts.append(start)
        if not is_again.get(turn.thread):
            yield from (call for event in events if event["event"] == "effects" for call in event["calls"])


def has_repeat(history: History) -> bool:
    actions = [receipt.id for receipt in history.steps[-1].written]
    return len(set(actions)) < len(actions)


def asks_again_before_repeat(history: History, effects: Sequence[str]) -> bool:
    """Whether a call is repeated after the model was asked again, and so perhaps at the model's word."""
    seen: set[str] = set()
    asked_again = False
    for call in (call for step in history.steps for part in step.racers or [step] for call in part.calls):
        text = re.sub(GENERATED, "", canonical([call.kind, call.name, call.sent]))
        if text in seen and call.kind == "model":
            asked_again = True
        elif text in seen and call.name in effects and asked_again:
            return True
        seen.add(text)
    return False
