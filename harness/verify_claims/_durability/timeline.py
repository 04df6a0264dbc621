"""A history in words, one line for each step."""

from collections.abc import Iterator

from verify_claims._durability.history import History, Taken
from verify_claims._judging import wording
from verify_claims._judging.values import brief
from verify_claims._results import Seen, Step
from verify_claims._running.observing import summed
from verify_claims._wording import counted

_MAX_EVENTS = 40


def sink_counts(seen: Seen) -> str:
    return f"{counted(seen.attempts or 0, 'attempt')}, {counted(seen.receipts or 0, 'receipt')}"


def lines(history: History) -> list[str]:
    effects = bool(history.steps[-1].attempts)
    return [
        f"{_request(one)}: {_response(history, one)}."
        + (f" Sink: {sink_counts(one.step)}." if effects else "")
        for one in history.taken
    ]


def _request(one: Taken) -> str:
    action, text = one.action, str(one.action)
    if action.verb == "retry" and one.sent.verb != "recover":
        text += f" (the {one.sent} is sent again)"
    elif action.again:
        text += " again, as the request was lost"
    elif action.value is not None and action.verb not in ("run", "stream", "damage"):
        text += f" {brief(action.value, 120)}"
    text += f", the others released when the first is in {action.during}" if action.during else ""
    text += f" on the thread {brief(action.thread)}" if action.thread != "main" else ""
    return text + (f" on {one.step.target}" if one.step.target else "")


def _response(history: History, one: Taken) -> str:
    step = one.step
    if step.skipped:
        return f"skipped, as the run has not {one.action.only_if}"
    if step.damaged is not None:
        how = "cut by half" if one.action.value == "truncate" else "emptied"
        return f"{counted(step.damaged, 'file')} {how}"
    if step.racers:
        return " | ".join(
            f"process {number}: " + "; ".join([*_events(racer), f"it {wording.ending(summed([racer]))}"])
            for number, racer in enumerate(step.racers, 1)
        )
    if step.pending is not None:
        return "the thread is pending" if step.pending else "nothing is pending"
    return "; ".join([*_events(step), f"it {wording.ending(history.observation, history.index(one))}"])


def _events(step: Step) -> Iterator[str]:
    texts: list[str] = []
    for event in step.timeline:
        if event.what == "finished" and texts[-1:] == [f"{event.node} starts"]:
            texts[-1] = f"{event.node} runs"
            continue
        texts.append(
            {
                "entered": f"{event.node} starts",
                "finished": f"{event.node} returns",
                "raised": f"{event.node} raises {event.detail}",
                "committed": f"the sink commits {event.detail}",
                "deduplicated": f"the sink already has {event.detail}",
            }.get(event.what, event.detail)
        )
    if len(texts) > _MAX_EVENTS:
        texts[_MAX_EVENTS // 2 : -_MAX_EVENTS // 2] = ["…"]
    yield from texts
