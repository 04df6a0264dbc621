"""Tells how to get a difference: what the app was given, and the line where the sides part."""

import itertools
from collections.abc import Iterator
from typing import Any

from verify_claims._files.json_paths import Path
from verify_claims._results import Story
from verify_claims._results.values import brief
from verify_claims._search import step_sentences
from verify_claims._search.case import DEPLOY
from verify_claims._search.causes import Cause, diverging_nodes
from verify_claims._search.player import OUTSIDE_NODES
from verify_claims._search.survey import Survey
from verify_claims._search.trial import Trial

_WIDTH = 240
_EVENTS = {"model": "replies", "http": "http"}


def tell(trial: Trial, cause: Cause, count: int, survey: Survey) -> Story:
    facts: dict[str, Any] = {}
    if cause.line and cause.is_removed:
        facts = {"reference_code": survey.reference.code.line(*cause.line), "file": cause.line[0]}
    elif cause.line:
        facts = {"file": cause.line[0], "line": cause.line[1], "code": survey.target.code.line(*cause.line)}
        if cause.line in survey.changes.edited:
            facts |= _changed_text(cause.line, survey)
    given, nodes = list(_sentences(trial)), _nodes_with(cause, survey) or diverging_nodes(trial)
    return Story(given=given, nodes=nodes, count=count, scenario=trial.played.data, **facts)


def _nodes_with(cause: Cause, survey: Survey) -> list[str]:
    """Return the nodes whose own function, or whose router, has the cause's line."""
    side = survey.reference if cause.is_removed else survey.target
    if cause.line is None:
        return []
    file, line = cause.line
    function = side.code.function_around(file, line)
    parts = [*side.structure["nodes"], *(one for one in side.structure["routes"] if one["conditional"])]
    here = [
        one
        for one in parts
        if one["file"] == file
        and (side.code.function_around(file, one["line"]) is function if function else one["line"] == line)
    ]
    return list(dict.fromkeys(one.get("name") or one["source"] for one in here))


def _changed_text(line: tuple[str, int], survey: Survey) -> dict[str, Any]:
    """Return the first line of a changed statement that differs, since the statement may be long."""
    new = survey.target.code.statement_at(*line)
    if (old := survey.changes.before.get(line)) is None or new is None:
        return {}
    for offset in range(new.last_line - new.line + 1):
        ours = survey.reference.code.line(old[0], old[1] + offset)
        if ours != (theirs := survey.target.code.line(line[0], line[1] + offset)):
            return {"line": line[1] + offset, "code": theirs, "reference_code": ours}
    return {}


def _sentences(trial: Trial) -> Iterator[str]:
    case, chosen = trial.case, dict(trial.case.answers())
    for name, how in case.data.get("raises", {}).items():
        calls = "its first call" if how.get("times") == 1 else "each call"
        yield f"The tool {name} raises {how['error']} at {calls}."
    for index, (step, paths) in enumerate(zip(case.steps, _asked_by_step(trial), strict=True)):
        if index == case.data.get(DEPLOY):
            yield f"{trial.runs[0].target} has saved the thread, and each side takes it up after a deploy."
        yield step_sentences.sentence(step, index)
        by_place = sorted((path for path in paths if path in chosen), key=lambda p: _first(p, paths))
        for (_, entry), run in itertools.groupby(by_place, lambda path: (path[:2], chosen[path])):
            yield _answer(list(run), entry)


def _first(path: Path, paths: list[Path]) -> int:
    return next(index for index, other in enumerate(paths) if other[:2] == path[:2])


def _asked_by_step(trial: Trial) -> list[list[Path]]:
    """Return the answers that each step asked for. Those that only the target asked for come last."""
    waiting = {kind: [s.path for s in trial.slots if s.path[0] == kind] for kind in _EVENTS.values()}
    steps: list[list[Path]] = [[] for _ in trial.case.steps]
    index = 0
    for event in trial.runs[0].log:
        if waiting.get(kind := _EVENTS.get(event["event"], "")):
            steps[index].append(waiting[kind].pop(0))
        index = min(index + (event["event"] == "step"), len(steps) - 1)
    steps[-1] += [path for paths in waiting.values() for path in paths]
    return steps


def _answer(paths: list[Path], entry: dict[str, Any]) -> str:
    kind, place, first = paths[0]
    assert isinstance(first, int)
    which = f" (request {first + 1})" * bool(first)
    which = f" (requests {first + 1} to {first + len(paths)})" if paths[1:] else which
    if kind == "http":
        node, method, address = str(place).rsplit(" ", 2)
        where = "" if node == OUTSIDE_NODES else f"In {node}, "
        status = f"HTTP {entry['status']} and " if "status" in entry else ""
        return f"{where}{method} {address}{which} gives {status}{brief(entry.get('body'), _WIDTH)}."
    model = f"The model{which}" if place == OUTSIDE_NODES else f"In {place}, the model{which}"
    if "status" in entry:
        return f"{model} fails with HTTP {entry['status']}: {brief(entry.get('text', ''), _WIDTH)}."
    if calls := entry.get("tool-calls"):
        listed = " and ".join(f"{call['name']} with {brief(call['arguments'], _WIDTH)}" for call in calls[:3])
        return f"{model} calls {listed}{f', and makes {len(calls) - 3} more calls' * (len(calls) > 3)}."
    if "refusal" in entry:
        return f"{model} refuses."
    fence = " in a code fence" * ("json" in entry and "text" in entry)
    return f"{model} replies {brief(entry.get('json', entry.get('text', '')), _WIDTH)}{fence}."
