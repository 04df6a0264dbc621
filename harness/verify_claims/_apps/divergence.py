"""The wording of a difference between two runs of an app, and of their first divergence."""

from verify_claims._apps.differences import AppDifference
from verify_claims._judging import wording
from verify_claims._results import Divergence, Observation
from verify_claims._results.values import brief
from verify_claims._wording import capitalised, trim_to_first_difference

_WIDTH = 160


def values(found: AppDifference) -> tuple[str, str]:
    """Return both values in brief. Long texts are shown from just before their first difference."""
    one, two = found.difference.expected, found.difference.observed
    if found.difference.aspect == "saw":
        (one,), (two,) = one.values(), two.values()
    if isinstance(one, str) and isinstance(two, str) and max(len(one), len(two)) > _WIDTH // 2:
        one, two = trim_to_first_difference(one, two)
    return brief(one, _WIDTH), brief(two, _WIDTH)


def clauses(found: AppDifference, runs: tuple[Observation, Observation]) -> tuple[str, str]:
    """Return what each side shows, such as `state.total is 3`."""
    difference = found.difference
    if difference.aspect in ("outcome", "runs"):
        one, two = (difference.expected, difference.observed)
        return wording.side(difference, one, runs[0]), wording.side(difference, two, runs[1])
    one, two = values(found)
    return f"{found.path} is {one}", f"{found.path} is {two}"


def parting(
    found: AppDifference, runs: tuple[Observation, Observation], names: tuple[str, str]
) -> Divergence:
    one, two, step = found.point, found.other, found.difference.step
    if one and two:
        a, b = values(found)
        verb = "finds" if one.aspect == "saw" else "has"
        text = f"{one} {verb} {found.path} {a} on {names[0]}, and {b} on {names[1]}."
    elif one or two:
        has, lacks = names if one else names[::-1]
        text = f"{one or two} happens on {has}, and not on {lacks}."
    else:
        a, b = clauses(found, runs)
        built = all(run.steps[step].outcome != "rejected" for run in runs)
        text = f"the nodes run alike. Then on {names[0]} {a}, and on {names[1]} {b}."
        text = text if built else "before any node runs, as the graph is loaded."
    text = wording.in_step(runs[0], step) + text
    return Divergence(
        text=capitalised(text),
        step=step,
        reference_entry=one.entry if one else None,
        target_entry=two.entry if two else None,
    )
