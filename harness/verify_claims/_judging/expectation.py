"""Judge whether a run shows what a claim expects."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import Field

from verify_claims._files.schema import FileModel, Json, Text, Texts
from verify_claims._judging import stable_text, traffic, wording
from verify_claims._judging.differences import path, same_events, where
from verify_claims._judging.equivalence import Side, judge_nondeterministic
from verify_claims._judging.order import Order
from verify_claims._results import Difference, Finding, Observation, Outcome, Verdict
from verify_claims._results.values import ABSENT


class StepExpectation(traffic.TrafficExpectation):
    """What a step of the scenario must show. `runs` is how often each node has run since the first step."""

    outcome: Outcome | None = None
    state: dict[str, Json] = Field(default_factory=dict)
    runs: dict[str, int] = Field(default_factory=dict)
    events: list[Json] | None = None
    attempts: int | None = Field(None, ge=0)
    receipts: int | None = Field(None, ge=0)
    pending: bool | None = None

    @property
    def is_empty(self) -> bool:
        given = (self.events, self.attempts, self.receipts, self.pending)
        asked = self.outcome or self.state or self.runs or self.is_about_traffic
        return not asked and all(value is None for value in given)


class Expectation(StepExpectation):
    """What the last step must show, and under `steps`, what each step must show."""

    steps: list[StepExpectation] = Field(default_factory=list)
    safe: Texts = Field(default_factory=list)
    """Named properties that every run keeps."""
    unsafe: Texts = Field(default_factory=list)
    """Named properties that some run breaks."""

    @property
    def only_properties(self) -> bool:
        return all(part.is_empty for part in (self, *self.steps))


class Documented(FileModel):
    """A hazard that a framework documents. With no `expect`, a run is as documented if it is unsafe."""

    says: Text
    expect: Expectation | None = None


def find_unmet(expect: Expectation, observed: Observation, order: Order) -> list[Difference]:
    checks = [*enumerate(expect.steps), (len(observed.steps) - 1, expect)]
    found = [
        Difference(step=index, aspect=aspect, name=name, expected=expected, observed=seen)
        for index, part in checks
        for aspect, name, expected, seen in _find_unmet_in_step(part, observed, index, order)
    ]
    return list({path(difference): difference for difference in found}.values())


def _find_unmet_in_step(
    expect: StepExpectation, observed: Observation, index: int, order: Order
) -> Iterator[tuple[Any, str | None, Any, Any]]:
    step = observed.steps[index]
    runs = sum((Counter(part.runs) for part in observed.steps[: index + 1]), Counter[str]())
    if expect.outcome not in (None, step.outcome):
        yield "outcome", None, expect.outcome, step.outcome
    # When values are streamed, the last value is the state.
    aspect, state = (
        ("events", step.events[-1])
        if step.action == "stream values" and step.events
        else ("state", step.state)
    )
    for key, value in expect.state.items():
        if not order.same(key, value, state.get(key, ABSENT)):
            yield aspect, key, value, state.get(key, ABSENT)
    yield from (
        ("runs", node, count, runs[node]) for node, count in expect.runs.items() if runs[node] != count
    )
    yield from traffic.find_unmet(expect, observed.steps[: index + 1], order)
    if expect.events is not None and not same_events(expect.events, step.events, order):
        yield "events", None, expect.events, step.events
    for aspect in ("attempts", "receipts", "pending"):
        if getattr(expect, aspect) not in (None, getattr(step, aspect)):
            yield aspect, None, getattr(expect, aspect), getattr(step, aspect)


def judge(expect: Expectation, side: Side, order: Order) -> Verdict:
    """Judge the runs. A difference in every run refutes the claim, and it holds if no run has any."""
    each = [{path(unmet): unmet for unmet in find_unmet(expect, run, order)} for run in side.runs]
    certain = [unmet for key, unmet in each[0].items() if all(key in other for other in each)]
    if certain:
        findings = [
            _finding(unmet, side.first, _value([found[path(unmet)] for found in each], side, order))
            for unmet in certain
        ]
        summary = wording.side(certain[0], certain[0].observed, side.first, 60)
        return Verdict(status="refuted", summary=summary, observed=side.first, findings=findings)
    if unstable := [unmet for found in each for unmet in found.values()]:
        return judge_nondeterministic(side, unstable[0])
    return Verdict(status="holds", summary=wording.summary(side.first), observed=side.first)


def _value(in_each_run: list[Difference], side: Side, order: Order) -> str:
    """Return what all the runs observed in place of the expected value, with generated values masked."""
    masked = [
        one.model_copy(update={"observed": json.loads(order.sorted(one.observed))}) for one in in_each_run
    ]
    return stable_text.common(
        stable_text.of_difference(unmet, run, unordered=order.concurrent)
        for unmet, run in zip(masked, side.runs, strict=True)
    )


def _finding(unmet: Difference, run: Observation, value: str) -> Finding:
    step = run.steps[unmet.step]
    lead = wording.in_step(run, unmet.step)
    expected, observed = wording.side(unmet, unmet.expected, None), wording.side(unmet, unmet.observed, run)
    if step.error and unmet.aspect != "outcome":
        observed += f", as the run {wording.ending(run, unmet.step)}"
    return Finding(
        id=where(unmet),
        message=f"{lead}{observed}; expected: {expected}",
        expected=f"{lead}{expected}",
        observed=f"{lead}{observed}",
        harm=wording.harm(step),
        differences=[unmet],
        values={where(unmet): value},
    )
