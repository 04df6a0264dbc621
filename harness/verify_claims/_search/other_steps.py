"""The follow-ups that look at streams and history, and that go back to an earlier checkpoint."""

from collections.abc import Iterator
from typing import Any

from verify_claims._search.case import DEPLOY, REMOVED, Case
from verify_claims._search.survey import Survey
from verify_claims._search.trial import Trial

_ORDINARY = ["values", "updates", "messages", "custom"]
_IF_USED = {"if-used": True}


def streams(trial: Trial, survey: Survey) -> Case | None:
    """Stream the four ordinary modes, and read the thread back after each step."""
    steps = list(_requests(trial, {"stream": _ORDINARY}))
    if not _persists(survey):
        return _case(trial, survey, [*steps, {"inspect": ["drawing"]} | _IF_USED])
    reads = [{"inspect": ["interrupts"]} | _IF_USED] * (len(steps) - 1)
    reads.append({"inspect": ["interrupts", "history", "drawing"]} | _IF_USED)
    return _case(trial, survey, [one for pair in zip(steps, reads, strict=True) for one in pair])


def streams_with_subgraphs(trial: Trial, survey: Survey) -> Case | None:
    offered = [side.structure.get("modes", ()) for side in survey.sides]
    modes = [one for one in (*_ORDINARY, "debug", "tasks", "checkpoints") if all(one in m for m in offered)]
    return _case(trial, survey, list(_requests(trial, {"stream": modes, "subgraphs": True})))


def callback_events(trial: Trial, survey: Survey) -> Case | None:
    return _case(trial, survey, list(_requests(trial, {"stream": "events"})))


def resume_by_checkpoint(trial: Trial, survey: Survey) -> Case | None:
    steps, results = list(_requests(trial, {})), trial.runs[0].results
    later = [n for n in range(1, len(steps)) if results[n - 1].outcome == "paused" and _resumes(steps[n])]
    steps = [step | {"checkpoint": "latest"} if n in later else step for n, step in enumerate(steps)]
    return _case(trial, survey, steps) if later and _persists(survey) else None


def time_travel(trial: Trial, survey: Survey) -> Case | None:
    return _travel(trial, survey, in_subgraph=False)


def time_travel_in_subgraph(trial: Trial, survey: Survey) -> Case | None:
    return _travel(trial, survey, in_subgraph=True)


def _travel(trial: Trial, survey: Survey, *, in_subgraph: bool) -> Case | None:
    """Replay from before a node in the middle, and then fork there with a value of the input."""
    ran = [[entry.node for step in run.results for entry in step.entries] for run in trial.runs]
    nodes = [node for node in ran[0] if ("/" in node) == in_subgraph and node in ran[-1]]
    if not nodes or not _persists(survey) or trial.runs[0].observed.error:
        return None
    before = {"checkpoint": {"before": nodes[len(nodes) // 2]}} | _IF_USED
    given = trial.played.steps[0].get("run")
    plain = [item for item in given.items() if _is_scalar(item[1])] if isinstance(given, dict) else []
    fork = [{"edit": dict(plain[:1])} | before, {"run": None, "checkpoint": "latest"}]
    return _case(trial, survey, [*trial.played.steps, {"run": None} | before, *fork])


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _resumes(step: dict[str, Any]) -> bool:
    return "resume" in step or step.get("run", ...) is None


def _requests(trial: Trial, options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield the trial's steps, with the options on each run and resume."""
    steps: list[Any] = trial.played.steps
    for step in ({"run": None} if one == "resume" else one for one in steps):
        if options and step.keys() & {"run", "resume"}:
            yield {key: part for key, part in step.items() if key != "subgraphs"} | options | _IF_USED
        else:
            yield step


def _persists(survey: Survey) -> bool:
    return all(side.structure.get("checkpointer") for side in survey.sides)


def _case(trial: Trial, survey: Survey, steps: list[Any]) -> Case | None:
    """Only an adapter that names its stream modes takes these steps."""
    is_able = all("modes" in side.structure for side in survey.sides)
    return trial.played.edited(("steps",), steps).edited((DEPLOY,), REMOVED) if is_able else None


MAKERS = (
    streams,
    resume_by_checkpoint,
    streams_with_subgraphs,
    time_travel,
    time_travel_in_subgraph,
    callback_events,
)
