"""Follow-ups in which the reference saves a thread, and the other side goes on with it."""

from collections.abc import Callable
from functools import partial

from verify_claims._search.case import DEPLOY, Case
from verify_claims._search.survey import Survey
from verify_claims._search.trial import Trial, is_resume

_MOST_PAUSES = 3
_STAND_INS = {"server", "substitute"}


def _at_pause(number: int, trial: Trial, survey: Survey) -> Case | None:
    answers = [index for index, step in enumerate(trial.played.steps) if is_resume(step)]
    if number >= len(answers) or not _persists(trial):
        return None
    return trial.played.edited((DEPLOY,), answers[number])


def _between_turns(trial: Trial, survey: Survey) -> Case | None:
    case, results = trial.played, trial.runs[0].results
    turns = [index for index, step in enumerate(case.steps) if isinstance(step, dict) and "run" in step]
    if not turns or not _persists(trial):
        return None
    if later := [index for index in turns[1:] if results[index - 1].outcome == "completed"]:
        return case.edited((DEPLOY,), later[-1])
    if results[-1].outcome != "completed":
        return None
    return case.edited(("steps",), [*case.steps, case.steps[turns[0]]]).edited((DEPLOY,), len(case.steps))


def _persists(trial: Trial) -> bool:
    """Return whether the reference's threads outlive its process, for the other side to read."""
    kinds = [next((event["kind"] for event in run.events("storage")), None) for run in trial.runs]
    if None in kinds or kinds[0] == "memory" or DEPLOY in trial.played.data:
        return False
    # What stands in for a database has a format of its own, which no real saver reads or writes.
    return kinds[-1] in (kinds[0], "memory") or not _STAND_INS.intersection(kinds)


MAKERS: list[Callable[[Trial, Survey], Case | None]] = [
    *(partial(_at_pause, number) for number in range(_MOST_PAUSES)),
    _between_turns,
]
