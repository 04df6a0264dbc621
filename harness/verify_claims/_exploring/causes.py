"""Groups differences by cause, so that a frequent bug is reported once and does not hide others."""

import contextlib
import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from verify_claims._errors import NoVerdict, Unsupported
from verify_claims._exploring.case import Case
from verify_claims._exploring.oracles import CaseDifference, Oracle, Race
from verify_claims._exploring.shrinker import is_valid, simpler
from verify_claims._exploring.traits import SIBLING_WRITE, display_traits, traits

# Extra runs of each side to rule out a race: before shrinking, and before reporting.
_SCREENING, CONFIRMING = 2, 8
# How many ways of removing a known cause from a case are tried.
_REMOVAL_ATTEMPTS = 2
# Removal mostly leaves trivial cases. A set of traits that passed this many times is not run again.
_MAX_PASSES = 3


@dataclass(eq=False)
class Cause:
    """A difference in its smallest case. A case with the same symptom and traits shares the cause."""

    case: Case
    difference: CaseDifference
    traits: frozenset[str]
    hits: int = 1
    timed_out: bool = False
    """Whether time ran out during shrinking."""
    replaces: list["Cause"] = field(default_factory=list)
    """Earlier causes that turned out to be special cases of this cause."""

    @property
    def name(self) -> str:
        return f"{'-'.join(display_traits(self.traits)) or 'plain'}--{self.difference.symptom}"

    @property
    def symptom(self) -> str:
        """Return the root symptom. If a route reads a sibling's write, that is the state, not the runs."""
        # A cycle's counter is a write too, but it only ends the cycle.
        routed = {SIBLING_WRITE, "routes"} <= self.traits and "cycles" not in self.traits
        return (
            "other-state" if routed and self.difference.symptom.endswith("-runs") else self.difference.symptom
        )

    def explains(self, symptom: str, found: frozenset[str]) -> bool:
        return symptom in (self.symptom, self.difference.symptom) and self.traits <= found


@dataclass
class RaceCount:
    """A target's smallest nondeterministic case, and the number of such cases."""

    case: Case
    race: Race
    hits: int = 0


@functools.lru_cache(maxsize=1)
def _largest_first(case: Case) -> list[Case]:
    return sorted(simpler(case), key=lambda candidate: candidate.size, reverse=True)


class Causes:
    """The causes and races that one oracle has found."""

    def __init__(self, oracle: Oracle, out_of_time: Callable[[], bool]) -> None:
        self.oracle = oracle
        self.found: list[Cause] = []
        self.races: dict[str, RaceCount] = {}
        self.out_of_time = out_of_time
        self._passes: Counter[frozenset[str]] = Counter()

    def add(self, case: Case, difference: CaseDifference) -> None:
        case, difference = self._remove_known_causes(case, difference)
        if self._count_hit(difference.symptom, traits(case)) or self._is_race(case, _SCREENING):
            return
        case, difference = self.shrink(case, difference)
        cause = Cause(case, difference, traits(case), timed_out=self.out_of_time())
        symptoms = dict.fromkeys((difference.symptom, cause.symptom))
        if any(self._count_hit(each, cause.traits) for each in symptoms) or self._is_race(case, CONFIRMING):
            return
        cause.replaces = [
            old
            for old in self.found
            if any(cause.explains(symptom, old.traits) for symptom in (old.difference.symptom, old.symptom))
        ]
        cause.hits += sum(old.hits for old in cause.replaces)
        self.found = [*(old for old in self.found if old not in cause.replaces), cause]

    def count_race(self, case: Case, race: Race, hits: int = 1) -> None:
        race_count = self.races.setdefault(race.target, RaceCount(case, race))
        race_count.hits += hits
        if case.size < race_count.case.size:
            race_count.case, race_count.race = case, race

    def withdraw(self, cause: Cause, race: Race) -> None:
        """Count a cause that did not reproduce as a race, and restore the causes that it replaced."""
        self.found.remove(cause)
        self.found += cause.replaces
        self.count_race(cause.case, race, cause.hits - sum(old.hits for old in cause.replaces))

    def shrink(self, case: Case, difference: CaseDifference) -> tuple[Case, CaseDifference]:
        """Return the smallest case that keeps the symptom and gains no other known cause."""
        while True:
            same_symptom = [cause for cause in self.found if cause.difference.symptom == difference.symptom]
            other_causes = [cause for cause in same_symptom if not cause.traits <= traits(case)]
            candidates = (
                c
                for c in filter(is_valid, simpler(case))
                if not any(old.traits <= traits(c) for old in other_causes)
            )
            same = (pair for pair in self._differing(candidates) if pair[1].symptom == difference.symptom)
            smaller = next((pair for pair in same if not self.oracle.race(pair[0], 1)), None)
            if smaller is None:
                return case, difference
            case, difference = smaller

    def _remove_known_causes(self, case: Case, difference: CaseDifference) -> tuple[Case, CaseDifference]:
        """Remove known causes from the case for as long as a difference remains."""
        for cause in sorted(self.found, key=lambda cause: -cause.hits):
            if cause.traits <= traits(case):
                free = (c for c in _largest_first(case) if is_valid(c) and not cause.traits <= traits(c))
                case, difference = self._first_still_differing(free) or (case, difference)
        return case, difference

    def _first_still_differing(self, cases: Iterator[Case]) -> tuple[Case, CaseDifference] | None:
        for case in itertools.islice(cases, _REMOVAL_ATTEMPTS):
            if self._passes[traits(case)] < _MAX_PASSES:
                if differing := next(self._differing(iter([case])), None):
                    self._passes[traits(case)] = 0
                    return differing
                self._passes[traits(case)] += 1
        return None

    def _differing(self, cases: Iterator[Case]) -> Iterator[tuple[Case, CaseDifference]]:
        for case in itertools.takewhile(lambda _: not self.out_of_time(), cases):
            with contextlib.suppress(Unsupported, NoVerdict):
                if isinstance(difference := self.oracle.find_difference(case), CaseDifference):
                    yield case, difference

    def _count_hit(self, symptom: str, found: frozenset[str]) -> bool:
        cause = next((cause for cause in self.found if cause.explains(symptom, found)), None)
        if cause:
            cause.hits += 1
        return cause is not None

    def _is_race(self, case: Case, repeats: int) -> bool:
        if race := self.oracle.race(case, repeats):
            self.count_race(case, race)
        return race is not None
