"""Judge whether a target does what the reference does, from several runs of each side."""

from dataclasses import dataclass
from typing import TypeVar

from verify_claims._judging import stable_text, wording
from verify_claims._judging.differences import differences, nodes_given_other_states, path, where
from verify_claims._judging.order import Order
from verify_claims._results import Difference, Finding, Observation, Verdict
from verify_claims._results.values import brief

V = TypeVar("V", bound=Verdict)


@dataclass(frozen=True)
class Side:
    name: str
    runs: list[Observation]

    @property
    def first(self) -> Observation:
        return self.runs[0]

    def variations(self, order: Order) -> list[Difference]:
        return [found for run in self.runs[1:] for found in differences(self.first, run, order)]


def judge_nondeterministic(side: Side, variation: Difference) -> Verdict:
    values = f"{brief(variation.expected, 80)}, then {brief(variation.observed, 80)}"
    summary = f"{side.name} differs from itself in {where(variation)}: {values}"
    return Verdict(status="inconclusive", summary=summary, observed=side.first)


def judge_reference(side: Side, order: Order) -> Verdict:
    if variations := side.variations(order):
        return judge_nondeterministic(side, variations[0])
    return Verdict(status="holds", summary=wording.summary(side.first), observed=side.first)


def without_reference(ours: Observation, reference: str, why: Exception) -> Verdict:
    summary = f"{wording.summary(ours)}; the reference {reference} has no verdict: {why}"
    return Verdict(status="inconclusive", summary=summary, observed=ours)


def downgrade_if_emulated(verdict: V, emulated: list[str]) -> V:
    """Make a difference `inconclusive` if generated code emulated one of the framework's features."""
    if verdict.status != "refuted" or not emulated:
        return verdict
    summary = f"{verdict.summary}, which may come from the code that is generated for {emulated[0]}"
    return verdict.model_copy(update={"status": "inconclusive", "summary": summary, "findings": []})


def judge(reference: Side, target: Side, order: Order) -> Verdict:
    """Judge the target. A difference counts only where each side agrees with itself."""
    of_reference, of_target = reference.variations(order), target.variations(order)
    if of_reference:
        return judge_nondeterministic(reference, of_reference[0]).model_copy(
            update={"observed": target.first}
        )
    unstable = {path(variation) for variation in of_target}
    found = [item for item in differences(reference.first, target.first, order) if path(item) not in unstable]
    if found:
        finding = _finding(reference, target, found, order)
        summary = _summary(reference.first, target.first, found)
        return Verdict(status="refuted", summary=summary, observed=target.first, findings=[finding])
    if of_target:
        return judge_nondeterministic(target, of_target[0])
    warnings = []
    if nodes := nodes_given_other_states(reference.first, target.first, order):
        message = f"the state given to {', '.join(nodes)} differs from {reference.name}'s in unread keys"
        warnings.append(Finding(id="unread keys", severity="warning", message=message))
    summary = wording.summary(target.first)
    return Verdict(status="holds", summary=summary, observed=target.first, findings=warnings)


def _summary(reference: Observation, target: Observation, found: list[Difference]) -> str:
    """Return the few words that best tell the target's run from the reference's."""
    first = found[0]
    if _only_inputs_differ(found):
        return f"ends the same, but {wording.side(first, first.observed, target, 60)}"
    if (runs := _runs_in_first_step(found)) and first.aspect != "outcome":
        return ", ".join(wording.side(item, item.observed, target) for item in runs[:3])
    summary = wording.summary(target)
    if summary == wording.summary(reference) or first.step < len(target.steps) - 1:
        return wording.side(first, first.observed, target, 60)
    return summary


def _runs_in_first_step(found: list[Difference]) -> list[Difference]:
    return [item for item in found if item.aspect == "runs" and item.step == found[0].step]


def _only_inputs_differ(found: list[Difference]) -> bool:
    return all(item.aspect == "saw" for item in found)


def _cause(target: Observation, found: list[Difference], order: Order) -> str | None:
    """Return the shared cause of a difference that many workflows show alike."""
    first = found[0]
    # Whatever raised, the fault is the same if all that differs is that the caller is not told.
    if len(found) == 1 and first.expected == "failed" and wording.swallowed(target, first.step):
        return "a node's exception does not reach the caller"
    if order.concurrent and first.step == 0 and _only_inputs_differ(found):
        return "when parallel nodes see each other's writes"
    return None


def _finding(reference: Side, target: Side, found: list[Difference], order: Order) -> Finding:
    first = found[0]
    # How often a node ran usually explains the rest.
    reported = [first] if first.aspect == "runs" else [first, *_runs_in_first_step(found)[:1]]
    expected = ", and ".join(wording.side(item, item.expected, reference.first) for item in reported)
    observed = ", and ".join(wording.side(item, item.observed, target.first) for item in reported)
    step = target.first.steps[first.step]
    lead = wording.in_step(target.first, first.step)
    return Finding(
        id=where(first),
        message=f"{lead}{observed}; on {reference.name}, {expected}",
        expected=f"As on {reference.name}: {lead}{expected}",
        observed=f"{lead}{observed}",
        harm=wording.harm(step),
        cause=_cause(target.first, found, order),
        differences=found,
        values={
            where(one): stable_text.of_comparison(one, target.first, unordered=order.concurrent)
            for one in found
            if one.aspect != "saw" or (not order.concurrent and _only_inputs_differ(found))
        },
        parting=wording.parting(reference.first, target.first, first, order, (reference.name, target.name)),
    )
