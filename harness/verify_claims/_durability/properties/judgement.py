"""What a property says of one history, and the evidence that a reproducer looks at."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from verify_claims._durability.history import History, Taken
from verify_claims._judging import wording
from verify_claims._results import Difference

Repeatable = Collection[str]
"""The nodes that may finish more than once in an undisturbed run."""
ERRORS = ("failed", "rejected")
SYNC_MODE = "write each checkpoint before the next node starts"


@dataclass(frozen=True)
class Judgement:
    safe: bool | None
    """None if the history did not come to the test."""
    counts: str
    evidence: Difference | None = None
    """What a reproducer looks at. `expected` is its value in a safe run."""
    racer: int | None = None
    cure: str | None = None
    """Where the property's usual cure does not fit this breach."""


def evidence_of(
    history: History, one: Taken, aspect: Any, name: str | None, safe: Any, seen: Any
) -> Difference:
    return Difference(step=history.index(one), aspect=aspect, name=name, expected=safe, observed=seen)


def outcome_of(history: History, one: Taken, safe: str) -> Difference:
    return evidence_of(history, one, "outcome", None, safe, one.step.outcome)


def more_runs(history: History, one: Taken, node: str, extra: int) -> Difference:
    runs = history.runs(node, one)
    return evidence_of(history, one, "runs", node, runs - extra, runs)


def as_it_ended(history: History) -> Difference:
    """The evidence of a run that went well: its receipts, or its outcome if it wrote none."""
    last = history.taken[-1]
    if receipts := last.step.receipts:
        return evidence_of(history, last, "receipts", None, receipts, receipts)
    return outcome_of(history, last, last.step.outcome)


def ending(history: History, one: Taken) -> str:
    return wording.ending(history.observation, history.index(one))
