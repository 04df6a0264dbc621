"""Compare runs whose models gave different replies, and compare the requests that they sent."""

from typing import Any

from verify_claims._results import Finding, Observation
from verify_claims._results.values import brief


def structural_difference(reference: Observation, other: Observation) -> str | None:
    """Describe the first difference in outcome, in which nodes ran, or in the state's keys and types."""
    for expected, observed in zip(reference.steps, other.steps, strict=True):
        for aspect, one, two in (
            ("the outcome is", expected.outcome, observed.outcome),
            ("the nodes that ran are", sorted(expected.runs), sorted(observed.runs)),
            ("the state is", _types(expected.state), _types(observed.state)),
        ):
            if one != two:
                return f"{aspect} {brief(two)}, not {brief(one)}"
    return None


def _types(state: dict[str, Any]) -> dict[str, str]:
    return {key: "number" if type(v) in (int, float) else type(v).__name__ for key, v in state.items()}


def request_differences(name: str, reference: Observation, other: Observation) -> list[Finding]:
    """Warn of other request parameters, which the mock server ignores and a real model would not."""
    theirs = {exchange.prompt: exchange.request for exchange in reference.exchanges}
    found: dict[str, str] = {}
    for exchange in other.exchanges:
        if (old := theirs.get(exchange.prompt)) is None or (new := exchange.request) is None:
            continue
        for key in new | old:
            if key not in old:
                found.setdefault(key, f"adds {key}={brief(new[key], 80)}")
            elif key not in new:
                found.setdefault(key, f"leaves out {key}={brief(old[key], 80)}")
            elif old[key] != new[key]:
                found.setdefault(key, f"{key} is {brief(new[key], 80)}, not {brief(old[key], 80)}")
    if not found:
        return []
    message = f"its requests differ from those of {name}: {'; '.join(found.values())}"
    return [Finding(id="requests", severity="warning", message=message)]
