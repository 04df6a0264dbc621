"""All that a search has found so far: differences, coverage, and the scenarios that could not be compared."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from verify_claims._apps.doubts import Doubt, find_checkpointer_mismatch, find_idle_resumes, find_stray_inputs
from verify_claims._files.json_paths import general
from verify_claims._results import Observation
from verify_claims._search.case import Case
from verify_claims._search.causes import Cause, causes_of, diverging_nodes, is_only_another_exception
from verify_claims._search.changes import Line
from verify_claims._search.reach import Reach, lines_of
from verify_claims._search.remarks import Remarks
from verify_claims._search.shrinker import shrink, size
from verify_claims._search.survey import Survey
from verify_claims._search.trial import Pair, Shapes, Trial

_REPEATS, _REPEATS_IF_RANDOM = 3, 8
"""Runs under each hash seed. In hundreds of scenarios, a few runs of a random app would match by chance."""
MOST_CAUSES = 8
_MOST_REASONS = 20
_MOST_VARIATIONS = 6


@dataclass(eq=False)
class Found:
    trial: Trial
    count: int = 1

    @property
    def key(self) -> str:
        """Return the finding's id for a baseline. It names no line, since lines move."""
        assert self.trial.finding is not None
        key = self.trial.finding.id
        return (
            key if self.trial.is_given else f"{general(key)} in {' and '.join(diverging_nodes(self.trial))}"
        )


