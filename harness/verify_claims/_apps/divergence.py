"""The wording of a difference between two runs of an app, and of their first divergence."""

from verify_claims._apps.differences import AppDifference
from verify_claims._judging import distinct, wording
from verify_claims._results import Divergence, Failure, Observation, word_diff
from verify_claims._results.values import brief
from verify_claims._wording import capitalised, trim_to_first_difference

_WIDTH = 160


def values(found: AppDifference) -> tuple[str, str]:
    """Return both values in brief. Long texts are shown from just before their first difference."""
    one, two = distinct.values_of(found.difference)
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


def sentence(found: AppDifference, runs: tuple[Observation, Observation], names: tuple[str, str]) -> str:
    """Return what both sides show, the reference first."""
    if found.difference.aspect != "outcome":
        return distinct.sentence(found.difference, names)
    one, two = clauses(found, runs)
    return f"on {names[0]}, {one}; on {names[1]}, {two}"


def failures(step: int, runs: tuple[Observation, Observation], names: tuple[str, str]) -> dict[str, Failure]:
    """Return each side's first exception from this step on, unless both sides have the same."""
    found = {}
    for name, run in zip(names, runs, strict=True):
        for index, seen in enumerate(run.steps[step:], step):
            if failure := seen.error or next(iter(wording.swallowed(run, index)), None):
                found[name] = failure
                break
    return {} if len(found) == 2 and str(found[names[0]]) == str(found[names[1]]) else found


def parting(
    found: AppDifference, runs: tuple[Observation, Observation], names: tuple[str, str]
) -> Divergence:
    one, two, step = found.point, found.other, found.difference.step
    is_long = word_diff.is_long(*distinct.values_of(found.difference))  # the list of differences has its diff
    if one and two and is_long:
        text = f"{one} differs in {found.path}."
    elif one and two:
        a, b = values(found)
        verb = "finds" if one.aspect == "saw" else "has"
        text = f"{one} {verb} {found.path} {a} on {names[0]}, and {b} on {names[1]}."
    elif one:
        text = f"{one} happens on {names[0]}, and not on {names[1]}."
    elif two:
        text = f"{two} does not happen on {names[0]}, and does on {names[1]}."
    elif is_long:
        text = f"the nodes run alike. Then {found.path} differs."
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
