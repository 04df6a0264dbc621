"""Turn a job's event log into the results of its steps."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from verify_claims._results import Call, Entry, NodeError, Observation, Seen
from verify_claims._results import Step as StepResult
from verify_claims._running.events import Entered, ModelRequest, Raised, StepEnded, ToolResult, select
from verify_claims_worker.protocol import Message

# What a client sends when it was told nothing. Releases differ in whether they spell these out.
_DEFAULT_PARAMETERS = {"n": 1, "logprobs": False, "stop": [], "tool_choice": "auto"}


def split_by_step(log: list[Message]) -> list[list[Message]]:
    """Return the events of each step. What a node does after the last step counts with that step."""
    ends = [index + 1 for index, event in enumerate(log) if event["event"] == "step"]
    return [
        log[start:end] for start, end in zip([0, *ends], [*ends[:-1], len(log)][: len(ends)], strict=False)
    ]


def read_step(
    label: str, events: list[Message], is_bookkeeping: Callable[[str], object], *, everywhere: bool
) -> StepResult:
    """Return a step's result without the framework's bookkeeping keys in its state.

    With `everywhere`, those keys are also removed from streamed events and from the states given to nodes.
    """
    (end,) = select(events, StepEnded)
    result, set_aside = end["result"], set[str]()

    def clean(state: Any, applies: bool = everywhere) -> Any:
        if not applies or not isinstance(state, dict):
            return state
        set_aside.update(filter(is_bookkeeping, state))
        return {key: value for key, value in state.items() if key not in set_aside}

    entries = [Entry(node=event["node"], state=clean(event["state"])) for event in select(events, Entered)]
    streamed = result.get("events")
    return StepResult(
        action=label,
        outcome=result["outcome"],
        state=clean(dict(result.get("state") or {}), True),
        events=list(map(clean, streamed)) if isinstance(streamed, list) else streamed,
        set_aside=sorted(set_aside),
        runs=dict(Counter(entry.node for entry in entries)),
        entries=entries,
        calls=_read_calls(events),
        pauses=result.get("pauses", []),
        surfaces=result.get("surfaces", {}),
        if_used=result.get("if_used", False),
        node_errors=[
            NodeError(node=e["node"], attempt=e["attempt"], **e["error"]) for e in select(events, Raised)
        ],
        error=result.get("error"),
        account=end.get("account", result.get("account", {})),
        seconds=end["seconds"],
    )


def combine_steps(steps: list[StepResult], **more: Any) -> Observation:
    """Return the last step's result, with the node runs, errors and time of all the steps."""
    last = {name: value for name, value in steps[-1] if name in Seen.model_fields}
    totals = {
        "runs": dict(sum((Counter(step.runs) for step in steps), Counter[str]())),
        "node_errors": [error for step in steps for error in step.node_errors],
        "seconds": sum(step.seconds for step in steps),
    }
    return Observation(**last | totals, steps=steps, **more)


def _read_calls(events: list[Message]) -> list[Call]:
    calls, entered = [], 0
    for event in events:
        entered += event["event"] == "entered"
        calls += [_read_request(request, entered) for request in select([event], ModelRequest)]
        calls += [
            Call(
                kind="tool", name=tool["name"], after=entered, sent=tool["arguments"], received=tool["result"]
            )
            for tool in select([event], ToolResult)
        ]
        if event["event"] == "http":
            calls.append(Call(kind="http", name="http", after=entered, sent=event["request"]))
        if event["event"] == "store":
            calls.append(Call(kind="store", name=event["name"], after=entered, sent=event["sent"]))
    return calls


def _read_request(event: ModelRequest, after: int) -> Call:
    from verify_claims._models.chat import Reply, Request  # only apps log these, and the import takes time

    request, reply = Request(**event["request"]), Reply(**event.get("reply", {}))
    parameters = {
        "max_tokens" if name == "max_completion_tokens" else name: value
        for name, value in request.parameters.items()
        if name != "stream_options" and value is not None and value != _DEFAULT_PARAMETERS.get(name)
    }
    sent = {name: part for name, part in request.conversation().items() if part != []} | parameters
    calls = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls]
    return Call(kind="model", name="model", after=after, sent=sent, received=calls or reply.text)
