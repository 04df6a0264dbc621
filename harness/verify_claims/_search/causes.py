"""Traces a difference to the line that most likely causes it, so that one cause gives one finding."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._files.json_paths import general
from verify_claims._results import Difference, Finding
from verify_claims._search.changes import Line
from verify_claims._search.reach import lines_of
from verify_claims._search.survey import Survey
from verify_claims._search.trial import Trial


@dataclass(frozen=True)
class Cause:
    key: str
    line: Line | None = field(default=None, compare=False)
    """Of the target, unless the line was removed."""
    is_removed: bool = field(default=False, compare=False)


def is_only_another_exception(finding: Finding) -> bool:
    return bool(finding.differences) and all(one.aspect == "error" for one in finding.differences)


def diverging_nodes(trial: Trial) -> list[str]:
    """Return the node of each side in which the runs first differ, or else the last node that ran."""
    assert trial.finding is not None
    parting = trial.finding.parting
    step = parting.step if parting else -1
    indices = (parting.reference_entry, parting.target_entry) if parting else (None, None)
    sides = [run.results[step].entries for run in (trial.runs[0], trial.runs[-1])]
    at = [(one, i) for one, i in zip(sides, indices, strict=True) if i is not None and i < len(one)]
    # A node that is given another state shows what the node before it did.
    is_inherited = len(at) == 2 and at[0][0][at[0][1]].state != at[1][0][at[1][1]].state
    nodes = [one[max(i - is_inherited, 0)].node for one, i in at]
    if not any(sides):  # a step that only reads the thread shows what the steps before it did
        ends = (trial.runs[0], trial.runs[-1])
        sides = [[entry for one in run.results[:step] for entry in one.entries] for run in ends]
    return list(dict.fromkeys(nodes or [one[-1].node for one in sides if one]))


def causes_of(trial: Trial, survey: Survey) -> list[Cause]:
    """Return the cause of the first divergence, and other changed lines that set a value which differs."""
    finding, changes = trial.finding, survey.changes
    assert finding is not None
    if finding.file and finding.line:  # a framework's own record differs, and this line reads it
        file = os.path.relpath(Path(finding.file).expanduser().resolve(), survey.target.code.root)
        return [Cause(f"{file}:{finding.line} used", (file, finding.line))]
    ours, theirs = lines_of(trial.runs[0]), lines_of(trial.runs[-1])
    suspects = [Cause(f"{file}:{n}", (file, n)) for file, n in theirs if (file, n) in changes.added]
    suspects += [Cause(f"{f}:{n} removed", (f, n), True) for f, n in ours if (f, n) in changes.removed]
    if not suspects:
        return [_unchanged_cause(trial, survey)]
    named = [one for d in finding.differences if (one := _naming(d, suspects, survey))]
    first = _before_fork(suspects, ours, theirs, survey) or next(iter(named), suspects[0])
    return list(dict.fromkeys(_at_origin(one, survey) for one in (first, *named)))


def _at_origin(cause: Cause, survey: Survey) -> Cause:
    origin = survey.changes.origin.get(cause.line) if cause.line and not cause.is_removed else None
    return Cause(f"{origin[0]}:{origin[1]}", origin) if origin else cause


def _naming(difference: Difference, suspects: list[Cause], survey: Survey) -> Cause | None:
    """Return the last changed line that has the name of the value which differs."""
    path = next(iter(difference.expected), "") if difference.aspect == "saw" else difference.name or ""
    name = "".join(re.findall(r"[^\W\d]\w*", str(path))[-1:])
    for one in reversed(suspects):
        assert one.line is not None
        statement = (survey.reference if one.is_removed else survey.target).code.statement_at(*one.line)
        if statement and name in statement.names | statement.defines:
            return one
    return None


def _before_fork(suspects: list[Cause], ours: list[Line], theirs: list[Line], survey: Survey) -> Cause | None:
    """Return the last changed line before the sides first run different lines."""
    before, by_line = survey.changes.before, {one.line: one for one in suspects if not one.is_removed}
    after, on_reference, on_target = {old: new for new, old in before.items()}, set(ours), set(theirs)
    forks = [i for i, line in enumerate(theirs) if line in before and before[line] not in on_reference]
    shared = [after[line] for line in ours if line in after]
    if lost := next((i for i, line in enumerate(shared) if line not in on_target), 0):
        forks.append(theirs.index(shared[lost - 1]) + 1)
    earlier = theirs[: min(forks)] if forks else []
    return next((by_line[line] for line in reversed(earlier) if line in by_line), None)


def _unchanged_cause(trial: Trial, survey: Survey) -> Cause:
    """With no changed line to blame, a cause is a value and the place where it first differs."""
    assert trial.finding is not None
    changes, nodes = survey.changes, diverging_nodes(trial)
    at_import = [line for line in sorted(changes.edited) if line[1] in survey.target.loaded.get(line[0], ())]
    if len(at_import) == 1:
        return Cause(f"{at_import[0][0]}:{at_import[0][1]}", at_import[0])
    what = general(trial.finding.id.partition(": ")[2] or trial.finding.id)
    if (error := trial.runs[-1].observed.error) and error.frames and error != trial.runs[0].observed.error:
        frame = error.frames[-1]
        return Cause(f"{frame.file}:{frame.line} raises", (frame.file, frame.line))
    declared = [one for one in survey.target.structure.get("nodes", ()) if one["name"] in nodes[-1:]]
    place = next(((one["file"], one["line"]) for one in declared if one.get("file")), None)
    return Cause(f"{what} in {' and '.join(nodes)}" if nodes else what, place)
