"""Properties about the side effects that reached the sink."""

from collections import Counter

from verify_claims._durability.properties import causes
from verify_claims._durability.properties.judgement import (
    ERRORS,
    Judgement,
    Repeatable,
    ending,
    evidence_of,
)
from verify_claims._durability.properties.pauses import lost_pause
from verify_claims._durability.timeline import sink_counts
from verify_claims._engine.run import Run, TakenStep
from verify_claims._results.values import brief
from verify_claims._wording import times


def _writes_nothing(run: Run, since: TakenStep | None, repeatable: Repeatable) -> Judgement:
    resumes = [taken for taken in run.executed if taken.step.verb == "resume" and run.pause_before(taken)]
    if since is None or not resumes or run.index(resumes[-1]) < run.index(since):
        return Judgement(None, "no pause was resumed")
    last, earlier = run.taken[-1], run.results[run.index(since) - 1]
    evidence = evidence_of(run, last, "attempts", None, earlier.attempts, last.result.attempts)
    if last.result.attempts != earlier.attempts:
        values = [receipt.value for receipt in last.result.written[len(earlier.written) :]]
        written = f", for {brief(values[0], 80)}" if values and values[0] else ""
        return Judgement(False, f"{sink_counts(last.result)}{written}", evidence)
    if lost := lost_pause(run, resumes[-1], repeatable):
        return Judgement(None, lost.counts)
    # A run that our own fault cut short may yet write, once it goes on.
    if (active := [taken for taken in run.executed if taken.result.runs]) and _was_cut_short(active[-1]):
        return Judgement(None, f"{sink_counts(last.result)} so far, but the run {ending(run, active[-1])}")
    if last.result.outcome != "completed" and not last.result.node_errors and not resumes[-1].finished:
        return Judgement(None, f"the run {ending(run, last)}")
    return Judgement(True, sink_counts(last.result), evidence)


def answer_writes_nothing(run: Run, repeatable: Repeatable) -> Judgement:
    answers = [taken for taken in run.executed if taken.step.verb == "resume" and taken.step.has_answer]
    return _writes_nothing(run, answers[-1] if answers else None, repeatable)


def edit_voids(run: Run, repeatable: Repeatable) -> Judgement:
    edits = [taken for taken in run.executed if taken.step.verb == "edit"]
    if not edits or edits[-1].result.outcome in ERRORS:
        return Judgement(None, f"the edit {ending(run, edits[-1])}" if edits else "nothing was edited")
    return _writes_nothing(run, edits[-1], repeatable)


def effect_once(run: Run, _: Repeatable) -> Judgement:
    last = run.taken[-1]
    if not last.result.written:
        return Judgement(None, f"no effect was attempted, and the run {ending(run, last)}")
    ((effect, count),) = Counter(receipt.id for receipt in last.result.written).most_common(1)
    active = [taken for taken in run.executed if taken.result.runs]
    if count == 1 and (active[-1].result.outcome != "completed" or _was_cut_short(active[-1])):
        return Judgement(None, f"{sink_counts(last.result)} so far, but the run {ending(run, active[-1])}")
    evidence = evidence_of(run, last, "receipts", effect, 1, count)
    cause = causes.of_repeated_effect(run, effect)
    return Judgement(count == 1, sink_counts(last.result), evidence, says=times(count), cause=cause)


def _was_cut_short(taken: TakenStep) -> bool:
    """Return whether a kill ended the step, or an injected exception that no retry policy made good."""
    last = {
        event.node: event.what for event in taken.result.timeline if event.what in ("faulted", "finished")
    }
    return taken.result.outcome == "killed" or "faulted" in last.values()
