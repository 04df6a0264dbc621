"""Scenarios that take the inputs and replies of the search's kept ones through other steps."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Executor

from verify_claims._search import deploys, other_steps
from verify_claims._search.case import Case
from verify_claims._search.survey import Survey
from verify_claims._search.tally import MOST_CAUSES, Tally
from verify_claims._search.trial import Shapes, Trial

Maker = Callable[[Trial, Survey], Case | None]
"""Makes one kind of follow-up from a kept trial's `played` case, or None if the kind does not apply."""

FAMILIES: list[Sequence[Maker]] = [other_steps.MAKERS, deploys.MAKERS]
"""Each family has an equal share of the work that the search did."""


def follow_up(
    tally: Tally,
    kept: Sequence[Trial],
    work: int,
    shapes: Shapes,
    pool: Executor,
    is_cancelled: Callable[[], bool],
) -> None:
    """Try follow-ups of the `kept` trials. `work` is what the search did, as `Trial.work` counts it."""
    # The follow-up of a scenario that differs would only show the same difference again.
    ordered = _by_coverage([trial for trial in kept if not trial.finding])
    plans = [_plan(family, ordered, tally.survey, work / len(FAMILIES)) for family in FAMILIES]
    planned = [one for plan in plans for one in plan] if len(tally.found) < MOST_CAUSES else []
    futures = [pool.submit(tally.pair.attempt, case, shapes, answers_pauses=False) for _, case in planned]
    differing: set[Maker] = set()
    for (make, _), future in zip(planned, futures, strict=True):
        # Once a kind has shown a difference, more of that kind would tell of it again at other nodes.
        if is_cancelled() or make in differing:
            future.cancel()
        elif tally.add(future.result(), is_searched=False).finding:
            differing.add(make)


def _plan(
    family: Sequence[Maker], kept: list[Trial], survey: Survey, allowance: float
) -> Iterator[tuple[Maker, Case]]:
    """Yield the follow-ups that fit the allowance, and one of each kind whether it fits or not."""
    made: set[Maker] = set()
    seen: set[str] = set()
    for trial in kept:
        for make in family:
            if (case := make(trial, survey)) is None or case.text in seen:
                continue
            cost = trial.work * max(len(case.steps) / len(trial.played.steps), 1)
            if cost <= allowance or make not in made:
                allowance -= cost
                made.add(make)
                seen.add(case.text)
                yield make, case


def _by_coverage(trials: list[Trial]) -> list[Trial]:
    """Put first each trial that adds the most nodes and pauses. Leave out those that add none."""
    parts = {trial: _parts(trial) for trial in trials}
    ordered: list[Trial] = []
    while best := max(parts, key=lambda one: (len(parts[one]), -one.work), default=None):
        ordered.append(best)
        covered = parts[best]
        parts = {trial: rest for trial, own in parts.items() if (rest := own - covered)}
    return ordered


def _parts(trial: Trial) -> set[Hashable]:
    found: set[Hashable] = set()
    for index, step in enumerate(trial.runs[0].results):
        last = step.entries[-1].node if step.entries else None
        found |= {entry.node for entry in step.entries} | {(call.kind, call.name) for call in step.calls}
        found |= {(step.outcome, last), ("later", step.action) if index else step.outcome}
    return found
