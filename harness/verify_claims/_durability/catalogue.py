"""The safety properties: each one's name, wording, required steps and usual mitigation."""

from collections.abc import Callable
from dataclasses import dataclass

from verify_claims._durability.properties import effects, pauses, resumes
from verify_claims._durability.properties.judgement import SYNC_MODE, Judgement, Repeatable
from verify_claims._engine.run import Run


@dataclass(frozen=True)
class Property:
    says: str
    violation: str
    """What went wrong, for the title of an issue."""
    check: Callable[[Run, Repeatable], Judgement]
    mitigation: str
    verbs: tuple[str, ...] = ()
    """The steps must include one of these verbs."""
    reads_sink: bool = False
    """Whether a node must have a side effect."""

    def judge(self, run: Run, repeatable: Repeatable) -> Judgement:
        """Judge the run. A run in which the pause or the fault did not happen proves nothing."""
        if self.check is not pauses.pause_survives and (missed := pauses.missed_pause(run)):
            return Judgement(None, missed.counts)
        judgement = self.check(run, repeatable)
        if judgement.safe is not False and run.untriggered_fault:
            return Judgement(None, run.untriggered_fault)
        return judgement


RECOVERS = "recovers-from-every-kill"
"""The property that every sweep judges."""
IDEMPOTENT_SINK = "an idempotent sink"
FILE_STORE = "a store on disk"
LOOK_FIRST = "inspect the thread first, and resume only if it is pending"
ONE_AT_A_TIME = "let one caller at a time hold the thread, and check that it is pending"
_CHECK = "compare the answer with the draft before the effect"
PROPERTIES = {
    "pending-review-survives-restart": Property(
        "a pending review survives restart",
        "a pending review is lost",
        pauses.pause_survives,
        FILE_STORE,
        ("inspect", "resume"),
    ),
    "rejection-writes-nothing": Property(
        "a rejection writes nothing",
        "a rejected action is still written",
        effects.answer_writes_nothing,
        _CHECK,
        ("resume",),
        reads_sink=True,
    ),
    "stale-approval-writes-nothing": Property(
        "a stale approval writes nothing",
        "a stale approval still leads to a write",
        effects.answer_writes_nothing,
        _CHECK,
        ("resume",),
        reads_sink=True,
    ),
    "edit-voids-approval": Property(
        "an edit voids an approval",
        "an approval still leads to a write",
        effects.edit_voids,
        _CHECK,
        ("edit",),
        reads_sink=True,
    ),
    "finished-nodes-do-not-rerun": Property(
        "finished nodes do not run again",
        "a finished node runs again",
        pauses.no_reruns,
        SYNC_MODE,
        ("resume", "retry"),
    ),
    "code-before-pause-runs-once": Property(
        "code before a pause runs once",
        "the code before a pause runs twice",
        pauses.prelude_runs_once,
        "move that code to a node of its own",
        ("resume",),
    ),
    "effect-happens-once": Property(
        "an effect happens once",
        "a side effect runs twice",
        effects.effect_once,
        IDEMPOTENT_SINK,
        reads_sink=True,
    ),
    "resume-is-consumed-once": Property(
        "a resume is consumed once",
        "an answer to a pause is not used exactly once",
        resumes.consumed_once,
        ONE_AT_A_TIME,
        ("resume", "race"),
    ),
    "each-resume-sees-its-value": Property(
        "each resume of one checkpoint sees its own value",
        "a resume does not see its own answer",
        resumes.own_value,
        "give each answer a thread of its own",
        ("rewind", "race"),
    ),
    "damage-is-noticed": Property(
        "damage to the store is noticed",
        "a damaged store goes unnoticed",
        resumes.damage_noticed,
        LOOK_FIRST,
        ("damage",),
    ),
    "wrong-thread-is-refused": Property(
        "a resume of an unknown thread is refused",
        "a resume of an unknown thread is not refused",
        resumes.wrong_thread_refused,
        LOOK_FIRST,
        ("resume",),
    ),
}
