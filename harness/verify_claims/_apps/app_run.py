"""One run of an app, and what its event log shows."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from verify_claims._apps import web_doubts
from verify_claims._apps.masks import Masks, Sample
from verify_claims._engine import run as engine
from verify_claims._engine.reader import combine_steps, read_step, split_by_step
from verify_claims._errors import NoVerdict
from verify_claims._models.chat import Request
from verify_claims._models.recording import Recorded, RecordedCall, RecordedRun
from verify_claims._models.web import WebExchange
from verify_claims._results import Exchange, Observation
from verify_claims._results import Step as StepResult
from verify_claims._results.values import brief, canonical
from verify_claims._running.events import (
    ModelRequest,
    Refused,
    Returned,
    ToolResult,
    ToolResultMissing,
    select,
)
from verify_claims._scenarios.step import Step
from verify_claims_worker.protocol import Message

_ADVICE = {
    "a write": "An app may write only in the copy of its folder, in HOME and in TMPDIR. "
    "Point the path there, for example with a relative path in --env.",
    "a read": "Your home folder is hidden from the app. To let it read a path there, give --allow-read PATH.",
    "a signal": "An app may signal only the processes that it started.",
}
_STUB_OR_ALLOW = (
    "Checks run offline. Stub the tool, or the function by its dotted name, with --tools. "
    "To reach a test service, give --allow HOST:PORT."
)


@dataclass(frozen=True, eq=False)
class AppRun(engine.Run):
    unmasked: Observation | None = field(default=None, repr=False)

    @classmethod
    def of(cls, run: engine.Run) -> "AppRun":
        return cls(run.target, run.observed, run.log, run.taken)

    @property
    def fault_problem(self) -> str | None:
        """Describe a fault that never happened. That proves nothing, and is most likely a misspelt node."""
        nodes = ", ".join(self.observed.runs) or "no node"
        return (
            self.untriggered_fault
            and f"{self.untriggered_fault}. Check the node's name. The steps ran: {nodes}"
        )

    @property
    def sample(self) -> Sample:
        """Return all the data that is compared, and when the run took place."""
        times = [event["at"] for event in self.log if event.get("at")]
        data = [self.observed.model_dump(), [event["lists"] for event in select(self.log, Returned)]]
        return Sample(data, (min(times), max(times)))

    @property
    def refusals(self) -> Iterator[tuple[Message, tuple[int, int]]]:
        """Yield each refused attempt or unserved request, with its step and how many nodes had begun in it.

        The event log of steps that each have a process does not tell the step, so all count as the first.
        """
        step = entered = 0
        for event in self.log:
            if event["event"] in ("refused", "unserved"):
                yield event, (0, 0) if self.taken else (step, entered)
            elif event["event"] == "step":
                step, entered = step + 1, 0
            entered += event["event"] == "entered"

    def masked(self, mask: Callable[[Any], Any]) -> "AppRun":
        log = [e | {"lists": mask(e["lists"])} if e["event"] == "returned" else e for e in self.log]
        observed = Observation.model_validate(mask(self.observed.model_dump()))
        return replace(self, observed=observed, log=log, unmasked=self.observed)

    @property
    def recorded(self) -> RecordedRun:
        return RecordedRun(
            exchanges=[
                Recorded.model_validate(event) for event in select(self.log, ModelRequest) if "reply" in event
            ],
            tools=[RecordedCall.model_validate(event) for event in select(self.log, ToolResult)],
            http=[
                WebExchange(**one) for one in self.events("http") if "reply" in one and "lacking" not in one
            ],
        )

    @property
    def lacks(self) -> list[str]:
        """Describe each request that the recording or the stubs have no answer to."""
        calls = [
            f"the {'stubs lack' if call['stubbed'] else 'recording lacks'} the call of {call['name']} with "
            + brief(call["arguments"])
            + (f". The nearest has {brief(call['nearest'])}" if call["nearest"] is not None else "")
            for call in select(self.log, ToolResultMissing)
        ]
        return [*calls, *(event["lacking"] for event in select(self.log, ModelRequest) if "lacking" in event)]

    @property
    def supersteps(self) -> list[list[Returned]]:
        """Return what the nodes returned, for each superstep that had several nodes."""
        supersteps = defaultdict(list)
        for event in select(self.log, Returned):
            supersteps[event["beat"]].append(event)
        return [events for name, events in supersteps.items() if name and len(events) > 1]

    @property
    def failed_without_progress(self) -> bool:
        active = [
            step for step in self.observed.steps if step.action.partition(" ")[0] not in ("inspect", "edit")
        ]
        return (
            bool(active)
            and active[0].error is not None
            and all(step.error or not step.runs for step in active)
        )


def mask_sides(sides: list[list[AppRun]]) -> tuple[list[list[AppRun]], set[str]]:
    """Return each side's runs with placeholders for generated ids and times, and which kinds were masked."""
    masks = Masks([[run.sample for run in runs] for runs in sides])
    return [
        [run.masked(masks.of_run(side, number)) for number, run in enumerate(runs)]
        for side, runs in enumerate(sides)
    ], masks.used


def refusal_advice(attempt: str) -> str:
    return next((advice for start, advice in _ADVICE.items() if attempt.startswith(start)), _STUB_OR_ALLOW)


def racing_items(runs: list[AppRun]) -> dict[str, list[set[str]]]:
    """Return, for each key, the groups of items that concurrent nodes appended."""
    groups: dict[str, list[set[str]]] = defaultdict(list)
    for events in (superstep for run in runs for superstep in run.supersteps):
        for key, writers in Counter(key for event in events for key in event["lists"]).items():
            group = {canonical(item) for event in events for item in event["lists"].get(key, ())}
            if writers > 1 and group not in groups[key]:
                groups[key].append(group)
    return groups


def observe(steps: Sequence[Step], log: list[Message], bookkeeping: str | None) -> Observation:
    """Read one process's event log. Raise NoVerdict if the environment, and not the app, made a step fail."""
    results = []
    for step, events in zip(steps, split_by_step(log), strict=True):
        results.append(
            read_step(
                str(step), events, lambda key: bookkeeping and re.fullmatch(bookkeeping, key), everywhere=True
            )
        )
        _check_environment(results[-1], events, log)
    exchanges = [
        Exchange(prompt=Request(**event["request"]).prompt, reply=event["reply"]["text"])
        for event in select(log, ModelRequest)
        if "reply" in event
    ]
    return combine_steps(results, exchanges=exchanges)


def _check_environment(step: StepResult, events: list[Message], log: list[Message]) -> None:
    failures = [failure for failure in (*step.node_errors, step.error) if failure]
    refused = list(dict.fromkeys(event["attempt"] for event in select(events, Refused)))
    for failure in failures:
        if failure.needs:
            advice = "give --project, or add it to the target."
            raise NoVerdict(f'the run needs "{failure.needs}": {advice}', failure)
    if failures and (unserved := [event["why"] for event in events if event["event"] == "unserved"]):
        raise NoVerdict(f"the run failed after a request got no reply: {unserved[0]}", failures[-1])
    if failures and refused:
        attempts = f"{' and '.join(refused)} {'were' if refused[1:] else 'was'} refused"
        clients = dict.fromkeys(web_doubts.name_client(dict(one), log) for one in select(events, Refused))
        advice = "".join(clients) + " ".join(dict.fromkeys(map(refusal_advice, refused)))
        raise NoVerdict(f"the run failed after {attempts}. {advice}", failures[-1])
