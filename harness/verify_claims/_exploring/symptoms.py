"""Gives the difference between two runs a short label that is the same wherever the same bug shows."""

from collections import Counter

from verify_claims._judging.order import Order
from verify_claims._results import Difference, Observation, Step

_ASPECTS = {"state": "other-state", "events": "other-events", "saw": "other-state"}


def between(reference: Observation, other: Observation, first: Difference, order: Order) -> str:
    """Return the label of the first divergence between the runs, ignoring its consequences."""
    left, right = reference.steps[first.step], other.steps[first.step]
    if error_type := _framework_error(right):
        return f"raises-{error_type}"
    if error_type := _framework_error(left):
        return f"without-{error_type}"
    wanted, got = (Counter((e.node, order.sorted(e.state)) for e in step.entries) for step in (left, right))
    if wanted != got:
        return "fewer-runs" if got <= wanted else "more-runs" if wanted <= got else "other-state"
    return of(first, right)


def of(difference: Difference, step: Step) -> str:
    if error_type := _framework_error(step):
        return f"raises-{error_type}"
    if difference.aspect == "outcome":
        return f"{difference.observed}-not-{difference.expected}"
    if difference.aspect == "runs":
        return "fewer-runs" if difference.observed < difference.expected else "more-runs"
    return _ASPECTS.get(difference.aspect, f"other-{difference.aspect}")


def _framework_error(step: Step) -> str | None:
    """Return the type of the step's exception if the framework raised it, not a node."""
    return step.error.type if step.error and not step.node_errors else None
