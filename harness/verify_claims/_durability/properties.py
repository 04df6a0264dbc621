"""The named properties. Each is a pure function of a history, and says if that did not test it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from verify_claims._durability.history import History, Taken, nodes_that
from verify_claims._durability.timeline import counted, sink_counts
from verify_claims._judging import wording
from verify_claims._judging.values import ABSENT, brief, canonical, times
from verify_claims._results import Difference, Step

Repeatable = Collection[str]
"""The nodes that may finish more than once in an undisturbed run."""
_ERRORS = ("failed", "rejected")


@dataclass(frozen=True)
class Judgement:
    safe: bool | None
    """None if the history did not come to the test."""
    counts: str
    evidence: Difference | None = None
    """What a reproducer looks at. `expected` is its value in a safe run."""
    racer: int | None = None


def _seen(history: History, one: Taken, aspect: Any, name: str | None, safe: Any, seen: Any) -> Difference:
    return Difference(step=history.index(one), aspect=aspect, name=name, expected=safe, observed=seen)


def _outcome(history: History, one: Taken, safe: str) -> Difference:
    return _seen(history, one, "outcome", None, safe, one.step.outcome)


def _more_runs(history: History, one: Taken, node: str, extra: int) -> Difference:
    runs = history.runs(node, one)
    return _seen(history, one, "runs", node, runs - extra, runs)


def _ending(history: History, one: Taken) -> str:
    return wording.ending(history.observation, history.index(one))


def missed_pause(history: History) -> Judgement | None:
    """A start that should have paused, since its thread is resumed next, and failed instead."""
    for one in history.real:
        earlier = history.before(one)
        if one.action.verb in ("resume", "race", "rewind") and len(earlier) == 1:
            start = earlier[0]
            if start.step.outcome in _ERRORS and not start.struck and not start.step.node_errors:
                text = f"where it should pause, the run {_ending(history, start)}"
                if start.step.target and not one.step.target:
                    return Judgement(None, f"on {start.step.target}, {text}")  # not this target's fault
                return Judgement(False, text, _outcome(history, start, "paused"))
    return None


def _reruns(history: History, one: Taken, repeatable: Repeatable) -> list[str]:
    """The nodes that it entered, though they had finished in an earlier process."""
    if one.action.verb in ("run", "stream", "rewind"):
        return []
    earlier = history.before(one)
    done = {node for other in earlier for node in other.finished if node not in repeatable}
    # In a loop, only the state that a node is given tells a rerun from the next round.
    given: Counter[tuple[str, str]] = Counter()
    if earlier and one.action.verb == "retry":
        left = Counter(earlier[-1].finished)
        for entry in earlier[-1].step.entries:
            left[entry.node] -= 1
            given[entry.node, canonical(entry.state)] += left[entry.node] >= 0 and entry.node in repeatable
        for entry in earlier[-1].step.entries:
            if entry.node in earlier[-1].unfinished and entry is _last_entry(earlier[-1].step, entry.node):
                del given[entry.node, canonical(entry.state)]
    return [e.node for e in one.step.entries if e.node in done or given[e.node, canonical(e.state)]]


def _last_entry(step: Step, node: str) -> object:
    return next(entry for entry in reversed(step.entries) if entry.node == node)


def _lost_pause(history: History, one: Taken, repeatable: Repeatable) -> Judgement | None:
    """How a resume shows that the pause before it is gone."""
    pause = history.pause_before(one)
    assert pause is not None
    if again := _reruns(history, one, repeatable):
        text = f"the pause is lost: the resume starts over, and {again[0]} runs again"
        return Judgement(False, text, _more_runs(history, one, again[0], again.count(again[0])))
    if one.step.outcome in _ERRORS and not one.step.node_errors:
        text = f"the pause is lost: the resume {_ending(history, one)}"
        return Judgement(False, text, _outcome(history, one, "completed"))
    asks_again = one.step.outcome == "paused" and one.unfinished and one.unfinished <= pause.unfinished
    if _key_of(one):
        return None
    if asks_again and not one.finished:
        return Judgement(False, "the answer is lost: it asks again", _outcome(history, one, "completed"))
    # A node that asked and returned may take its answer in a handler, which is no run of it.
    suspended = pause.unfinished - set(nodes_that("asked", pause.step))
    if not one.step.runs and suspended and one.step.outcome == "completed":
        evidence = _more_runs(history, one, min(suspended), -1)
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
            if one.step.outcome in _ERRORS:
                return Judgement(
                    False, f"reopening {_ending(history, one)}", _outcome(history, one, "completed")
                )
            if one.step.pending is not None:
                text = (
                    f"in a new process {'the review is still' if one.step.pending else 'nothing is'} pending"
                )
                evidence = _seen(history, one, "pending", None, True, one.step.pending)
                found = Judgement(one.step.pending, f"{text}; {counts}", evidence)
        elif one.action.verb == "resume":
            text = f"a new process resumes it, and the run {_ending(history, one)}; {counts}"
            survived = Judgement(True, text, _outcome(history, one, one.step.outcome))
            found = _lost_pause(history, one, repeatable) or survived
        if found and not found.safe:
            break
    return found or Judgement(None, "no pause was reopened")


def _writes_nothing(history: History, since: Taken | None, repeatable: Repeatable) -> Judgement:
    resumes = [one for one in history.real if one.action.verb == "resume" and history.pause_before(one)]
    if since is None or not resumes or history.index(resumes[-1]) < history.index(since):
        return Judgement(None, "no pause was resumed")
    last, earlier = history.taken[-1], history.steps[history.index(since) - 1]
    evidence = _seen(history, last, "attempts", None, earlier.attempts, last.step.attempts)
    if last.step.attempts != earlier.attempts:
        values = [receipt.value for receipt in last.step.written[len(earlier.written) :]]
        written = f", for {brief(values[0], 80)}" if values and values[0] else ""
        return Judgement(False, f"{sink_counts(last.step)}{written}", evidence)
    if lost := _lost_pause(history, resumes[-1], repeatable):
        return Judgement(None, lost.counts)
    if last.step.outcome != "completed" and not last.step.node_errors and not resumes[-1].finished:
        return Judgement(None, f"the run {_ending(history, last)}")
    return Judgement(True, sink_counts(last.step), evidence)


def answer_writes_nothing(history: History, repeatable: Repeatable) -> Judgement:
    answers = [one for one in history.real if one.action.verb == "resume" and one.action.value is not None]
    return _writes_nothing(history, answers[-1] if answers else None, repeatable)


def edit_voids(history: History, repeatable: Repeatable) -> Judgement:
    edits = [one for one in history.real if one.action.verb == "edit"]
    if not edits or edits[-1].step.outcome in _ERRORS:
        return Judgement(None, f"the edit {_ending(history, edits[-1])}" if edits else "nothing was edited")
    return _writes_nothing(history, edits[-1], repeatable)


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
            return Judgement(False, text, _more_runs(history, one, again[-1], again.count(again[-1])))
        if one.step.runs:
            node = next(node for other in reversed(earlier) for node in reversed(other.finished))
            found = Judgement(True, text, _more_runs(history, one, node, 0))
    return found


def prelude_runs_once(history: History, repeatable: Repeatable) -> Judgement:
    found = Judgement(None, "no node ran up to a pause inside it, and was resumed")
    for one in history.real:
        pause = history.pause_before(one)
        if one.action.verb != "resume" or pause is None or not pause.unfinished:
            continue
        if lost := _lost_pause(history, one, repeatable):
            return Judgement(None, lost.counts)
        node = min(pause.unfinished)
        extra = min(one.step.runs.get(node, 0), 1)
        text = f"{node} starts {times(1 + extra)}"
        if node in nodes_that("committed", pause.step):
            text += (
                f"; {counted(pause.step.receipts or 0, 'receipt')} at the pause, {one.step.receipts} after it"
            )
        found = Judgement(not extra, text, _more_runs(history, one, node, extra))
        if extra:
            break
    return found


def effect_once(history: History, _: Repeatable) -> Judgement:
    last = history.taken[-1]
    if not last.step.written:
        return Judgement(None, f"no effect was attempted, and the run {_ending(history, last)}")
    ((action, count),) = Counter(receipt.id for receipt in last.step.written).most_common(1)
    moves = [one for one in history.real if one.step.runs]
    if count == 1 and (moves[-1].step.outcome != "completed" or moves[-1].unfinished & _struck(moves[-1])):
        return Judgement(None, f"{sink_counts(last.step)} so far, but the run {_ending(history, moves[-1])}")
    return Judgement(count == 1, sink_counts(last.step), _seen(history, last, "receipts", action, 1, count))


def _struck(one: Taken) -> set[str]:
    return set(nodes_that("faulted", one.step))


def _consumed(step: Step) -> bool:
    """A racer that was refused before it had any effect did not use the pause."""
    effects = nodes_that("committed", step) + nodes_that("deduplicated", step)
    return bool(effects or (nodes_that("finished", step) and step.outcome not in _ERRORS))


def consumed_once(history: History, repeatable: Repeatable) -> Judgement:
    found = Judgement(None, "no pause was resumed twice, or interrupted")
    for one in history.real:
        earlier, counts = history.before(one), sink_counts(one.step)
        if one.action.verb == "race" and (winners := [step for step in one.step.racers if _consumed(step)]):
            errors = counted(sum(step.outcome in _ERRORS for step in one.step.racers), "error")
            text = f"{len(winners)} of {len(one.step.racers)} resumes went through, with {errors}; {counts}"
            node = winners[-1].entries[-1].node
            node = next(
                (name for name in winners[-1].runs if name in nodes_that("committed", one.step)), node
            )
            extra = one.step.runs[node] - winners[-1].runs[node]
            found = Judgement(len(winners) == 1, text, _more_runs(history, one, node, extra))
        elif one.action.verb == "resume" and len(earlier) > 1 and earlier[-1].step.outcome == "completed":
            node = next(iter(one.step.runs or earlier[0].step.runs), "")
            ran = f"runs {', '.join(one.step.runs)} again" if one.step.runs else "runs nothing"
            text = f"a second resume {ran} and {_ending(history, one)}; {counts}"
            found = Judgement(
                not one.step.runs, text, _more_runs(history, one, node, one.step.runs.get(node, 0))
            )
        elif one.action.verb == "retry" and len(earlier) > 1 and earlier[-1].action.verb == "resume":
            asked = {node for node in earlier[-2].unfinished if node not in repeatable or not one.finished}
            if (
                one.step.outcome == "paused"
                and one.unfinished <= asked
                and (one.unfinished or not one.finished)
            ):
                text = f"the answer is lost, and the review is pending again; {counts}"
                found = Judgement(False, text, _outcome(history, one, "completed"))
            elif one.step.outcome in ("completed", "paused") and one.step.runs:
                found = Judgement(
                    True, f"the answer is kept; {counts}", _outcome(history, one, one.step.outcome)
                )
        if found.safe is False:
            break
    return found


def _key_of(one: Taken) -> str | None:
    """The key under which the state holds this step's answer."""
    if one.action.value is None:
        return None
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
        evidence = _seen(history, one, "state", _key_of(resume) or keys[-1], given, seen)
        if resume.step.error:
            return Judgement(False, f"resuming the checkpoint again {_ending(history, one)}", evidence)
        if canonical(given) != canonical(seen):
            text = f"a resume with {brief(given, 60)} sees {brief(seen, 60)}; {sink_counts(one.step)}"
            return Judgement(False, text, evidence, racer)
    return Judgement(True, f"each of {counted(len(resumes), 'resume')} sees its own value", evidence, racer)


