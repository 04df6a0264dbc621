"""Runs one exploration: draws cases, compares them on the targets, and collects the results."""

import contextlib
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from verify_claims._checks.check import Check
from verify_claims._checks.question import Question
from verify_claims._checks.session import Session
from verify_claims._errors import InputError, NoVerdict, Unsupported
from verify_claims._exploring import generator
from verify_claims._exploring.case import Case, SavedCase
from verify_claims._exploring.causes import Causes
from verify_claims._exploring.families import FAMILIES
from verify_claims._exploring.findings import Findings
from verify_claims._exploring.oracles import CaseDifference, Race, oracles
from verify_claims._exploring.variants import VARIANTS, supported_variants
from verify_claims._results import Result, Results, Verdict
from verify_claims._targets.target import Target
from verify_claims._wording import counted
from verify_claims._workflows import features
from verify_claims_worker.protocol import OPERATIONS

PACK = "explore"
_BATCH_SIZE = 16
# Cases that a target cannot express do not count, so draw up to this many for each case wanted.
_DRAWS_PER_CASE = 20

_Outcome = CaseDifference | Race | Unsupported | NoVerdict | None


@dataclass(frozen=True)
class Bounds:
    seed: int
    cases: int | None
    seconds: float | None
    families: list[str]
    """An empty list means every family that the targets support."""


@dataclass(eq=False)
class Readiness(Question):
    """The plan's only claim. It tells the session what to install, and fails if a target has no adapter."""

    alone: bool

    def modules(self) -> list[str]:
        return [OPERATIONS["workflow"]]

    def features(self) -> list[str]:
        for_variants = (
            [feature for variant in VARIANTS.values() for feature in (*variant.needs, "recover")]
            if self.alone
            else []
        )
        return ["state", "resume", *itertools.chain(*FAMILIES.values()), *for_variants]

    def answer(self, check: Check) -> Verdict:
        return Verdict(status="holds", summary=check.runner.adapter.name)


@dataclass
class _Tally:
    causes: Causes
    run: int = 0
    differing: int = 0
    """The number of cases with a difference, including races."""
    failed: int = 0
    """The number of cases that got no verdict."""
    first_failure: tuple[Case, str] | None = None

    @property
    def races(self) -> int:
        return sum(racing.hits for racing in self.causes.races.values())


