"""Describe observations and differences in words."""

from collections import Counter

from verify_claims._judging.order import Order
from verify_claims._results import Difference, Divergence, Entry, Harm, NodeError, Observation, Seen
from verify_claims._results.values import ABSENT, brief
from verify_claims._wording import capitalised, counted, times

OUTCOMES = {
    "completed": "completes",
    "failed": "fails",
    "paused": "pauses",
    "rejected": "is rejected at build",
    "killed": "is killed",
}


def swallowed(observed: Observation, step: int = -1) -> list[NodeError]:
    """Return the failures that ended a node for good, in a step whose caller got no error."""
    upto = observed.steps[: step % len(observed.steps) + 1]
    runs = sum((Counter(part.runs) for part in upto), Counter[str]())
    final = [error for error in upto[-1].node_errors if error.attempt == runs[error.node]]
    return [] if upto[-1].error else final


def ending(observed: Observation, step: int = -1) -> str:
    """Describe how a step ended, such as `fails with ValueError: no`."""
    seen = observed.steps[step]
    text = OUTCOMES[seen.outcome]
    if seen.error:
        text = "fails on import" if seen.outcome == "rejected" and seen.error.on_import else text
        return f"{text} with {str(seen.error).partition('. ')[0].rstrip('.')}"
    if hidden := swallowed(observed, step):
        return f"{text}, though {hidden[0].node} raised {hidden[0]}"
    return text


def in_step(observed: Observation, step: int) -> str:
    """Return a prefix such as `in step 2 (resume), `, or nothing for a run of one step."""
    return f"in step {step + 1} ({observed.steps[step].action}), " if len(observed.steps) > 1 else ""


def summary(observed: Observation) -> str:
    """Describe the run in a few words, for a table's cell."""
    text = OUTCOMES[observed.outcome]
    if observed.error:
        return f"{text}: {observed.error.type}"
    if hidden := swallowed(observed):
        return f"{text}, hiding {hidden[0].type}"
    if observed.events is not None:
        return f"{text} with {counted(len(observed.events), 'event')}"
    repeats = [f"{node} {times(count)}" for node, count in sorted(observed.runs.items()) if count > 1]
    state = ", ".join(f"{key} = {brief(value, 60)}" for key, value in observed.state.items())
    details = state if len(state) <= 70 else ", ".join(repeats[:3])
    return f"{text}: {details}" if details else text


def side(difference: Difference, value: object, run: Observation | None, limit: int = 200) -> str:
    """Describe one side of a difference as a clause, such as `j runs twice`."""
    name = difference.name
    match difference.aspect:
        case "outcome" if (
            run
            and run.steps[difference.step].events is not None
            and "paused" in (difference.expected, difference.observed)
        ):
            return "the stream shows a pause" if value == "paused" else "the stream shows no pause"
        case "outcome":
            return f"the run {ending(run, difference.step) if run else OUTCOMES[str(value)]}"
        case "runs":
            assert isinstance(value, int)
            return f"{name} runs {times(value)}" if value else f"{name} never runs"
        case "model" if name == "requests" and isinstance(value, int):
            return f"the model gets {counted(value, 'request')}"
        case "model" if name == "sent":
            return f"the model is sent {brief(value, limit)}"
        case "state" | "model" | "tool" | "http" | "pause" | "stream" | "error" | "store" | "record":
            return f"{name} is {brief(value, limit)}"
        case "events" if name:
            return f"{name} is last streamed as {brief(value, limit)}"
        case "events":
            return f"the stream gives {brief(value, limit) if value else 'nothing'}"
        case "saw":
            return f"{name} is given {brief(value, limit)}"
        case _:
            return _of_store_or_sink(difference, value, limit)


def _of_store_or_sink(difference: Difference, value: object, limit: int) -> str:
    if difference.aspect == "pending":
        if value is None:
            return "the framework does not report what is pending"
        return "the thread is pending" if value else "nothing is pending"
    if difference.aspect == "written" or not isinstance(value, int):
        held = brief(value, limit)
    else:
        held = counted(value, difference.aspect.removesuffix("s"))
    return f"the sink has {held}" + (f" for {difference.name}" if difference.name else "")


def harm(observed: Seen) -> Harm:
    return "loud" if observed.error else "silent"


def parting(
    reference: Observation, other: Observation, first: Difference, order: Order, names: tuple[str, str]
) -> Divergence:
    """Find the first divergence: a node run that only one side has, or else what the runs return."""
    step = first.step
    ours, theirs = reference.steps[step].entries, other.steps[step].entries
    left, right = _unmatched(ours, theirs, order), _unmatched(theirs, ours, order)
    lead = f"In step {step + 1}, " if len(reference.steps) > 1 else ""
    if not left and not right:
        text = (
            f"{lead}the nodes run alike. Then on {names[0]} {side(first, first.expected, reference)}, "
            f"and on {names[1]} {side(first, first.observed, other)}."
        )
        return Divergence(text=capitalised(text), step=step)
    on_reference = bool(left) and (not right or left[0] <= right[0])
    node = (ours[left[0]] if on_reference else theirs[right[0]]).node
    one = next((index for index in left if ours[index].node == node), None)
    two = next((index for index in right if theirs[index].node == node), None)
    if one is not None and two is not None:
        a, b = ours[one].state, theirs[two].state
        key = next(
            k for k in [*a, *b] if order.sorted({k: a.get(k, ABSENT)}) != order.sorted({k: b.get(k, ABSENT)})
        )
        text = (
            f"{_run_of(ours, one)} finds {key} {brief(a.get(key, ABSENT))} on {names[0]}, "
            f"and {brief(b.get(key, ABSENT))} on {names[1]}."
        )
    elif one is not None:
        text = f"{_run_of(ours, one)} happens on {names[0]}, and not on {names[1]}."
    else:
        text = f"{_run_of(theirs, two or 0)} happens on {names[1]}, and not on {names[0]}."
    text = lead + text
    return Divergence(text=capitalised(text), step=step, reference_entry=one, target_entry=two)


def _run_of(entries: list[Entry], index: int) -> str:
    node = entries[index].node
    return f"run {sum(entry.node == node for entry in entries[: index + 1])} of {node}"


def _unmatched(entries: list[Entry], others: list[Entry], order: Order) -> list[int]:
    available = Counter((entry.node, order.sorted(entry.state)) for entry in others)
    unmatched = []
    for index, entry in enumerate(entries):
        key = (entry.node, order.sorted(entry.state))
        available[key] -= 1
        if available[key] < 0:
            unmatched.append(index)
    return unmatched
