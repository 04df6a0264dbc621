"""What reached the sink."""

from collections import Counter

from verify_claims._durability.history import History, Taken
from verify_claims._durability.properties.judgement import (
    ERRORS,
    Judgement,
    Repeatable,
    ending,
    evidence_of,
)
from verify_claims._durability.properties.pauses import lost_pause
from verify_claims._durability.timeline import sink_counts
from verify_claims._judging.values import brief


def _writes_nothing(history: History, since: Taken | None, repeatable: Repeatable) -> Judgement:
    resumes = [one for one in history.real if one.action.verb == "resume" and history.pause_before(one)]
    if since is None or not resumes or history.index(resumes[-1]) < history.index(since):
        return Judgement(None, "no pause was resumed")
    last, earlier = history.taken[-1], history.steps[history.index(since) - 1]
    evidence = evidence_of(history, last, "attempts", None, earlier.attempts, last.step.attempts)
    if last.step.attempts != earlier.attempts:
        values = [receipt.value for receipt in last.step.written[len(earlier.written) :]]
        written = f", for {brief(values[0], 80)}" if values and values[0] else ""
        return Judgement(False, f"{sink_counts(last.step)}{written}", evidence)
    if lost := lost_pause(history, resumes[-1], repeatable):
        return Judgement(None, lost.counts)
    # A run that our own fault cut short may yet write, once it goes on.
    if (moves := [one for one in history.real if one.step.runs]) and _cut_short(moves[-1]):
        return Judgement(None, f"{sink_counts(last.step)} so far, but the run {ending(history, moves[-1])}")
    if last.step.outcome != "completed" and not last.step.node_errors and not resumes[-1].finished:
        return Judgement(None, f"the run {ending(history, last)}")
    return Judgement(True, sink_counts(last.step), evidence)


def answer_writes_nothing(history: History, repeatable: Repeatable) -> Judgement:
    answers = [one for one in history.real if one.action.verb == "resume" and one.action.value is not None]
    return _writes_nothing(history, answers[-1] if answers else None, repeatable)


def edit_voids(history: History, repeatable: Repeatable) -> Judgement:
    edits = [one for one in history.real if one.action.verb == "edit"]
    if not edits or edits[-1].step.outcome in ERRORS:
        return Judgement(None, f"the edit {ending(history, edits[-1])}" if edits else "nothing was edited")
    return _writes_nothing(history, edits[-1], repeatable)


def effect_once(history: History, _: Repeatable) -> Judgement:
    last = history.taken[-1]
    if not last.step.written:
        return Judgement(None, f"no effect was attempted, and the run {ending(history, last)}")
    ((action, count),) = Counter(receipt.id for receipt in last.step.written).most_common(1)
    moves = [one for one in history.real if one.step.runs]
    if count == 1 and (moves[-1].step.outcome != "completed" or _cut_short(moves[-1])):
        return Judgement(None, f"{sink_counts(last.step)} so far, but the run {ending(history, moves[-1])}")
    return Judgement(
        count == 1, sink_counts(last.step), evidence_of(history, last, "receipts", action, 1, count)
    )


def _cut_short(one: Taken) -> bool:
    """By a kill, or by an injected exception that no retry policy made good."""
    last = {event.node: event.what for event in one.step.timeline if event.what in ("faulted", "finished")}
    return one.step.outcome == "killed" or "faulted" in last.values()