@dataclass(eq=False)
class Tally:
    pair: Pair
    survey: Survey
    waived: Sequence[str]
    compared: int = 0
    failed: int = 0
    """How many of the compared scenarios ended in an exception on both sides."""
    found: dict[Cause, Found] = field(default_factory=dict)
    kept: list[Case] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    varying: int = 0
    """How many scenarios were left out because a side differs from itself."""
    first_variation: str | None = None
    doubts: dict[str, Doubt] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    unused: set[tuple[str, str]] = field(default_factory=set)
    """Each surface and part that differs, and that the project does not use."""
    observed: Observation | None = None
    """Of the target's first run that ended without an exception."""

    def __post_init__(self) -> None:
        self.reach = Reach(self.survey, self.waived)
        self._varied: set[frozenset[Line]] = set()
        self.remarks = Remarks(self.pair.apps)

    @property
    def shown_run(self) -> Observation | None:
        """Return the target's run that the report shows: of the first difference, if there is one."""
        judgements = (one.trial.judgement for one in self.found.values())
        return next((one.verdict.observed for one in judgements if one), self.observed)

    @property
    def is_explained(self) -> bool:
        """Return whether every changed line has caused a difference, so that no other is left to find."""
        changes, blamed = self.survey.changes, {cause.line for cause in self.found}
        own = changes.added - changes.origin.keys()
        return bool(own or changes.removed) and own | changes.removed <= blamed and not self.survey.is_upgrade

    def add(self, trial: Trial, *, is_searched: bool = True) -> Trial:
        """Count the trial, and return it as finally judged. A difference with a new cause is confirmed."""
        if self._is_unused_replay(trial):
            self.unused |= {("replay", "")} if self._confirm(trial).finding else set()
            return trial
        trial = self._settled(trial)
        if trial.problem:
            self._leave_out(trial)
            return trial
        assert trial.judgement is not None
        self.remarks.add(trial)
        # Where the app itself differs, the framework's records differ too, which is no news.
        self.unused |= set() if trial.finding and not trial.finding.file else trial.judgement.unused
        if is_searched:
            self.compared += 1
            self.failed += all(run.observed.error for run in trial.runs)
            self.reach.add(trial)
        # A generated input may have a key that only the other side declares.
        doubts = [
            one for one in trial.judgement.doubts if trial.is_given or not one.key.startswith("dropped")
        ]
        self.doubts |= {one.key: one for one in (*doubts, *_doubts_about_steps(trial))}
        has_ended = is_searched and not trial.runs[-1].observed.error
        if self.observed is None or (self.observed.error and has_ended):
            self.observed = trial.judgement.verdict.observed
        causes = self._causes(trial)
        if trial.finding and not causes:
            self.notes.setdefault(repr(trial.finding.differences[0].observed), trial.finding.message)
        for cause in sorted(causes, key=lambda one: one.key):
            if cause in self.found:
                self.found[cause].count += 1
            elif len(self.found) < MOST_CAUSES:
                self.found[cause] = Found(trial)
        return trial

    def _settled(self, trial: Trial) -> Trial:
        """Return the trial as judged from more runs, if it shows anything new."""
        if self._causes(trial) - self.found.keys() and len(self.found) < MOST_CAUSES:
            trial = self._confirm(trial)
        elif trial.judgement and trial.judgement.unused - self.unused:
            trial = self.pair.confirm(trial, 1)
        return self._look_into_variation(trial) if trial.varies else trial

    def _look_into_variation(self, trial: Trial) -> Trial:
        """A target that varies where the reference does not has changed, though no run need show it."""
        lines = frozenset(lines_of(trial.runs[-1]))
        if "varies" in self.doubts or lines in self._varied or len(self._varied) == _MOST_VARIATIONS:
            return trial
        self._varied.add(lines)
        trial = self.pair.confirm(trial, _REPEATS_IF_RANDOM)
        if trial.varies and trial.problem and self.pair.varies_on_target_alone(trial):
            self.doubts["varies"] = Doubt("varies", trial.problem)
        return trial

    def _is_unused_replay(self, trial: Trial) -> bool:
        """Return whether the sides differ only once a follow-up goes back, which the project never does."""
        if trial.finding is None or self.pair.usage.travels:
            return False
        steps = trial.case.steps[: min((one.step for one in trial.finding.differences), default=-1) + 1]
        options = [step for step in steps if isinstance(step, dict) and step.get("if-used")]
        return any(isinstance(step.get("checkpoint"), dict) for step in options)

    def _causes(self, trial: Trial) -> set[Cause]:
        if trial.finding is None or (is_only_another_exception(trial.finding) and not trial.is_given):
            return set()
        return set(causes_of(trial, self.survey))

    def _confirm(self, trial: Trial) -> Trial:
        return self.pair.confirm(trial, _REPEATS_IF_RANDOM if self.varying else _REPEATS)

    def _leave_out(self, trial: Trial) -> None:
        assert trial.problem is not None
        if trial.varies:
            self.varying, self.first_variation = self.varying + 1, self.first_variation or trial.problem
        reason = re.sub(r"^in step \d+ \([^)]*\), ", "", trial.problem)
        gist = reason.partition(": ")[0]
        known = next((one for one in self.left_out if one.partition(": ")[0] == gist), None)
        self.left_out[known or (reason if len(self.left_out) < _MOST_REASONS else "other reasons")] += 1
        if trial.is_given:
            self.doubts.setdefault("given", Doubt("given", trial.problem))
        elif trial.is_one_sided:
            problem = "a scenario can be run on one side only"
            self.doubts.setdefault("one side", Doubt("one side", f"{problem}: {trial.problem}"))

    def shrink(self, cause: Cause, shapes: Shapes) -> None:
        """Replace the cause's scenario with the shortest that new runs confirm."""

        def attempt(case: Case) -> Trial | None:
            trial = self.pair.attempt(case, shapes, answers_pauses=False)
            return trial if cause in self._causes(trial) else None

        found = self.found[cause]
        if found.trial.is_given:  # the user knows this scenario, and may not know a shorter one
            return
        shortest = shrink(found.trial, attempt)
        if size(shortest) < size(found.trial) and cause in self._causes(shortest := self._confirm(shortest)):
            found.trial = shortest
        elif self.varying and (again := self._confirm(found.trial)).varies:
            del self.found[cause]
            self.doubts["unconfirmed"] = Doubt("unconfirmed", f"a difference did not repeat: {again.problem}")


def _doubts_about_steps(trial: Trial) -> Iterator[Doubt]:
    runs = {run.target: run for run in reversed(trial.runs)}
    yield from find_checkpointer_mismatch(runs)
    if trial.is_given:
        steps: Any = trial.sides[-1].scenario.steps
        yield from find_stray_inputs(steps, trial.runs[-1].observed)
        yield from find_idle_resumes(steps, trial.runs[-1].observed, allow_repeats=False)
