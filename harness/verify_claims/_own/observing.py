"""One run of a user's graph, read from its journal."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from verify_claims._durability.history import History
from verify_claims._errors import NoVerdict
from verify_claims._judging.values import brief, canonical
from verify_claims._models.chat import Reply, Request
from verify_claims._models.recording import Recorded, RecordedCall, RecordedRun
from verify_claims._own.masking import Masks, Sample
from verify_claims._results import Call, Entry, Exchange, NodeError, Observation, Step
from verify_claims._running.observing import summed
from verify_claims_worker.protocol import Message

# What a client sends when it was told nothing, which releases spell out or leave out as they please.
_DEFAULTS = {"n": 1, "logprobs": False, "stop": [], "tool_choice": "auto"}
_ADVICE = {
    "a write": "An app may write only in the copy of its folder, in HOME and in TMPDIR. "
    "Point the path there, for example with a relative path in --env.",
    "a read": "Your home folder is hidden from the app. To let it read a path there, give --allow-read PATH.",
    "a signal": "An app may signal only the processes that it started.",
}
_STUB_OR_ALLOW = (
    "Checks run offline. If a tool did that, stub it with --tools. "
    "To reach a test service, give --allow HOST:PORT."
)


@dataclass(frozen=True)
class Run:
    observed: Observation
    journal: list[Message] = field(repr=False)
    history: History | None = field(default=None, repr=False)
    """Where each step had a process of its own."""
    unmasked: Observation | None = field(default=None, repr=False)

    def events(self, name: str) -> list[Message]:
        return [entry for entry in self.journal if entry["event"] == name]

    @property
    def by_step(self) -> list[list[Message]]:
        return _by_step(self.journal)

    @property
    def sample(self) -> Sample:
        """All the data in it that is compared, and when it ran."""
        times = [entry["at"] for entry in self.journal if entry.get("at")]
        data = [self.observed.model_dump(), [event["lists"] for event in self.events("returned")]]
        return Sample(data, (min(times), max(times)))

    @property
    def refusals(self) -> Iterator[tuple[Message, tuple[int, int]]]:
        """Each refused attempt or unserved request, with its step and how many nodes had begun in that step.

        The event log of steps that each have a process does not tell the step, so all count as the first.
        """
        step = entered = 0
        for event in self.journal:
            if event["event"] in ("refused", "unserved"):
                yield event, (0, 0) if self.history else (step, entered)
            elif event["event"] == "step":
                step, entered = step + 1, 0
            entered += event["event"] == "entered"

    def masked(self, mask: Callable[[Any], Any]) -> "Run":
        journal = [e | {"lists": mask(e["lists"])} if e["event"] == "returned" else e for e in self.journal]
        return Run(
            Observation.model_validate(mask(self.observed.model_dump())), journal, self.history, self.observed
        )

    @property
    def recorded(self) -> RecordedRun:
        return RecordedRun(
            exchanges=[Recorded.model_validate(event) for event in self.events("model") if "reply" in event],
            tools=[RecordedCall.model_validate(event) for event in self.events("gave")],
        )

    @property
    def lacks(self) -> list[str]:
        """Each request that the recording or the stubs have no answer to."""
        calls = [
            f"the {'stubs lack' if call['stubbed'] else 'recording lacks'} the call of {call['name']} with "
            + brief(call["arguments"])
            + (f". The nearest has {brief(call['nearest'])}" if call["nearest"] is not None else "")
            for call in self.events("lacking")
        ]
        return [*calls, *(event["lacking"] for event in self.events("model") if "lacking" in event)]

    @property
    def beats(self) -> list[list[Message]]:
        """What the nodes returned that ran at the same time as others."""
        beats = defaultdict(list)
        for event in self.events("returned"):
            beats[event["beat"]].append(event)
        return [beat for name, beat in beats.items() if name and len(beat) > 1]

    @property
    def got_nowhere(self) -> bool:
        moves = [
            step for step in self.observed.steps if step.action.partition(" ")[0] not in ("inspect", "edit")
        ]
        return (
            bool(moves) and moves[0].error is not None and all(step.error or not step.runs for step in moves)
        )


def masked(sides: list[list[Run]], earlier: Any = None) -> tuple[list[list[Run]], set[str]]:
    """Return each side's runs with placeholders for generated ids and times, and which kinds were masked."""
    masks = Masks([[run.sample for run in runs] for runs in sides], earlier)
    return [
        [run.masked(masks.of_run(side, number)) for number, run in enumerate(runs)]
        for side, runs in enumerate(sides)
    ], masks.used


