"""How two runs differ: in outcome, state, runs per node, events, and what each run of a node read."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from verify_claims._judging.order import Order
from verify_claims._results import Difference, Observation, Step
from verify_claims._results.values import ABSENT, canonical


def differences(reference: Observation, other: Observation, order: Order) -> list[Difference]:
    """Compare step by step, with what a caller notices first. Node runs count from the first step on."""
    found: list[Difference] = []
    ours: dict[str, list[dict[str, Any]]] = defaultdict(list)
    theirs: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for index, (expected, observed) in enumerate(zip(reference.steps, other.steps, strict=True)):
        for step, seen in ((expected, ours), (observed, theirs)):
            for entry in step.entries:
                seen[entry.node].append(entry.state)
        nodes = sorted({*expected.runs, *observed.runs})
        aspects = [
            *_results(expected, observed, order),
            *(("runs", n, len(ours[n]), len(theirs[n])) for n in nodes if len(ours[n]) != len(theirs[n])),
            *(
                ("saw", n, [*ours[n]], [*theirs[n]])
                for n in nodes
                if _inputs_differ(n, ours[n], theirs[n], order)
            ),
        ]
        found += [
            Difference(step=index, aspect=aspect, name=name, expected=one, observed=two)
            for aspect, name, one, two in aspects
        ]
    return found


def _results(expected: Step, observed: Step, order: Order) -> Iterator[tuple[Any, str | None, Any, Any]]:
    if expected.outcome != observed.outcome:
        yield "outcome", None, expected.outcome, observed.outcome
    yield from persistence_differences(expected, observed)
    if expected.error or observed.error:  # the caller got an exception, and no state or events
        return
    for key in dict.fromkeys([*expected.state, *observed.state]):
        one, two = expected.state.get(key, ABSENT), observed.state.get(key, ABSENT)
        if not order.same(key, one, two):
            yield "state", key, one, two
    if not same_events(expected.events, observed.events, order):
        yield "events", None, expected.events, observed.events


def persistence_differences(expected: Step, observed: Step) -> Iterator[tuple[Any, str | None, Any, Any]]:
    """Compare what outlives a step's process: the sink's receipts and attempts, and `pending`."""
    yield from sink_differences(expected, observed)
    if expected.attempts != observed.attempts:
        yield "attempts", None, expected.attempts, observed.attempts
    if expected.pending != observed.pending and None not in (expected.pending, observed.pending):
        yield "pending", None, expected.pending, observed.pending


def sink_differences(expected: Step, observed: Step) -> Iterator[tuple[Any, str | None, Any, Any]]:
    """Compare, for each effect id, the number of receipts, or else what was written."""
    for effect in dict.fromkeys(receipt.id for step in (expected, observed) for receipt in step.written):
        one, two = (
            sorted((receipt.value for receipt in step.written if receipt.id == effect), key=canonical)
            for step in (expected, observed)
        )
        if len(one) != len(two):
            yield "receipts", effect, len(one), len(two)
        elif canonical(one) != canonical(two):
            yield "written", effect, one, two


def same_events(one: list[Any] | None, other: list[Any] | None, order: Order) -> bool:
    if one is None or other is None:
        return one is other
    first, second = list(map(order.sorted, one)), list(map(order.sorted, other))
    return Counter(first) == Counter(second) if order.concurrent else first == second


def _inputs_differ(node: str, one: list[dict[str, Any]], other: list[dict[str, Any]], order: Order) -> bool:
    first, second = (Counter(order.sorted(order.read_by(node, s)) for s in side) for side in (one, other))
    return len(one) == len(other) and first != second


def nodes_given_other_states(reference: Observation, other: Observation, order: Order) -> list[str]:
    """Return the nodes that were given different states, whether or not they read what differs."""
    one, two = (
        Counter((entry.node, order.sorted(entry.state)) for step in run.steps for entry in step.entries)
        for run in (reference, other)
    )
    return sorted({node for node, _ in (one - two) + (two - one)})


def path(difference: Difference) -> tuple[int, str, str | None]:
    return difference.step, difference.aspect, difference.name


def where(difference: Difference) -> str:
    """Return the difference's key, such as `state.log` or `step 2: runs.j`."""
    name = difference.aspect if difference.name is None else f"{difference.aspect}.{difference.name}"
    return f"step {difference.step + 1}: {name}" if difference.step else name
