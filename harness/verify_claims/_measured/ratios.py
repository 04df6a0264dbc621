"""Judging a benchmark from its rounds. Timings are compared only if the outputs agree."""

import math
import statistics
from dataclasses import dataclass, field
from fractions import Fraction

from verify_claims._judging import equivalence, wording
from verify_claims._judging.order import Order
from verify_claims._measured.figures import costs, nodes_run, with_spread
from verify_claims._measured.thresholds import AcceptedRange
from verify_claims._results import Finding, Measurement, Observation, Quantity, Verdict

_CONFIDENCE = 0.93


@dataclass(frozen=True)
class Round:
    output: Observation
    nodes: int
    """How many nodes ran in the last step, which is the step that is timed."""
    figures: dict[str, float] = field(default_factory=dict)
    """Milliseconds, and megabytes for `memory`."""


@dataclass
class Side:
    name: str
    configuration: str = ""
    checks: list[Round] = field(default_factory=list)
    """The untimed rounds that come first."""
    timed: list[Round] = field(default_factory=list)
    imports: list[float] = field(default_factory=list)

    @property
    def outputs(self) -> equivalence.Side:
        return equivalence.Side(self.name, [one.output for one in (*self.checks, *self.timed)])


@dataclass(frozen=True)
class Claimed:
    measure: str = "run"
    ratio: AcceptedRange | None = None
    nodes: AcceptedRange | None = None


def quantity(samples: list[float], unit: str = "") -> Quantity:
    """Return the median, with the two samples that bound the true median at 93% confidence.

    The interval assumes nothing about the distribution. Up to 8 samples, it spans all of them.
    """
    ordered, count, cut = sorted(samples), len(samples), 0
    while 1 - 2 * sum(math.comb(count, k) for k in range(cut + 2)) / 2**count >= _CONFIDENCE:
        cut += 1
    low, high = (ordered[cut], ordered[-1 - cut]) if count > 1 else (None, None)
    return Quantity(value=statistics.median(ordered), low=low, high=high, unit=unit, samples=samples)


def measurement(side: Side) -> Measurement:
    counts = [float(one.nodes) for one in (*side.checks, *side.timed)]
    quantities = {"nodes": Quantity(value=counts[0]) if len(set(counts)) == 1 else quantity(counts)}
    for name in ("import", "build", "run", "total", "memory") if side.timed else ():
        samples = [one.figures[name] for one in side.timed if name in one.figures]
        if not samples and name == "memory":
            samples = [one.figures[name] for one in side.checks if name in one.figures]
        if samples := samples or (side.imports if name == "import" else []):
            quantities[name] = quantity(
                [round(one, 4) for one in samples], "MB" if name == "memory" else "ms"
            )
    return Measurement(quantities=quantities, side=side.name, configuration=side.configuration)


def judge_outputs(side: Side, against: Side | None, order: Order) -> Verdict | None:
    """Return a verdict if the outputs differ or fail, so that nothing can be timed. Otherwise None."""
    if against:
        verdict = equivalence.judge(against.outputs, side.outputs, order)
    else:
        verdict = equivalence.judge_reference(side.outputs, order)
    if verdict.status == "refuted":
        (finding,) = verdict.findings
        finding = finding.model_copy(
            update={"message": f"the outputs differ, so nothing is timed: {finding.message}"}
        )
        return verdict.model_copy(
            update={"summary": f"the outputs differ: {verdict.summary}", "findings": [finding]}
        )
    if verdict.status != "holds":
        return verdict
    output = side.checks[0].output
    for index, step in enumerate(output.steps):
        if step.error:
            summary = f"the workload does not run, so nothing is timed: {wording.ending(output, index)}"
            return Verdict(status="inconclusive", summary=summary, observed=output)
    return None


def judge(claimed: Claimed, side: Side, against: Side | None, order: Order) -> Verdict:
    if verdict := judge_outputs(side, against, order):
        return verdict
    measured = measurement(side)
    found, summary = dict(measured.quantities), costs(measured)
    tests: list[tuple[str, AcceptedRange, Quantity, str]] = []
    if claimed.nodes:
        tests.append(("nodes", claimed.nodes, found["nodes"], nodes_run(found["nodes"].value)))
    if against:
        other = measurement(against)
        if side.timed and against.timed:
            if claimed.measure not in found or claimed.measure not in other.quantities:
                return Verdict(status="error", summary=f"this system cannot measure {claimed.measure}")
            found["ratio"] = ratio = _ratio(other.quantities[claimed.measure], found[claimed.measure])
            how = "less memory than" if claimed.measure == "memory" else "as fast as"
            seen = f"{claimed.measure}: {with_spread(ratio)} times {how} {against.name}"
            summary = f"same output; {seen}"
            tests += [("ratio", claimed.ratio, ratio, seen)] if claimed.ratio else []
        else:
            summary = f"{summary}, with the same output as {against.name}"
        measured = measured.model_copy(update={"quantities": found, "against": other})
    return _judge_thresholds(tests, summary, measured)


def _ratio(theirs: Quantity, ours: Quantity) -> Quantity:
    def over(one: float, other: float) -> float:
        return float(f"{one / max(other, 1e-4):.6g}")

    (their_low, their_high), (our_low, our_high) = theirs.ends, ours.ends
    return Quantity(
        value=over(theirs.value, ours.value), low=over(their_low, our_high), high=over(their_high, our_low)
    )


def _judge_thresholds(
    tests: list[tuple[str, AcceptedRange, Quantity, str]], summary: str, measured: Measurement
) -> Verdict:
    findings, doubts = [], []
    for key, stated, value, seen in tests:
        status = stated.judge(*(Fraction(str(end)) for end in value.ends))
        if status == "refuted":
            is_exact = key == "nodes" and value.low is None
            values = {key: f"{value.value:.0f}"} if is_exact else {}
            message = f"{seen}, not {stated.text}"
            findings.append(
                Finding(id=key, message=message, expected=stated.text, observed=seen, values=values)
            )
        elif status == "inconclusive":
            doubts.append(f"{seen}; the noise covers the threshold of {stated.text}")
    if findings:
        return Verdict(status="refuted", summary=summary, findings=findings, measured=measured)
    if doubts:
        return Verdict(status="inconclusive", summary="; ".join(doubts), measured=measured)
    return Verdict(status="holds", summary=summary, measured=measured)