def refusal_advice(attempt: str) -> str:
    return next((advice for start, advice in _ADVICE.items() if attempt.startswith(start)), _STUB_OR_ALLOW)


def racing_items(runs: list[Run]) -> dict[str, list[set[str]]]:
    """For each key, the groups of items that concurrent nodes appended."""
    groups: dict[str, list[set[str]]] = defaultdict(list)
    for beat in (beat for run in runs for beat in run.beats):
        for key, writers in Counter(key for event in beat for key in event["lists"]).items():
            group = {canonical(item) for event in beat for item in event["lists"].get(key, ())}
            if writers > 1 and group not in groups[key]:
                groups[key].append(group)
    return groups


def _by_step(journal: list[Message]) -> list[list[Message]]:
    ends = [index for index, entry in enumerate(journal) if entry["event"] == "step"]
    return [journal[start + 1 : end + 1] for start, end in zip([-1, *ends], ends, strict=False)]


def read_run(journal: list[Message], actions: list[str], bookkeeping: str | None) -> Run:
    parts = zip(actions, _by_step(journal), strict=True)
    steps = [read_step(action, part, bookkeeping) for action, part in parts]
    exchanges = [
        Exchange(prompt=Request(**event["request"]).prompt, reply=event["reply"]["text"])
        for event in journal
        if event["event"] == "model" and "reply" in event
    ]
    return Run(summed(steps, exchanges=exchanges), journal)


def read_step(action: str, events: list[Message], bookkeeping: str | None) -> Step:
    """Raises NoVerdict where the environment, not the graph, made it go wrong."""
    (end,) = (event for event in events if event["event"] == "step")
    result, set_aside = end["result"], set[str]()

    def declared(state: Any) -> Any:
        if not isinstance(state, dict):
            return state
        own = {key for key in state if bookkeeping and re.fullmatch(bookkeeping, key)}
        set_aside.update(own)
        return {key: value for key, value in state.items() if key not in own}

    entries: list[Entry] = []
    calls: list[Call] = []
    for event in events:
        if event["event"] == "entered":
            entries.append(Entry(node=event["node"], state=declared(event["state"])))
        elif event["event"] == "model":
            calls.append(_request(event, len(entries)))
        elif event["event"] == "gave":
            facts = {"name": event["name"], "sent": event["arguments"], "received": event["result"]}
            calls.append(Call(kind="tool", after=len(entries), **facts))
    raised = [event for event in events if event["event"] == "raised"]
    step = Step(
        action=action,
        outcome=result["outcome"],
        state=declared(result.get("state") or {}),
        events=None if result.get("events") is None else [declared(event) for event in result["events"]],
        set_aside=sorted(set_aside),
        runs=dict(Counter(entry.node for entry in entries)),
        entries=entries,
        calls=calls,
        pauses=result.get("pauses", []),
        node_errors=[NodeError(node=e["node"], attempt=e["attempt"], **e["error"]) for e in raised],
        error=result.get("error"),
        account=result.get("account", {}),
        seconds=end["seconds"],
    )
    _blame_environment(step, events)
    return step


def _request(event: Message, after: int) -> Call:
    request = Request(**event["request"])
    parameters = {
        "max_tokens" if name == "max_completion_tokens" else name: value
        for name, value in request.parameters.items()
        if name != "stream_options" and value is not None and value != _DEFAULTS.get(name)
    }
    sent = {name: part for name, part in request.conversation().items() if part != []} | parameters
    reply = Reply(**event.get("reply", {}))
    calls = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls]
    return Call(kind="model", name="model", after=after, sent=sent, received=calls or reply.text)


def _blame_environment(step: Step, events: list[Message]) -> None:
    failures = [failure for failure in (*step.node_errors, step.error) if failure]
    refused = list(dict.fromkeys(event["attempt"] for event in events if event["event"] == "refused"))
    for failure in failures:
        if failure.needs:
            raise NoVerdict(f'the run needs "{failure.needs}": give --project, or add it to the target.')
    if failures and (unserved := [event["why"] for event in events if event["event"] == "unserved"]):
        raise NoVerdict(f"the run failed after a request got no reply: {unserved[0]}")
    if failures and refused:
        attempts = f"{' and '.join(refused)} {'were' if refused[1:] else 'was'} refused"
        advice = " ".join(dict.fromkeys(map(refusal_advice, refused)))
        raise NoVerdict(f"the run failed after {attempts}. {advice}")