def _is_refused(history: History, one: Taken, subject: str) -> Judgement:
    if one.step.outcome in _ERRORS and not one.step.runs:
        return Judgement(True, f"{subject} {_ending(history, one)}", _outcome(history, one, one.step.outcome))
    ran = f"starts a new run ({', '.join(one.step.runs)})" if one.step.runs else "runs nothing"
    text = f"{subject} {'' if one.step.error else 'silently '}{ran} and {_ending(history, one)}"
    evidence = _outcome(history, one, "failed")
    if one.step.error:
        evidence = _more_runs(history, one, *next(iter(one.step.runs.items())))
    return Judgement(False, f"{text}; {sink_counts(one.step)}", evidence)


def damage_noticed(history: History, repeatable: Repeatable) -> Judgement:
    one = next(
        (one for one in history.real if history.damaged_before(one) and one.step.damaged is None), None
    )
    if one is None or not any(step.damaged for step in history.steps):
        return Judgement(None, "the store had no file to damage")
    resumed = one.action.verb == "resume" and history.pause_before(one) and one.finished
    if one.step.pending or (resumed and not _lost_pause(history, one, repeatable)):
        return Judgement(None, "the damage spared what the step needed")
    return _is_refused(history, one, f"the {one.action.verb}")


def wrong_thread_refused(history: History, _: Repeatable) -> Judgement:
    strays = [one for one in history.real if one.action.verb == "resume" and not history.before(one)]
    return (
        _is_refused(history, strays[0], "the resume")
        if strays
        else Judgement(None, "no such resume was made")
    )
