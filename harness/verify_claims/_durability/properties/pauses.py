"""Properties about how a new process treats a pause, and the nodes that had finished."""

import itertools

from verify_claims._durability.properties import causes
from verify_claims._durability.properties.judgement import (
    ERRORS,
    Judgement,
    Repeatable,
    ending,
    evidence_of,
    more_runs,
    outcome_of,
)
from verify_claims._durability.timeline import sink_counts
from verify_claims._engine.run import Run, TakenStep, nodes_that
from verify_claims._results import Step as StepResult
from verify_claims._results.values import canonical
from verify_claims._wording import counted, times


def missed_pause(run: Run) -> Judgement | None:
    """Find a start that failed where it should have paused, given that its thread is resumed next."""
    for taken in run.executed:
        earlier = run.before(taken)
        if taken.step.verb in ("resume", "race", "rewind") and len(earlier) == 1:
            start = earlier[0]
            if start.result.outcome in ERRORS and not start.fault_injected and not start.result.node_errors:
                text = f"where it should pause, the run {ending(run, start)}"
                if start.result.target and not taken.result.target:
                    return Judgement(None, f"on {start.result.target}, {text}")  # not this target's fault
                return Judgement(False, text, outcome_of(run, start, "paused"))
    return None


def _reruns(run: Run, taken: TakenStep, repeatable: Repeatable) -> list[str]:
    """Return the nodes that the step entered, although they had finished in an earlier process."""
    earlier = run.before(taken)
    done = {node for other in earlier for node in other.finished if node not in repeatable}
    given = _finished_with(earlier[-1]) if earlier and taken.step.verb == "retry" else set()
    return [e.node for e in taken.result.entries if e.node in done or (e.node, canonical(e.state)) in given]


def _finished_with(taken: TakenStep) -> set[tuple[str, str]]:
    """Return each finished node with the state it was given, which tells a rerun from a loop."""
    runs = [(entry.node, canonical(entry.state)) for entry in taken.result.entries]
    # Among a node's runs at one time, nothing tells which of them was left open.
    overlapping = {node for node in taken.unfinished if _overlaps(taken.result, node)}
    left_open = {node: state for node, state in runs if node in taken.unfinished}
    return {run for run in runs if run[0] in taken.finished and run[0] not in overlapping} - set(
        left_open.items()
    )


def _overlaps(step: StepResult, node: str) -> bool:
    marks = [
        event.what for event in step.timeline if event.node == node and event.what in ("entered", "finished")
    ]
    return any(pair == ("entered", "entered") for pair in itertools.pairwise(marks))


def lost_pause(run: Run, taken: TakenStep, repeatable: Repeatable) -> Judgement | None:
    """Return the violation if the resume shows that the pause before it is gone."""
    pause = run.pause_before(taken)
    assert pause is not None
    if again := _reruns(run, taken, repeatable):
        text = f"the pause is lost: the resume starts over, and {again[0]} runs again"
        return Judgement(False, text, more_runs(run, taken, again[0], again.count(again[0])))
    if taken.result.outcome in ERRORS and not taken.result.node_errors:
        text = f"the pause is lost: the resume {ending(run, taken)}"
        return Judgement(False, text, outcome_of(run, taken, "completed"))
    asks_again = (
        taken.result.outcome == "paused" and taken.unfinished and taken.unfinished <= pause.unfinished
    )
    if asks_again and not taken.finished:
        return Judgement(False, "the answer is lost: it asks again", outcome_of(run, taken, "completed"))
    if pause.unfinished and not (taken.result.runs or taken.finished) and taken.result.outcome == "completed":
        evidence = more_runs(run, taken, min(pause.unfinished), -1)
        return Judgement(False, "the pause is lost: the resume runs nothing", evidence)
    return None


def pause_survives(run: Run, repeatable: Repeatable) -> Judgement:
    found = missed_pause(run)
    for taken in [] if found else run.executed:
        pause = run.pause_before(taken)
        if pause is None or taken.fault_injected or run.is_damaged_before(taken):
            continue
        counts = sink_counts(taken.result)
        if taken.step.verb == "inspect":
            if taken.result.outcome in ERRORS:
                return Judgement(
                    False, f"reopening {ending(run, taken)}", outcome_of(run, taken, "completed")
                )
            if taken.result.pending is not None:
                subject = "the review is still" if taken.result.pending else "nothing is"
                text = f"in a new process {subject} pending"
                evidence = evidence_of(run, taken, "pending", None, True, taken.result.pending)
                found = Judgement(taken.result.pending, f"{text}; {counts}", evidence)
        elif taken.step.verb == "resume":
            text = f"a new process resumes it, and the run {ending(run, taken)}; {counts}"
            survived = Judgement(True, text, outcome_of(run, taken, taken.result.outcome))
            found = lost_pause(run, taken, repeatable) or survived
        if found and not found.safe:
            break
    return found or Judgement(None, "no pause was reopened")


def no_reruns(run: Run, repeatable: Repeatable) -> Judgement:
    found = Judgement(None, "no run went on in a new process")
    for taken in run.executed:
        earlier = run.before(taken)
        if taken.step.verb not in ("resume", "retry") or not any(other.finished for other in earlier):
            continue
        again = _reruns(run, taken, repeatable)
        twice = len({*again, *(set(taken.result.runs) & earlier[-1].unfinished)})
        text = f"{counted(twice, 'node')} ran again, of which {len(set(again))} had finished"
        if again:
            evidence = more_runs(run, taken, again[-1], again.count(again[-1]))
            cause = causes.SAVED_LATE if taken.sent.verb == "recover" else None
            return Judgement(False, text, evidence, says="they run again", cause=cause)
        if taken.result.runs:
            node = next(node for other in reversed(earlier) for node in reversed(other.finished))
            found = Judgement(True, text, more_runs(run, taken, node, 0), says="they are kept")
    return found


def prelude_runs_once(run: Run, repeatable: Repeatable) -> Judgement:
    found = Judgement(None, "no node ran up to a pause inside it, and was resumed")
    for taken in run.executed:
        pause = run.pause_before(taken)
        if taken.step.verb != "resume" or pause is None or not pause.unfinished:
            continue
        if lost := lost_pause(run, taken, repeatable):
            return Judgement(None, lost.counts)
        node = min(pause.unfinished)
        extra = min(taken.result.runs.get(node, 0), 1)
        text = f"{node} starts {times(1 + extra)}"
        if node in nodes_that("committed", pause.result):
            receipts = counted(pause.result.receipts or 0, "receipt")
            text += f"; {receipts} at the pause, {taken.result.receipts} after it"
        evidence = more_runs(run, taken, node, extra)
        found = Judgement(not extra, text, evidence, says=times(1 + extra), cause=causes.REPLAYED)
        if extra:
            break
    return found
