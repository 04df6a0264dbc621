"""Describe a run in words: a line for each step, or one clause for an issue's title."""

from collections.abc import Iterator

from verify_claims._engine.reader import combine_steps
from verify_claims._engine.run import Run, TakenStep
from verify_claims._judging import wording
from verify_claims._results import Seen
from verify_claims._results import Step as StepResult
from verify_claims._results.values import brief
from verify_claims._wording import counted

_MAX_EVENTS = 40
_DONE = {
    "resume": "a new process resumes the run",
    "rewind": "an earlier checkpoint is resumed",
    "retry": "the run is retried",
    "edit": "the state is edited",
    "inspect": "a new process inspects the thread",
}


def sink_counts(seen: Seen) -> str:
    return f"{counted(seen.attempts or 0, 'attempt')}, {counted(seen.receipts or 0, 'receipt')}"


def lines(run: Run) -> list[str]:
    effects = bool(run.results[-1].attempts)
    return [
        f"{_request(taken)}: {_response(run, taken)}."
        + (f" Sink: {sink_counts(taken.result)}." if effects else "")
        for taken in run.taken
    ]


def describe_steps(run: Run) -> str:
    """Return what was done to the run, such as `pay raises after its write and the run is retried`."""
    clauses: list[str] = []
    for clause in (clause for taken in run.executed for clause in _clauses(taken)):
        clauses.append(f"{clause} again" if clause in clauses else clause)
    if clauses[1:] and clauses[0] == _DONE["resume"]:  # that resume only leads up to the step in question
        del clauses[0]
    *first, last = dict.fromkeys(clauses or ["the graph runs once"])
    return f"{', '.join(first)} and {last}" if first else last


def _clauses(taken: TakenStep) -> Iterator[str]:
    step = taken.step
    where = f" on {taken.result.target}" if taken.result.target else ""
    if step.verb == "race":
        yield f"{len(step.value)} processes resume the run at once{where}"
    elif step.verb == "damage":
        yield f"the store's files are {'truncated' if step.value == 'truncate' else 'emptied'}"
    elif step.verb in _DONE:
        yield _DONE[step.verb] + where
    elif where:
        yield f"the run starts{where}"
    if fault := step.fault:
        moment = {"before": "at its start", "after-effect": "after its write", "after": "at its end"}[
            fault.at
        ]
        yield f"{fault.node} {'is killed' if fault.how == 'kill' else 'raises'} {moment}"


def _request(taken: TakenStep) -> str:
    step, text = taken.step, str(taken.step)
    if step.verb == "retry" and taken.sent.verb != "recover":
        text += f" (the {taken.sent} is sent again)"
    elif step.again:
        text += " again, as the request was lost"
    elif step.has_answer or step.verb in ("edit", "race"):
        text += f" {brief(step.value, 120)}"
    text += f", the others released when the first is in {step.during}" if step.during else ""
    text += f" on the thread {brief(step.thread)}" if step.thread != "main" else ""
    return text + (f" on {taken.result.target}" if taken.result.target else "")


def _response(run: Run, taken: TakenStep) -> str:
    result = taken.result
    if result.skipped:
        return f"skipped, as the run has not {taken.step.only_if}"
    if result.damaged is not None:
        how = "cut by half" if taken.step.value == "truncate" else "emptied"
        return f"{counted(result.damaged, 'file')} {how}"
    if result.racers:
        return " | ".join(
            f"process {number}: "
            + "; ".join([*_events(racer), f"it {wording.ending(combine_steps([racer]))}"])
            for number, racer in enumerate(result.racers, 1)
        )
    if result.pending is not None:
        return "the thread is pending" if result.pending else "nothing is pending"
    return "; ".join([*_events(result), f"it {wording.ending(run.observed, run.index(taken))}"])


def _events(result: StepResult) -> Iterator[str]:
    texts: list[str] = []
    for event in result.timeline:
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
