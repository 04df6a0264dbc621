"""Makes a scenario that shows a difference as short as it can be."""

from collections.abc import Callable, Iterator

from verify_claims._search.case import ANSWERS, REMOVED, Case
from verify_claims._search.trial import Trial

_MOST_WORK = 1500
_ESSENTIAL = ("run", "resume", "edit", "inspect", "if-used")


def size(trial: Trial) -> tuple[int, int, int]:
    return len(trial.case.steps), len(list(trial.case.answers())), len(trial.case.text)


def shrink(trial: Trial, attempt: Callable[[Case], Trial | None]) -> Trial:
    """`attempt` returns the trial of a case that still shows the difference."""
    tried, work = set[str](), 0
    while work < _MOST_WORK:
        case = next((one for one in _smaller(trial.case) if one.text not in tried), None)
        if case is None:
            break
        tried.add(case.text)
        work += trial.work
        if (found := attempt(case)) and size(found) < size(trial):
            trial = found
    return trial


def _smaller(case: Case) -> Iterator[Case]:
    steps = case.steps
    yield from (case.edited(("steps",), steps[:count]) for count in range(1, len(steps)))
    for index in reversed(range(len(steps) if len(steps) > 1 else 0)):
        if index or (isinstance(steps[1], dict) and steps[1].get("run") is not None):
            yield case.edited(("steps",), [*steps[:index], *steps[index + 1 :]])
    yield from _with_fewer_answers(case)
    for index, step in enumerate(steps):
        for name in step if isinstance(step, dict) else ():
            if name not in _ESSENTIAL and not (name == "stream" and "subgraphs" in step):
                yield case.edited(("steps", index, name), REMOVED)
            if name in ("stream", "inspect") and isinstance(step[name], list) and step[name][1:]:
                yield from (case.edited(("steps", index, name), one) for one in step[name])
            if name == "resume":
                yield from (case.edited(("steps", index, name), answer) for answer in (False, True))
            if isinstance(step[name], dict) and len(step[name]) > 1:
                yield from (case.edited(("steps", index, name, key), REMOVED) for key in step[name])


def _with_fewer_answers(case: Case) -> Iterator[Case]:
    for kind in (*ANSWERS, "raises"):
        yield from (case.edited((kind, place), REMOVED) for place in case.data.get(kind, {}))
    for kind in ANSWERS:
        for place, entries in case.data.get(kind, {}).items():
            for length in dict.fromkeys([len(entries) // 2, len(entries) - 1]):
                yield case.edited((kind, place), entries[:length])
    for path, entry in case.answers():
        yield case.edited(path, REMOVED)
        for index in range(len(calls) if len(calls := entry.get("tool-calls", ())) > 1 else 0):
            yield case.edited((*path, "tool-calls"), [*calls[:index], *calls[index + 1 :]])
