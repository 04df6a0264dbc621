"""A property's judgement of one run, and the evidence that a reproducer checks."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from verify_claims._engine.run import Run, TakenStep
from verify_claims._judging import wording
from verify_claims._results import Cause, Difference

Repeatable = Collection[str]
"""The nodes that may finish more than once in a run without faults."""
ERRORS = ("failed", "rejected")
SYNC_MODE = "write each checkpoint before the next node starts"


@dataclass(frozen=True)
class Judgement:
    safe: bool | None
    """None if the run did not test the property."""
    counts: str
    evidence: Difference | None = None
    """What a reproducer looks at. `expected` is its value in a safe run."""
    racer: int | None = None
    mitigation: str | None = None
    """The mitigation, if the property's usual mitigation does not fit this violation."""
    says: str | None = None
    """What happened, in a few words, where that tells more than `yes` or `no`."""
    cause: Cause | None = None

    @property
    def answer(self) -> str:
        return self.says or ("yes" if self.safe else "no")


def evidence_of(
    run: Run, taken: TakenStep, aspect: Any, name: str | None, safe: Any, seen: Any
) -> Difference:
    return Difference(step=run.index(taken), aspect=aspect, name=name, expected=safe, observed=seen)


def outcome_of(run: Run, taken: TakenStep, safe: str) -> Difference:
    return evidence_of(run, taken, "outcome", None, safe, taken.result.outcome)


def more_runs(run: Run, taken: TakenStep, node: str, extra: int) -> Difference:
    runs = run.node_runs(node, taken)
    return evidence_of(run, taken, "runs", node, runs - extra, runs)


def as_it_ended(run: Run) -> Difference:
    """Return the evidence of a run that went well: its receipts, or its outcome if it has none."""
    last = run.taken[-1]
    if receipts := last.result.receipts:
        return evidence_of(run, last, "receipts", None, receipts, receipts)
    return outcome_of(run, last, last.result.outcome)


def ending(run: Run, taken: TakenStep) -> str:
    return wording.ending(run.observed, run.index(taken))
