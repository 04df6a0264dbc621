"""How two runs differ, in a word that is the same wherever the same fault shows."""

from collections import Counter

from verify_claims._judging.order import Order
from verify_claims._results import Difference, Observation, Step

_ASPECTS = {"state": "other-state", "events": "other-events", "saw": "other-state"}


def between(reference: Observation, other: Observation, first: Difference, order: Order) -> str:
    """It names where the runs part, not what follows from that."""
    ours, theirs = reference.steps[first.step], other.steps[first.step]
    if own_error := _own_error(theirs):
        return f"raises-{own_error}"
    if own_error := _own_error(ours):
        return f"without-{own_error}"
    one, two = (Counter((e.node, order.sorted(e.state)) for e in step.entries) for step in (ours, theirs))
    if one != two:
        return "fewer-runs" if two <= one else "more-runs" if one <= two else "other-state"
    return of(first, theirs)


def of(difference: Difference, step: Step) -> str:
    if own_error := _own_error(step):
        return f"raises-{own_error}"
    if difference.aspect == "outcome":
        return f"{difference.observed}-not-{difference.expected}"
    if difference.aspect == "runs":
        return "fewer-runs" if difference.observed < difference.expected else "more-runs"
    return _ASPECTS.get(difference.aspect, f"other-{difference.aspect}")


def _own_error(step: Step) -> str | None:
    """The type of an exception that comes from the framework, not from a node."""
    return step.error.type if step.error and not step.node_errors else None
