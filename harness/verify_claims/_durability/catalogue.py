"""Each property's name, its words, the steps that it needs, and what cures a breach of it."""

from collections.abc import Callable
from dataclasses import dataclass

from verify_claims._durability.history import History
from verify_claims._durability.properties import effects, pauses, resumes
from verify_claims._durability.properties.judgement import SYNC_MODE, Judgement, Repeatable


@dataclass(frozen=True)
class Property:
    says: str
    check: Callable[[History, Repeatable], Judgement]
    cure: str
    verbs: tuple[str, ...] = ()
    """The steps must have one of these."""
    reads_sink: bool = False
    """A node must have an effect."""

    def judge(self, history: History, repeatable: Repeatable) -> Judgement:
        """A history in which the pause or the fault did not happen proves nothing."""
        if self.check is not pauses.pause_survives and (missed := pauses.missed_pause(history)):
            return Judgement(None, missed.counts)
        judgement = self.check(history, repeatable)
        if judgement.safe is not False and (spared := history.spared):
            return Judgement(None, spared)
        return judgement


RECOVERS = "recovers-from-every-kill"
"""The property that every sweep judges."""
KEYED_SINK = "a sink keyed by action id"
FILE_STORE = "a store on disk"
LOOK_FIRST = "inspect the thread first, and resume only if it is pending"
ONE_AT_A_TIME = "let one caller at a time hold the thread, and check that it is pending"
_CHECK = "compare the answer with the draft before the effect"
PROPERTIES = {
    "pending-review-survives-restart": Property(
        "a pending review survives restart",
        pauses.pause_survives,
        FILE_STORE,
        ("inspect", "resume"),
    ),
    "rejection-writes-nothing": Property(
        "a rejection writes nothing", effects.answer_writes_nothing, _CHECK, ("resume",), reads_sink=True
    ),
    "stale-approval-writes-nothing": Property(
        "a stale approval writes nothing", effects.answer_writes_nothing, _CHECK, ("resume",), reads_sink=True
    ),
    "edit-voids-approval": Property(
        "an edit voids an approval", effects.edit_voids, _CHECK, ("edit",), reads_sink=True
    ),
    "finished-nodes-do-not-rerun": Property(
        "finished nodes do not run again",
        pauses.no_reruns,
        SYNC_MODE,
        ("resume", "retry"),
    ),
    "code-before-pause-runs-once": Property(
        "code before a pause runs once",
        pauses.prelude_runs_once,
        "move that code to a node of its own",
        ("resume",),
    ),
    "effect-happens-once": Property(
        "an effect happens once", effects.effect_once, KEYED_SINK, reads_sink=True
    ),
    "resume-is-consumed-once": Property(
        "a resume is consumed once",
        resumes.consumed_once,
        ONE_AT_A_TIME,
        ("resume", "race"),
    ),
    "each-resume-sees-its-value": Property(
        "each resume of one checkpoint sees its own value",
        resumes.own_value,
        "give each answer a thread of its own",
        ("rewind", "race"),
    ),
    "damage-is-noticed": Property(
        "damage to the store is noticed", resumes.damage_noticed, LOOK_FIRST, ("damage",)
    ),
    "wrong-thread-is-refused": Property(
        "a resume of an unknown thread is refused", resumes.wrong_thread_refused, LOOK_FIRST, ("resume",)
    ),
}
