"""Properties about resumes that are repeated, that race, or that find no pause."""

from verify_claims._durability.properties import causes
from verify_claims._durability.properties.judgement import (
    ERRORS,
    SYNC_MODE,
    Judgement,
    Repeatable,
    ending,
    evidence_of,
    more_runs,
    outcome_of,
)
from verify_claims._durability.properties.pauses import lost_pause
from verify_claims._durability.timeline import sink_counts
from verify_claims._engine.run import Run, TakenStep, nodes_that
from verify_claims._results import Step as StepResult
from verify_claims._results.values import ABSENT, brief, canonical
from verify_claims._wording import counted


def _consumed(step: StepResult) -> bool:
    """Return whether a resume used the pause. One that was refused before any effect did not."""
    effects = nodes_that("committed", step) + nodes_that("deduplicated", step)
    return bool(effects or (nodes_that("finished", step) and step.outcome not in ERRORS))


def consumed_once(run: Run, repeatable: Repeatable) -> Judgement:
    judgements = []
    for taken in run.executed:
        earlier = run.before(taken)
        if taken.step.verb == "race":
            judgements.append(_judge_race(run, taken))
        elif taken.step.verb == "resume" and len(earlier) > 1 and earlier[-1].result.outcome == "completed":
            judgements.append(_judge_second_resume(run, taken))
        elif taken.step.verb == "retry" and len(earlier) > 1 and earlier[-1].step.verb == "resume":
            judgements.append(_judge_retry(run, taken, repeatable))
    untested = Judgement(None, "no pause was resumed twice, or interrupted")
    return min(filter(None, judgements), key=lambda found: bool(found.safe), default=untested)


def _judge_race(run: Run, taken: TakenStep) -> Judgement | None:
    racers = taken.result.racers
    if not (winners := [step for step in racers if _consumed(step)]):
        return None
    errors = counted(sum(step.outcome in ERRORS for step in racers), "error")
    text = f"{len(winners)} of {len(racers)} resumes went through, with {errors}; {sink_counts(taken.result)}"
    node = (
        nodes_that("committed", taken.result) or nodes_that("finished", winners[-1]) or [*taken.result.runs]
    )[-1]
    extra = taken.result.runs.get(node, 0) - max(step.runs.get(node, 0) for step in racers)
    says = "one" if len(winners) == 1 else "both" if len(racers) == 2 else f"{len(winners)} of {len(racers)}"
    evidence = more_runs(run, taken, node, extra)
    return Judgement(len(winners) == 1, text, evidence, says=says, cause=causes.UNLOCKED)


def _judge_second_resume(run: Run, taken: TakenStep) -> Judgement:
    runs = taken.result.runs
    node = next(iter(runs or run.observed.runs), "")
    ran = f"runs {', '.join(runs)} again" if runs else "runs nothing"
    text = f"a second resume {ran} and {ending(run, taken)}; {sink_counts(taken.result)}"
    says = "nodes run again" if runs else "raises" if taken.result.error else "nothing"
    evidence = more_runs(run, taken, node, runs.get(node, 0))
    return Judgement(not runs, text, evidence, says=says, cause=causes.COMPLETED)


def _judge_retry(run: Run, taken: TakenStep, repeatable: Repeatable) -> Judgement | None:
    pause, step = run.before(taken)[-2], taken.result
    asked = {node for node in pause.unfinished if node not in repeatable or not taken.finished}
    if step.outcome == "paused" and taken.unfinished <= asked and (taken.unfinished or not taken.finished):
        text = f"the answer is lost, and the review is pending again; {sink_counts(step)}"
        evidence = outcome_of(run, taken, "completed")
        cause = causes.SAVED_LATE if taken.sent.verb == "recover" else None
        return Judgement(False, text, evidence, mitigation=SYNC_MODE, says="it is lost", cause=cause)
    if step.outcome in ("completed", "paused") and step.runs:
        text = f"the answer is kept; {sink_counts(step)}"
        return Judgement(True, text, outcome_of(run, taken, step.outcome), says="it is kept")
    return None


