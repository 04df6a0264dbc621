"""Resumes that are repeated, that race, or that find no pause."""

from verify_claims._durability.history import History, Taken, nodes_that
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
from verify_claims._judging.values import ABSENT, brief, canonical
from verify_claims._results import Step
from verify_claims._wording import counted


def _consumed(step: Step) -> bool:
    """A racer that was refused before it had any effect did not use the pause."""
    effects = nodes_that("committed", step) + nodes_that("deduplicated", step)
    return bool(effects or (nodes_that("finished", step) and step.outcome not in ERRORS))


def consumed_once(history: History, repeatable: Repeatable) -> Judgement:
    judgements = []
    for one in history.real:
        earlier = history.before(one)
        if one.action.verb == "race":
            judgements.append(_raced(history, one))
        elif one.action.verb == "resume" and len(earlier) > 1 and earlier[-1].step.outcome == "completed":
            judgements.append(_repeated(history, one))
        elif one.action.verb == "retry" and len(earlier) > 1 and earlier[-1].action.verb == "resume":
            judgements.append(_retried(history, one, repeatable))
    untested = Judgement(None, "no pause was resumed twice, or interrupted")
    return min(filter(None, judgements), key=lambda found: bool(found.safe), default=untested)


def _raced(history: History, one: Taken) -> Judgement | None:
    racers = one.step.racers
    if not (winners := [step for step in racers if _consumed(step)]):
        return None
    errors = counted(sum(step.outcome in ERRORS for step in racers), "error")
    text = f"{len(winners)} of {len(racers)} resumes went through, with {errors}; {sink_counts(one.step)}"
    node = (nodes_that("committed", one.step) or nodes_that("finished", winners[-1]) or [*one.step.runs])[-1]
    extra = one.step.runs.get(node, 0) - max(step.runs.get(node, 0) for step in racers)
    return Judgement(len(winners) == 1, text, more_runs(history, one, node, extra))


def _repeated(history: History, one: Taken) -> Judgement:
    runs = one.step.runs
    node = next(iter(runs or history.observation.runs), "")
    ran = f"runs {', '.join(runs)} again" if runs else "runs nothing"
    text = f"a second resume {ran} and {ending(history, one)}; {sink_counts(one.step)}"
    return Judgement(not runs, text, more_runs(history, one, node, runs.get(node, 0)))


def _retried(history: History, one: Taken, repeatable: Repeatable) -> Judgement | None:
    pause, step = history.before(one)[-2], one.step
    asked = {node for node in pause.unfinished if node not in repeatable or not one.finished}
    if step.outcome == "paused" and one.unfinished <= asked and (one.unfinished or not one.finished):
        text = f"the answer is lost, and the review is pending again; {sink_counts(step)}"
        return Judgement(False, text, outcome_of(history, one, "completed"), cure=SYNC_MODE)
    if step.outcome in ("completed", "paused") and step.runs:
        return Judgement(
            True, f"the answer is kept; {sink_counts(step)}", outcome_of(history, one, step.outcome)
        )
    return None


def _key_of(one: Taken) -> str | None:
    """The key under which the state holds this step's answer."""
    answer = canonical(one.action.value)
    return next((key for key, value in one.step.state.items() if canonical(value) == answer), None)


def own_value(history: History, _: Repeatable) -> Judgement:
    resumes: list[tuple[Taken, Taken, int | None]] = []
    for one in history.real:
        if one.action.verb in ("resume", "rewind") and one.action.value is not None:
            resumes.append((one, one, None))
        for number, step in enumerate(one.step.racers):
            if _consumed(step) and not step.error:
                resumes.append(
                    (one, Taken(one.action.answering(one.action.value[number]), one.sent, step), number)
                )
    keys = [key for _, resume, _ in resumes if (key := _key_of(resume))]
    tested = [resume for resume in resumes if resume[0].action.verb != "resume"]
    if not keys or not tested:
        return Judgement(None, "the state holds no answer to tell the resumes apart")
    for one, resume, racer in tested:
        given, seen = resume.action.value, resume.step.state.get(_key_of(resume) or keys[-1], ABSENT)
        evidence = evidence_of(history, one, "state", _key_of(resume) or keys[-1], given, seen)
        if resume.step.error:
            return Judgement(False, f"resuming the checkpoint again {ending(history, one)}", evidence)
        if canonical(given) != canonical(seen):
            text = f"a resume with {brief(given, 60)} sees {brief(seen, 60)}; {sink_counts(one.step)}"
            return Judgement(False, text, evidence, racer)
    return Judgement(True, f"each of {counted(len(resumes), 'resume')} sees its own value", evidence, racer)


def _is_refused(history: History, one: Taken, subject: str) -> Judgement:
    if one.step.outcome in ERRORS and not one.step.runs:
        return Judgement(
            True, f"{subject} {ending(history, one)}", outcome_of(history, one, one.step.outcome)
        )
    ran = f"starts a new run ({', '.join(one.step.runs)})" if one.step.runs else "runs nothing"
    text = f"{subject} {'' if one.step.error else 'silently '}{ran} and {ending(history, one)}"
    evidence = outcome_of(history, one, "failed")
    if one.step.error:
        evidence = more_runs(history, one, *next(iter(one.step.runs.items())))
    return Judgement(False, f"{text}; {sink_counts(one.step)}", evidence)


def damage_noticed(history: History, repeatable: Repeatable) -> Judgement:
    one = next(
        (one for one in history.real if history.damaged_before(one) and one.step.damaged is None), None
    )
    if one is None or not any(step.damaged for step in history.steps):
        return Judgement(None, "the store had no file to damage")
    if not any(step.runs for step in history.steps[: history.index(one)]):
        return Judgement(None, f"no node ran before the damage: the run {ending(history, history.taken[0])}")
    resumed = one.action.verb == "resume" and history.pause_before(one) and one.finished
    if one.step.pending or (resumed and not lost_pause(history, one, repeatable)):
        return Judgement(None, "the damage spared what the step needed")
    return _is_refused(history, one, f"the {one.action.verb}")


def wrong_thread_refused(history: History, _: Repeatable) -> Judgement:
    strays = [one for one in history.real if one.action.verb == "resume" and not history.before(one)]
    if not strays:
        return Judgement(None, "no such resume was made")
    if strays[0].step.outcome == "rejected":  # before the thread was named
        return Judgement(None, f"the graph {ending(history, strays[0])}")
    return _is_refused(history, strays[0], "the resume")