class Search:
    def __init__(
        self, session: Session, bounds: Bounds, findings: Findings, progress: Callable[[int, int], None]
    ) -> None:
        self._session = session
        self._bounds = bounds
        self._findings = findings
        self._progress = progress
        self._deadline = float("inf")
        self._tallies: list[_Tally] = []

    def run(self) -> Results:
        ready = self._session.run()
        broken = [result for result in ready.results if result.status != "holds"]
        planned = self._session.plan.targets
        targets = [target for target in planned if all(result.target != target.name for result in broken)]
        if not ready.complete or planned[0] not in targets or len(targets) < min(len(planned), 2):
            return self._session.results(broken, ready.complete)
        self._tallies = [
            _Tally(Causes(oracle, self._out_of_time)) for oracle in oracles(self._session, targets)
        ]
        self._deadline = time.monotonic() + (self._bounds.seconds or float("inf"))
        complete = False
        with ThreadPoolExecutor(self._session.options.jobs) as pool:
            try:
                self._explore(self._cases(targets), pool)
                complete = True
            except KeyboardInterrupt:
                self._session.processes.close()
                pool.shutdown(wait=False, cancel_futures=True)
        return self._session.results(
            [*broken, *(r for tally in self._tallies for r in self._results(tally))], complete
        )

    def _out_of_time(self) -> bool:
        return time.monotonic() > self._deadline

    def _cases(self, targets: list[Target]) -> Iterator[Case]:
        shared = {name for name in features.FEATURES if all(self._has(target, name) for target in targets)}
        possible = [family for family, needs in FAMILIES.items() if shared.intersection(needs)]
        if lacking := [family for family in self._bounds.families if family not in possible]:
            raise InputError(
                f"--features: a target lacks {lacking[0]}. All the targets support: {', '.join(possible)}."
            )
        families, variants = self._bounds.families or possible, []
        if len(targets) == 1:  # the first run must complete, and the variant adds the pause
            families = [family for family in families if family not in ("failures", "pauses")]
            variants = supported_variants(shared)
            if not variants:
                raise InputError(f"{targets[0].name} cannot pause, recover or stream. Give a second target.")
        drawn = generator.cases(
            generator.Space(families, shared, variants), self._bounds.seed, self._session.scratch
        )
        fitting = (case for case in drawn if shared.issuperset(features.needed(case.scenario)))
        return itertools.islice(fitting, self._bounds.cases and self._bounds.cases * _DRAWS_PER_CASE)

    def _has(self, target: Target, feature: str) -> bool:
        runner = self._session.runner(target)
        with contextlib.suppress(NoVerdict):  # the manifest does not list the feature
            return runner.adapter.offers(feature, runner.environment.packages)
        return False

    def _explore(self, cases: Iterator[Case], pool: ThreadPoolExecutor) -> None:
        """Run cases in parallel but examine them in order, so that the seed determines the findings."""
        done, wanted = 0, self._bounds.cases or sys.maxsize
        while not self._out_of_time() and (
            batch := list(itertools.islice(cases, min(_BATCH_SIZE, wanted - done)))
        ):
            for case, outcomes in zip(batch, pool.map(self._screen, batch), strict=True):
                for tally, outcome in zip(self._tallies, outcomes, strict=True):
                    self._record(tally, case, outcome)
                if not all(isinstance(outcome, Unsupported) for outcome in outcomes):
                    done += 1
                    self._progress(done, sum(len(tally.causes.found) for tally in self._tallies))

    def _screen(self, case: Case) -> list[_Outcome]:
        def screen(tally: _Tally) -> _Outcome:
            if self._out_of_time():
                return Unsupported("no time is left")
            try:
                return tally.causes.oracle.find_difference(case)
            except (Unsupported, NoVerdict) as error:
                return error.with_traceback(None)

        return [screen(tally) for tally in self._tallies]

    def _record(self, tally: _Tally, case: Case, outcome: _Outcome) -> None:
        if isinstance(outcome, CaseDifference):
            if self._out_of_time() and tally.causes.found:  # no time is left to tell it from the known causes
                return
            try:
                tally.causes.add(case, outcome)
                tally.differing += 1
            except NoVerdict as error:
                outcome = error
            self._findings.update(tally.causes)
        elif isinstance(outcome, Race):
            tally.causes.count_race(case, outcome)
            tally.differing += 1
        if isinstance(outcome, NoVerdict):
            tally.failed += 1
            tally.first_failure = tally.first_failure or (case, str(outcome))
        elif not isinstance(outcome, Unsupported):
            tally.run += 1

    def _results(self, tally: _Tally) -> Iterator[Result]:
        target, found = tally.causes.oracle.targets[-1].name, self._findings.results(tally.causes)
        yield from found
        if tally.first_failure:
            case, why = tally.first_failure
            summary = f"{tally.failed} of the cases got no verdict. The first: {why}"
            yield self._findings.unjudged(
                "error", target, "error", summary, SavedCase(case.data_with_resume), tally.causes
            )
        if tally.run and not tally.causes.found:
            summary = f"no difference in {tally.run} cases, with seed {self._bounds.seed}"
            summary += f", apart from {counted(tally.races, 'race')}" if tally.races else ""
            yield Result(pack=PACK, claim="cases", target=target, status="holds", summary=summary)

    def sentences(self) -> Iterator[str]:
        for tally in self._tallies:
            names = " and ".join(target.name for target in tally.causes.oracle.targets)
            causes, races = len(tally.causes.found), tally.races
            yield (
                f"{names}: {tally.run} cases with seed {self._bounds.seed}; "
                f"{tally.differing - races} differ, from {counted(causes, 'cause')}; {races} race."
            )