def _answer_key(run: Run, taken: TakenStep, resume: TakenStep) -> str | None:
    """Return the key under which the state holds the answer of `resume`, which is `taken` or its racer."""
    answer = canonical(resume.step.value)
    keys = [key for key, value in resume.result.state.items() if canonical(value) == answer]
    if resume.step.value is None:  # a key that was null before the answer came says nothing about the answer
        earlier = run.results[: run.index(taken)]
        keys = [key for key in keys if all(result.state.get(key, ABSENT) is not None for result in earlier)]
    return keys[0] if keys else None


def own_value(run: Run, _: Repeatable) -> Judgement:
    resumes: list[tuple[TakenStep, TakenStep, int | None]] = []
    for taken in run.executed:
        if taken.step.has_answer:
            resumes.append((taken, taken, None))
        for number, result in enumerate(taken.result.racers):
            if _consumed(result) and not result.error:
                sent = taken.step.as_resume(taken.step.value[number])
                resumes.append((taken, TakenStep(sent, sent, result), number))
    keys = [key for taken, resume, _ in resumes if (key := _answer_key(run, taken, resume))]
    tested = [resume for resume in resumes if resume[0].step.verb != "resume"]
    if not keys or not tested:
        return Judgement(None, "the state holds no answer to tell the resumes apart")
    for taken, resume, racer in tested:
        key = _answer_key(run, taken, resume) or keys[-1]
        given, seen = resume.step.value, resume.result.state.get(key, ABSENT)
        evidence = evidence_of(run, taken, "state", key, given, seen)
        if resume.result.error:
            return Judgement(
                False, f"resuming the checkpoint again {ending(run, taken)}", evidence, says="raises"
            )
        if canonical(given) != canonical(seen):
            text = f"a resume with {brief(given, 60)} sees {brief(seen, 60)}; {sink_counts(taken.result)}"
            earlier = [canonical(other.step.value) for step, other, _ in resumes if step is not taken]
            cause = causes.FIRST_ANSWER if racer is None and canonical(seen) in earlier else None
            return Judgement(False, text, evidence, racer, cause=cause)
    return Judgement(True, f"each of {counted(len(resumes), 'resume')} sees its own value", evidence, racer)


def _judge_refusal(run: Run, taken: TakenStep, subject: str) -> Judgement:
    if taken.result.outcome in ERRORS and not taken.result.runs:
        evidence = outcome_of(run, taken, taken.result.outcome)
        return Judgement(True, f"{subject} {ending(run, taken)}", evidence, says="raises")
    ran = f"starts a new run ({', '.join(taken.result.runs)})" if taken.result.runs else "runs nothing"
    text = f"{subject} {'' if taken.result.error else 'silently '}{ran} and {ending(run, taken)}"
    evidence = outcome_of(run, taken, "failed")
    if taken.result.error:
        evidence = more_runs(run, taken, *next(iter(taken.result.runs.items())))
    says = "it starts over" if taken.result.runs else "no error"
    text += f"; {sink_counts(taken.result)}"
    return Judgement(False, text, evidence, says=says, cause=causes.NOTHING_SAVED)


def damage_noticed(run: Run, repeatable: Repeatable) -> Judgement:
    taken = next(
        (taken for taken in run.executed if run.is_damaged_before(taken) and taken.result.damaged is None),
        None,
    )
    if taken is None or not any(step.damaged for step in run.results):
        return Judgement(None, "the store had no file to damage")
    if not any(step.runs for step in run.results[: run.index(taken)]):
        return Judgement(None, f"no node ran before the damage: the run {ending(run, run.taken[0])}")
    resumed = taken.step.verb == "resume" and run.pause_before(taken) and taken.finished
    if taken.result.pending or (resumed and not lost_pause(run, taken, repeatable)):
        return Judgement(None, "the damage missed the data that the step needed")
    return _judge_refusal(run, taken, f"the {taken.step.verb}")


def wrong_thread_refused(run: Run, _: Repeatable) -> Judgement:
    strays = [taken for taken in run.executed if taken.step.verb == "resume" and not run.before(taken)]
    if not strays:
        return Judgement(None, "no such resume was made")
    if strays[0].result.outcome == "rejected":  # before the thread was named
        return Judgement(None, f"the graph {ending(run, strays[0])}")
    return _judge_refusal(run, strays[0], "the resume")
