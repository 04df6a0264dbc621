"""Why a property is violated. A target's violations with one cause share an issue."""

from verify_claims._engine.run import Run, nodes_that
from verify_claims._results import Cause

INTERRUPTED = Cause(
    title="A node that was interrupted runs again, with its side effect",
    harm="A crash just after a payment repeats it. No framework can know that the effect was committed.",
    remedy="Make each side effect idempotent, with a key that the destination remembers.",
)
UNLOCKED = Cause(
    title="Two callers can resume one thread at once",
    harm="A double click or a repeated request runs the approved side effect twice.",
    remedy="Let one caller at a time hold the thread, and check that it is pending.",
)
REPLAYED = Cause(
    title="A resume runs the paused node again from its start",
    harm="A side effect before the pause happens twice.",
    remedy="Move that code to a node of its own.",
)
SAVED_LATE = Cause(
    title="A node starts before the progress so far is saved",
    harm="After a crash, finished nodes run again, or an answer that was given is asked for again.",
    remedy="Write each checkpoint before the next node starts.",
)
NOTHING_SAVED = Cause(
    title="A resume that finds no checkpoint raises no error",
    harm="With a mistyped thread id or a lost store, the approval is dropped, and the caller is not told.",
    remedy="Inspect the thread first, and resume only if it is pending.",
)
# The pack `behaviours` has a cause with the same title, so that both share an issue.
COMPLETED = Cause(
    title="A resume after the run has completed runs nodes again",
    harm="A repeated submission changes a finished run.",
    remedy="Resume only a thread that is pending.",
)
FIRST_ANSWER = Cause(
    title="A second resume of one checkpoint gets the first answer",
    harm="A decision that was revised is ignored, and no error is raised.",
    remedy="Replay the checkpoint so that it pauses again, and then answer. Or ask again on a new thread.",
)


def of_repeated_effect(run: Run, effect: str | None) -> Cause | None:
    """Return why an effect has a second receipt, or None if the workflow itself may have asked for it."""

    def count(index: int) -> int:
        return sum(effect in (None, receipt.id) for receipt in run.results[index].written)

    first, second = (next((t for t in run.taken if count(run.index(t)) >= n), None) for n in (1, 2))
    if first is None or second is None or (first is not second and first not in run.before(second)):
        return None
    if second.step.verb == "race":
        committing = [racer for racer in second.result.racers if nodes_that("committed", racer)]
        if first is second:
            return UNLOCKED if len(committing) > 1 else None
    nodes = set(nodes_that("committed", first.result)) & set(nodes_that("committed", second.result))
    if nodes & first.unfinished:
        return INTERRUPTED if first.interrupted else REPLAYED if first is not second else None
    if first is not second and nodes and first.interrupted:
        return SAVED_LATE
    is_repeated = second.step.verb == "resume" and run.before(second)[-1].result.outcome == "completed"
    return COMPLETED if is_repeated else None
