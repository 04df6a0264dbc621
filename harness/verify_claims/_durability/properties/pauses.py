"""What a new process makes of a pause, and of the nodes that had finished."""

import itertools

from verify_claims._durability.history import History, Taken, nodes_that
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
from verify_claims._judging.values import canonical
from verify_claims._results import Step
from verify_claims._wording import counted, times


def missed_pause(history: History) -> Judgement | None:
    """A start that should have paused, since its thread is resumed next, and failed instead."""
    for one in history.real:
        earlier = history.before(one)
        if one.action.verb in ("resume", "race", "rewind") and len(earlier) == 1:
            start = earlier[0]
            if start.step.outcome in ERRORS and not start.struck and not start.step.node_errors:
                text = f"where it should pause, the run {ending(history, start)}"
                if start.step.target and not one.step.target:
                    return Judgement(None, f"on {start.step.target}, {text}")  # not this target's fault
                return Judgement(False, text, outcome_of(history, start, "paused"))
    return None


def _reruns(history: History, one: Taken, repeatable: Repeatable) -> list[str]:
    """The nodes that it entered, though they had finished in an earlier process."""
    earlier = history.before(one)
    done = {node for other in earlier for node in other.finished if node not in repeatable}
    given = _finished_with(earlier[-1]) if earlier and one.action.verb == "retry" else set()
    return [e.node for e in one.step.entries if e.node in done or (e.node, canonical(e.state)) in given]


def _finished_with(one: Taken) -> set[tuple[str, str]]:
    """Each finished node with the state that it was given, which tells a rerun from a new round."""
    runs = [(entry.node, canonical(entry.state)) for entry in one.step.entries]
    # Among a node's runs at one time, nothing tells which of them was left open.
    overlapping = {node for node in one.unfinished if _overlaps(one.step, node)}
    left_open = {node: state for node, state in runs if node in one.unfinished}
    return {run for run in runs if run[0] in one.finished and run[0] not in overlapping} - set(
        left_open.items()
    )


def _overlaps(step: Step, node: str) -> bool:
    marks = [
        event.what for event in step.timeline if event.node == node and event.what in ("entered", "finished")
    ]
    return any(pair == ("entered", "entered") for pair in itertools.pairwise(marks))


def lost_pause(history: History, one: Taken, repeatable: Repeatable) -> Judgement | None:
    """How a resume shows that the pause before it is gone."""
    pause = history.pause_before(one)
    assert pause is not None
    if again := _reruns(history, one, repeatable):
        text = f"the pause is lost: the resume starts over, and {again[0]} runs again"
        return Judgement(False, text, more_runs(history, one, again[0], again.count(again[0])))
    if one.step.outcome in ERRORS and not one.step.node_errors:
        text = f"the pause is lost: the resume {ending(history, one)}"
        return Judgement(False, text, outcome_of(history, one, "completed"))
    asks_again = one.step.outcome == "paused" and one.unfinished and one.unfinished <= pause.unfinished
    if asks_again and not one.finished:
        return Judgement(False, "the answer is lost: it asks again", outcome_of(history, one, "completed"))
    if pause.unfinished and not (one.step.runs or one.finished) and one.step.outcome == "completed":
        evidence = more_runs(history, one, min(pause.unfinished), -1)
        return Judgement(False, "the pause is lost: the resume runs nothing", evidence)
    return None


def pause_survives(history: History, repeatable: Repeatable) -> Judgement:
    found = missed_pause(history)
    for one in [] if found else history.real:
        pause = history.pause_before(one)
        if pause is None or one.struck or history.damaged_before(one):
            continue
        counts = sink_counts(one.step)
        if one.action.verb == "inspect":
            if one.step.outcome in ERRORS:
                return Judgement(
                    False, f"reopening {ending(history, one)}", outcome_of(history, one, "completed")
                )
            if one.step.pending is not None:
                text = (
                    f"in a new process {'the review is still' if one.step.pending else 'nothing is'} pending"
                )
                evidence = evidence_of(history, one, "pending", None, True, one.step.pending)
                found = Judgement(one.step.pending, f"{text}; {counts}", evidence)
        elif one.action.verb == "resume":
            text = f"a new process resumes it, and the run {ending(history, one)}; {counts}"
            survived = Judgement(True, text, outcome_of(history, one, one.step.outcome))
            found = lost_pause(history, one, repeatable) or survived
        if found and not found.safe:
            break
    return found or Judgement(None, "no pause was reopened")


def no_reruns(history: History, repeatable: Repeatable) -> Judgement:
    found = Judgement(None, "no run went on in a new process")
    for one in history.real:
        earlier = history.before(one)
        if one.action.verb not in ("resume", "retry") or not any(other.finished for other in earlier):
            continue
        again = _reruns(history, one, repeatable)
        twice = len({*again, *(set(one.step.runs) & earlier[-1].unfinished)})
        text = f"{counted(twice, 'node')} ran again, of which {len(set(again))} had finished"
        if again:
            return Judgement(False, text, more_runs(history, one, again[-1], again.count(again[-1])))
        if one.step.runs:
            node = next(node for other in reversed(earlier) for node in reversed(other.finished))
            found = Judgement(True, text, more_runs(history, one, node, 0))
    return found


def prelude_runs_once(history: History, repeatable: Repeatable) -> Judgement:
    found = Judgement(None, "no node ran up to a pause inside it, and was resumed")
    for one in history.real:
        pause = history.pause_before(one)
        if one.action.verb != "resume" or pause is None or not pause.unfinished:
            continue
        if lost := lost_pause(history, one, repeatable):
            return Judgement(None, lost.counts)
        node = min(pause.unfinished)
        extra = min(one.step.runs.get(node, 0), 1)
        text = f"{node} starts {times(1 + extra)}"
        if node in nodes_that("committed", pause.step):
            text += (
                f"; {counted(pause.step.receipts or 0, 'receipt')} at the pause, {one.step.receipts} after it"
            )
        found = Judgement(not extra, text, more_runs(history, one, node, extra))
        if extra:
            break
    return found
